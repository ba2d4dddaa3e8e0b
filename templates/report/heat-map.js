// Activity as a grid: time runs down each column, then on to the next. Dragging selects a range.
import { measureActivity } from './activity.js';
import { clamp, cssColor, element, remember } from './dom.js';
import { watchGestures } from './gestures.js';
import { Surface } from './paint.js';
import { quantityText, rangeText } from './quantity.js';

/** @import { App } from './app.js' */
/** @import { Point } from './gestures.js' */
/** @import { HeatGrid } from './report.js' */
/** @import { Slice } from './slice.js' */

const HEAT_LEFT = 64;
const HEAT_TOP = 18;
const HEAT_TICK_SPACING = 64;
const MATCH_COLOR = 0xb02ad6;
/** How much of its strength a cell keeps when a search does not match it. */
const UNMATCHED_OPACITY = 0.3;

/** @param {Slice} slice @param {HeatGrid} grid @param {Uint8Array | null} isMatch */
function measureCells(slice, { columns, rows, cell }, isMatch) {
    const cells = measureActivity(slice, { count: columns * rows, width: cell }, isMatch);
    return { cells, most: cells.reduce((most, weight) => Math.max(most, weight), 0) };
}

export class HeatMap {
    root = element('div', {
        class: 'heat',
        tabindex: 0,
        role: 'application',
        'aria-label': 'Heat map. Arrow keys move between cells; Enter starts and ends a range.',
    });
    caption = element('span', { class: 'muted' });
    /** The cell under the pointer or the keys, and the one where a range was started; or -1. */
    #cursor = -1;
    #anchor = -1;
    #all = remember(measureCells);
    #matching = remember(measureCells);

    /** @param {App} app */
    constructor(app) {
        this.app = app;
        this.grid = /** @type {HeatGrid} */ (app.report.timeline.heat);
        this.surface = new Surface(this.root, () => this.#draw());
        watchGestures(this.root, {
            hover: (at, event) => this.#hover(at, event),
            drag: (at, _last, first) => this.#point(this.#cellAt(at), this.#cellAt(first)),
            drop: (at, first) => this.#select(this.#cellAt(first), this.#cellAt(at)),
            click: (at) => this.#select(this.#cellAt(at), this.#cellAt(at)),
        });
    }

    get #cellSize() {
        const { width, height } = this.surface;
        return [(width - HEAT_LEFT) / this.grid.columns, (height - HEAT_TOP) / this.grid.rows];
    }

    /** The nearest. @param {Point} at */
    #cellAt({ x, y }) {
        const { columns, rows } = this.grid;
        const [across, down] = this.#cellSize;
        const column = clamp(Math.floor((x - HEAT_LEFT) / across), 0, columns - 1);
        return column * rows + clamp(Math.floor((y - HEAT_TOP) / down), 0, rows - 1);
    }

    /** @param {number} a @param {number} b two cells */
    #rangeOf(a, b) {
        return [Math.min(a, b) * this.grid.cell, (Math.max(a, b) + 1) * this.grid.cell];
    }

    /** @param {number} cursor @param {number} anchor */
    #point(cursor, anchor = this.#anchor) {
        if (cursor !== this.#cursor || anchor !== this.#anchor) this.surface.redraw();
        this.#cursor = cursor;
        this.#anchor = anchor;
    }

    /** @param {number} a @param {number} b */
    #select(a, b) {
        const [from, to] = this.#rangeOf(a, b);
        this.#point(b, -1);
        this.app.setRange(from, to);
    }

    get #matches() {
        const { slice, isMatch } = this.app;
        return isMatch && this.#matching(slice, this.grid, isMatch).cells;
    }

    /** When a cell is, and what it holds. @param {number} cell */
    #describe(cell) {
        const { slice, report } = this.app;
        const weight = Math.round(this.#all(slice, this.grid, null).cells[cell]);
        const matched = this.#matches?.[cell];
        return [
            rangeText(this.#rangeOf(cell, cell), report.timeline.measure),
            `${slice.metric.name}: ${slice.amount(weight)}`,
            ...(matched === undefined ? [] : [`matching: ${slice.amount(Math.round(matched))}`]),
        ];
    }

    /** @param {Point | null} at @param {PointerEvent} event */
    #hover(at, event) {
        const isInside = at !== null && at.x >= HEAT_LEFT && at.y >= HEAT_TOP;
        if (isInside || this.#anchor < 0) this.#point(isInside ? this.#cellAt(at) : -1);
        if (!isInside) return this.app.inspector.hover(null);
        const [title, ...lines] = this.#describe(this.#cursor);
        return this.app.inspector.explain(event, title, lines);
    }

    /** Whether the key means something here. @param {string} key */
    press(key) {
        const { columns, rows } = this.grid;
        const steps = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -rows, ArrowRight: rows };
        const step = new Map(Object.entries(steps)).get(key);
        const cursor = Math.max(0, this.#cursor);
        if (step) this.#point(this.#cursor < 0 ? 0 : clamp(cursor + step, 0, columns * rows - 1));
        else if (key === 'Enter' && this.#anchor >= 0) this.#select(this.#anchor, cursor);
        else if (key === 'Enter') this.#point(cursor, cursor);
        else if (key === 'Escape') this.#point(cursor, -1);
        else return false;
        if (this.#cursor >= 0) this.app.inspector.say(this.#describe(this.#cursor).join(' · '));
        return true;
    }

    show() {
        const { slice, report } = this.app;
        const { most } = this.#all(slice, this.grid, null);
        const { waitsAreIdle } = report.analysis.metrics[slice.filter.metric];
        const each = `in each ${quantityText(this.grid.cell, report.timeline.measure)}`;
        const waits = waitsAreIdle ? ', without waits' : '';
        this.caption.textContent = most
            ? `${slice.metric.name} ${each}${waits}, up to ${slice.amount(Math.round(most))}`
            : `None: nothing that is selected has any ${slice.metric.name}${waits}`;
        this.surface.redraw();
    }

    /** The box of the cells from one up to another in its column. @param {number} first @param {number} end */
    #boxOf(first, end = first + 1) {
        const [across, down] = this.#cellSize;
        const [column, row] = [Math.floor(first / this.grid.rows), first % this.grid.rows];
        const [x, right] = [column, column + 1].map((at) => Math.round(HEAT_LEFT + at * across));
        const [y, bottom] = [row, row + end - first].map((at) => Math.round(HEAT_TOP + at * down));
        return /** @type {const} */ ([x, y, right - x - (across > 4 ? 1 : 0), bottom - y]);
    }

    /** The box of each column that a range crosses. @param {number[]} range */
    #boxesOf([from, to]) {
        const { rows, columns, cell } = this.grid;
        const boxes = [];
        const last = Math.min(to / cell, rows * columns);
        for (let first = from / cell; first < last;) {
            const end = Math.min(last, (Math.floor(first / rows) + 1) * rows);
            boxes.push(this.#boxOf(first, end));
            first = end;
        }
        return boxes;
    }

    #draw() {
        const { surface, grid, app } = this;
        const { slice, theme, report } = app;
        const { cells, most } = this.#all(slice, grid, null);
        const matches = this.#matches;
        const shade = (/** @type {number} */ weight) =>
            grid.shades[Math.ceil((weight / most) * grid.shades.length) - 1];
        for (const box of this.#boxesOf([0, report.clock.span]))
            surface.rectangle(theme.shade, ...box);
        cells.forEach((weight, cell) => {
            const matched = matches?.[cell];
            if (matched) surface.rectangle(MATCH_COLOR, ...this.#boxOf(cell), shade(matched));
            else if (weight > 0 && matches)
                surface.rectangle(
                    theme.muted,
                    ...this.#boxOf(cell),
                    shade(weight) * UNMATCHED_OPACITY,
                );
            else if (weight > 0) surface.rectangle(grid.color, ...this.#boxOf(cell), shade(weight));
        });
        const pending = this.#anchor >= 0 ? this.#rangeOf(this.#anchor, this.#cursor) : null;
        const boxes = this.#boxesOf(pending ?? slice.filter.range ?? [0, 0]);
        surface.context.strokeStyle = cssColor(theme.ink);
        for (const [x, y, width, height] of boxes) {
            surface.rectangle(theme.ink, x, y, width, height, 0.1);
            if (width > 4) surface.context.strokeRect(x + 0.5, y + 0.5, width - 1, height - 1);
        }
        if (this.#cursor >= 0) surface.context.strokeRect(...this.#boxOf(this.#cursor));
        this.#drawAxes();
    }

    #drawAxes() {
        const { surface, app } = this;
        const { context, width } = surface;
        const { columns, rows, cell } = this.grid;
        const text = (/** @type {number} */ cells) =>
            quantityText(cells * cell, app.report.timeline.measure).replace(/\.0+ /, ' ');
        const [across] = this.#cellSize;
        const stride = [1, 2, 5, 10, 20, 50].find((each) => each * across >= HEAT_TICK_SPACING);
        context.font = app.labeller.font;
        context.fillStyle = cssColor(app.theme.muted);
        for (let column = 0; column < columns; column += stride ?? 100) {
            const [x] = this.#boxOf(column * rows);
            const label = text(column * rows);
            if (x + app.labeller.width(label) <= width) context.fillText(label, x, HEAT_TOP - 6);
        }
        for (let row = rows / 5; row < rows; row += rows / 5) {
            const label = `+${text(row)}`;
            const x = HEAT_LEFT - 4 - app.labeller.width(label);
            context.fillText(label, Math.max(0, x), this.#boxOf(row)[1] + 4);
        }
    }
}
