// The summary. The page's own describes the whole profile; its totals and cards are made again here
// for whatever is selected, and the rest, such as findings and facts, is kept as it is.
import { weightCell } from './cells.js';
import { block, cssColor, element, fill, swatch } from './dom.js';
import { WHERE_PREFIX } from './filter.js';
import { changeText, grouped, growthText, percentText, quantityText } from './quantity.js';
import { PACKAGE_PREFIX } from './search.js';

/** @import { App, View } from './app.js' */
/** @import { Child } from './dom.js' */
/** @import { Share, Slice } from './slice.js' */
/** @typedef {Share & {href?: string, color?: number}} Line */

/** @param {App} app @param {Line[]} lines @returns {Line[]} */
function joinTheRest({ report }, lines) {
    const { rows } = report.analysis.summary;
    if (lines.length <= rows) return lines;
    const rest = lines.slice(rows - 1);
    const sum = (/** @type {'after' | 'before'} */ side) =>
        rest.reduce((total, line) => total + line[side], 0);
    const name = `[${grouped(rest.length)} others]`;
    return [...lines.slice(0, rows - 1), { name, after: sum('after'), before: sum('before') }];
}

/** @param {Slice} slice @param {Line} line @returns {Child[][]} */
function shareFigures(slice, { before, after }) {
    if (!slice.tree.before) return [weightCell(slice, after)];
    const tone = ['better', 'muted', 'worse'][1 + slice.trend(before, after)];
    const change = element('span', { class: tone }, slice.change(after - before));
    return [[slice.figure(before)], [slice.figure(after)], [change]];
}

/**
 * @param {Slice} slice
 * @param {string} title
 * @param {string[]} headers of the names and of the weights
 * @param {Line[]} lines
 */
function shareCard(slice, title, [subject, weight], lines) {
    const titles = slice.tree.before ? [...slice.sideNames, 'Change'] : [weight];
    const kindOf = (/** @type {number} */ column) => ({
        class: column === 0 && slice.tree.before ? 'amount extra' : 'amount',
    });
    const rows = lines.map((line) =>
        element(
            'tr',
            {},
            ...shareFigures(slice, line).map((cell, at) => element('td', kindOf(at), ...cell)),
            element(
                'td',
                { class: 'name' },
                line.color !== undefined && swatch(line.color),
                line.href ? element('a', { href: line.href }, line.name) : line.name,
            ),
        ),
    );
    const head = element(
        'tr',
        {},
        ...titles.map((text, at) => element('th', kindOf(at), text)),
        element('th', { class: 'name' }, subject),
    );
    const table = element(
        'div',
        { class: 'table', tabindex: 0, role: 'group', 'aria-label': title },
        element('table', {}, element('thead', {}, head), element('tbody', {}, ...rows)),
    );
    const none = slice.tree.before ? 'Nothing changed.' : 'Nothing here has any weight.';
    const body = rows.length > 0 ? table : element('p', { class: 'empty' }, none);
    return block('card', element('h3', {}, title), body);
}

/** @param {App} app */
function functionsCard(app) {
    const { slice, report, state } = app;
    const { after, before } = slice.functions();
    const { ranking, item } = report.analysis.metrics[slice.filter.metric];
    const lines = slice
        .ranking()
        .slice(0, report.analysis.summary.rows)
        .filter((id) => after.self[id] !== before.self[id])
        .map((id) => ({
            name: report.name(id),
            after: after.self[id],
            before: before.self[id],
            color: report.analysis.colors[id],
            href: state.link(app.choosing(id), 'functions'),
        }));
    const title = slice.filter.comparesRange ? 'Largest differences in self' : ranking;
    return shareCard(slice, title, [item, 'Self'], lines);
}

/** @param {App} app */
function packagesCard(app) {
    const { slice, report, state } = app;
    const lines = joinTheRest(
        app,
        slice.packages().map(({ id, name, after, before }) => ({
            name,
            after,
            before,
            color: report.analysis.packageColors[id],
            href: state.link({ q: PACKAGE_PREFIX + name, function: null }, 'functions'),
        })),
    );
    const card = shareCard(slice, 'By package', ['Package', 'Self'], lines);
    const parts = lines.map(({ name, after, color }) => {
        const part = element('i', { title: `${name}: ${percentText(after, slice.total)}` });
        Object.assign(part.style, {
            width: `${(100 * after) / slice.total}%`,
            background: color === undefined ? '' : cssColor(color),
        });
        return part;
    });
    card.firstElementChild?.after(block('stacked parts', ...parts));
    return card;
}

/** @param {App} app */
function labelCards(app) {
    const { slice, state, report } = app;
    return slice
        .labels()
        .slice(0, report.analysis.summary.labels)
        .map(({ key, shares, absent }) => {
            const linked = (/** @type {Share} */ share) => ({
                ...share,
                href: state.link({ [WHERE_PREFIX + key]: share.name }, 'flame'),
            });
            const lines = joinTheRest(app, shares.map(linked));
            if (absent) lines.push(linked(absent));
            return shareCard(slice, `By ${key}`, ['Value', 'Total'], lines);
        });
}

/** @param {App} app */
function selectedStats({ slice, report }) {
    const { total, beforeTotal, metric, sideNames, measure, filter } = slice;
    const scaled = filter.comparesRange ? ', scaled to the length of the range' : '';
    const change = changeText(total - beforeTotal, measure, quantityText);
    const stats = slice.tree.before
        ? [
              [sideNames[0], slice.amount(beforeTotal), metric.name + scaled],
              [sideNames[1], slice.amount(total), metric.name],
              ['Change', change, growthText(beforeTotal, total)],
          ]
        : [['Total', slice.amount(total), metric.name]];
    const { item } = report.analysis.metrics[filter.metric];
    stats.push([`${item}s`, grouped(slice.functions().ids.length), 'in what is selected']);
    const items = stats.map(([label, value, hint]) =>
        element(
            'li',
            {},
            element('span', {}, label),
            element('b', {}, value),
            element('small', {}, hint),
        ),
    );
    return element('ul', { class: 'stats' }, ...items);
}

/** @param {App} app @param {HTMLElement} section @returns {View} */
export function makeSummaryView(app, section) {
    const { metrics, shownMetric } = app.report.profile;
    const parts = [...section.querySelectorAll(':scope > :not(h2, hr)')];
    const scopes = [...section.querySelectorAll(':scope > .card:not(.facts) > h3')].map((heading) =>
        heading.appendChild(
            element(
                'span',
                { class: 'muted' },
                ` of the whole profile's ${metrics[shownMetric].name}`,
            ),
        ),
    );
    const root = element('div', {
        class: 'scroller summary',
        tabindex: 0,
        role: 'group',
        'aria-label': 'Summary',
    });
    const remake = (/** @type {Element} */ part) => {
        if (part.matches('.cards'))
            return block('cards', functionsCard(app), packagesCard(app), ...labelCards(app));
        return part.matches('.stats') && !app.isWhole ? selectedStats(app) : part;
    };
    return {
        root,
        controls: [],
        hint: '',
        show() {
            for (const scope of scopes) scope.hidden = app.isWhole;
            fill(root, ...parts.map(remake));
        },
    };
}
