// Trees that are merged only as far as they are looked at. Reversing a large profile takes many
// times its size, yet a screen shows a few thousand frames, so a branch keeps the nodes that it
// stands for and finds its children when first asked.
import { addUp, findOutermost, isLive } from './tree.js';

/** @import { Costs, Tree } from './tree.js' */
/**
 * @typedef {object} Source
 * @property {Tree} tree
 * @property {boolean} towardCallers
 * @property {Float64Array} widths by node, like the next two
 * @property {Float64Array} after
 * @property {Float64Array | null} before
 * @property {(a: number, b: number) => number} compareFrames settles ties
 */

export class Branch {
    /** @type {Branch[] | null} */
    #children = null;
    /** @type {number[]} the nodes of the tree that are merged here */
    nodes = [];
    /** @type {number[]} toward callers: the node where each of those paths began, and is weighed */
    origins = [];
    start = 0;
    width = 0;
    after = 0;
    before = 0;

    /** @param {Source} source @param {Branch | null} parent @param {number} frame */
    constructor(source, parent, frame) {
        this.source = source;
        this.parent = parent;
        this.frame = frame;
        /** @type {number} */
        this.row = parent ? parent.row + 1 : 0;
    }

    get end() {
        return this.start + this.width;
    }

    /** Its own weight. A path of callers has none. */
    get self() {
        const { tree, towardCallers } = this.source;
        return towardCallers
            ? null
            : this.nodes.reduce((sum, node) => sum + tree.after.self[node], 0);
    }

    /** @param {number} node @param {number} origin */
    add(node, origin) {
        const { widths, after, before, towardCallers } = this.source;
        this.nodes.push(node);
        if (towardCallers) this.origins.push(origin);
        this.width += widths[origin];
        this.after += after[origin];
        if (before) this.before += before[origin];
    }

    /** Heaviest first. */
    get children() {
        return (this.#children ??= this.#findChildren());
    }

    #findChildren() {
        const { source, nodes, origins } = this;
        const { parent, frame, firstChild, nextSibling } = source.tree.shape;
        /** @type {Map<number, Branch>} */
        const byFrame = new Map();
        /** @param {number} node @param {number} origin */
        const arrive = (node, origin) => {
            if (source.widths[origin] === 0) return;
            let child = byFrame.get(frame[node]);
            if (!child) byFrame.set(frame[node], (child = new Branch(source, this, frame[node])));
            child.add(node, origin);
        };
        for (let at = 0; at < nodes.length; at++) {
            if (source.towardCallers) {
                // The root of a bottom-up tree is not a caller of anything: its children are the leaves.
                const caller = this.frame === 0 ? nodes[at] : parent[nodes[at]];
                if (caller) arrive(caller, origins[at]);
            } else {
                for (let child = firstChild[nodes[at]]; child; child = nextSibling[child])
                    arrive(child, child);
            }
        }
        const children = [...byFrame.values()];
        children.sort((a, b) => b.width - a.width || source.compareFrames(a.frame, b.frame));
        children.reduce((start, child) => (child.start = start) + child.width, this.start);
        return children;
    }
}

/**
 * What widths follow. In a comparison each stack has the room of its heavier side, so that code
 * which was removed stays in view.
 * @param {Tree} tree
 * @returns {Costs}
 */
export function roomFor({ shape, after, before }) {
    if (!before) return after;
    return addUp(
        shape,
        after.self.map((weight, node) => Math.max(weight, before.self[node])),
    );
}

/** The trees that one selection can be seen as. */
export class Trees {
    /** @param {Tree} tree @param {Costs} room @param {Source['compareFrames']} compareFrames */
    constructor(tree, room, compareFrames) {
        this.tree = tree;
        this.room = room;
        this.compareFrames = compareFrames;
    }

    /**
     * @param {number} frame
     * @param {number[]} nodes
     * @param {boolean} towardCallers
     * @param {keyof Costs} cost
     */
    #makeRoot(frame, nodes, towardCallers, cost) {
        const { tree, room, compareFrames } = this;
        const weights = {
            widths: room[cost],
            after: tree.after[cost],
            before: tree.before?.[cost] ?? null,
        };
        const root = new Branch({ tree, towardCallers, compareFrames, ...weights }, null, frame);
        for (const node of nodes) root.add(node, node);
        return root;
    }

    topDown() {
        return this.#makeRoot(0, [0], false, 'total');
    }

    bottomUp() {
        const leaves = [];
        for (let node = 0; node < this.room.self.length; node++) {
            if (this.room.self[node] > 0) leaves.push(node);
        }
        return this.#makeRoot(0, leaves, true, 'self');
    }

    /**
     * Each stack is cut at the outermost call, so recursion counts once.
     * @param {number} id a function
     * @param {ArrayLike<number>} functionOf
     */
    sandwich(id, functionOf) {
        const cuts = findOutermost(this.tree, (frame) => functionOf[frame] === id);
        return {
            callers: this.#makeRoot(id, cuts, true, 'total'),
            callees: this.#makeRoot(id, cuts, false, 'total'),
        };
    }
}

/** How many rows lie at and beyond a root. @param {Branch} root */
export function countRows({ source, nodes, frame }) {
    const { tree, towardCallers } = source;
    const { count, parent, depth } = tree.shape;
    if (towardCallers)
        return nodes.reduce((most, node) => Math.max(most, depth[node]), 0) + (frame ? 0 : 1);
    const below = new Uint32Array(count);
    for (let node = count - 1; node > 0; node--) {
        if (below[node] >= below[parent[node]] && isLive(tree, node))
            below[parent[node]] = below[node] + 1;
    }
    return nodes.reduce((most, node) => Math.max(most, below[node]), 0) + 1;
}
