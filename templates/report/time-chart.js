// Stacks in the order of time, a lane for each thread. Only neighbours merge.
import { MAX_MATCHES, bisect } from './chart.js';

/** @import { Box, Chart, Visitor, Window } from './chart.js' */
/** @import { Shape } from './tree.js' */
/**
 * @typedef {object} Lane the events of one thread, in order
 * @property {string} title
 * @property {Float64Array} start
 * @property {Float64Array} end
 * @property {Uint32Array} node
 * @property {Float64Array} sum one longer: the weight of all the events before each
 */
/**
 * @typedef {object} Row the unbroken runs of a frame at one depth
 * @property {Lane} lane
 * @property {Uint32Array} first the run's first event
 * @property {Uint32Array} last
 * @property {Uint32Array} node
 */
/**
 * @typedef {{title: string, amount: string, rows: Row[]}} Track a lane as shown; closed, it has no rows
 */

/** @param {Lane} lane @param {Shape} shape */
function deepestOf(lane, { depth }) {
    return lane.node.reduce((most, node) => Math.max(most, depth[node]), 0);
}

/**
 * Reports each run as it ends.
 * @param {Lane} lane
 * @param {Shape} shape
 * @param {(level: number, first: number, last: number, node: number) => void} close
 */
function findRuns(lane, shape, close) {
    const { parent, depth } = shape;
    const deepest = deepestOf(lane, shape);
    const openNode = new Uint32Array(deepest + 1);
    const openedAt = new Uint32Array(deepest + 1);
    const count = lane.node.length;
    let open = 0;
    for (let event = 0; event <= count; event++) {
        const leaf = event < count ? lane.node[event] : 0;
        const follows = event < count && lane.start[event] <= lane.end[event - 1];
        let shared = follows ? leaf : 0;
        while (depth[shared] > open || openNode[depth[shared]] !== shared) shared = parent[shared];
        for (; open > depth[shared]; open--)
            close(open - 1, openedAt[open], event - 1, openNode[open]);
        for (let node = leaf; node !== shared; node = parent[node]) {
            openNode[depth[node]] = node;
            openedAt[depth[node]] = event;
        }
        open = depth[leaf];
    }
}

/** @param {Lane} lane @param {Shape} shape @returns {Row[]} */
export function layOutLane(lane, shape) {
    const counts = new Uint32Array(deepestOf(lane, shape));
    findRuns(lane, shape, (level) => counts[level]++);
    const rows = Array.from(counts, (count) => {
        const [first, last, node] = Array.from({ length: 3 }, () => new Uint32Array(count));
        return { lane, first, last, node };
    });
    const filled = new Uint32Array(rows.length);
    findRuns(lane, shape, (level, first, last, node) => {
        const run = filled[level]++;
        rows[level].first[run] = first;
        rows[level].last[run] = last;
        rows[level].node[run] = node;
    });
    return rows;
}

/**
 * Gallops, since the answer is seldom far.
 * @param {Row} row
 * @param {number} from
 * @param {number} place
 */
function runEndingAfter({ lane: { end }, last }, from, place) {
    let stride = 1;
    while (from + stride < last.length && end[last[from + stride - 1]] <= place) {
        from += stride;
        stride *= 2;
    }
    return bisect(from, Math.min(from + stride, last.length), (run) => end[last[run]] > place);
}

/** @implements {Chart} */
export class TimeChart {
    /** @type {(Row | null)[]} */
    #rows = [];
    /** @type {Chart['headings']} */
    headings = [];

    /**
     * @param {Track[]} tracks
     * @param {Shape} shape
     * @param {number} extent
     */
    constructor(tracks, shape, extent) {
        this.shape = shape;
        this.extent = Math.max(extent, 1);
        this.smallest = Math.max(1, extent / 1e10);
        for (const { title, amount, rows } of tracks) {
            this.headings.push({ row: this.#rows.length, title, amount, isOpen: rows.length > 0 });
            this.#rows.push(null);
            for (const row of rows) this.#rows.push(row);
            if (rows.length > 0) this.#rows.push(null);
        }
        this.rows = this.#rows.length;
    }

    /**
     * Of the runs that end within one pixel, only the first is visited.
     * @param {Window} window
     * @param {Visitor} visit
     */
    visit({ left, right, grain, firstRow, lastRow }, visit) {
        for (let index = firstRow; index <= lastRow; index++) {
            const row = this.#rows[index];
            if (!row) continue;
            const { lane, first, last, node } = row;
            let run = runEndingAfter(row, 0, left);
            while (run < node.length && lane.start[first[run]] < right) {
                const start = lane.start[first[run]];
                const end = lane.end[last[run]];
                visit(index, start, end, this.shape.frame[node[run]]);
                run = end - start >= grain ? run + 1 : runEndingAfter(row, run + 1, start + grain);
            }
        }
    }

    /** @param {number} index @param {number} run @returns {Box | null} */
    #box(index, run) {
        const row = this.#rows[index];
        if (!row || run < 0 || run >= row.node.length) return null;
        const { start, end, sum, node: leaves } = row.lane;
        const [first, last, node] = [row.first[run], row.last[run], row.node[run]];
        return {
            row: index,
            start: start[first],
            end: end[last],
            frame: this.shape.frame[node],
            nodes: [node],
            after: sum[last + 1] - sum[first],
            before: 0,
            get self() {
                let own = 0;
                for (let at = first; at <= last; at++)
                    if (leaves[at] === node) own += sum[at + 1] - sum[at];
                return own;
            },
        };
    }

    /** @param {number} index @param {number} place */
    #boxEndingAfter(index, place, step = 0) {
        const row = this.#rows[index];
        return row ? this.#box(index, runEndingAfter(row, 0, place) + step) : null;
    }

    /** @param {number} place @param {number} row */
    boxAt(place, row) {
        const box = this.#boxEndingAfter(row, place);
        return box && box.start <= place ? box : null;
    }

    /** @param {Box} box @param {1 | -1} step */
    beside(box, step) {
        return this.#boxEndingAfter(box.row, box.start, step);
    }

    /** @param {Box} box */
    firstInside(box) {
        const inner = this.#boxEndingAfter(box.row + 1, box.start);
        return inner && inner.start < box.end ? inner : null;
    }

    /** Earliest first. @param {Uint8Array} isMatch */
    findMatches(isMatch) {
        const found = this.#rows.flatMap((row, index) => {
            const boxes = [];
            for (let run = 0; row && run < row.node.length && boxes.length < MAX_MATCHES; run++) {
                if (isMatch[this.shape.frame[row.node[run]]])
                    boxes.push(this.#box(index, run) ?? []);
            }
            return boxes.flat();
        });
        return found.sort((a, b) => a.start - b.start || a.row - b.row).slice(0, MAX_MATCHES);
    }
}
