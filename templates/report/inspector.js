// What is known of one frame: in a tooltip while it is pointed at, and in the status bar once chosen.
import { block, button, clamp, copyText, element, fill, swatch } from './dom.js';
import { growthText, percentText, quantityText } from './quantity.js';

/** @import { App } from './app.js' */
/**
 * @typedef {object} Subject
 * @property {{frame: number, after: number, before: number, self: number | null, nodes?: number[]}} box
 *   without `nodes` it is a whole function
 * @property {boolean} [isOneSided] of the later side alone
 * @property {boolean} [isSelf] its sides are self weights
 * @property {{start: number, length: number}} [when] in nanoseconds
 */

const MOST_FOLDED_LISTED = 8;
const HINT =
    'Click a frame to zoom, right-click to reshape. Drag to pan, Ctrl + wheel to zoom, ? for all keys.';

export class Inspector {
    tooltip = element('div', { class: 'tooltip', role: 'tooltip', hidden: true });
    status = element('div', { class: 'status' });
    /** @type {Subject | null} */
    selected = null;
    /** @type {Subject | null} */
    hovered = null;
    #words = element('div', { class: 'words', role: 'status' });
    #copy = button('Copy name', () => this.copy(), { title: 'Copy the name (c)' });
    #sandwich = button('', () => this.openSandwich(), {
        title: 'Show its sandwich (o)',
    });

    #lines = button('Lines', () => this.openLines(), { title: 'Show its lines (L)' });

    #reshape = button('Reshape…', () => this.openMenu(), {
        title: 'Focus on it, drop its stacks or hide it (m)',
        'aria-haspopup': 'menu',
    });

    /** @param {App} app */
    constructor(app) {
        this.app = app;
        this.#sandwich.textContent = app.report.analysis.nouns.sandwich;
        fill(this.status, this.#words, this.#reshape, this.#copy, this.#sandwich, this.#lines);
    }

    /** Rows of a label, an amount and a share. @param {Subject} subject */
    #figures({ box: { frame, after, before, self, nodes }, when, isOneSided, isSelf }) {
        const { slice, report } = this.app;
        const row = (
            /** @type {string} */ label,
            /** @type {number} */ weight,
            whole = slice.total,
        ) => [label, slice.amount(weight), percentText(weight, whole, 2)];
        if (slice.tree.before && !isOneSided) {
            const [earlier, later, change] = [...slice.sideNames, 'Change'].map((label) =>
                isSelf ? `${label}, self` : label,
            );
            const isNoise = before !== after && slice.trend(before, after) === 0;
            const growth = isNoise ? 'within noise' : growthText(before, after);
            return [
                row(earlier, before, slice.beforeTotal),
                row(later, after),
                [change, slice.change(after - before), growth],
            ];
        }
        const rows = [row('Total', after)];
        if (self !== null && frame > 0) rows.push(row('Self', self));
        const everywhere = nodes
            ? slice.functions().after.total[report.analysis.functions[frame]]
            : 0;
        if (report.analysis.functions[frame] && everywhere > after)
            rows.push(row('All its calls', everywhere));
        if (when)
            rows.push(
                ['Starts at', quantityText(when.start, report.timeline.measure), ''],
                ['Lasts', quantityText(when.length, report.timeline.measure), ''],
            );
        return rows;
    }

    /** @param {Subject['box']} box */
    #foldedText({ frame, nodes = [] }) {
        const { slice, report } = this.app;
        const frames = nodes.length > 0 ? slice.foldedInto(nodes[0]) : [];
        const names = frames.slice(0, MOST_FOLDED_LISTED).map((each) => report.name(each));
        if (frames.length > names.length) names.push(`${frames.length - names.length} more`);
        return names.length > 0 ? `Folded in: ${names.join(' → ')}` : report.detail(frame);
    }

    /** @param {Subject} subject */
    #fillTooltip(subject) {
        const { report } = this.app;
        const { frame } = subject.box;
        const [place, tags, folded] = [
            report.place(frame),
            report.tags(frame),
            this.#foldedText(subject.box),
        ];
        const cells = this.#figures(subject).flatMap(([label, amount, share]) => [
            element('span', {}, label),
            element('b', {}, amount),
            element('span', {}, share),
        ]);
        fill(
            this.tooltip,
            block('title', report.name(frame).slice(0, 600)),
            place !== '' && block('place', place),
            block('figures', ...cells),
            folded !== '' && block('place', folded),
            tags.length > 0 &&
                block('tags', swatch(report.analysis.colors[frame]), tags.join(' · ')),
        );
    }

    /** @param {Subject | null} subject @param {MouseEvent} [event] */
    hover(subject, event) {
        if (subject && subject.box !== this.hovered?.box) this.#fillTooltip(subject);
        this.hovered = subject;
        this.tooltip.hidden = !subject || this.app.menu.isOpen;
        if (subject && event) this.#placeTooltip(event);
    }

    /** A tooltip for what is no frame. @param {MouseEvent} event @param {string} title @param {string[]} lines */
    explain(event, title, lines) {
        this.hovered = null;
        fill(this.tooltip, block('title', title), ...lines.map((line) => block('tags', line)));
        this.tooltip.hidden = false;
        this.#placeTooltip(event);
    }

    /** @param {MouseEvent} event */
    #placeTooltip(event) {
        const { tooltip } = this;
        const { offsetWidth: width, offsetHeight: height } = tooltip;
        const x = clamp(event.clientX + 14, 4, innerWidth - width - 4);
        const y =
            event.clientY + 18 + height < innerHeight
                ? event.clientY + 18
                : Math.max(4, event.clientY - height - 10);
        tooltip.style.translate = `${x}px ${y}px`;
    }

    /** @param {string} text for the status bar */
    say(text) {
        fill(this.#words, element('span', { class: 'muted' }, text));
    }

    /** @param {Subject | null} subject */
    select(subject) {
        const { report, view } = this.app;
        this.selected = subject;
        this.#copy.hidden = !subject;
        this.#reshape.hidden = !subject?.box.frame;
        this.#copy.textContent = 'Copy name';
        this.#lines.hidden = this.app.viewId === 'source' || !this.hasLines(subject?.box.frame);
        this.#sandwich.hidden =
            !subject ||
            !report.analysis.functions[subject.box.frame] ||
            (this.app.viewId === 'functions' && !subject.box.nodes);
        if (!subject) {
            this.say(view?.hint ?? HINT);
            return;
        }
        const { frame } = subject.box;
        const figures = this.#figures(subject).map(([label, amount, share]) =>
            element(
                'span',
                { class: 'figure' },
                `${label} `,
                element('b', {}, amount),
                share && element('span', { class: 'share' }, ` ${share}`),
            ),
        );
        this.#words.classList.toggle('sided', !!this.app.slice.tree.before && !subject.isOneSided);
        const name = element(
            'b',
            { class: 'chosen', title: report.name(frame) },
            report.name(frame),
        );
        fill(
            this.#words,
            swatch(report.analysis.colors[frame]),
            name,
            ...figures,
            element('span', { class: 'where' }, report.place(frame)),
        );
    }

    /** The frame that a key acts on. */
    get frame() {
        return (this.hovered ?? this.selected)?.box.frame;
    }

    copy(frame = this.frame) {
        if (frame !== undefined) this.#copy.textContent = copyText(this.app.report.name(frame));
    }

    openSandwich(frame = this.frame) {
        const id = this.app.report.analysis.functions[frame ?? 0];
        if (id) this.app.state.go(this.app.choosing(id), 'functions');
    }

    /** Whether the page lists the lines of its function. @param {number | undefined} frame */
    hasLines(frame) {
        return this.app.listings.has(this.app.report.analysis.functions[frame ?? 0]);
    }

    openLines(frame = this.frame) {
        const id = this.app.report.analysis.functions[frame ?? 0];
        if (this.hasLines(frame)) this.app.state.go({ function: String(id) }, 'source');
    }

    openMenu() {
        const { left, top } = this.#reshape.getBoundingClientRect();
        const at = this.tooltip.hidden ? { left, top } : this.tooltip.getBoundingClientRect();
        if (this.frame) this.app.menu.open(this.frame, at.left, at.top);
    }
}
