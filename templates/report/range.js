// A strip that shows activity over time, on which a range is selected by dragging.
import { measureActivity } from './activity.js';
import { block, button, clamp, element, remember } from './dom.js';
import { watchGestures } from './gestures.js';
import { Surface } from './paint.js';
import { quantityText, rangeText } from './quantity.js';

/** @import { App } from './app.js' */
/** @import { Slice } from './slice.js' */

const BAR_PITCH = 4;

/** From 0 to 1. @param {Slice} slice @param {number} count */
function measureBars(slice, count) {
    const width = slice.report.clock.extent / count;
    const bars = measureActivity(slice, { count, width, isSmooth: true });
    const most = Math.max(...bars) || 1;
    return bars.map((bar) => bar / most);
}

export class RangeStrip {
    #track = element('div', { class: 'track' });
    #words = element('span');
    #hint = element('span', { class: 'muted hint' }, 'Drag to select a range');
    #clear = button('Clear', () => this.app.setRange(0, Infinity));
    #compare = button('Compare with the rest', () => this.app.toggleComparison(), {
        title: 'Show what runs more in this range than in the rest of the time (x)',
    });
    root = block(
        'range',
        element('span', { class: 'muted' }, 'Range'),
        this.#track,
        block('extent', this.#words, this.#hint, this.#clear, this.#compare),
    );
    /** @type {[number, number] | null} */
    #dragged = null;
    #activity = remember(measureBars);
    #isReady = false;

    /** @param {App} app */
    constructor(app) {
        this.app = app;
        this.surface = new Surface(this.#track, () => this.#isReady && this.#draw());
        // To about a pixel, so that the range is in round figures.
        const place = (/** @type {number} */ x) => {
            const { extent } = app.report.clock;
            const step = 10 ** Math.max(0, Math.floor(Math.log10(extent / this.surface.width)));
            const share = clamp(x / this.surface.width, 0, 1);
            return step * (share === 1 ? Math.ceil : Math.round)((share * extent) / step);
        };
        watchGestures(this.#track, {
            drag: (at, _last, first) => {
                this.#dragged = [place(Math.min(at.x, first.x)), place(Math.max(at.x, first.x))];
                this.show();
            },
            drop: () => {
                const [from, to] = this.#dragged ?? [0, Infinity];
                this.#dragged = null;
                app.setRange(from, to);
                this.show();
            },
            click: () => app.setRange(0, Infinity),
        });
        // Placing every sample in time can wait until the first graph is on the screen.
        requestAnimationFrame(() =>
            setTimeout(() => {
                this.#isReady = true;
                this.show();
            }),
        );
    }

    get #range() {
        return this.#dragged ?? this.app.slice.filter.range;
    }

    /** Of places on the clock. */
    get measure() {
        const { clock, timeline, analysis, profile } = this.app.report;
        return clock.isTime ? timeline.measure : analysis.metrics[profile.shownMetric].measure;
    }

    show() {
        const { range, comparesRange } = this.app.slice.filter;
        this.#clear.hidden = this.#compare.hidden = !range;
        this.#hint.hidden = range !== null;
        this.#compare.setAttribute('aria-pressed', String(comparesRange));
        if (!this.#isReady) return;
        this.#words.textContent = this.#range
            ? rangeText(this.#range, this.measure)
            : `All of ${quantityText(Math.round(this.app.report.clock.extent), this.measure)}`;
        this.surface.redraw();
    }

    #draw() {
        const {
            surface,
            app: { slice, theme, report },
        } = this;
        const { width, height } = surface;
        const [left, right] = (this.#range ?? [0, 0]).map((place) =>
            Math.round((place / report.clock.extent) * width),
        );
        const bars = this.#activity(slice, Math.ceil(width / BAR_PITCH));
        surface.rectangle(theme.accent, left, 0, right - left, height, 0.15);
        bars.forEach((level, bar) => {
            const x = bar * BAR_PITCH;
            const isChosen = x + BAR_PITCH > left && x < right;
            const tall = Math.ceil(level * (height - 6));
            surface.rectangle(
                isChosen ? theme.accent : theme.muted,
                x,
                height - tall,
                BAR_PITCH - 1,
                tall,
                isChosen ? 1 : 0.3,
            );
        });
        if (this.#range)
            [left, right - 1].forEach((x) => surface.rectangle(theme.accent, x, 0, 1, height));
    }
}
