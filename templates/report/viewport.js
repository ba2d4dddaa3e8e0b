// The part of a chart that is in view.
import { clamp } from './dom.js';

/** @import { State } from './state.js' */

const GLIDE_MILLISECONDS = 160;
/** What a pan of the whole chart can lose of its span. */
const ROUNDING = 1e-12;

export class Viewport {
    /** Fractions of the chart's extent. */
    left = 0;
    right = 1;
    /** @type {number | null} rows scrolled away, from the root; null is where the chart opens */
    scroll = null;
    narrowest = 1e-9;
    /** @type {(() => void)[]} */
    watchers = [];
    #glide = 0;
    /** @type {[number, number]} where it is, or is gliding to */
    goal = [0, 1];

    /**
     * @param {(gesture: string, across: number) => void} moved told of each move by the reader,
     *   and how far it took the left edge; one that is no gesture is a step by itself
     */
    constructor(moved) {
        this.moved = moved;
    }

    get span() {
        return this.right - this.left;
    }

    /** @param {number} left @param {number} right @returns {[number, number]} */
    #within(left, right) {
        const span = clamp(right - left, Math.min(1, this.narrowest), 1);
        const start = clamp((left + right - span) / 2, 0, 1 - span);
        return span > 1 - ROUNDING ? [0, 1] : [start, start + span];
    }

    /** @param {number} left @param {number} right */
    #show(left, right) {
        this.left = left;
        this.right = right;
        this.watchers.forEach((watcher) => watcher());
    }

    /** Moves without telling `moved`. @param {number} left @param {number} right */
    place(left, right) {
        cancelAnimationFrame(this.#glide);
        this.goal = this.#within(left, right);
        this.#show(...this.goal);
    }

    /** @param {number} left @param {number} right */
    drag(left, right, gesture = 'pan') {
        const [was] = this.goal;
        this.place(left, right);
        this.moved(gesture, this.left - was);
    }

    /** @param {number} screens */
    pan(screens) {
        this.drag(this.left + screens * this.span, this.right + screens * this.span);
    }

    /**
     * @param {number} factor above 1 zooms in
     * @param {number} anchor the place, across the screen, that stays
     */
    zoom(factor, anchor = 0.5) {
        const span = clamp(this.span / factor, Math.min(1, this.narrowest), 1);
        const left = this.left + anchor * (this.span - span);
        this.drag(left, left + span, 'zoom');
    }

    reset() {
        this.scroll = null;
        this.glideTo(0, 1);
    }

    /** @param {number} rows */
    scrollTo(rows, gesture = 'pan') {
        this.scroll = rows;
        this.#show(this.left, this.right);
        this.moved(gesture, 0);
    }

    /** @param {number} left @param {number} right */
    glideTo(left, right) {
        const from = [this.left, this.right];
        this.place(left, right);
        this.moved('', 0);
        if (matchMedia('(prefers-reduced-motion: reduce)').matches) return;
        const began = performance.now();
        const step = () => {
            const remaining =
                (1 - Math.min(1, (performance.now() - began) / GLIDE_MILLISECONDS)) ** 3;
            const [start, end] = this.goal.map((to, side) => to + (from[side] - to) * remaining);
            if (remaining > 0) this.#glide = requestAnimationFrame(step);
            this.#show(start, end);
        };
        step();
    }
}

/** @param {Viewport} viewport @param {string} suffix */
function addressOf({ goal, scroll }, suffix) {
    const edges = goal.map((edge) => Number(edge.toFixed(13)));
    return {
        [`zoom${suffix}`]: goal[1] - goal[0] < 1 ? edges.join('..') : '',
        [`top${suffix}`]: scroll === null ? '' : String(Number(scroll.toFixed(2))),
    };
}

/**
 * Viewports that are kept in the URL, each under its own suffix. They share one scale and one
 * scroll, and pan together. `follow` moves them to where the URL says.
 * @param {State} state
 * @param {string[]} suffixes
 */
export function linkViewports(state, suffixes) {
    /** @param {Viewport} leader @param {number} across */
    const keepPace = (leader, across) => {
        const span = leader.goal[1] - leader.goal[0];
        for (const other of viewports.filter((each) => each !== leader)) {
            other.scroll = leader.scroll;
            other.place(other.goal[0] + across, other.goal[0] + across + span);
        }
    };
    /** @type {Viewport[]} */
    const viewports = suffixes.map(
        (_, index) =>
            new Viewport((gesture, across) => {
                keepPace(viewports[index], across);
                const addresses = viewports.map((each, at) => addressOf(each, suffixes[at]));
                state.record(Object.assign({}, ...addresses), gesture);
            }),
    );
    const follow = () => {
        const [left, right] = state.interval(`zoom${suffixes[0]}`) ?? [0, 1];
        const top = Number.parseFloat(state.get(`top${suffixes[0]}`));
        viewports.forEach((viewport, at) => {
            const address = Object.entries(addressOf(viewport, suffixes[at]));
            if (address.every(([name, value]) => state.get(name) === value)) return;
            const start = state.interval(`zoom${suffixes[at]}`)?.[0] ?? left;
            viewport.scroll = Number.isFinite(top) ? top : null;
            viewport.place(start, start + right - left);
        });
    };
    return { viewports, follow };
}
