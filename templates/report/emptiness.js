// Why a panel has nothing to show.
import { absentValue, wholeFilter } from './filter.js';
import { weighFilter } from './samples.js';

/** @import { Filter } from './filter.js' */
/** @import { Slice } from './slice.js' */

export const NO_FRAMES = 'The selected samples have no frames left.';

/**
 * Each part of a filter that can leave nothing, in the order in which they apply.
 * @param {Filter} filter
 * @returns {[Partial<Filter>, string][]}
 */
function narrowings({ range, comparesRange, where, focus, ignore }) {
    const labels = where.map(([key, value]) => (value ? `${key} = ${value}` : absentValue(key)));
    return [
        [{}, 'in this profile'],
        [{ range, comparesRange }, 'in this range'],
        [{ where }, `with ${labels.join(' and ')}${range ? ' in this range' : ''}`],
        [{ focus }, `left in stacks through ${focus.join(' and ')}`],
        [{ ignore }, `left without the stacks through ${ignore.join(' or ')}`],
    ];
}

/** Names the first step that left nothing; empty if something is left. @param {Slice} slice */
export function explainEmptiness({ report, filter, metric, total, beforeTotal }) {
    if (total + beforeTotal > 0) return '';
    const hasWeight = (/** @type {Filter} */ tried) => {
        const { after, before } = weighFilter(report, tried);
        return after + before > 0;
    };
    const narrowed = { ...wholeFilter(report), metric: filter.metric };
    const [, cause] =
        narrowings(filter).find(([part]) => !hasWeight(Object.assign(narrowed, part))) ?? [];
    const other = report.profile.metrics.find((_, id) => hasWeight({ ...filter, metric: id }));
    const advice = other ? ` The metric ${other.name} has some.` : '';
    return `There is no weight of ${metric.name} ${cause}.${advice}`;
}
