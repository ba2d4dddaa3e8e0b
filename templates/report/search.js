// Which frames a search names.
import { grouped, percentText } from './quantity.js';
import { findOutermost } from './tree.js';

/** @import { Report } from './report.js' */
/** @import { Slice } from './slice.js' */

export const PACKAGE_PREFIX = 'package:';

/**
 * Text, or a regular expression; letter case counts only if there is a capital.
 * @param {string} query
 */
function makeTest(query) {
    const ignoresCase = !/\p{Lu}/u.test(query.replace(/\\./g, ''));
    const includes = (/** @type {string} */ text) =>
        (ignoresCase ? text.toLowerCase() : text).includes(query);
    try {
        const pattern = new RegExp(query, ignoresCase ? 'i' : '');
        return (/** @type {string} */ text) => pattern.test(text) || includes(text);
    } catch {
        return includes;
    }
}

/** By frame; null when nothing is searched for. @param {Report} report @param {string} query */
export function matchFrames(report, query) {
    if (query === '') return null;
    const test = makeTest(query);
    const wanted = query.slice(PACKAGE_PREFIX.length);
    const matches = query.startsWith(PACKAGE_PREFIX)
        ? (/** @type {number} */ frame) => report.packageName(frame) === wanted
        : (/** @type {number} */ frame) => test(report.name(frame));
    return new Uint8Array(report.frameCount).map((_, frame) => Number(frame > 0 && matches(frame)));
}

/**
 * "3 functions, 12.5%", counting nested matches once.
 * @param {Slice} slice
 * @param {Uint8Array | null} isMatch
 */
export function describeMatches(slice, isMatch) {
    if (!isMatch) return '';
    const nodes = findOutermost(slice.tree, (frame) => isMatch[frame] > 0);
    if (nodes.length === 0) return 'No match';
    const count = slice.functions().ids.filter((id) => isMatch[id]).length;
    const shareOf = (/** @type {import('./tree.js').Costs} */ { total }) =>
        percentText(
            nodes.reduce((sum, node) => sum + total[node], 0),
            total[0],
        );
    const { before, after } = slice.tree;
    const [earlier, later] = slice.sideNames.map((name) => name.toLowerCase());
    const share = before
        ? `${shareOf(before)} of ${earlier}, ${shareOf(after)} of ${later}`
        : shareOf(after);
    const { one, many } = slice.report.analysis.nouns;
    return count === 0 ? share : `${grouped(count)} ${count === 1 ? one : many}, ${share}`;
}
