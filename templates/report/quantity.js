// Weights as people read them, with the same digits as model/quantity.c gives.

/**
 * @typedef {object} Measure
 * @property {string[]} units smallest first; a count has only one
 * @property {string} singular of a count's unit
 * @property {number} step from each unit to the next
 * @property {number} first how many of the first unit the metric's own is
 * @property {number} scale weights are in 10^-scale of the metric's unit
 * @property {number} factor
 * @property {number} decimals the most that a count shows
 * @property {string} zeroUnit
 */

/** @param {number} size not negative @param {number} decimals */
function rounded(size, decimals) {
    return (Math.round(size * 10 ** decimals) / 10 ** decimals).toFixed(decimals);
}

/** 1,234.5. Intl would do, but takes longer to start than a first graph. @param {number} size */
export function grouped(size, decimals = 0) {
    const [whole, fraction = ''] = size.toFixed(decimals).split('.');
    const kept = fraction.replace(/0+$/, '');
    return whole.replace(/\B(?=(\d{3})+$)/g, ',') + (kept && `.${kept}`);
}

/**
 * The amount in the unit that suits it, if its measure has several.
 * @param {number} weight
 * @param {Measure} measure
 */
function inBestUnit(weight, { units, step, first, scale, factor }) {
    let size = ((weight * factor) / 10 ** scale) * first;
    let index = 0;
    for (; index + 1 < units.length && size >= 999.5; index++) size /= step;
    return { size, unit: units[index], isSmallest: index === 0, isCount: units.length === 1 };
}

/**
 * "1.24 s", "38.2 MiB" or "1,234 samples".
 * @param {number} weight not negative
 * @param {Measure} measure
 */
export function quantityText(weight, measure) {
    const { size, unit, isSmallest, isCount } = inBestUnit(weight, measure);
    if (isCount) {
        const count = grouped(size, measure.decimals);
        return `${count} ${count === '1' ? measure.singular : unit}`.trimEnd();
    }
    if (size === 0) return `0 ${measure.zeroUnit}`;
    if (size >= 99.95) return `${grouped(Math.round(size))} ${unit}`;
    const isWhole = isSmallest && Number.isInteger(size);
    return `${rounded(size, isWhole ? 0 : size < 9.995 ? 2 : 1)} ${unit}`;
}

/**
 * The same for a table, where a count needs no unit.
 * @param {number} weight
 * @param {Measure} measure
 */
export function figureText(weight, measure) {
    const { size, isCount } = inBestUnit(weight, measure);
    return isCount ? grouped(size, measure.decimals) : quantityText(weight, measure);
}

/**
 * "3.2 – 3.46 s", with as many digits as tell the ends apart.
 * @param {number[]} range
 * @param {Measure} measure
 */
export function rangeText([from, to], measure) {
    const { size, unit } = inBestUnit(to, measure);
    if (to <= from) return '';
    const decimals = Math.ceil(-Math.log10((size * (to - from)) / to)) + 2;
    const text = (/** @type {number} */ place) =>
        grouped((size * place) / to, Math.min(12, Math.max(0, decimals)));
    return `${text(from)} – ${text(to)} ${unit}`.trimEnd();
}

/** @param {number} part @param {number} whole */
export function percentText(part, whole, decimals = 1) {
    return `${rounded(whole === 0 ? 0 : (100 * part) / whole, decimals)}%`;
}

/** @param {number} change */
function signOf(change) {
    return change > 0 ? '+' : change < 0 ? '-' : '';
}

/** @param {number} change @param {Measure} measure */
export function changeText(change, measure, text = figureText) {
    return signOf(change) + text(Math.abs(change), measure);
}

/** @param {number} before @param {number} after */
export function growthText(before, after) {
    if (before === 0 && after > 0) return 'new';
    if (after === 0 && before > 0) return 'removed';
    return signOf(after - before) + percentText(Math.abs(after - before), before);
}

/**
 * Round places on an axis, with as many digits as tell them apart.
 * @param {number} left
 * @param {number} right
 * @param {number} most how many there is room for
 * @param {Measure} measure
 */
export function axisTicks(left, right, most, measure) {
    const { size, unit, isCount } = inBestUnit(right, measure);
    const perWeight = size / right;
    const least = Math.max((right - left) / most, 1) * perWeight;
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((times) => times * power >= least) ?? 10);
    const decimals = Math.min(12, Math.max(0, Math.ceil(-Math.log10(step) - 1e-9)));
    const ticks = [];
    for (
        let index = Math.ceil((left * perWeight) / step);
        index * step <= size && ticks.length <= most;
        index++
    ) {
        const number = grouped(index * step, decimals);
        ticks.push({
            place: (index * step) / perWeight,
            text: isCount ? number : `${number} ${unit}`,
        });
    }
    return ticks;
}
