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
    start = 0;
    width = 0;
    after = 0;
    before = 0;

    /**
     * @param {Source} source
     * @param {Branch | null} parent
     * @param {number} frame
     * @param {number[]} nodes those of the tree that are merged here
     * @param {number[]} origins where each is weighed: toward callers, the node where its path began
     */
    constructor(source, parent, frame, nodes, origins) {
        this.source = source;
        this.parent = parent;
        this.frame = frame;
        this.nodes = nodes;
        this.origins = origins;
        /** @type {number} */
        this.row = parent ? parent.row + 1 : 0;
        const { widths, after, before } = source;
        for (const origin of origins) {
            this.width += widths[origin];
            this.after += after[origin];
            if (before) this.before += before[origin];
        }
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

    /** Heaviest first. */
    get children() {
        return (this.#children ??= this.#findChildren());
    }

    /** The nodes one call further on that have any width, and where each is weighed. */
    #step() {
        const { source, nodes, origins } = this;
        const { parent, firstChild, nextSibling } = source.tree.shape;
        if (!source.towardCallers) {
            const callees = [];
            for (const node of nodes) {
                for (let child = firstChild[node]; child; child = nextSibling[child])
                    if (source.widths[child] > 0) callees.push(child);
            }
            return [callees, callees];
        }
        // The root of a bottom-up tree is not a caller of anything: its children are the leaves.
        const callers = this.frame === 0 ? nodes : nodes.map((node) => parent[node]);
        if (!callers.includes(0)) return [callers, origins];
        return [callers, origins].map((list) => list.filter((_, at) => callers[at] > 0));
    }

    #findChildren() {
        const { source } = this;
        const { frame } = source.tree.shape;
        const [nodes, origins] = this.#step();
        if (nodes.length === 0) return [];
        // Most branches do not fork, and a zoom opens thousands at once, so those share their lists.
        const first = frame[nodes[0]];
        if (nodes.every((node) => frame[node] === first)) {
            const only = new Branch(source, this, first, nodes, origins);
            only.start = this.start;
            return [only];
        }
        /** @type {Map<number, [number[], number[]]>} */
        const byFrame = new Map();
        nodes.forEach((node, at) => {
            const lists = byFrame.get(frame[node]);
            if (!lists) return void byFrame.set(frame[node], [[node], [origins[at]]]);
            lists[0].push(node);
            lists[1].push(origins[at]);
        });
        const children = [...byFrame].map(([id, lists]) => new Branch(source, this, id, ...lists));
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
        const source = { tree, towardCallers, compareFrames, ...weights };
        return new Branch(source, null, frame, nodes, nodes);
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
