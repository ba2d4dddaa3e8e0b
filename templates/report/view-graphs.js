// The views that are a graph: the flame graph, and before beside after.
import { Trees } from './branch.js';
import { TreeChart, countLeadingRows } from './chart.js';
import { block, element, remember, switcher } from './dom.js';
import { explainEmptiness } from './emptiness.js';
import { pressOnGraph } from './graph-keys.js';
import { Graph } from './graph.js';
import { Minimap } from './minimap.js';
import { percentText } from './quantity.js';
import { linkViewports } from './viewport.js';

/** @import { App, View } from './app.js' */
/** @import { Branch } from './branch.js' */
/** @import { Slice } from './slice.js' */
/** @import { Viewport } from './viewport.js' */

/** @param {App} app */
export function directionSwitch(app) {
    return switcher('Direction', ['Top-down', 'Bottom-up'], (index) =>
        app.setBottomUp(index === 1),
    );
}

/** The switches of direction and layout. @param {App} app */
function graphSwitches(app) {
    const direction = directionSwitch(app);
    const layout = switcher('Layout', ['Flame', 'Icicle'], (index) => app.setIcicle(index === 1));
    return {
        controls: [direction.root, layout.root],
        show() {
            direction.show(Number(app.isBottomUp));
            layout.show(Number(app.isIcicle));
        },
    };
}

/** @param {App} app @param {TreeChart[]} charts */
function openingRowOf({ report }, charts) {
    const { trunkPercent } = report.analysis.opening;
    return Math.min(...charts.map(({ root }) => countLeadingRows(root, trunkPercent)));
}

/** The flame graph of the slice, which is a part of two views. @param {App} app */
export function makeFlameGraph(app) {
    const { viewports, follow } = linkViewports(app.state, ['']);
    const graph = new Graph(app, viewports[0], 'Flame graph');
    const switches = graphSwitches(app);
    const chartOf = remember((/** @type {Branch} */ root) => new TreeChart(root));
    return {
        graph,
        controls: switches.controls,
        /** @type {View['legend']} */
        legend: () => (app.slice.tree.before ? 'totalChange' : 'colors'),
        show() {
            const { slice, isBottomUp, isIcicle } = app;
            switches.show();
            const chart = chartOf(isBottomUp ? slice.bottomUp() : slice.topDown());
            graph.show({
                chart,
                openingRow: openingRowOf(app, [chart]),
                isIcicle,
                axis: slice.tree.before ? undefined : slice.measure,
                emptiness: explainEmptiness(slice),
            });
            follow();
        },
    };
}

/** @param {App} app @returns {View} */
export function makeFlameView(app) {
    const { graph, controls, legend, show } = makeFlameGraph(app);
    const minimap = new Minimap(graph);
    return {
        root: block('panel column', minimap.root, graph.root),
        controls,
        legend,
        showsEmpty: true,
        show() {
            show();
            minimap.surface.redraw();
        },
        press: (key) => pressOnGraph(graph, key),
    };
}

/** A graph with a caption. @param {App} app @param {Viewport} viewport @param {string} title */
export function captionedGraph(app, viewport, title) {
    const graph = new Graph(app, viewport, title);
    const caption = element('span', { class: 'muted' });
    const root = block('panel column', element('h3', {}, title, ' ', caption), graph.root);
    return { root, graph, caption };
}

/**
 * The same call under another root, or else its nearest caller there.
 * @param {Branch} branch
 * @param {Branch} root
 */
function findTwin(branch, root) {
    const frames = [];
    for (let at = branch; at.parent; at = at.parent) frames.push(at.frame);
    let twin = root;
    for (const frame of frames.reverse()) {
        const child = twin.children.find((each) => each.frame === frame);
        if (!child) break;
        twin = child;
    }
    return twin;
}

/** Both sides are drawn to one scale, however they are zoomed. @param {App} app @returns {View} */
export function makeSidesView(app) {
    const { viewports, follow } = linkViewports(app.state, ['', '.after']);
    const sides = ['Before', 'After'].map((title, at) => captionedGraph(app, viewports[at], title));
    const switches = graphSwitches(app);
    const chartsOf = remember(
        (/** @type {Slice} */ { tree, total, beforeTotal }, /** @type {boolean} */ isBottomUp) =>
            [tree.before ?? tree.after, tree.after].map((room) => {
                const trees = new Trees(tree, room, app.report.compareFrames);
                return new TreeChart(
                    isBottomUp ? trees.bottomUp() : trees.topDown(),
                    Math.max(total, beforeTotal),
                );
            }),
    );
    /**
     * Takes the other side to the same call, and gives the width that holds it on both.
     * @param {Branch} branch
     * @param {TreeChart} chart the other side's
     * @param {Viewport} viewport
     */
    const bringTwin = (branch, { root, extent }, viewport) => {
        const twin = findTwin(branch, root);
        const width = Math.max(branch.width, twin.row === branch.row ? twin.width : 0);
        viewport.place(twin.start / extent, (twin.start + width) / extent);
        return width;
    };
    return {
        root: block('halves', ...sides.map((side) => side.root)),
        controls: switches.controls,
        legend: () => 'colors',
        show() {
            const { slice, isBottomUp, isIcicle } = app;
            const charts = chartsOf(slice, isBottomUp);
            switches.show();
            charts.forEach((chart, at) => {
                const { graph, caption } = sides[at];
                const share = `, ${percentText(slice.total, slice.beforeTotal)} of before`;
                caption.textContent =
                    slice.amount(chart.root.width) + (at && slice.beforeTotal ? share : '');
                graph.show({
                    chart,
                    isIcicle,
                    axis: slice.measure,
                    isPlain: true,
                    openingRow: openingRowOf(app, charts),
                    widthToShow: (box) =>
                        bringTwin(/** @type {Branch} */ (box), charts[1 - at], viewports[1 - at]),
                    emptiness: chart.root.width ? '' : 'This side has none of what is selected.',
                });
            });
            follow();
        },
        press: (key) =>
            pressOnGraph(sides[sides[0].root.contains(document.activeElement) ? 0 : 1].graph, key),
    };
}
