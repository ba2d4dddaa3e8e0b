// What the reader has selected: as the URL holds it, as steps of a trail, and as a command line.

/** @import { Report } from './report.js' */
/** @import { State } from './state.js' */
/**
 * @typedef {object} Filter each part is one of the program's options, and they apply in its order
 * @property {number} metric
 * @property {[number, number] | null} range on the clock
 * @property {boolean} comparesRange with the rest of the time
 * @property {[string, string][]} where keys, with the value that each must have; empty for none
 * @property {string[]} focus whole names, like the next two
 * @property {string[]} ignore
 * @property {string[]} hide
 * @property {string[]} folds
 */

export const WHERE_PREFIX = 'where.';
export const NAME_STEPS = /** @type {const} */ (['focus', 'ignore', 'hide']);
export const FOLDS = new Map([
    ['recursion', 'recursion'],
    ['passthrough', 'pass-through'],
    ['dependencies', 'dependencies'],
]);

/** The value shown for samples that lack a label. @param {string} key */
export function absentValue(key) {
    return `[no ${key}]`;
}

/** @param {Report} report @returns {Filter} */
export function wholeFilter({ profile: { shownMetric: metric } }) {
    const lists = { where: [], focus: [], ignore: [], hide: [], folds: [] };
    return { metric, range: null, comparesRange: false, ...lists };
}

/** @param {Report} report @param {State} state @returns {Filter} */
export function readFilter({ profile, analysis }, state) {
    const metric = profile.metrics.findIndex(({ name }) => name === state.get('metric'));
    const range = analysis.timeline ? state.interval('range') : null;
    return {
        metric: metric < 0 ? profile.shownMetric : metric,
        range,
        comparesRange: range !== null && state.get('compare') === 'rest',
        where: [...state.values]
            .filter(([name]) => name.startsWith(WHERE_PREFIX))
            .map(([name, value]) => {
                const key = name.slice(WHERE_PREFIX.length);
                return [key, value === absentValue(key) ? '' : value];
            }),
        focus: state.values.getAll('focus'),
        ignore: state.values.getAll('ignore'),
        hide: state.values.getAll('hide'),
        folds: state.values.getAll('fold').filter((name) => FOLDS.has(name)),
    };
}

/** Whether it leaves samples out. @param {Filter} filter */
export function isPartial({ range, where, focus, ignore }) {
    return range !== null || where.length + focus.length + ignore.length > 0;
}

/** A pattern that matches only this text. @param {string} text */
function exactPattern(text) {
    const escaped = text
        .replace(/[\\^$.|?*+()[\]{}]/g, '\\$&')
        .replace(/(?=\p{ASCII})\p{Cc}/gu, (control) => `\\x{${control.charCodeAt(0).toString(16)}}`)
        // Bytes that are no UTF-8 cannot be typed.
        .replace(/\uFFFD+/g, '.+');
    return `^${escaped}$`;
}

/** @param {[string, string]} label */
function condition([key, value]) {
    const isPlain = !/^~|[\p{Cc}\uFFFD]/u.test(value);
    return isPlain ? `${key}=${value}` : `${key}=~${exactPattern(value)}`;
}

/** As --range takes it. @param {number} nanoseconds */
function secondsText(nanoseconds) {
    return `${(nanoseconds / 1e9).toFixed(9).replace(/\.?0+$/, '')}s`;
}

/**
 * The options that select the same. An order without times has none for a range.
 * @param {Report} report
 * @param {Filter} filter
 */
export function optionsOf(report, filter) {
    const { profile, analysis } = report;
    const { metric, range, where, folds } = filter;
    return [
        ...(metric === profile.shownMetric
            ? analysis.measureOptions
            : ['--metric', profile.metrics[metric].name]),
        ...(range && report.clock.isTime ? ['--range', range.map(secondsText).join('..')] : []),
        ...where.flatMap((label) => ['--where', condition(label)]),
        ...NAME_STEPS.flatMap((step) =>
            filter[step].flatMap((name) => [`--${step}`, exactPattern(name)]),
        ),
        ...(analysis.app && folds.some((kind) => kind !== 'recursion')
            ? ['--app', analysis.app]
            : []),
        ...folds.flatMap((kind) => ['--fold', kind]),
    ];
}

/** For a POSIX shell. @param {string[]} words */
export function shellCommand(words) {
    const quote = (/** @type {string} */ word) =>
        /^[\w./:@+-][\w./:@=+-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
    return words.map(quote).join(' ');
}
