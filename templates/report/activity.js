// How much work there is in each stretch of time, whatever range is selected. Waiting is no work.
import { markBelow } from './tree.js';

/** @import { Slice } from './slice.js' */
/**
 * @typedef {object} Bins
 * @property {number} count
 * @property {number} width on the clock
 * @property {boolean} [isSmooth] samples are spread over the time that they are drawn through
 */

/**
 * @param {Slice} slice
 * @param {Bins} bins
 * @param {Uint8Array | null} isMatch by frame, to count only the stacks that have one
 */
export function measureActivity(slice, { count, width, isSmooth }, isMatch = null) {
    const { report, metric, isKept, nodeOf, tree, filter } = slice;
    const { samples, events } = report.profile;
    const { start, length, end } = report.clock;
    const { waitsAreIdle } = report.analysis.metrics[filter.metric];
    const hasMatch = isMatch && markBelow(tree.shape, isMatch);
    const isWork = isKept.map((kept, sample) => {
        const waits = waitsAreIdle && report.is(report.shape.frame[samples.stack[sample]], 'wait');
        return Number(kept && !waits && (!hasMatch || hasMatch[nodeOf[sample]] > 0));
    });
    const sums = new Float64Array(count);
    for (let event = 0; event < events.sample.length; event++) {
        if (!isWork[events.sample[event]] || length[event] === 0) continue;
        const from = start[event];
        const to = Math.max(from + length[event], isSmooth ? end[event] : 0);
        for (let bin = Math.floor(from / width); bin * width < to && bin < count; bin++) {
            const inside = Math.min(to, (bin + 1) * width) - Math.max(from, bin * width);
            sums[bin] += metric.byEvent[event] * (inside / (to - from));
        }
    }
    return sums;
}
