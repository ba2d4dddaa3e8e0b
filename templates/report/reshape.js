// Takes frames out of stacks, as --hide and --fold do, and in their order.
import { remember } from './dom.js';
import { framesNamed } from './samples.js';
import { addUp, linkStacks, markRecursion } from './tree.js';

/** @import { Filter } from './filter.js' */
/** @import { Report } from './report.js' */
/** @import { Shape, Stacks } from './tree.js' */
/** @typedef {{shape: Shape, nodeOf: Uint32Array}} Stage the stacks so far, and each sample's node */
/** @typedef {{old: Shape, nodeOf: Uint32Array}} Rewrite the node that each old one became */
/**
 * @typedef {(old: number, above: number, built: Stacks) => number} Landing
 *   the new node that an old one joins, given that of its caller; or STAYS
 */

const STAYS = -1;

/** Stacks that grow by a call at a time, each call once. */
class StackTable {
    count = 1;

    /** @param {number} most nodes */
    constructor(most) {
        this.parent = new Uint32Array(most);
        this.frame = new Uint32Array(most);
        // Most nodes have one child, so only the others are hashed. A Map stops at 2^24 entries.
        this.eldest = new Uint32Array(most);
        this.shift = Math.clz32(most) - 1;
        this.slots = new Uint32Array(2 ** (32 - this.shift));
    }

    /** @param {number} above @param {number} own a frame */
    #add(above, own) {
        this.parent[this.count] = above;
        this.frame[this.count] = own;
        return this.count++;
    }

    /** The node of a call. @param {number} above @param {number} own */
    push(above, own) {
        const { parent, frame, eldest, slots } = this;
        if (eldest[above] === 0) return (eldest[above] = this.#add(above, own));
        if (frame[eldest[above]] === own) return eldest[above];
        let slot = Math.imul(Math.imul(above, 0x85ebca6b) + own, 0x9e3779b1) >>> this.shift;
        while (slots[slot] && (parent[slots[slot]] !== above || frame[slots[slot]] !== own))
            slot = (slot + 1) & (slots.length - 1);
        return (slots[slot] ||= this.#add(above, own));
    }
}

/** @param {Stage} stage @param {Landing} landing @returns {Stage & {rewrite: Rewrite}} */
function rewriteStacks({ shape: old, nodeOf: oldOfSample }, landing) {
    const nodeOf = new Uint32Array(old.count);
    const built = new StackTable(old.count);
    for (let node = 1; node < old.count; node++) {
        const above = nodeOf[old.parent[node]];
        const joined = landing(node, above, built);
        nodeOf[node] = joined === STAYS ? built.push(above, old.frame[node]) : joined;
    }
    const [parent, frame] = [built.parent, built.frame].map((ids) => ids.subarray(0, built.count));
    return {
        shape: linkStacks({ parent, frame }),
        nodeOf: oldOfSample.map((node) => nodeOf[node]),
        rewrite: { old, nodeOf },
    };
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
    const longest = folding.longestCycle;
    return (old, above, { parent, frame }) => {
        seen[0] = functions[shape.frame[old]];
        if (!isNested[old] || seen[0] === 0) return STAYS;
        for (let length = 1, depth = 1, node = above; length <= longest; length++) {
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

// These do not depend on weights, so a step that only drops samples does not repeat them.
const afterHiding = remember((/** @type {Report} */ report, /** @type {string} */ names) => {
    const whole = { shape: report.shape, nodeOf: report.profile.samples.stack };
    const isHidden = framesNamed(report, JSON.parse(names));
    if (!isHidden.includes(1)) return whole;
    return rewriteStacks(whole, (old, above) => (isHidden[whole.shape.frame[old]] ? above : STAYS));
});
const afterRecursion = remember((/** @type {Report} */ report, /** @type {Stage} */ stage) =>
    rewriteStacks(stage, recursionLanding(report, stage.shape)),
);

/** @param {Report} report @param {Stage} stage @param {(node: number) => boolean} joins */
function foldLibraries(report, stage, joins) {
    const { parent, frame } = stage.shape;
    const isLibrary = new Uint8Array(report.frameCount).map((_, id) =>
        Number(report.is(id, 'library')),
    );
    const { shape, nodeOf, rewrite } = rewriteStacks(stage, (old, above) =>
        isLibrary[frame[old]] && isLibrary[frame[parent[old]]] && joins(old) ? above : STAYS,
    );
    return { shape, nodeOf, folded: rewrite };
}

/**
 * Gives the stacks that are left, each sample's node among them, and any fold of library frames.
 * @param {Report} report
 * @param {Filter} filter
 * @param {import('./samples.js').Sides} weights
 * @returns {Stage & {folded?: Rewrite}}
 */
export function reshapeStacks(report, { hide, folds }, { after, before }) {
    const shown = afterHiding(report, JSON.stringify(hide));
    const stage = folds.includes('recursion') ? afterRecursion(report, shown) : shown;
    // Once dependencies are folded, no chain of them is left to pass through.
    if (folds.includes('dependencies')) return foldLibraries(report, stage, () => true);
    if (!folds.includes('passthrough')) return stage;
    const both = new Float64Array(stage.shape.count);
    stage.nodeOf.forEach((node, sample) => (both[node] += after[sample] + (before?.[sample] ?? 0)));
    return foldLibraries(report, stage, chainTest(report, stage.shape, both));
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
