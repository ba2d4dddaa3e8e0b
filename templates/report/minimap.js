// The whole of a chart in small, with the part in view framed.
import { clamp, cssColor, element, remember } from './dom.js';
import { watchGestures } from './gestures.js';
import { Bitmap, Surface } from './paint.js';

/** @import { Chart } from './chart.js' */
/** @import { Graph } from './graph.js' */
/** @import { Fill } from './paint.js' */

const MOST_MAPPED_ROWS = 160;
const FEWEST_MAPPED_ROWS = 12;

export class Minimap {
    root = element('div', {
        class: 'minimap',
        'aria-hidden': 'true',
        title: 'Drag to choose a part, or to move it',
    });
    #bitmap = new Bitmap();
    #isMoving = false;

    /** @param {Graph} graph */
    constructor(graph) {
        const { viewport } = graph;
        this.graph = graph;
        this.surface = new Surface(this.root, () => this.#draw());
        viewport.watchers.push(() => this.surface.redraw());
        const place = (/** @type {number} */ x) => clamp(x / this.surface.width, 0, 1);
        const isInside = (/** @type {number} */ x) =>
            viewport.span < 1 && place(x) >= viewport.left && place(x) <= viewport.right;
        watchGestures(this.root, {
            hover: (at) => at && this.root.classList.toggle('grabbing', isInside(at.x)),
            press: ({ x }) => (this.#isMoving = isInside(x)),
            click: ({ x, y }) => {
                const fromRoot = graph.scene?.isIcicle
                    ? y / this.surface.height
                    : 1 - y / this.surface.height;
                graph.scrollAlong(fromRoot * this.#rows - graph.rowsInView / 2);
                viewport.glideTo(place(x) - viewport.span / 2, place(x) + viewport.span / 2);
            },
            drag: (at, last, first) => {
                if (this.#isMoving) {
                    viewport.pan((at.x - last.x) / this.surface.width / viewport.span);
                    const rows = ((at.y - last.y) / this.surface.height) * this.#rows;
                    graph.scrollTo(graph.scroll + (graph.scene?.isIcicle ? rows : -rows));
                } else {
                    viewport.drag(place(Math.min(at.x, first.x)), place(Math.max(at.x, first.x)));
                }
            },
            scroll: (across, down) => graph.moveBy(across, down),
            pinch: (factor) => viewport.zoom(factor),
        });
    }

    get #rows() {
        const { rows = 0, headings = [] } = this.graph.scene?.chart ?? {};
        return clamp(rows, FEWEST_MAPPED_ROWS, MOST_MAPPED_ROWS * clamp(headings.length, 1, 8));
    }

    /**
     * Panning only moves the frame, so the picture is kept until something that it shows changes.
     */
    #paint = remember(
        (
            /** @type {Chart} */ chart,
            /** @type {boolean} */ isIcicle,
            /** @type {number} */ width,
            /** @type {Fill} */ fill,
        ) => {
            const window = {
                left: 0,
                right: chart.extent,
                grain: chart.extent / width,
                firstRow: 0,
                lastRow: this.#rows - 1,
            };
            const look = {
                width,
                gap: 0,
                leastLabelled: Infinity,
                isIcicle,
                slivers: this.graph.app.theme.line,
            };
            this.#bitmap.paint(chart, window, look, fill);
        },
    );

    #draw() {
        const { graph, surface } = this;
        if (!graph.scene) return;
        const { chart, isIcicle } = graph.scene;
        const { context, width, height } = surface;
        const {
            viewport,
            app: { theme },
        } = graph;
        this.#paint(chart, isIcicle, width, graph.fill);
        context.imageSmoothingEnabled = this.#rows > height;
        context.drawImage(this.#bitmap.canvas, 0, 0, width, height);
        if (viewport.span === 1 && chart.rows <= graph.rowsInView) return;

        const across = Math.max(3, Math.round(viewport.span * width));
        const x = Math.min(Math.round(viewport.left * width), width - across);
        const down = clamp(Math.round((graph.rowsInView / this.#rows) * height), 3, height);
        const fromRoot = Math.min(Math.round((graph.scroll / this.#rows) * height), height - down);
        const y = isIcicle ? fromRoot : height - down - fromRoot;
        for (const [left, top, right, bottom] of [
            [0, 0, x, height],
            [x + across, 0, width, height],
            [x, 0, x + across, y],
            [x, y + down, x + across, height],
        ]) {
            surface.rectangle(theme.surface, left, top, right - left, bottom - top, 0.6);
        }
        context.strokeStyle = cssColor(theme.muted);
        context.strokeRect(x + 0.5, y + 0.5, across - 1, down - 1);
    }
}
