// The embedded profile, with what the program worked out about it. Whatever does not depend on the
// reader's choices comes from there: nothing here parses a name or restates a constant of the C.
import { makeClock } from './clock.js';
import { decodeProfile, unpackBlock } from './decode.js';
import { linkStacks } from './tree.js';

/** @import { Clock } from './clock.js' */
/** @import { Profile } from './decode.js' */
/** @import { Measure } from './quantity.js' */
/**
 * @typedef {object} Analysis written by render/report/analysis.c
 * @property {number[]} functions by frame: the frame that stands for its function; 0 for none
 * @property {number[]} colors by frame, like the next six
 * @property {number[]} packages
 * @property {number[]} origins
 * @property {number[]} marks
 * @property {number[]} traits
 * @property {string[]} ownNames the shortest label; empty if that is the whole name
 * @property {string[]} scopes what a longer label puts before it
 * @property {Record<'library' | 'wait' | 'anonymous', number>} traitBits
 * @property {{name: string, length: number}[]} markKinds
 * @property {string[]} packageNames
 * @property {number[]} packageColors
 * @property {string[]} originNames
 * @property {MetricWords[]} metrics
 * @property {{color: number, label: string}[]} changeSteps from "removed" to "new"
 * @property {number[]} changePercents at which the colour of a change darkens
 * @property {{longestCycle: number, passedOn: number, mainPath: number}} folding shares in percent
 * @property {Timeline} [timeline] if the samples have an order
 * @property {[number, number][]} sandwiches rows of the page's table, with their functions
 * @property {boolean} asksForSandwich the first of those was named by an option
 * @property {string[]} measureOptions those that a command needs to show the same amounts
 * @property {string} app the pattern of --app, which a command needs to fold the same frames
 * @property {Record<'unnamed' | 'totalChange' | 'selfChange', string>} words
 * @property {Record<'one' | 'many' | 'table' | 'tree' | 'sandwich' | 'callers' | 'callees', string>} nouns
 * @property {{rows: number, labels: number}} summary how many it lists
 * @property {{trunkPercent: number, contextRows: number}} opening where a deep graph opens
 * @property {number} tileAspect the width over the height that a treemap aims at
 * @property {number} lineShades how many there are for the weight of a line
 * @property {number} rowHeight
 * @property {boolean} isIcicle
 */
/**
 * @typedef {object} MetricWords
 * @property {Measure} measure
 * @property {string} subtitle
 * @property {string} ranking the title of its heaviest functions
 * @property {string} item what they are called
 * @property {boolean} waitsAreIdle
 * @property {number} period what a sample weighs, in the metric's unit; 0 unless that is known
 * @property {import('./noise.js').Noise} [noise] if it was judged, and is not exact
 */
/**
 * @typedef {object} Timeline
 * @property {string[]} threads their titles
 * @property {number[]} threadOfLabels
 * @property {Measure} measure of nanoseconds
 * @property {number} interval the usual time from one sample to the next
 * @property {number} timeMetric whose weights are how long events last; -1 for none
 * @property {number} timePlaces the power of ten from those weights to nanoseconds
 * @property {HeatGrid} [heat] if the samples have times
 */
/** @typedef {{columns: number, rows: number, cell: number, color: number, shades: number[]}} HeatGrid */

export class Report {
    /** @type {Clock | undefined} */
    #clock;
    /** @type {string[]} */
    #names;

    /** @param {Profile} profile @param {Analysis} analysis */
    constructor(profile, analysis) {
        this.profile = profile;
        // Stored XOR the frame, which packs better.
        this.analysis = {
            ...analysis,
            functions: analysis.functions.map((stored, frame) => stored ^ frame),
        };
        this.shape = linkStacks(profile.stacks);
        this.frameCount = profile.frames.name.length;
        this.#names = new Array(this.frameCount);
    }

    static async load() {
        const [profile, analysis] = await Promise.all(
            ['flamesvg-profile', 'flamesvg-analysis'].map(unpackBlock),
        );
        return new Report(decodeProfile(profile), JSON.parse(new TextDecoder().decode(analysis)));
    }

    /** Only for a profile that has an order. */
    get timeline() {
        return /** @type {Timeline} */ (this.analysis.timeline);
    }

    get clock() {
        return (this.#clock ??= makeClock(this.profile, this.timeline));
    }

    /** @param {number} frame @param {keyof Analysis['traitBits']} trait */
    is(frame, trait) {
        return (this.analysis.traits[frame] & this.analysis.traitBits[trait]) !== 0;
    }

    /** What options such as --focus match; it may be empty. @param {number} frame */
    plainName(frame) {
        if (this.#names[frame] === undefined) {
            const marked = this.profile.string(this.profile.frames.name[frame]);
            const mark = this.analysis.markKinds[this.analysis.marks[frame]];
            this.#names[frame] = marked.slice(0, marked.length - mark.length);
        }
        return this.#names[frame];
    }

    /** @param {number} frame */
    name(frame) {
        return frame === 0 ? 'all' : this.plainName(frame) || this.analysis.words.unnamed;
    }

    /** Ever shorter labels. That of an anonymous function says where it is. @param {number} frame */
    labels(frame) {
        const { ownNames, scopes } = this.analysis;
        const [name, own] = [this.name(frame), ownNames[frame]];
        if (this.is(frame, 'anonymous'))
            return [`${name} ${this.shortPlace(frame)}`, this.shortPlace(frame)];
        return own ? [name, scopes[frame] + own, own] : [name];
    }

    /** @param {number} frame */
    shortPlace(frame) {
        return this.place(frame).replace(/^.*\/(?=.)/, '');
    }

    /** The file and line, or else the module. @param {number} frame */
    place(frame) {
        const { string, frames } = this.profile;
        if (!frames.file[frame]) return string(frames.module[frame]);
        return string(frames.file[frame]) + (frames.line[frame] ? `:${frames.line[frame]}` : '');
    }

    /** @param {number} frame */
    detail(frame) {
        return this.profile.string(this.profile.frames.detail[frame]);
    }

    /** @param {number} frame */
    packageName(frame) {
        return this.analysis.packageNames[this.analysis.packages[frame]];
    }

    /** Whose code it is, in a few words. @param {number} frame */
    tags(frame) {
        const { packages, origins, originNames, marks, markKinds } = this.analysis;
        const tags = [
            packages[frame] ? this.packageName(frame) : '',
            origins[frame] ? originNames[origins[frame]] : '',
            markKinds[marks[frame]].name,
        ];
        return [...new Set(tags)].filter(Boolean);
    }

    compareFrames = (/** @type {number} */ a, /** @type {number} */ b) => {
        const [first, second] = [this.plainName(a), this.plainName(b)];
        return first < second ? -1 : first > second ? 1 : a - b;
    };
}
