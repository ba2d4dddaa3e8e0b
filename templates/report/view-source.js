// The functions that the page lists by line, beside the chosen one's lines. The rows are those of
// the script-free layer, weighed again for what is selected.
import { functionCell, weightCell } from './cells.js';
import { block, element, fill, remember } from './dom.js';
import { Grid } from './grid.js';
import { costsByLine } from './line-costs.js';
import { percentText } from './quantity.js';
import { functionSubject } from './view-functions.js';

/** @import { App, View } from './app.js' */
/** @import { LineCost } from './line-costs.js' */
/** @import { Slice } from './slice.js' */

const NO_COST = { self: 0, total: 0 };

/**
 * @param {import('./report.js').Report} report
 * @param {import('./app.js').Tab[]} tabs
 * @returns {Map<number, Element>} by function
 */
export function findListings(report, tabs) {
    const section = report.profile.hasLines && tabs.find(({ id }) => id === 'source')?.section;
    const panes = section ? [...section.querySelectorAll('.listing')] : [];
    return new Map(
        panes.map((pane) => {
            const frame = new URLSearchParams(pane.getAttribute('data-state') ?? '').get('function');
            return [report.analysis.functions[Number(frame)], pane];
        }),
    );
}

/** @param {Slice} slice @param {HTMLTableRowElement} row @param {LineCost} cost */
function showCost(slice, row, { self, total }) {
    [self, total].forEach((weight, column) => {
        const share = element('small', {}, percentText(weight, slice.total));
        fill(row.cells[column], ...(weight > 0 ? [slice.figure(weight), ' ', share] : []));
    });
}

/** Gives the heaviest row. @param {Slice} slice @param {number} id @param {Element} pane */
function weighRows(slice, id, pane) {
    const { lines, unplaced } = costsByLine(slice, id);
    const most = [...lines.values()].reduce((known, { total }) => Math.max(known, total), 0);
    const shades = slice.report.analysis.lineShades;
    let heaviest;
    for (const row of pane.querySelectorAll('tr')) {
        const cost = lines.get(row.dataset.at ?? '') ?? NO_COST;
        if (row.matches('.unplaced')) {
            showCost(slice, row, unplaced);
            row.hidden = unplaced.total === 0;
        } else if (row.dataset.at) {
            showCost(slice, row, cost);
            const shade = 1 + Math.floor((shades - 1) * (cost.total / most));
            row.className = cost.total > 0 ? `shade-${shade}` : '';
            if (shade === shades) heaviest ??= row;
        }
    }
    return heaviest;
}

/** @param {App} app @returns {import('./grid.js').Column<number>[]} */
function listingColumns(app) {
    const { slice } = app;
    const { after } = slice.functions();
    return [
        { title: 'Self', kind: 'amount', cell: (id) => weightCell(slice, after.self[id]) },
        { title: 'Total', kind: 'amount extra', cell: (id) => weightCell(slice, after.total[id]) },
        { title: 'Function', kind: 'name', cell: (id) => functionCell(app, id, true) },
    ];
}

/** @param {App} app @returns {View} */
export function makeSourceView(app) {
    const { state, report, inspector, listings } = app;
    const ids = [...listings.keys()];
    /** @type {Grid<number>} */
    const grid = new Grid({
        label: 'Functions with lines',
        role: 'grid',
        choose: (id, event) => state.go({ function: String(id) }, 'source', event ? '' : 'keys'),
        hover: (id, event) =>
            inspector.hover(id === null ? null : functionSubject(app.slice, id), event),
    });
    const holder = block('lines');
    const showLines = remember((/** @type {Slice} */ slice, /** @type {number} */ id) => {
        const pane = /** @type {Element} */ (listings.get(id));
        pane.removeAttribute('id');
        pane.classList.remove('pane');
        const scope = slice.filter.comparesRange ? 'by line, in the range' : 'by line';
        pane.querySelector('.caption small')?.replaceChildren(scope);
        const heaviest = weighRows(slice, id, pane);
        if (pane.parentNode === holder) return;
        fill(holder, pane);
        const table = /** @type {Element} */ (pane.querySelector('.table'));
        table.scrollTop = (heaviest?.offsetTop ?? 0) - table.clientHeight / 2;
    });
    return {
        root: block('beside sources', grid.root, holder),
        controls: [],
        hint: 'Choose a function to see its lines.',
        show() {
            const asked = report.analysis.functions[Number(state.get('function'))];
            const id = listings.has(asked) ? asked : ids[0];
            grid.setColumns(listingColumns(app));
            grid.setRows(ids, ids.indexOf(id), '');
            showLines(app.slice, id);
            inspector.select(functionSubject(app.slice, id));
        },
        press: (key) => !holder.contains(document.activeElement) && grid.press(key),
    };
}
