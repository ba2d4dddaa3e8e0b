// What each line of one function costs in a slice, as analyze/profile/annotation.c has it.
import { remember } from './dom.js';
import { addUp, costsByFunction, linkStacks, markBelow, markRecursion } from './tree.js';

/** @import { Slice } from './slice.js' */
/** @typedef {{self: number, total: number}} LineCost */

const shapeOfPaths = remember(linkStacks);

/**
 * Gives the costs by `FILE:LINE`, and the cost for which the profile gives no line.
 * @param {Slice} slice
 * @param {number} id the function
 */
export function costsByLine({ report, tree, nodeOf, weights }, id) {
    const { functions } = report.analysis;
    const { locations, paths, ofSample } = report.profile.readLines();
    /** @type {Map<string, number>} the first location at each line, which stands for all there */
    const places = new Map();
    const placeOf = locations.frame.map((frame, location) => {
        const line = locations.lineAndInlining[location] >>> 1;
        if (functions[frame] !== id || line === 0) return 0;
        const key = `${locations.file[location]}:${line}`;
        if (!places.has(key)) places.set(key, location);
        return places.get(key) ?? 0;
    });
    const shape = shapeOfPaths(paths);
    const innermost = new Uint32Array(shape.count);
    for (let path = 1; path < shape.count; path++)
        innermost[path] = placeOf[shape.frame[path]] ? path : innermost[shape.parent[path]];

    const isOwn = Uint8Array.from(functions, (each) => Number(each === id));
    const isInside = markBelow(tree.shape, isOwn);
    const [ending, self] = [0, 0].map(() => new Float64Array(shape.count));
    nodeOf.forEach((node, sample) => {
        const path = innermost[ofSample[sample]];
        ending[path] += isInside[node] * weights.after[sample];
        self[path] += isOwn[tree.shape.frame[node]] * weights.after[sample];
    });
    const byPath = { self, total: addUp(shape, ending).total };
    const costs = costsByFunction(shape, byPath, placeOf, markRecursion(shape, placeOf));
    /** @type {Map<string, LineCost>} */
    const lines = new Map();
    for (const [key, place] of places)
        lines.set(key, { self: costs.self[place], total: costs.total[place] });
    return { lines, unplaced: { self: self[0], total: ending[0] } };
}
