// The embedded profile, with what the program worked out about its frames.
import { makeClock } from './clock.js';
import { decodeProfile, unpackBlock } from './decode.js';
import { linkStacks } from './tree.js';

/** @import { Clock } from './clock.js' */
/** @import { Profile } from './decode.js' */
/**
 * @typedef {object} Annex written by render/report/archive.c
 * @property {number[]} functions by frame: the frame that stands for its function; 0 for none
 * @property {number[]} colors by frame
 * @property {number[]} packages by frame
 * @property {number[]} origins by frame
 * @property {string[]} packageNames
 * @property {number[]} packageColors
 * @property {string[]} originNames
 * @property {number[]} changeColors from "removed" to "new"
 * @property {[number, number][]} sandwiches rows of the page's table, with their functions
 * @property {boolean} asksForSandwich the first of those was named by an option
 * @property {number} factor
 * @property {string} countName
 * @property {boolean} isIcicle
 * @property {boolean} hasOrder
 */

const MARK = /_\[[kjiw]\]$/;
const ANONYMOUS = /^(\(anonymous\)|<anonymous>|<lambda>|<module>|\[unnamed\])$/;
const MARK_NAMES = new Map([
    ['k', 'kernel'],
    ['j', 'JIT'],
    ['i', 'inlined'],
    ['w', 'waker'],
]);
/** The percentages at which fsvg_change_color darkens. */
const CHANGE_STEPS = [5, 20, 50];
export const NO_PACKAGE = '[no package]';

export class Report {
    /** @type {Clock | undefined} */
    #clock;
    /** @type {string[]} */
    #names;

    /** @param {Profile} profile @param {Annex} annex */
    constructor(profile, annex) {
        this.profile = profile;
        // Stored XOR the frame, which packs better.
        this.annex = {
            ...annex,
            functions: annex.functions.map((stored, frame) => stored ^ frame),
        };
        this.shape = linkStacks(profile.stacks);
        this.frameCount = profile.frames.name.length;
        this.#names = new Array(this.frameCount);
    }

    static async load() {
        const [profile, annex] = await Promise.all(
            ['flamesvg-profile', 'flamesvg-annex'].map(unpackBlock),
        );
        return new Report(decodeProfile(profile), JSON.parse(new TextDecoder().decode(annex)));
    }

    get clock() {
        return (this.#clock ??= makeClock(this.profile));
    }

    /** @param {number} frame */
    #markedName(frame) {
        return this.profile.string(this.profile.frames.name[frame]);
    }

    /** @param {number} frame */
    name(frame) {
        return (this.#names[frame] ??=
            frame === 0 ? 'all' : this.#markedName(frame).replace(MARK, '') || '[unnamed]');
    }

    /** The name, or for an anonymous function also where it is. @param {number} frame */
    label(frame) {
        const name = this.name(frame);
        return ANONYMOUS.test(name) ? `${name} ${this.shortPlace(frame)}`.trimEnd() : name;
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
        return this.annex.packageNames[this.annex.packages[frame]];
    }

    /** @param {number} frame */
    origin(frame) {
        return this.annex.originNames[this.annex.origins[frame]];
    }

    /** Whose code it is, in a few words. @param {number} frame */
    tags(frame) {
        const mark = MARK_NAMES.get(MARK.exec(this.#markedName(frame))?.[0][2] ?? '');
        const origin = this.annex.origins[frame] ? this.origin(frame) : '';
        return [...new Set([this.packageName(frame), origin, mark ?? ''])].filter(Boolean);
    }

    /** @param {number} before @param {number} after */
    changeColor(before, after) {
        const { changeColors } = this.annex;
        const percent = (100 * Math.abs(after - before)) / before;
        const steps =
            before === 0 || after === 0 ? 4 : CHANGE_STEPS.filter((step) => percent >= step).length;
        return changeColors[4 + Math.sign(after - before) * steps];
    }

    compareFrames = (/** @type {number} */ a, /** @type {number} */ b) => {
        const [first, second] = [this.name(a), this.name(b)];
        return first < second ? -1 : first > second ? 1 : a - b;
    };
}
