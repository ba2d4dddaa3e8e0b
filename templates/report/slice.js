// The part of the profile that the reader has chosen, and all that the views derive from it.
import { Trees, roomFor } from './branch.js';
import { remember } from './dom.js';
import { absentValue } from './filter.js';
import { isNoise, noiseOf } from './noise.js';
import { changeText, figureText, quantityText } from './quantity.js';
import { listFolded, reshapeStacks } from './reshape.js';
import { eventWeigher, keepSamples, weighSamples } from './samples.js';
import { addUp, costsByFunction, markRecursion } from './tree.js';

/** @import { Filter } from './filter.js' */
/** @import { Report } from './report.js' */
/** @import { Tree } from './tree.js' */
/** @typedef {{name: string, after: number, before: number}} Share */

/** @param {Share} a @param {Share} b */
function heavierFirst(a, b) {
    return b.after - a.after || b.before - a.before || (a.name < b.name ? -1 : 1);
}

/** @param {Share} a @param {Share} b */
function heavierOnEitherSide(a, b) {
    const weigh = (/** @type {Share} */ { after, before }) => Math.max(after, before);
    return weigh(b) - weigh(a) || (a.name < b.name ? -1 : 1);
}

export class Slice {
    #folded;

    /** @param {Report} report @param {Filter} filter */
    constructor(report, filter) {
        this.report = report;
        this.filter = filter;
        this.metric = report.profile.metrics[filter.metric];
        const { measure } = report.analysis.metrics[filter.metric];
        // The rest is scaled, so its counts are no longer whole.
        this.measure = { ...measure, decimals: measure.decimals + Number(filter.comparesRange) };
        this.sideNames = filter.comparesRange ? ['Rest', 'Range'] : ['Before', 'After'];
        this.noise = noiseOf(report, filter);
        this.isKept = keepSamples(report, filter);
        this.weights = weighSamples(report, filter, this.isKept);
        const { shape, nodeOf, folded } = reshapeStacks(report, filter, this.weights);
        this.nodeOf = nodeOf;
        this.#folded = folded;
        const weighNodes = (/** @type {Float64Array} */ weights) => {
            const self = new Float64Array(shape.count);
            for (let sample = 0; sample < weights.length; sample++)
                self[nodeOf[sample]] += weights[sample];
            return addUp(shape, self);
        };
        const { after, before } = this.weights;
        /** @type {Tree} */
        this.tree = { shape, after: weighNodes(after), before: before && weighNodes(before) };
        this.trees = new Trees(this.tree, roomFor(this.tree), report.compareFrames);
        this.total = this.tree.after.total[0];
        this.beforeTotal = this.tree.before?.total[0] ?? 0;
    }

    amount = (/** @type {number} */ weight) => quantityText(weight, this.measure);
    figure = (/** @type {number} */ weight) => figureText(weight, this.measure);
    change = (/** @type {number} */ change) => changeText(change, this.measure);

    /** 1 for growth, -1 for a fall, and 0 within noise. @param {number} before @param {number} after */
    trend(before, after) {
        return this.noise && isNoise(this.noise, before, after) ? 0 : Math.sign(after - before);
    }

    /** @param {number} before @param {number} after */
    changeColor(before, after) {
        const { changeSteps, changePercents } = this.report.analysis;
        const same = changeSteps.length >> 1;
        const percent = (100 * Math.abs(after - before)) / before;
        let steps = 0;
        while (steps < changePercents.length && percent >= changePercents[steps]) steps++;
        if (before === 0 || after === 0) steps = same;
        return changeSteps[same + this.trend(before, after) * steps].color;
    }

    topDown = remember(() => this.trees.topDown());
    bottomUp = remember(() => this.trees.bottomUp());

    /** Costs by function, and the functions that have any, in the order of the page's own table. */
    functions = remember(() => {
        const { shape, after: afterByNode, before: beforeByNode } = this.tree;
        const functionOf = Uint32Array.from(this.report.analysis.functions);
        const isNested = markRecursion(shape, functionOf);
        const after = costsByFunction(shape, afterByNode, functionOf, isNested);
        const nothing = new Float64Array(functionOf.length);
        const before = beforeByNode
            ? costsByFunction(shape, beforeByNode, functionOf, isNested)
            : { self: nothing, total: nothing };
        const ids = [];
        for (let id = 1; id < functionOf.length; id++)
            if (after.total[id] + before.total[id] > 0) ids.push(id);
        return { ids, after, before };
    });

    /** The functions, by self weight, or in a comparison by the size of its change. */
    ranking = remember(() => {
        const { ids, after, before } = this.functions();
        const self = after.self.map((weight, id) => weight - before.self[id]);
        const total = after.total.map((weight, id) => Math.abs(weight - before.total[id]));
        return [...ids].sort(
            (a, b) =>
                Math.abs(self[b]) - Math.abs(self[a]) ||
                self[b] - self[a] ||
                total[b] - total[a] ||
                after.self[b] - after.self[a] ||
                this.report.compareFrames(a, b),
        );
    });

    /** Self weight by package, heaviest first, each with its functions. */
    packages = remember(() => {
        const { ids, after, before } = this.functions();
        const { packages, packageNames } = this.report.analysis;
        const shares = packageNames.map((name, id) => ({
            id,
            name,
            after: 0,
            before: 0,
            functions: /** @type {number[]} */ ([]),
        }));
        for (const id of ids) {
            const share = shares[packages[id]];
            share.after += after.self[id];
            share.before += before.self[id];
            if (after.self[id] + before.self[id] > 0) share.functions.push(id);
        }
        return shares.filter((share) => share.functions.length > 0).sort(heavierOnEitherSide);
    });

    /** For each label's key, the weight of each value, and last that of the samples without it. */
    labels = remember(() => {
        const { labelSets, samples } = this.report.profile;
        const bySet = labelSets.map(() => ({ after: 0, before: 0 }));
        samples.labels.forEach((set, sample) => {
            bySet[set].after += this.weights.after[sample];
            bySet[set].before += this.weights.before?.[sample] ?? 0;
        });
        const weighed = [...bySet.keys()].filter((set) => bySet[set].after + bySet[set].before > 0);
        /** @type {Map<string, {values: Map<string, Share>, sets: number}>} */
        const keys = new Map();
        for (const set of weighed) {
            for (const [key, name] of labelSets[set]) {
                const label = keys.get(key) ?? { values: new Map(), sets: 0 };
                const share = label.values.get(name) ?? { name, after: 0, before: 0 };
                share.after += bySet[set].after;
                share.before += bySet[set].before;
                label.values.set(name, share);
                label.sets++;
                keys.set(key, label);
            }
        }
        return [...keys]
            .sort(([a], [b]) => (a < b ? -1 : 1))
            .map(([key, { values, sets }]) => {
                const shares = [...values.values()].sort(heavierFirst);
                const rest = (/** @type {'after' | 'before'} */ side, /** @type {number} */ all) =>
                    Math.max(0, all - shares.reduce((sum, share) => sum + share[side], 0));
                const after = rest('after', this.total);
                const before = rest('before', this.beforeTotal);
                const absent = sets < weighed.length && { name: absentValue(key), after, before };
                return { key, shares, absent };
            });
    });

    /** Heaviest first. Times count from the start of the range. */
    lanes = remember(() => {
        const { clock, profile } = this.report;
        const sampleOf = profile.events.sample;
        const [from, to] = this.filter.range ?? [0, clock.extent];
        const weigh = eventWeigher(this.report, this.filter);
        const lanes = clock.threads.map(({ title, events }) => {
            const kept = events.filter((event) => this.isKept[sampleOf[event]] && weigh(event) > 0);
            const [start, end, sum] = [0, 0, 1].map((more) => new Float64Array(kept.length + more));
            const node = kept.map((event, at) => {
                const next = at + 1 < kept.length ? clock.start[kept[at + 1]] : to;
                start[at] = Math.max(clock.start[event], from) - from;
                end[at] = Math.min(clock.end[event], next, to) - from;
                sum[at + 1] = sum[at] + weigh(event);
                return this.nodeOf[sampleOf[event]];
            });
            return { title, start, end, sum, node };
        });
        return lanes
            .filter((lane) => lane.node.length > 0)
            .sort((a, b) => b.sum[b.node.length] - a.sum[a.node.length]);
    });

    #foldedLister = remember(listFolded);

    /** @param {number} node */
    foldedInto(node) {
        return this.#folded ? this.#foldedLister(this.#folded)(node) : [];
    }
}
