// A chart on a canvas, to be zoomed, panned and pointed at.
import { block, button, clamp, cssColor, element, remember } from './dom.js';
import { watchGestures } from './gestures.js';
import { Bitmap, Surface, fadeColor, inkOn } from './paint.js';
import { axisTicks } from './quantity.js';

/** @import { App } from './app.js' */
/** @import { Box, Chart } from './chart.js' */
/** @import { Point } from './gestures.js' */
/** @import { Fill, LabelBox } from './paint.js' */
/** @import { Measure } from './quantity.js' */
/** @import { Viewport } from './viewport.js' */
/**
 * @typedef {object} Scene
 * @property {Chart} chart
 * @property {boolean} isIcicle
 * @property {Measure} [axis]
 * @property {number} [origin] the time at which the chart starts, if its axis is the clock
 * @property {(title: string) => void} [toggleLane]
 * @property {(box: Box) => number} [widthToShow] on zooming to a box, if more than its own
 * @property {number} [openingRow] where its work starts, past the frames that only lead there
 * @property {boolean} [isPlain] a comparison, but coloured like any profile
 * @property {boolean} [isOneSided] its boxes are of the later side alone
 * @property {string} [emptiness] why it shows nothing, or nothing beyond its root
 */

const AXIS_HEIGHT = 22;
const TICK_SPACING = 110;
const LEAST_LABELLED = 26;
const LABEL_INSET = 4;

/**
 * @param {App['slice']} slice
 * @param {App['theme']} theme
 * @param {Uint8Array | null} isMatch
 * @param {boolean} byChange
 * @returns {Fill}
 */
function makeFill(slice, theme, isMatch, byChange) {
    return (frame, branch) => {
        const color =
            byChange && branch
                ? slice.changeColor(branch.before, branch.after)
                : slice.report.analysis.colors[frame];
        return isMatch && !isMatch[frame] ? fadeColor(color, theme) : color;
    };
}

export class Graph {
    /** @type {Scene | null} */
    scene = null;
    /** @type {Box | null} */
    selected = null;
    /** @type {Box | null} */
    #hovered = null;
    #bitmap = new Bitmap();
    #thumb = element('i', { class: 'thumb', hidden: true });
    #emptiness = element('p', { class: 'empty' });
    #reset = button('Reset zoom', () => this.viewport.reset(), {
        class: 'button reset',
        title: 'Show everything (0)',
        hidden: true,
    });
    #toRoot = button('', () => this.scrollTo(0, ''), { class: 'button to-root', hidden: true });

    /** @param {App} app @param {Viewport} viewport @param {string} label */
    constructor(app, viewport, label) {
        this.app = app;
        this.viewport = viewport;
        this.rowHeight = app.report.analysis.rowHeight;
        this.area = element(
            'div',
            {
                class: 'canvas',
                tabindex: 0,
                role: 'application',
                'aria-label': `${label}. Arrow keys move between frames.`,
            },
            this.#thumb,
        );
        this.root = block('stage', this.area, this.#emptiness, this.#reset, this.#toRoot);
        this.surface = new Surface(this.area, () => this.#draw());
        viewport.watchers.push(() => this.surface.redraw());
        watchGestures(this.area, {
            hover: (at, event) => this.#hover(at && this.#boxAt(at), event),
            click: (at) => this.#click(at),
            drag: (at, last) => this.moveBy(last.x - at.x, last.y - at.y),
            scroll: (across, down) => this.moveBy(across, down),
            pinch: (factor, x) => viewport.zoom(factor, x / this.surface.width),
        });
        viewport.watchers.push(() => this.#hovered && this.#hover(null));
    }

    /** @param {Scene} scene */
    show(scene) {
        if (scene.chart !== this.scene?.chart) this.selected = this.#hovered = null;
        this.scene = scene;
        this.#emptiness.textContent = scene.emptiness ?? '';
        this.viewport.narrowest = scene.chart.smallest / scene.chart.extent;
        this.surface.redraw();
    }

    get #top() {
        return this.scene?.axis ? AXIS_HEIGHT : 0;
    }

    get #baseline() {
        return Math.round(this.rowHeight / 2) + 4;
    }

    get rowsInView() {
        return (this.surface.height - this.#top) / this.rowHeight;
    }

    /** @param {number} rows */
    #scrollable(rows) {
        return clamp(rows, 0, (this.scene?.chart.rows ?? 0) - this.rowsInView);
    }

    /** Unless the reader has moved, the root is in view where that leaves room for the work. */
    get scroll() {
        const opening = this.scene?.openingRow ?? 0;
        const { contextRows } = this.app.report.analysis.opening;
        const usual = opening > this.rowsInView / 3 ? opening - contextRows : 0;
        return this.#scrollable(this.viewport.scroll ?? usual);
    }

    /** @param {number} rows */
    scrollTo(rows, gesture = 'pan') {
        if (this.#scrollable(rows) !== this.scroll)
            this.viewport.scrollTo(this.#scrollable(rows), gesture);
    }

    /** Scrolls as a part of the step that follows. @param {number} rows */
    scrollAlong(rows) {
        if (this.#scrollable(rows) > 0 || this.scroll > 0)
            this.viewport.scroll = this.#scrollable(rows);
    }

    /** @param {number} across @param {number} down in pixels */
    moveBy(across, down) {
        if (across) this.viewport.pan(across / this.surface.width);
        if (down)
            this.scrollTo(this.scroll + (this.scene?.isIcicle ? down : -down) / this.rowHeight);
    }

    /** @param {number} row */
    #rowTop(row) {
        const offset = row * this.rowHeight - Math.round(this.scroll * this.rowHeight);
        return this.scene?.isIcicle
            ? this.#top + offset
            : this.surface.height - offset - this.rowHeight;
    }

    /** @param {number} place */
    #across(place) {
        const { left, span } = this.viewport;
        return ((place / (this.scene?.chart.extent ?? 1) - left) / span) * this.surface.width;
    }

    /** @param {number} y */
    #rowAt(y) {
        if (y < this.#top || this.#headingAt(y)) return -1;
        return Math.floor(
            this.scroll +
                (this.scene?.isIcicle ? y - this.#top : this.surface.height - y) / this.rowHeight,
        );
    }

    /** @param {Point} at */
    #boxAt({ x, y }) {
        const { scene, viewport, surface } = this;
        return (
            scene?.chart.boxAt(
                (viewport.left + (x / surface.width) * viewport.span) * scene.chart.extent,
                this.#rowAt(y),
            ) ?? null
        );
    }

    /** @param {Box | null} box @param {MouseEvent} [event] */
    #hover(box, event) {
        if (box?.row !== this.#hovered?.row || box?.start !== this.#hovered?.start)
            this.surface.redraw();
        this.#hovered = box;
        this.area.classList.toggle('pointing', box !== null);
        this.app.inspector.hover(box && this.#subject(box), event);
    }

    /** @param {Box} box */
    #subject(box) {
        const origin = this.scene?.origin;
        return {
            box,
            isOneSided: this.scene?.isOneSided,
            when:
                origin === undefined
                    ? undefined
                    : { start: origin + box.start, length: box.end - box.start },
        };
    }

    /** @param {Point} at */
    #click(at) {
        const box = this.#boxAt(at);
        const heading = this.#headingAt(at.y);
        this.select(box);
        if (box) this.zoomTo(box);
        if (!heading) return;
        if (heading.countBelow || heading.row < this.scroll) this.scrollTo(heading.row, 'lane');
        if (!heading.countBelow) this.scene?.toggleLane?.(heading.title);
    }

    /** Also makes room for its callees, if it is near the far edge. @param {Box} box */
    zoomTo(box) {
        const extent = this.scene?.chart.extent ?? 1;
        const width = this.scene?.widthToShow?.(box) ?? box.end - box.start;
        const isFar = box.row - this.scroll > 0.6 * this.rowsInView;
        this.scrollAlong(isFar ? box.row - Math.floor(this.rowsInView / 4) : this.scroll);
        this.viewport.glideTo(box.start / extent, (box.start + width) / extent);
    }

    /** @param {Box | null} box */
    select(box) {
        this.selected = box;
        this.app.inspector.select(box && this.#subject(box));
        this.surface.redraw();
    }

    /** Selects a box, and moves only as far as is needed to see it. @param {Box} box */
    reveal(box) {
        this.select(box);
        const {
            viewport,
            surface: { width },
        } = this;
        const [left, right] = [this.#across(box.start), this.#across(box.end)];
        if (right - left < LEAST_LABELLED) {
            const [extent, margin] = [this.scene?.chart.extent ?? 1, 4 * (box.end - box.start)];
            viewport.drag((box.start - margin) / extent, (box.end + margin) / extent);
        } else if (right < LEAST_LABELLED || left > width - LEAST_LABELLED) {
            viewport.pan((left + right - width) / 2 / width);
        }
        this.scrollTo(clamp(this.scroll, box.row + 3 - this.rowsInView, box.row - 1));
    }

    #fillFor = remember(makeFill);

    get fill() {
        const { slice, theme, isMatch } = this.app;
        return this.#fillFor(slice, theme, isMatch, !!slice.tree.before && !this.scene?.isPlain);
    }

    #draw() {
        if (!this.scene) return;
        const { chart, isIcicle } = this.scene;
        const {
            surface,
            viewport,
            app: { theme },
        } = this;
        const { context, canvas, width } = surface;
        const firstRow = Math.floor(this.scroll);
        const lastRow = firstRow + Math.ceil(Math.max(0, this.rowsInView));
        const [left, right] = [viewport.left * chart.extent, viewport.right * chart.extent];
        const window = { left, right, grain: (right - left) / width, firstRow, lastRow };
        const ratio = canvas.width / width;
        const look = {
            width: canvas.width,
            gap: Math.round(ratio),
            leastLabelled: LEAST_LABELLED * ratio,
            isIcicle,
            slivers: theme.line,
        };
        const labelBoxes = this.#bitmap.paint(chart, window, look, this.fill);

        const rows = lastRow - firstRow + 1;
        const top = this.#rowTop(isIcicle ? firstRow : lastRow);
        context.imageSmoothingEnabled = false;
        context.drawImage(this.#bitmap.canvas, 0, top, width, rows * this.rowHeight);
        for (let row = 1; row <= rows; row++)
            context.clearRect(0, top + row * this.rowHeight - 1, width, 1);

        context.font = this.app.labeller.font;
        this.#drawLabels(labelBoxes, ratio);
        this.#outline(this.#hovered, 1);
        this.#outline(this.selected, 2);
        this.#drawHeadings();
        this.#drawAxis(this.scene, left, right);
        this.#placeThumb(chart.rows, isIcicle);
        this.#placeButtons(this.scene);
    }

    /**
     * Other calls of the selected function are underlined.
     * @param {LabelBox[]} labelBoxes
     * @param {number} ratio
     */
    #drawLabels(labelBoxes, ratio) {
        const { report, labeller, isMatch, theme } = this.app;
        const { context } = this.surface;
        const chosen = this.selected && report.analysis.functions[this.selected.frame];
        const muted = cssColor(theme.muted);
        let lastInk = '';
        for (const { row, left, right, frame, color } of labelBoxes) {
            const ink = isMatch && !isMatch[frame] ? muted : inkOn(color);
            if (ink !== lastInk) context.fillStyle = lastInk = ink;
            const [x, y, width] = [left / ratio, this.#rowTop(row), (right - left) / ratio];
            context.fillText(
                labeller.fit(frame, width - 2 * LABEL_INSET),
                x + LABEL_INSET,
                y + this.#baseline,
            );
            if (chosen && chosen === report.analysis.functions[frame])
                context.fillRect(x, y + this.rowHeight - 3, width, 2);
        }
    }

    /**
     * The headings in view. That of the lane above sticks to the top, and the next to the bottom.
     */
    #placeHeadings() {
        const headings = this.scene?.chart.headings ?? [];
        const bottom = this.surface.height - this.rowHeight + 1;
        const tops = headings.map(({ row }) => this.#rowTop(row));
        const first = Math.max(
            0,
            tops.findLastIndex((top) => top <= this.#top),
        );
        const below = tops.findIndex((top) => top > bottom);
        return headings.slice(first, below < 0 ? undefined : below + 1).map((heading, at) => ({
            ...heading,
            y: clamp(tops[first + at], this.#top, bottom),
            countBelow: first + at === below ? headings.length - below : 0,
        }));
    }

    #drawHeadings() {
        const {
            surface,
            app: { theme, labeller },
        } = this;
        for (const { y, title, amount, isOpen, countBelow } of this.#placeHeadings()) {
            const lead = `${countBelow ? '↓' : isOpen ? '▾' : '▸'} ${title}`;
            const rest = countBelow > 1 ? `${amount}, and ${countBelow - 1} more below` : amount;
            surface.rectangle(theme.shade, 0, y, surface.width, this.rowHeight - 1);
            surface.context.fillStyle = cssColor(theme.ink);
            surface.context.fillText(lead, LABEL_INSET, y + this.#baseline);
            surface.context.fillStyle = cssColor(theme.muted);
            surface.context.fillText(
                rest,
                labeller.width(lead) + 3 * LABEL_INSET,
                y + this.#baseline,
            );
        }
    }

    /** @param {number} y */
    #headingAt(y) {
        return this.#placeHeadings().findLast(
            (heading) => y >= heading.y && y < heading.y + this.rowHeight,
        );
    }

    /** @param {Box | null} box @param {number} thickness */
    #outline(box, thickness) {
        if (!box) return;
        const { context, width } = this.surface;
        const [left, right] = [box.start, box.end].map((place) =>
            Math.round(clamp(this.#across(place), -4, width + 4)),
        );
        context.lineWidth = thickness;
        context.strokeStyle = cssColor(this.app.theme.ink);
        const inset = thickness / 2;
        context.strokeRect(
            left + inset,
            this.#rowTop(box.row) + inset,
            Math.max(1, right - left - 1 - thickness),
            this.rowHeight - 1 - thickness,
        );
    }

    /** @param {Scene} scene @param {number} left @param {number} right */
    #drawAxis({ axis, origin = 0 }, left, right) {
        if (!axis) return;
        const {
            surface,
            app: { theme, labeller },
        } = this;
        const { context, width, height } = surface;
        context.clearRect(0, 0, width, AXIS_HEIGHT);
        for (const { place, text } of axisTicks(
            origin + left,
            origin + right,
            width / TICK_SPACING,
            axis,
        )) {
            const x = Math.round(this.#across(place - origin));
            context.globalCompositeOperation = 'destination-over';
            if (x > 0) surface.rectangle(theme.line, x, 6, 1, height, 0.6);
            context.globalCompositeOperation = 'source-over';
            context.fillStyle = cssColor(theme.muted);
            if (x + labeller.width(text) + LABEL_INSET < width)
                context.fillText(text, x + LABEL_INSET, 16);
        }
    }

    /** @param {Scene} scene */
    #placeButtons({ chart, isIcicle }) {
        const rows = chart.headings.length > 0 ? 0 : Math.floor(this.scroll);
        const text = `${isIcicle ? '↑' : '↓'} ${rows} row${rows === 1 ? '' : 's'} to the root`;
        this.#reset.hidden = this.viewport.span === 1;
        this.#toRoot.hidden = rows === 0;
        this.#toRoot.classList.toggle('above', isIcicle);
        if (this.#toRoot.textContent !== text) this.#toRoot.textContent = text;
    }

    /** Shows that there are more rows. @param {number} rows @param {boolean} isIcicle */
    #placeThumb(rows, isIcicle) {
        const { surface, rowsInView } = this;
        const track = surface.height - this.#top;
        const length = Math.max(20, (track * rowsInView) / rows);
        const travelled = this.scroll / (rows - rowsInView);
        const y = this.#top + (track - length) * (isIcicle ? travelled : 1 - travelled);
        this.#thumb.hidden = rows <= rowsInView;
        Object.assign(this.#thumb.style, { top: `${y}px`, height: `${length}px` });
    }
}
