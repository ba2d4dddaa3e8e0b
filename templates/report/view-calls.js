// The call tree, with the hottest path open.
import { changeCell, functionCell, weightCell } from './cells.js';
import { findBranches } from './chart.js';
import { button, element, remember } from './dom.js';
import { NO_FRAMES } from './emptiness.js';
import { Grid } from './grid.js';
import { directionSwitch } from './view-graphs.js';

/** @import { App, View } from './app.js' */
/** @import { Branch } from './branch.js' */
/** @import { Column } from './grid.js' */

const INDENT = 12;
/**
 * A deep tree is drawn from this many levels above the chosen row, so that its names stay in view.
 */
const INDENTED_LEVELS = 24;
const MOST_MATCHES_OPENED = 50;
const MOST_OPENED_AT_ONCE = 5000;

/** @param {Branch} root @param {Set<Branch>} open */
function listOpenRows(root, open) {
    const rows = [];
    const waiting = [...root.children].reverse();
    for (let branch; (branch = waiting.pop());) {
        rows.push(branch);
        for (let at = open.has(branch) ? branch.children.length : 0; at-- > 0;)
            waiting.push(branch.children[at]);
    }
    return rows;
}

/** Its frames from the root on, as the URL has them. @param {Branch | undefined} branch */
function pathOf(branch) {
    const frames = [];
    for (let at = branch; at?.parent; at = at.parent) frames.push(at.frame);
    return frames.reverse().join('.');
}

/**
 * @param {App} app
 * @param {(branch: Branch) => import('./dom.js').Child[]} name
 * @returns {Column<Branch>[]}
 */
function callColumns(app, name) {
    const { slice, isBottomUp } = app;
    /** @type {[string, string, Column<Branch>['cell']][]} */
    const figures = slice.tree.before
        ? [
              [
                  slice.sideNames[0],
                  'amount extra',
                  (branch) => weightCell(slice, branch.before, slice.beforeTotal),
              ],
              [slice.sideNames[1], 'amount extra', (branch) => weightCell(slice, branch.after)],
              [
                  'Change',
                  'amount change',
                  (branch) => changeCell(slice, branch.before, branch.after),
              ],
          ]
        : [
              ['Total', 'amount', (branch) => weightCell(slice, branch.after)],
              [
                  'Self',
                  'amount extra',
                  (branch) =>
                      weightCell(slice, branch.self ?? (branch.row === 1 ? branch.after : 0)),
              ],
          ];
    const { metrics, nouns } = slice.report.analysis;
    const { item } = metrics[slice.filter.metric];
    return [
        ...figures.map(([title, kind, cell]) => ({ title, kind, cell })),
        { title: isBottomUp ? `${item}, then its ${nouns.callers}` : item, kind: 'name', cell: name },
    ];
}

class CallTree {
    /** @type {Set<Branch>} */
    open = new Set();
    /** @type {Branch[]} */
    matches = [];
    /** @type {Branch | undefined} */
    top;

    /** @param {App} app */
    constructor(app) {
        this.app = app;
        /** @type {Grid<Branch>} */
        this.grid = new Grid({
            label: app.report.analysis.nouns.tree,
            role: 'treegrid',
            choose: (/** @type {Branch} */ branch, event) => {
                const isToggle =
                    event &&
                    (event.detail === 2 ||
                        /** @type {Element} */ (event.target).matches('.twisty'));
                if (isToggle && !this.open.delete(branch)) this.open.add(branch);
                this.list(branch);
                if (event) this.record('');
            },
            hover: (box, event) => app.inspector.hover(box && { box }, event),
            attributes: (branch) => ({
                'aria-level': branch.row,
                'aria-expanded': branch.children.length > 0 && String(this.open.has(branch)),
            }),
        });
    }

    get chosen() {
        return this.grid.rows[this.grid.chosen];
    }

    /** @param {Branch} branch */
    nameCell(branch) {
        const twisty = element('span', { class: 'twisty' });
        const skipped = Math.max(0, (this.chosen?.row ?? 0) - INDENTED_LEVELS);
        twisty.style.marginLeft = `${Math.max(0, branch.row - 1 - skipped) * INDENT}px`;
        return [twisty, ...functionCell(this.app, branch.frame, true)];
    }

    /** @param {Branch | undefined} chosen */
    list(chosen) {
        const rows = this.top ? listOpenRows(this.top, this.open) : [];
        this.grid.setRows(rows, chosen ? rows.indexOf(chosen) : -1, NO_FRAMES);
        this.app.inspector.select(chosen ? { box: chosen } : null);
    }

    /** Keeps the chosen row in the URL. @param {string} gesture */
    record(gesture) {
        this.app.state.record({ call: pathOf(this.chosen) }, gesture);
    }

    /** Goes to the row that the URL names, or if it no longer names one, back to the start. */
    follow() {
        const path = this.app.state.get('call');
        if (path === pathOf(this.chosen)) return;
        let branch = this.top;
        for (const frame of path.split('.'))
            branch = branch?.children.find((child) => String(child.frame) === frame);
        this.reveal(branch ?? this.matches[0]);
    }

    /** @param {Branch} branch */
    openPathTo(branch) {
        for (let above = branch.parent; above; above = above.parent) this.open.add(above);
    }

    /** @param {Branch | undefined} branch */
    reveal(branch) {
        if (branch) this.openPathTo(branch);
        this.list(branch);
        this.grid.revealChosen();
    }

    /**
     * Opens the paths to the heaviest matches, or with no search the hottest path.
     * @param {Branch} top
     * @param {Uint8Array | null} isMatch
     */
    start(top, isMatch) {
        this.top = top;
        this.open.clear();
        this.matches = isMatch ? findBranches(top, isMatch) : [];
        this.matches.slice(0, MOST_MATCHES_OPENED).forEach((match) => this.openPathTo(match));
        for (let branch = top; branch && this.matches.length === 0; branch = branch.children[0])
            this.open.add(branch);
        this.grid.root.scrollTop = 0;
        this.reveal(this.matches[0]);
    }

    /** @param {Branch | undefined} from */
    openAll(from) {
        const waiting = from ? [from] : [];
        for (let at = 0; at < waiting.length && waiting.length < MOST_OPENED_AT_ONCE; at++) {
            this.open.add(waiting[at]);
            for (const child of waiting[at].children) waiting.push(child);
        }
        this.list(this.chosen);
    }

    closeAll() {
        this.open.clear();
        this.list(undefined);
        this.record('');
    }

    /** @param {string} key */
    press(key) {
        const { chosen, open, matches } = this;
        if ((key === 'n' || key === 'N') && matches.length > 0) {
            this.reveal(
                matches.at((matches.indexOf(chosen) + (key === 'n' ? 1 : -1)) % matches.length),
            );
        } else if (key === '*') {
            this.openAll(chosen ?? this.top);
        } else if (key === 'ArrowLeft' && chosen) {
            this.reveal(
                (open.delete(chosen) && chosen.children.length > 0) || chosen.row === 1
                    ? chosen
                    : (chosen.parent ?? chosen),
            );
        } else if (key === 'ArrowRight' && chosen) {
            const next = open.has(chosen) ? chosen.children[0] : undefined;
            open.add(chosen);
            this.reveal(next ?? chosen);
        } else {
            return this.grid.press(key);
        }
        return true;
    }
}

/** @param {App} app @returns {View} */
export function makeCallsView(app) {
    const tree = new CallTree(app);
    const direction = directionSwitch(app);
    const start = remember((/** @type {Branch} */ top, /** @type {Uint8Array | null} */ isMatch) =>
        tree.start(top, isMatch),
    );
    return {
        root: tree.grid.root,
        controls: [
            direction.root,
            button('Expand', () => tree.openAll(tree.chosen ?? tree.top), {
                title: 'Open all below the chosen row (*)',
            }),
            button('Collapse', () => tree.closeAll()),
        ],
        hint: 'Arrow keys move, open and close. * opens all below a row.',
        show() {
            direction.show(Number(app.isBottomUp));
            tree.grid.setColumns(callColumns(app, (branch) => tree.nameCell(branch)));
            start(app.isBottomUp ? app.slice.bottomUp() : app.slice.topDown(), app.isMatch);
            tree.follow();
        },
        press(key) {
            const isUsed = tree.press(key);
            if (isUsed) tree.record('keys');
            return isUsed;
        },
    };
}
