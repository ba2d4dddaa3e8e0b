// The contents of table cells that several views share.
import { element, meter, swatch } from './dom.js';
import { growthText, percentText } from './quantity.js';

/** @import { App } from './app.js' */
/** @import { Slice } from './slice.js' */

/** @param {Slice} slice @param {number} weight */
export function weightCell(slice, weight, whole = slice.total) {
    if (weight === 0) return [element('span', { class: 'muted' }, '–')];
    return [
        slice.figure(weight),
        ' ',
        element('small', {}, percentText(weight, whole)),
        meter(weight / whole),
    ];
}

/** @param {Slice} slice @param {number} before @param {number} after */
export function changeCell(slice, before, after) {
    if (before === after) return [element('span', { class: 'muted' }, '–')];
    const tone = ['better', 'muted', 'worse'][1 + slice.trend(before, after)];
    const change = element('span', { class: tone }, slice.change(after - before));
    return [change, ' ', element('small', {}, growthText(before, after))];
}

/** @param {App} app @param {number} frame @param {boolean} marksMatch */
export function functionCell({ report, isMatch }, frame, marksMatch) {
    return [
        swatch(report.analysis.colors[frame]),
        element(marksMatch && isMatch?.[frame] ? 'mark' : 'span', {}, report.name(frame)),
        ' ',
        element('small', {}, report.shortPlace(frame)),
    ];
}
