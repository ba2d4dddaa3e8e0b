// What the colours mean.
import { element, remember, swatch } from './dom.js';

/** @import { Report } from './report.js' */
/** @typedef {'colors' | 'totalChange' | 'selfChange'} LegendKind */
/** @typedef {(kind: LegendKind, hasNoise: boolean) => Element | null} Legends */

/** The page's legend of packages becomes a row of buttons that search for them. @param {Element} main */
function adoptLegend(main) {
    const legend = main.querySelector('[data-legend="colors"]');
    for (const entry of legend?.matches('.packages') ? legend.querySelectorAll('span') : []) {
        const name = entry.textContent?.trim() ?? '';
        if (name !== 'other')
            entry.replaceWith(element('button', { type: 'button', name }, ...entry.childNodes));
    }
    return legend;
}

/** @param {Report} report @param {Element} main @returns {Legends} */
export function makeLegends({ analysis: { changeSteps, words } }, main) {
    const colors = adoptLegend(main);
    return remember((/** @type {LegendKind} */ kind, /** @type {boolean} */ hasNoise) => {
        if (kind === 'colors') return colors;
        const steps = changeSteps.map(({ color, label }, at) => {
            const isNoise = hasNoise && at === changeSteps.length >> 1;
            return element('span', {}, swatch(color), isNoise ? 'same, or noise' : label);
        });
        return element('p', { class: 'legend' }, element('small', {}, words[kind]), ...steps);
    });
}
