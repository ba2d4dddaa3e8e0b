// Stacks in the order of time, against the clock or with the pauses closed up.
import { block, button, remember, switcher } from './dom.js';
import { pressOnGraph } from './graph-keys.js';
import { Graph } from './graph.js';
import { Minimap } from './minimap.js';
import { TimeChart, layOutLane } from './time-chart.js';
import { linkViewports } from './viewport.js';

/** @import { App, View } from './app.js' */
/** @import { Slice } from './slice.js' */

/** Against the clock, a thread that runs for less than this share of the time is only hairlines. */
const LEAST_BUSY = 0.5;

/** @param {Slice} slice */
function rangeOf({ filter, report }) {
    return filter.range ?? [0, report.clock.extent];
}

/** @param {Slice} slice */
function isBusy(slice) {
    const [from, to] = rangeOf(slice);
    const [lane] = slice.lanes();
    return (
        !lane ||
        lane.end.reduce((sum, end, at) => sum + end - lane.start[at], 0) >= LEAST_BUSY * (to - from)
    );
}

/** @param {Slice} slice @param {boolean} hasPauses */
function layOutTracks(slice, hasPauses) {
    const lanes = slice.lanes();
    return lanes.map((lane) => {
        const placed = hasPauses
            ? lane
            : { ...lane, start: lane.sum.subarray(0, -1), end: lane.sum.subarray(1) };
        const weight = lane.sum[lane.node.length];
        const title = lane.title || (lanes.length > 1 ? 'No thread' : 'All samples');
        return {
            title,
            weight,
            amount: slice.amount(weight),
            rows: layOutLane(placed, slice.tree.shape),
        };
    });
}

/** @param {App} app @returns {View} */
export function makeTimeView(app) {
    const {
        state,
        report: { clock, timeline },
    } = app;
    const { viewports, follow } = linkViewports(state, ['']);
    const [viewport] = viewports;
    const graph = new Graph(app, viewport, 'Stacks in time order');
    const minimap = new Minimap(graph);
    const axis = switcher('Axis', ['Wall time', 'No pauses'], (index) =>
        state.go({ axis: index ? 'weight' : 'clock' }),
    );
    const [tracksOf, isBusyOf] = [remember(layOutTracks), remember(isBusy)];
    const hasPauses = () =>
        clock.isTime && (state.get('axis') ? state.get('axis') === 'clock' : isBusyOf(app.slice));

    const chartOf = remember(
        (
            /** @type {Slice} */ slice,
            /** @type {boolean} */ byClock,
            /** @type {string} */ closed,
        ) => {
            const [from, to] = rangeOf(slice);
            const titles = JSON.parse(closed);
            const tracks = tracksOf(slice, byClock).map((track) =>
                titles.includes(track.title) ? { ...track, rows: [] } : track,
            );
            return new TimeChart(
                tracks,
                slice.tree.shape,
                byClock ? to - from : (tracks[0]?.weight ?? 0),
            );
        },
    );
    const toggleLane = (/** @type {string} */ title) =>
        state.change(state.toggled('closed', title), 'lane');

    /**
     * Without pauses each lane has its own clock, and the heaviest one's is taken.
     * @param {number} fraction
     */
    const timeAt = (fraction) => {
        const [from, to] = rangeOf(app.slice);
        const [lane] = app.slice.lanes();
        if (hasPauses() || !lane) return from + fraction * (to - from);
        const event = lane.sum.findIndex(
            (before) => before >= fraction * lane.sum[lane.node.length],
        );
        return event < lane.node.length ? from + lane.start[event] : to;
    };
    const selectRange = () => app.setRange(timeAt(viewport.goal[0]), timeAt(viewport.goal[1]));
    const select = button('Select range', selectRange, {
        title: 'Limit every view to what is in view here (r)',
        disabled: true,
    });
    viewport.watchers.push(() => (select.disabled = viewport.span === 1));

    return {
        root: block('panel column', minimap.root, graph.root),
        controls: clock.isTime ? [axis.root, select] : [select],
        legend: () => 'colors',
        show() {
            const { slice } = app;
            const byClock = hasPauses();
            const scale = byClock
                ? { axis: timeline.measure, origin: rangeOf(slice)[0] }
                : { axis: slice.measure };
            axis.show(Number(!byClock));
            graph.show({
                chart: chartOf(slice, byClock, JSON.stringify(state.values.getAll('closed'))),
                isIcicle: true,
                isOneSided: true,
                toggleLane,
                ...scale,
            });
            minimap.surface.redraw();
            follow();
        },
        press(key) {
            if (key === 'r') selectRange();
            return key === 'r' || pressOnGraph(graph, key);
        },
    };
}
