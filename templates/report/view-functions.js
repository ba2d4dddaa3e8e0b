// The function table, or for a comparison the table of changes, beside the chosen row's sandwich.
import { changeCell, functionCell, weightCell } from './cells.js';
import { TreeChart } from './chart.js';
import { block, remember } from './dom.js';
import { NO_FRAMES } from './emptiness.js';
import { pressOnGraph } from './graph-keys.js';
import { Grid } from './grid.js';
import { captionedGraph } from './view-graphs.js';
import { linkViewports } from './viewport.js';

/** @import { App, View } from './app.js' */
/** @import { Column } from './grid.js' */
/** @import { Slice } from './slice.js' */

const RISING = '+';

/**
 * The columns, each with the number that it is sorted by.
 * @param {App} app
 * @returns {(Column<number> & {key?: (id: number) => number})[]}
 */
function functionColumns(app) {
    const { slice } = app;
    const { after, before } = slice.functions();
    const name = {
        title: app.report.analysis.metrics[slice.filter.metric].item,
        kind: 'name',
        sort: 'name',
        cell: (/** @type {number} */ id) => functionCell(app, id, false),
    };
    /** @param {string} title @param {string} kind @param {Float64Array} weights */
    const weight = (title, kind, weights) => ({
        title,
        kind,
        sort: title.toLowerCase().replace(' ', '-'),
        key: (/** @type {number} */ id) => weights[id],
        cell: (/** @type {number} */ id) => weightCell(slice, weights[id]),
    });
    /** @param {string} title @param {string} kind @param {'self' | 'total'} cost */
    const change = (title, kind, cost) => ({
        ...weight(title, kind, after[cost]),
        key: (/** @type {number} */ id) => after[cost][id] - before[cost][id],
        cell: (/** @type {number} */ id) => changeCell(slice, before[cost][id], after[cost][id]),
    });
    if (!slice.tree.before)
        return [
            weight('Self', 'amount', after.self),
            weight('Total', 'amount extra', after.total),
            name,
        ];
    return [
        change('Self change', 'amount change', 'self'),
        {
            ...weight(
                `Self ${slice.sideNames[0].toLowerCase()}`,
                'amount plain spare',
                before.self,
            ),
            cell: (id) => [slice.figure(before.self[id])],
        },
        {
            ...weight(`Self ${slice.sideNames[1].toLowerCase()}`, 'amount plain spare', after.self),
            cell: (id) => [slice.figure(after.self[id])],
        },
        change('Total change', 'amount change extra', 'total'),
        name,
    ];
}

/** @param {App} app @param {string} sort a column's name, after a plus sign for rising order */
function orderOf(app, sort) {
    const name = sort.replace(RISING, '') || (app.slice.tree.before ? '' : 'self');
    return { name, isRising: sort.startsWith(RISING) };
}

/**
 * @param {App} app
 * @param {Slice} slice
 * @param {Uint8Array | null} isMatch
 * @param {string} sort
 * @param {number} spared a function that is listed though it does not match, or 0
 */
function listFunctions(app, slice, isMatch, sort, spared) {
    const ids = slice.ranking().filter((id) => !isMatch || isMatch[id] || id === spared);
    const { name, isRising } = orderOf(app, sort);
    const column = functionColumns(app).find((each) => each.sort === name);
    const key = column?.key;
    const compare = key
        ? (/** @type {number} */ a, /** @type {number} */ b) => key(a) - key(b)
        : app.report.compareFrames;
    return column ? ids.sort((a, b) => (isRising ? compare(a, b) : compare(b, a))) : ids;
}

/** @param {Slice} slice @param {number} id */
export function functionSubject(slice, id) {
    const { after, before } = slice.functions();
    return {
        box: { frame: id, after: after.total[id], before: before.total[id], self: after.self[id] },
    };
}

/** Why a half of a sandwich has nothing beyond its root. @param {App} app @param {TreeChart} chart */
function explainHalf({ report }, { root }) {
    const { one, callers, callees } = report.analysis.nouns;
    if (root.frame < 0) return `No ${one} is chosen.`;
    if (root.width === 0) return `${report.name(root.frame)} is not in what is selected.`;
    if (root.children.length > 0) return '';
    return root.source.towardCallers
        ? `It starts its stacks, so it has no ${callers}.`
        : `All its weight is its own, so it has no ${callees}.`;
}

/** @param {App} app @returns {View} */
export function makeFunctionsView(app) {
    const { state, report, inspector } = app;
    const { nouns } = report.analysis;
    const halves = /** @type {const} */ (['callers', 'callees']).map((half) => {
        const { viewports, follow } = linkViewports(state, [`.${half}`]);
        const title = nouns[half].replace(/./, (first) => first.toUpperCase());
        return { ...captionedGraph(app, viewports[0], title), follow };
    });
    const rowsOf = remember(listFunctions);
    const chartsOf = remember((/** @type {Slice} */ slice, /** @type {number} */ id) => {
        const { callers, callees } = slice.trees.sandwich(id, report.analysis.functions);
        return [new TreeChart(callers), new TreeChart(callees)];
    });
    /** @type {Grid<number>} */
    const grid = new Grid({
        label: nouns.table,
        role: 'grid',
        choose(id, event) {
            state.go({ function: String(id) }, 'functions', event ? '' : 'keys');
        },
        hover: (id, event) =>
            inspector.hover(id === null ? null : functionSubject(app.slice, id), event),
        sort(name) {
            const order = orderOf(app, state.get('sort'));
            const isRising = order.name === name ? !order.isRising : name === 'name';
            state.change({ sort: (isRising ? RISING : '') + name });
        },
    });
    let lastChosen = 0;

    return {
        root: block('beside', grid.root, block('sandwich', ...halves.map((half) => half.root))),
        controls: [],
        hint: `Choose a ${nouns.one} to see its ${nouns.callers} and ${nouns.callees}.`,
        show() {
            const { slice, isMatch } = app;
            const { functions, sandwiches, asksForSandwich } = report.analysis;
            const asked = functions[Number(state.get('function'))] ?? 0;
            const spared = isMatch && !isMatch[asked] ? asked : 0;
            const rows = rowsOf(app, slice, isMatch, state.get('sort'), spared);
            const usual = asksForSandwich && !isMatch ? functions[sandwiches[0]?.[1]] : 0;
            const id = asked || usual || (rows[0] ?? -1);
            const emptiness = isMatch ? `No ${nouns.one} matches “${state.get('q')}”.` : NO_FRAMES;
            grid.setColumns(functionColumns(app), orderOf(app, state.get('sort')));
            grid.setRows(rows, rows.indexOf(id), emptiness);
            if (id !== lastChosen) grid.revealChosen();
            lastChosen = id;
            chartsOf(slice, id).forEach((chart, index) => {
                const { caption, graph, follow } = halves[index];
                caption.textContent = id > 0 ? `of ${report.name(id)}` : '';
                graph.show({ chart, isIcicle: index === 1, emptiness: explainHalf(app, chart) });
                follow();
            });
            inspector.select(id > 0 ? functionSubject(slice, id) : null);
        },
        press(key) {
            const focused = halves.find(({ root }) => root.contains(document.activeElement));
            if (focused) return pressOnGraph(focused.graph, key);
            return grid.press(key === 'n' ? 'ArrowDown' : key === 'N' ? 'ArrowUp' : key);
        },
    };
}
