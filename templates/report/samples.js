// Which samples a filter keeps, and what each then weighs.
import { markBelow } from './tree.js';

/** @import { Filter } from './filter.js' */
/** @import { Report } from './report.js' */
/** @typedef {{after: Float64Array, before: Float64Array | null}} Sides by sample */

/** By frame. @param {Report} report @param {string[]} names */
export function framesNamed(report, names) {
    const wanted = new Set(names);
    if (wanted.size === 0) return new Uint8Array(report.frameCount);
    return new Uint8Array(report.frameCount).map((_, frame) =>
        Number(frame > 0 && wanted.has(report.plainName(frame))),
    );
}

/** By sample: whether its labels and its stack pass. @param {Report} report @param {Filter} filter */
export function keepSamples(report, { where, focus, ignore }) {
    const { labelSets, samples } = report.profile;
    const isKept = new Uint8Array(samples.stack.length).fill(1);
    /** @param {Uint32Array} column @param {ArrayLike<number>} flags @param {number} wanted */
    const demand = (column, flags, wanted) => {
        for (let sample = 0; sample < column.length; sample++)
            if (flags[column[sample]] !== wanted) isKept[sample] = 0;
    };
    const stacksWith = (/** @type {string[]} */ names) =>
        markBelow(report.shape, framesNamed(report, names));
    for (const [key, value] of where) {
        const holds = labelSets.map((set) => Number((set.get(key) ?? '') === value));
        demand(samples.labels, holds, 1);
    }
    for (const name of focus) demand(samples.stack, stacksWith([name]), 1);
    if (ignore.length > 0) demand(samples.stack, stacksWith(ignore), 0);
    return isKept;
}

/**
 * A span that crosses an end of the range counts for the part inside.
 * @param {Report} report
 * @param {Filter} filter
 * @returns {(event: number) => number}
 */
export function eventWeigher(report, { metric, range }) {
    const { byEvent } = report.profile.metrics[metric];
    if (!range) return (event) => byEvent[event];
    const [from, to] = range;
    const { start, length } = report.clock;
    return (event) => {
        const inside = Math.min(start[event] + length[event], to) - Math.max(start[event], from);
        return inside > 0 ? Math.round(byEvent[event] * (inside / length[event])) : 0;
    };
}

/** What the rest of the time is multiplied by, to last as long as the range. @param {Report} report @param {Filter} filter */
export function scaleOfRest({ clock: { span } }, { range }) {
    const inside = range ? Math.max(0, Math.min(range[1], span) - range[0]) : span;
    return inside < span ? inside / (span - inside) : 0;
}

/** @param {Report} report @param {Filter} filter @param {Uint8Array} isKept @returns {Sides} */
export function weighSamples(report, filter, isKept) {
    const { samples, events, metrics, isDiff } = report.profile;
    const { bySample } = metrics[filter.metric];
    const after = filter.range ? new Float64Array(bySample.length) : bySample.slice();
    const before = isDiff || filter.comparesRange ? new Float64Array(after.length) : null;
    if (filter.range) {
        const weigh = eventWeigher(report, filter);
        for (let event = 0; event < events.sample.length; event++)
            after[events.sample[event]] += weigh(event);
    }
    const scale = filter.comparesRange ? scaleOfRest(report, filter) : 0;
    for (let sample = 0; sample < after.length; sample++) {
        if (!isKept[sample]) {
            after[sample] = 0;
        } else if (before && !isDiff) {
            before[sample] = Math.max(0, bySample[sample] - after[sample]) * scale;
        } else if (before && samples.isBefore[sample]) {
            before[sample] = after[sample];
            after[sample] = 0;
        }
    }
    return { after, before };
}

/** The total of each side. @param {Report} report @param {Filter} filter */
export function weighFilter(report, filter) {
    const { after, before } = weighSamples(report, filter, keepSamples(report, filter));
    const sum = (/** @type {Float64Array | null} */ weights) =>
        weights?.reduce((total, weight) => total + weight, 0) ?? 0;
    return { after: sum(after), before: sum(before) };
}
