// The call tree as columns. Node 0 is the root, and a parent comes before its children.

/** @typedef {{parent: Uint32Array, frame: Uint32Array}} Stacks */
/** @typedef {ReturnType<typeof linkStacks>} Shape */
/** @typedef {{self: Float64Array, total: Float64Array}} Costs */
/**
 * @typedef {object} Tree
 * @property {Shape} shape
 * @property {Costs} after all there is, unless the profile is a comparison
 * @property {Costs | null} before
 */

/** Adds each node's depth and children; 0 ends a list of siblings. @param {Stacks} stacks */
export function linkStacks({ parent, frame }) {
    const count = parent.length;
    const [depth, firstChild, nextSibling] = Array.from(
        { length: 3 },
        () => new Uint32Array(count),
    );
    for (let node = 1; node < count; node++) {
        depth[node] = depth[parent[node]] + 1;
        nextSibling[node] = firstChild[parent[node]];
        firstChild[parent[node]] = node;
    }
    return { count, parent, frame, depth, firstChild, nextSibling };
}

/** @param {Shape} shape @param {Float64Array} self @returns {Costs} */
export function addUp({ count, parent }, self) {
    const total = self.slice();
    for (let node = count - 1; node > 0; node--) total[parent[node]] += total[node];
    return { self, total };
}

/** Whether a node has any weight. @param {Tree} tree @param {number} node */
export function isLive({ after, before }, node) {
    return after.total[node] > 0 || (before !== null && before.total[node] > 0);
}

/**
 * Marks the nodes whose frame is chosen, and all below them.
 * @param {Shape} shape
 * @param {Uint8Array} isChosen by frame
 */
export function markBelow({ count, parent, frame }, isChosen) {
    const isInside = new Uint8Array(count);
    for (let node = 1; node < count; node++)
        isInside[node] = isInside[parent[node]] | isChosen[frame[node]];
    return isInside;
}

/**
 * The nodes with weight whose frame is chosen and that have no such ancestor.
 * @param {Tree} tree
 * @param {(frame: number) => boolean} isChosen
 */
export function findOutermost(tree, isChosen) {
    const { count, parent, frame } = tree.shape;
    const isInside = new Uint8Array(count);
    const found = [];
    for (let node = 1; node < count; node++) {
        if (isInside[parent[node]]) {
            isInside[node] = 1;
        } else if (isChosen(frame[node]) && isLive(tree, node)) {
            isInside[node] = 1;
            found.push(node);
        }
    }
    return found;
}

/**
 * Marks the nodes that have their own function among their ancestors.
 * @param {Shape} shape
 * @param {ArrayLike<number>} functionOf by frame
 */
export function markRecursion({ count, parent, frame, firstChild, nextSibling }, functionOf) {
    const isNested = new Uint8Array(count);
    const open = new Uint32Array(functionOf.length);
    let node = firstChild[0];
    while (node) {
        if (open[functionOf[frame[node]]]++ > 0) isNested[node] = 1;
        let next = firstChild[node];
        for (; !next && node; node = parent[node]) {
            open[functionOf[frame[node]]]--;
            next = nextSibling[node];
        }
        node = next;
    }
    return isNested;
}

/**
 * Costs by function, where a sample counts once however deep the recursion.
 * @param {Shape} shape
 * @param {Costs} costs by node
 * @param {ArrayLike<number>} functionOf
 * @param {Uint8Array} isNested
 * @returns {Costs}
 */
export function costsByFunction({ count, frame }, costs, functionOf, isNested) {
    const self = new Float64Array(functionOf.length);
    const total = new Float64Array(functionOf.length);
    for (let node = 1; node < count; node++) {
        const id = functionOf[frame[node]];
        self[id] += costs.self[node];
        if (!isNested[node]) total[id] += costs.total[node];
    }
    return { self, total };
}
