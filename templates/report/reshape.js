// Takes frames out of stacks, as --hide and --fold do, and in their order.
import { framesNamed } from './samples.js';
import { addUp, linkStacks, markRecursion } from './tree.js';

/** @import { Filter } from './filter.js' */
/** @import { Report } from './report.js' */
/** @import { Shape, Stacks } from './tree.js' */
/**
 * @typedef {object} Rewrite
 * @property {Shape} old
 * @property {Shape} shape
 * @property {Uint32Array} nodeOf by old node
 */
/**
 * @typedef {(old: number, above: number, built: Stacks) => number} Landing
 *   the new node that an old one joins, given that of its caller; or STAYS
 */

const STAYS = -1;

/** @param {Shape} old @param {Landing} landing @returns {Rewrite} */
function rewriteStacks(old, landing) {
    const [nodeOf, parent, frame] = Array.from({ length: 3 }, () => new Uint32Array(old.count));
    const built = { parent, frame };
    // An open-addressed table of nodes by parent and frame: a Map stops at 2^24 entries.
    const bits = 33 - Math.clz32(old.count);
    const slots = new Uint32Array(2 ** bits);
    let count = 1;
    for (let node = 1; node < old.count; node++) {
        const above = nodeOf[old.parent[node]];
        const joined = landing(node, above, built);
        if (joined !== STAYS) {
            nodeOf[node] = joined;
            continue;
        }
        const own = old.frame[node];
        let slot = Math.imul(Math.imul(above, 0x85ebca6b) + own, 0x9e3779b1) >>> (32 - bits);
        while (slots[slot] && (parent[slots[slot]] !== above || frame[slots[slot]] !== own))
            slot = (slot + 1) & (slots.length - 1);
        if (!slots[slot]) {
            parent[count] = above;
            frame[count] = own;
            slots[slot] = count++;
        }
        nodeOf[node] = slots[slot];
    }
    const shape = linkStacks({
        parent: parent.subarray(0, count),
        frame: frame.subarray(0, count),
    });
    return { old, shape, nodeOf };
}

/**
 * A frame that would complete a second turn of a cycle goes back to the end of the first.
 * @param {Report} report
 * @param {Shape} shape
 * @returns {Landing}
 */
function recursionLanding({ analysis: { functions, folding } }, shape) {
    const isNested = markRecursion(shape, functions);
    const [seen, nodes] = [0, 0].map(() => new Uint32Array(2 * folding.longestCycle));
    return (old, above, { parent, frame }) => {
        seen[0] = functions[shape.frame[old]];
        if (!isNested[old] || seen[0] === 0) return STAYS;
        for (let length = 1, depth = 1, node = above; length <= folding.longestCycle; length++) {
            for (; depth < 2 * length; depth++, node = parent[node]) {
                if (node === 0) return STAYS;
                nodes[depth] = node;
                seen[depth] = functions[frame[node]];
            }
            let same = 0;
            while (same < length && seen[same] === seen[length + same]) same++;
            if (same === length) return nodes[length];
        }
        return STAYS;
    };
}

/**
 * Whether a node only passes on nearly all that its caller does.
 * @param {Report} report
 * @param {Shape} shape
 * @param {Float64Array} weights by node, of both sides together
 */
function chainTest({ analysis: { folding } }, shape, weights) {
    const { self, total } = addUp(shape, weights);
    const passes = (/** @type {number} */ node) =>
        total[node] > 0 && 100 * (total[node] - self[node]) >= folding.passedOn * total[node];
    return (/** @type {number} */ node) =>
        passes(node) &&
        passes(shape.parent[node]) &&
        100 * total[node] >= folding.mainPath * total[shape.parent[node]];
}

/**
 * Gives the stacks that are left, each sample's node among them, and any fold of library frames.
 * @param {Report} report
 * @param {Filter} filter
 * @param {import('./samples.js').Sides} weights
 */
export function reshapeStacks(report, { hide, folds }, { after, before }) {
    let { shape } = report;
    let nodeOf = report.profile.samples.stack;
    const apply = (/** @type {Landing} */ landing) => {
        const rewrite = rewriteStacks(shape, landing);
        shape = rewrite.shape;
        nodeOf = nodeOf.map((node) => rewrite.nodeOf[node]);
        return rewrite;
    };
    /** @param {(node: number) => boolean} joins */
    const foldLibraries = (joins) => {
        const { parent, frame } = shape;
        const isLibrary = (/** @type {number} */ node) => report.is(frame[node], 'library');
        return apply((old, above) =>
            isLibrary(old) && isLibrary(parent[old]) && joins(old) ? above : STAYS,
        );
    };

    if (hide.length > 0) {
        const isHidden = framesNamed(report, hide);
        apply((old, above) => (isHidden[report.shape.frame[old]] ? above : STAYS));
    }
    if (folds.includes('recursion')) apply(recursionLanding(report, shape));
    /** @type {Rewrite | null} */
    let folded = null;
    // Once dependencies are folded, no chain of them is left to pass through.
    if (folds.includes('dependencies')) {
        folded = foldLibraries(() => true);
    } else if (folds.includes('passthrough')) {
        const both = new Float64Array(shape.count);
        nodeOf.forEach((node, sample) => (both[node] += after[sample] + (before?.[sample] ?? 0)));
        folded = foldLibraries(chainTest(report, shape, both));
    }
    return { shape, nodeOf, folded };
}

/**
 * Gives a function from a node to the longest run of frames folded into it, outermost first.
 * @param {Rewrite} folded
 */
export function listFolded({ old: { count, parent, frame, depth }, nodeOf }) {
    const deepest = new Uint32Array(count);
    for (let old = 1; old < count; old++) {
        const node = nodeOf[old];
        if (nodeOf[parent[old]] === node && depth[old] > depth[deepest[node]]) deepest[node] = old;
    }
    return (/** @type {number} */ node) => {
        const frames = [];
        for (let old = deepest[node]; old && nodeOf[parent[old]] === node; old = parent[old])
            frames.push(frame[old]);
        return frames.reverse();
    };
}
