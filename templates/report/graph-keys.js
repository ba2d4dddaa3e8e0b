// Moving through a graph by keyboard.
import { remember } from './dom.js';

/** @import { Box, Chart } from './chart.js' */
/** @import { Graph } from './graph.js' */

const ZOOM_STEP = 1.5;
const PAN_STEP = 0.15;

const matchesIn = remember((/** @type {Chart} */ chart, /** @type {Uint8Array} */ isMatch) => ({
    boxes: chart.findMatches(isMatch),
    at: -1,
}));

/** @param {Graph} graph @param {Chart} chart @param {string} key @returns {Box | null} */
function boxToward({ selected, scene, viewport, scroll }, chart, key) {
    if (!selected) {
        const isTimeline = chart.headings.length > 0;
        const row = isTimeline ? 1 : Math.ceil(scroll);
        const before = { row: row - 1, start: viewport.left * chart.extent, end: chart.extent };
        return (
            chart.boxAt(before.start, row) ??
            (isTimeline
                ? chart.firstInside(/** @type {Box} */ (before))
                : chart.boxAt(before.start, 0))
        );
    }
    if (key === 'ArrowLeft' || key === 'ArrowRight')
        return chart.beside(selected, key === 'ArrowLeft' ? -1 : 1);
    const isOutward = (key === 'ArrowDown') === scene?.isIcicle;
    return isOutward ? chart.firstInside(selected) : chart.boxAt(selected.start, selected.row - 1);
}

/** @param {Graph} graph @param {Chart} chart @param {1 | -1} step */
function nextMatch({ app }, chart, step) {
    if (!app.isMatch) return null;
    const matches = matchesIn(chart, app.isMatch);
    const count = matches.boxes.length;
    if (count === 0) return null;
    matches.at = (Math.max(matches.at, step > 0 ? -1 : 0) + step + count) % count;
    return matches.boxes[matches.at];
}

/** Whether the key means something to a graph. @param {Graph} graph @param {string} key */
export function pressOnGraph(graph, key) {
    const { viewport, scene, selected, surface } = graph;
    if (!scene) return false;
    const reveal = (/** @type {Box | null} */ box) => box && graph.reveal(box);
    const reset = () => {
        graph.select(null);
        viewport.reset();
    };
    /** @type {Record<string, () => unknown>} */
    const actions = {
        '+': () => viewport.zoom(ZOOM_STEP),
        '=': () => viewport.zoom(ZOOM_STEP),
        '-': () => viewport.zoom(1 / ZOOM_STEP),
        0: reset,
        Escape: reset,
        Enter: () => selected && graph.zoomTo(selected),
        a: () => viewport.pan(-PAN_STEP),
        d: () => viewport.pan(PAN_STEP),
        w: () => graph.moveBy(0, -3 * graph.rowHeight),
        s: () => graph.moveBy(0, 3 * graph.rowHeight),
        PageUp: () => graph.moveBy(0, -0.8 * surface.height),
        PageDown: () => graph.moveBy(0, 0.8 * surface.height),
        n: () => reveal(nextMatch(graph, scene.chart, 1)),
        N: () => reveal(nextMatch(graph, scene.chart, -1)),
    };
    if (key.startsWith('Arrow')) reveal(boxToward(graph, scene.chart, key));
    else if (Object.hasOwn(actions, key)) actions[key]();
    else return false;
    return true;
}
