// Draws a chart on a canvas. Boxes go into a bitmap one pixel high per row, which is then
// stretched, so a step costs the same however many frames are in view.
import { SLIVERS } from './chart.js';
import { cssColor, element } from './dom.js';

/** @import { Branch } from './branch.js' */
/** @import { Chart, Window } from './chart.js' */
/** @typedef {Record<'surface' | 'shade' | 'line' | 'ink' | 'muted' | 'accent', number>} Theme */
/** @typedef {(frame: number, branch: Branch | undefined) => number} Fill */
/**
 * @typedef {{row: number, left: number, right: number, frame: number, color: number}} LabelBox a box with room for a label
 */

/** The page's colours, as they are now. @returns {Theme} */
export function readTheme() {
    const probe = document.body.appendChild(element('i', { hidden: true }));
    const read = (/** @type {string} */ name) => {
        probe.style.color = `var(--${name})`;
        const [red, green, blue] = (getComputedStyle(probe).color.match(/\d+/g) ?? []).map(Number);
        return [name, (red << 16) | (green << 8) | blue];
    };
    const theme = Object.fromEntries(
        ['surface', 'shade', 'line', 'ink', 'muted', 'accent'].map(read),
    );
    probe.remove();
    return theme;
}

/** For what a search does not match. @param {number} color @param {Theme} theme */
export function fadeColor(color, { shade }) {
    let mixed = 0;
    for (let shift = 0; shift <= 16; shift += 8) {
        mixed |=
            Math.round(((color >> shift) & 255) * 0.12 + ((shade >> shift) & 255) * 0.88) << shift;
    }
    return mixed;
}

/** Black or white, whichever reads better on a colour. @param {number} color */
export function inkOn(color) {
    const light = (/** @type {number} */ shift) => (((color >> shift) & 255) / 255) ** 2.2;
    return 0.2126 * light(16) + 0.7152 * light(8) + 0.0722 * light(0) > 0.179 ? '#000' : '#fff';
}

/** A canvas that follows the size of its box. */
export class Surface {
    canvas = element('canvas');
    context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext('2d'));
    width = 0;
    height = 0;
    #isWaiting = false;

    /** @param {HTMLElement} box @param {() => void} draw */
    constructor(box, draw) {
        this.draw = draw;
        box.append(this.canvas);
        new ResizeObserver(([{ contentRect }]) => {
            this.width = Math.floor(contentRect.width);
            this.height = Math.floor(contentRect.height);
            this.#drawNow();
        }).observe(box);
    }

    #drawNow() {
        const { canvas, context, width, height } = this;
        if (width === 0 || height === 0) return;
        const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
        if (canvas.width !== across || canvas.height !== down) {
            Object.assign(canvas, { width: across, height: down });
            Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
        }
        context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
        context.clearRect(0, 0, width, height);
        this.draw();
    }

    redraw() {
        if (this.#isWaiting) return;
        this.#isWaiting = true;
        requestAnimationFrame(() => {
            this.#isWaiting = false;
            this.#drawNow();
        });
    }

    /**
     * @param {number} color
     * @param {number} x
     * @param {number} y
     * @param {number} width
     * @param {number} height
     */
    rectangle(color, x, y, width, height, opacity = 1) {
        this.context.globalAlpha = opacity;
        this.context.fillStyle = cssColor(color);
        this.context.fillRect(x, y, width, height);
        this.context.globalAlpha = 1;
    }
}

export class Bitmap {
    canvas = element('canvas');
    #context = /** @type {CanvasRenderingContext2D} */ (
        this.canvas.getContext('2d', { willReadFrequently: true })
    );
    #image = new ImageData(1, 1);

    /**
     * @param {Chart} chart
     * @param {Window} window
     * @param {{width: number, gap: number, leastLabelled: number, isIcicle: boolean, slivers: number}} look in device pixels
     * @param {Fill} fill
     */
    paint(chart, window, { width, gap, leastLabelled, isIcicle, slivers }, fill) {
        const height = window.lastRow - window.firstRow + 1;
        if (this.#image.width !== width || this.#image.height !== height) {
            this.#image = new ImageData(width, height);
            Object.assign(this.canvas, { width, height });
        }
        const pixels = new Uint32Array(this.#image.data.buffer).fill(0);
        const scale = width / (window.right - window.left);
        /** @type {LabelBox[]} */
        const labelBoxes = [];
        chart.visit(window, (row, start, end, frame, branch) => {
            const left = Math.min(
                width - 1,
                Math.max(0, Math.round((start - window.left) * scale)),
            );
            const edge = Math.round((end - window.left) * scale);
            if (frame === SLIVERS && edge <= left) return;
            const right =
                edge > width
                    ? width
                    : edge - left > 3 * gap
                      ? edge - gap
                      : Math.max(edge, left + 1);
            const color = frame === SLIVERS ? slivers : fill(frame, branch);
            const line = (isIcicle ? row - window.firstRow : window.lastRow - row) * width;
            const pixel = 0xff000000 | ((color & 255) << 16) | (color & 0xff00) | (color >> 16);
            for (let at = line + left; at < line + right; at++) pixels[at] = pixel;
            if (right - left >= leastLabelled && frame !== SLIVERS)
                labelBoxes.push({ row, left, right, frame, color });
        });
        this.#context.putImageData(this.#image, 0, 0);
        return labelBoxes;
    }
}
