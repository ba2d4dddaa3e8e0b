// The controls that apply to every view: metric, labels, folding and search.
import { block, button, element, fill, remember } from './dom.js';
import { FOLDS, WHERE_PREFIX, absentValue, wholeFilter } from './filter.js';
import { describeMatches } from './search.js';
import { Slice } from './slice.js';
import { TYPING } from './state.js';

/** @import { App } from './app.js' */

const MOST_LABEL_KEYS = 8;
const MOST_LABEL_VALUES = 500;

/**
 * @param {App} app
 * @param {string} label
 * @param {string} name in the URL
 * @param {string[][]} options value and text
 */
function picker(app, label, name, options) {
    const select = element('select', {
        name,
        change: () => app.state.go({ [name]: select.value }),
    });
    fill(select, ...options.map(([value, text]) => element('option', { value }, text)));
    return {
        root: element('label', { class: 'picker' }, element('span', {}, label), select),
        select,
        name,
    };
}

/** For each key that tells samples apart, its values, the heaviest first. @param {App} app */
function listLabelValues(app) {
    const { labelSets, samples } = app.report.profile;
    if (labelSets.length === 1) return [];
    const used = [...new Set(samples.labels)].map((set) => labelSets[set]);
    const whole = app.isWhole ? app.slice : new Slice(app.report, wholeFilter(app.report));
    const weighed = new Map(whole.labels().map(({ key, shares }) => [key, shares]));
    const keys = [...new Set(used.flatMap((set) => [...set.keys()]))].sort();
    return keys
        .map((key) => {
            const heaviest = (weighed.get(key) ?? []).map(({ name }) => name);
            const others = used.map((set) => set.get(key) || absentValue(key));
            return { key, values: [...new Set([...heaviest, ...others])].filter(Boolean) };
        })
        .filter(({ values }) => values.length > 1);
}

/** @param {App} app */
function makePickers(app) {
    const { metrics, shownMetric } = app.report.profile;
    const pickers = listLabelValues(app)
        .slice(0, MOST_LABEL_KEYS)
        .map(({ key, values }) => {
            const options = values.slice(0, MOST_LABEL_VALUES).map((value) => [value, value]);
            return picker(app, key, WHERE_PREFIX + key, [['', 'all'], ...options]);
        });
    const choices = metrics.map(({ name }, id) => [id === shownMetric ? '' : name, name]);
    return metrics.length > 1 ? [picker(app, 'Metric', 'metric', choices), ...pickers] : pickers;
}

export class Toolbar {
    #viewControls = block('controls');
    #matches = element('output', { class: 'muted' });
    #describe = remember(describeMatches);

    /** @param {App} app */
    constructor(app) {
        const { state } = app;
        this.app = app;
        this.pickers = makePickers(app);
        this.folds = [...FOLDS.keys()].map((name) =>
            element('input', { type: 'checkbox', name, change: () => app.toggleFold(name) }),
        );
        this.search = element('input', {
            type: 'search',
            placeholder: `Search ${app.report.analysis.nouns.many}`,
            'aria-label': `Search ${app.report.analysis.nouns.many}, by text or regular expression`,
            spellcheck: 'false',
            input: () => state.change({ q: this.search.value, function: null, call: null }, TYPING),
        });
        const boxes = this.folds.map((box) => element('label', {}, box, FOLDS.get(box.name) ?? ''));
        const folds = element(
            'div',
            { class: 'picker', role: 'group', 'aria-label': 'Fold frames' },
            element('span', {}, 'Fold'),
            ...boxes,
        );
        const filters = block('controls filters', ...this.pickers.map(({ root }) => root), folds);
        const more = button(
            'Filters',
            () => more.setAttribute('aria-expanded', String(filters.classList.toggle('open'))),
            { class: 'button more', 'aria-expanded': 'false' },
        );
        this.root = block('toolbar', this.#viewControls, filters);
        this.finder = block(
            'finder',
            this.#matches,
            this.search,
            more,
            button('?', () => app.help.showModal(), {
                class: 'button keys',
                'aria-label': 'Keyboard shortcuts',
                title: 'Keyboard shortcuts (?)',
            }),
        );
    }

    /** @param {HTMLElement[]} controls */
    setViewControls(controls) {
        fill(this.#viewControls, ...controls);
    }

    show() {
        const { state, slice, isMatch } = this.app;
        for (const { select, name } of this.pickers) {
            select.value = state.get(name);
            if (select.selectedIndex < 0) select.value = '';
            select.classList.toggle('set', select.value !== '');
        }
        for (const fold of this.folds) fold.checked = slice.filter.folds.includes(fold.name);
        if (this.search.value !== state.get('q')) this.search.value = state.get('q');
        this.#matches.textContent = this.#describe(slice, isMatch);
    }
}
