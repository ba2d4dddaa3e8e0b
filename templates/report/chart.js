// What a graph draws: boxes in rows along an axis of weight or time.
import { countRows } from './branch.js';

/** @import { Branch } from './branch.js' */
/**
 * @typedef {object} Box
 * @property {number} row
 * @property {number} start
 * @property {number} end
 * @property {number} frame
 * @property {number} after
 * @property {number} before
 * @property {number | null} self
 * @property {number[]} nodes the nodes of the call tree that it stands for
 */
/**
 * @typedef {object} Window the part of a chart to visit
 * @property {number} left
 * @property {number} right
 * @property {number} grain the width of a pixel
 * @property {number} firstRow
 * @property {number} lastRow
 */
/**
 * @typedef {(row: number, start: number, end: number, frame: number, branch?: Branch) => void} Visitor
 */
/**
 * @typedef {object} Chart
 * @property {number} extent
 * @property {number} rows
 * @property {number} smallest the narrowest part worth zooming to
 * @property {{row: number, title: string, amount: string, isOpen: boolean}[]} headings rows that hold no boxes
 * @property {(window: Window, visit: Visitor) => void} visit
 * @property {(place: number, row: number) => Box | null} boxAt
 * @property {(box: Box, step: 1 | -1) => Box | null} beside
 * @property {(box: Box) => Box | null} firstInside
 * @property {(isMatch: Uint8Array) => Box[]} findMatches the outermost, or as many as are cheap to find
 */

/** The frame of a box that stands for siblings too narrow to tell apart. */
export const SLIVERS = -1;
export const MAX_MATCHES = 2000;
const MAX_BRANCHES_SEARCHED = 200000;

/**
 * The first index in [low, high) that `isPast`, or `high`.
 * @param {number} low
 * @param {number} high
 * @param {(index: number) => boolean} isPast
 */
export function bisect(low, high, isPast) {
    while (low < high) {
        const middle = (low + high) >>> 1;
        if (isPast(middle)) high = middle;
        else low = middle + 1;
    }
    return low;
}

/** @param {Branch[]} branches @param {number} place */
function firstEndingAfter(branches, place) {
    return bisect(0, branches.length, (index) => branches[index].end > place);
}

/**
 * How many rows lead to the first real fork, if most of the weight goes there.
 * @param {Branch} root
 * @param {number} trunkPercent a callee with this much of its caller is no fork
 */
export function countLeadingRows(root, trunkPercent) {
    if (root.source.towardCallers) return 0;
    let branch = root;
    for (let child; (child = branch.children[0]); branch = child) {
        const isTrunk = branch === root || 100 * child.width >= trunkPercent * branch.width;
        if (!isTrunk || child.width < root.width / 2) break;
    }
    return branch.row;
}

/** A left-heavy flame graph. @implements {Chart} */
export class TreeChart {
    /** @type {Chart['headings']} */
    headings = [];
    smallest = 1;

    /**
     * @param {Branch} root
     * @param {number} extent more than the root's width, to match another chart
     */
    constructor(root, extent = root.width) {
        this.root = root;
        this.extent = Math.max(extent, 1);
        this.rows = countRows(root);
    }

    /** @param {Window} window @param {Visitor} visit */
    visit({ left, right, grain, firstRow, lastRow }, visit) {
        const waiting = this.root.width > 0 ? [this.root] : [];
        for (let branch; (branch = waiting.pop());) {
            if (branch.row >= firstRow)
                visit(branch.row, branch.start, branch.end, branch.frame, branch);
            if (branch.row >= lastRow) continue;
            const { children } = branch;
            for (let at = firstEndingAfter(children, left); at < children.length; at++) {
                const child = children[at];
                if (child.start >= right) break;
                if (child.width < grain) {
                    if (child.row >= firstRow)
                        visit(child.row, child.start, children[children.length - 1].end, SLIVERS);
                    break;
                }
                waiting.push(child);
            }
        }
    }

    /** @param {number} place @param {number} row */
    boxAt(place, row) {
        /** @type {Branch | undefined} */
        let branch = this.root;
        while (branch && branch.row < row)
            branch = branch.children[firstEndingAfter(branch.children, place)];
        return branch?.row === row && branch.start <= place && place < branch.end ? branch : null;
    }

    /** @param {Box} box @param {1 | -1} step */
    beside(box, step) {
        const siblings = /** @type {Branch} */ (box).parent?.children ?? [];
        return siblings[firstEndingAfter(siblings, box.start) + step] ?? null;
    }

    /** @param {Box} box */
    firstInside(box) {
        return /** @type {Branch} */ (box).children[0] ?? null;
    }

    /** Widest first. @param {Uint8Array} isMatch */
    findMatches(isMatch) {
        return findBranches(this.root, isMatch);
    }
}

/**
 * The outermost branches that match, widest first. The search goes from wide branches to narrow
 * ones, so what a limit leaves out is the least.
 * @param {Branch} root
 * @param {Uint8Array} isMatch by frame
 */
export function findBranches(root, isMatch) {
    const found = [];
    let waiting = [...root.children];
    let searched = 0;
    for (let least = root.width; waiting.length > 0; least /= 2) {
        const narrower = [];
        for (let branch; (branch = waiting.pop());) {
            if (branch.width < least) narrower.push(branch);
            else if (isMatch[branch.frame]) found.push(branch);
            else if (searched < MAX_BRANCHES_SEARCHED) {
                searched += branch.children.length;
                for (const child of branch.children) waiting.push(child);
            }
        }
        waiting = found.length < MAX_MATCHES ? narrower : [];
    }
    return found.sort((a, b) => b.width - a.width || a.start - b.start).slice(0, MAX_MATCHES);
}
