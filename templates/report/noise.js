// Whether a change is more than chance would give, by the rule of analyze/compare/noise.h.
import { scaleOfRest } from './samples.js';

/** @import { Filter } from './filter.js' */
/** @import { Report } from './report.js' */
/**
 * @typedef {object} Noise
 * @property {number} drift
 * @property {{before: number, after: number}} counting
 * @property {{before: number, after: number}} spread
 */

/** How many standard deviations a range must differ from the rest by. */
const RANGE_DEVIATIONS = 3;

/**
 * That of the comparison, or of counting samples in a range and in the rest. None for exact data.
 * @param {Report} report
 * @param {Filter} filter
 * @returns {Noise | undefined}
 */
export function noiseOf(report, filter) {
    const { noise, period } = report.analysis.metrics[filter.metric];
    if (!filter.comparesRange || period === 0) return noise;
    const after =
        RANGE_DEVIATIONS ** 2 * period * 10 ** report.profile.metrics[filter.metric].scale;
    const counting = { before: after * scaleOfRest(report, filter), after };
    return { drift: 1, counting, spread: { before: 0, after: 0 } };
}

/** @param {Noise} noise @param {number} before @param {number} after */
export function isNoise({ drift, counting, spread }, before, after) {
    const change = after - drift * before;
    const square =
        before * (counting.before + spread.before * before) +
        after * (counting.after + spread.after * after);
    return change * (after - before) <= 0 || change * change <= square;
}
