// The steps that led to what is shown, each of which can be removed, and the command that takes them.
import { block, button, copyText, element, fill, remember } from './dom.js';
import { FOLDS, WHERE_PREFIX, isPartial, optionsOf, shellCommand, wholeFilter } from './filter.js';
import { percentText, rangeText } from './quantity.js';
import { weighFilter } from './samples.js';

/** @import { App } from './app.js' */
/** @import { Slice } from './slice.js' */

const STEP_VERBS = new Map([
    ['focus', 'Focus'],
    ['ignore', 'Drop'],
    ['hide', 'Hide'],
]);

/**
 * A verb and its object, or null for a part of the URL that is no step.
 * @param {App} app
 * @param {string} name
 * @param {string} value
 */
function describeStep({ report, slice: { filter }, range }, name, value) {
    const verb = STEP_VERBS.get(name);
    if (verb) return [verb, value || report.analysis.words.unnamed];
    if (name === 'fold' && FOLDS.has(value)) return ['Fold', FOLDS.get(value) ?? ''];
    if (name.startsWith(WHERE_PREFIX)) return [name.slice(WHERE_PREFIX.length), value];
    if (name === 'range' && filter.range && range)
        return ['Range', rangeText(filter.range, range.measure)];
    if (name === 'compare' && filter.comparesRange) return ['Compare', 'with the rest'];
    return null;
}

/** How much of the profile is left, as the program's note gives it. @param {Slice} slice */
function describeShare({ report, filter, total, beforeTotal, amount }) {
    if (!isPartial(filter)) return '';
    const whole = weighFilter(report, { ...wholeFilter(report), metric: filter.metric });
    const share = percentText(total, whole.after);
    if (report.profile.isDiff)
        return `${percentText(beforeTotal, whole.before)} of before and ${share} of after remain`;
    const rest = filter.comparesRange
        ? `; the rest averages ${amount(beforeTotal)} in that time`
        : '';
    return `${amount(total)}, ${share} of the profile${rest}`;
}

/** A report is an archive, so the command reads this very file. */
function ownFileName() {
    const name = location.pathname.slice(location.pathname.lastIndexOf('/') + 1);
    try {
        const decoded = decodeURIComponent(name);
        return /\.html?$/i.test(decoded) ? decoded.replace(/^-/, './-') : 'report.html';
    } catch {
        return 'report.html';
    }
}

/** @param {Slice} slice */
function caveatOf({ report, filter }) {
    if (filter.range && !report.clock.isTime) return 'Without the range, as samples have no times:';
    return filter.comparesRange ? 'The range alone:' : '';
}

export class Trail {
    #steps = element('ol', { 'aria-label': 'Steps' });
    #share = element('span', { class: 'muted' });
    #caveat = element('span', { class: 'muted' });
    #command = element('code', { title: 'The command that selects the same' });
    #copy = button(
        'Copy',
        () => (this.#copy.textContent = copyText(this.#command.textContent ?? '')),
        {
            'aria-label': 'Copy the command',
        },
    );
    root = block(
        'trail',
        this.#steps,
        this.#share,
        block('command', this.#caveat, this.#command, this.#copy),
    );

    /** @param {App} app */
    constructor(app) {
        this.app = app;
    }

    /** @param {string} name @param {string} value */
    #step(name, value) {
        const { state } = this.app;
        const [verb, object] = describeStep(this.app, name, value) ?? [];
        if (verb === undefined) return null;
        /** @type {import('./state.js').Changes} */
        const alsoGoes = name === 'range' ? { compare: null } : {};
        const remove = button('×', () => state.go({ ...state.toggled(name, value), ...alsoGoes }), {
            class: null,
            'aria-label': `Remove the step: ${verb} ${object}`,
        });
        const words = [element('span', {}, verb), ' ', element('b', { title: object }, object)];
        return element('li', {}, ...words, remove);
    }

    #fill = remember((/** @type {Slice} */ slice) => {
        const options = optionsOf(slice.report, slice.filter);
        const input = ownFileName();
        const output = input === 'reshaped.html' ? 'reshaped-again.html' : 'reshaped.html';
        fill(this.#steps, ...[...this.app.state.values].map((pair) => this.#step(...pair)));
        this.root.hidden = this.#steps.childElementCount === 0;
        this.#share.textContent = describeShare(slice);
        this.#command.textContent = shellCommand(['flamesvg', input, ...options, '-o', output]);
        this.#caveat.textContent = caveatOf(slice);
        this.#copy.textContent = 'Copy';
    });

    show() {
        this.#fill(this.app.slice);
    }
}
