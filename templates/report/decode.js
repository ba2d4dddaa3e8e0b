// Reads the encoding that model/encoding.h describes, into typed arrays.
import { remember } from './dom.js';

const ENCODING_VERSION = 2;
const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

export const Timing = { none: 0, order: 1, instants: 2, spans: 3 };

/**
 * @typedef {object} Metric
 * @property {string} name
 * @property {string} unit
 * @property {number} scale weights are in 10^-scale of the unit
 * @property {Float64Array} bySample
 * @property {Float64Array} byEvent
 */
/** @typedef {ReturnType<typeof decodeProfile>} Profile */

class ByteReader {
    /** @param {Uint8Array} bytes */
    constructor(bytes) {
        this.bytes = bytes;
        this.at = 0;
    }

    unsigned() {
        let byte = this.bytes[this.at++];
        let value = byte & 127;
        for (let place = 128; byte > 127; place *= 128) {
            byte = this.bytes[this.at++];
            value += (byte & 127) * place;
        }
        return value;
    }

    signed() {
        const isNegative = this.bytes[this.at] & 1;
        const zigzag = this.unsigned();
        return isNegative ? -(zigzag + 1) / 2 : zigzag / 2;
    }

    /** @param {number} count of numbers */
    skip(count) {
        for (let left = count; left > 0;) if (this.bytes[this.at++] < 128) left--;
    }

    /** @param {number} length */
    take(length) {
        this.at += length;
        return this.bytes.subarray(this.at - length, this.at);
    }

    text() {
        return utf8.decode(this.take(this.unsigned()));
    }

    /** @template Item @param {() => Item} read */
    list(read) {
        return Array.from({ length: this.unsigned() }, read);
    }

    /** `count` ids, after `fixed` rows that are not stored. @param {number} count */
    ids(count, fixed = 0) {
        const column = new Uint32Array(fixed + count);
        for (let row = fixed; row < column.length; row++) column[row] = this.unsigned();
        return column;
    }

    /** @param {number} count */
    deltas(count, fixed = 0) {
        const column = new Uint32Array(fixed + count);
        for (let row = fixed, id = 0; row < column.length; row++) column[row] = id += this.signed();
        return column;
    }

    /** @param {number} length what the column describes; it may itself be shorter */
    weights(length) {
        const stored = this.unsigned();
        const column = new Float64Array(length);
        for (let row = 0; row < stored; row++) column[row] = this.unsigned();
        return column;
    }
}

/**
 * Most strings of a large profile are never shown, so each is decoded on demand.
 * @param {ByteReader} reader
 */
function readStrings(reader) {
    const ends = reader.ids(reader.unsigned(), 1);
    for (let id = 1; id < ends.length; id++) ends[id] += ends[id - 1];
    const bytes = reader.take(ends[ends.length - 1]);
    const texts = new Map([[0, '']]);
    return (/** @type {number} */ id) => {
        let text = texts.get(id);
        if (text === undefined)
            texts.set(id, (text = utf8.decode(bytes.subarray(ends[id - 1], ends[id]))));
        return text;
    };
}

/** @param {ByteReader} reader */
function readFrames(reader) {
    const count = reader.unsigned();
    const name = reader.deltas(count, 1);
    const [file, module, detail, isGroup, line] = Array.from({ length: 5 }, () =>
        reader.ids(count, 1),
    );
    return { name, file, module, detail, isGroup, line };
}

/** @param {ByteReader} reader */
function readStacks(reader) {
    const count = reader.unsigned();
    const parent = reader.ids(count, 1);
    for (let id = 1; id <= count; id++) parent[id] = id - 1 - parent[id];
    return { parent, frame: reader.ids(count, 1) };
}

/**
 * Passes over the locations and their paths. True if there are any.
 * @param {ByteReader} reader
 */
function skipLines(reader) {
    reader.skip(3 * reader.unsigned());
    const paths = reader.unsigned();
    reader.skip(2 * paths);
    return paths > 0;
}

/** Few pages show lines, so they are read on demand. @param {ByteReader} reader */
function readLines(reader) {
    const count = reader.unsigned();
    const frame = reader.deltas(count, 1);
    const [file, lineAndInlining] = [0, 0].map(() => reader.ids(count, 1));
    const paths = readStacks(reader);
    const samples = reader.unsigned();
    reader.skip(2 * samples);
    return { locations: { frame, file, lineAndInlining }, paths, ofSample: reader.deltas(samples) };
}

/** @param {ByteReader} reader @param {boolean} hasLines */
function readSamples(reader, hasLines) {
    const count = reader.unsigned();
    const stack = reader.deltas(count);
    const labels = reader.ids(count);
    if (hasLines) reader.skip(count);
    const isBefore = new Uint8Array(count);
    for (let sample = 0; sample < count; sample++) {
        isBefore[sample] = labels[sample] & 1;
        labels[sample] >>>= 1;
    }
    return { stack, labels, isBefore };
}

/**
 * Times count from the first one stored, since a profiler's own clock passes 2^53.
 * @param {ByteReader} reader
 */
function readEvents(reader) {
    const sample = reader.ids(reader.unsigned());
    const time = new Float64Array(sample.length).fill(NaN);
    let now = NaN;
    for (let event = 0; event < sample.length; event++) {
        if (sample[event] & 1) {
            const step = reader.signed();
            time[event] = now = Number.isNaN(now) ? 0 : now + step;
        }
        sample[event] >>>= 1;
    }
    return { sample, time };
}

/** @param {ByteReader} reader @param {number} samples @param {number} events @returns {Metric} */
function readMetric(reader, samples, events) {
    const [name, unit] = [reader.text(), reader.text()];
    const [, scale] = reader.ids(3);
    reader.skip(3); // its meaning
    return {
        name,
        unit,
        scale,
        bySample: reader.weights(samples),
        byEvent: reader.weights(events),
    };
}

/** @param {Uint8Array} bytes */
export function decodeProfile(bytes) {
    const reader = new ByteReader(bytes);
    if (utf8.decode(reader.take(4)) !== 'FSVG' || reader.unsigned() !== ENCODING_VERSION) {
        throw new Error('the embedded profile is in an unknown encoding');
    }
    const [isDiff, timing, shownMetric, hasDate] = reader.ids(4);
    // The date, the duration, the truncated samples, the format, the sources and the notes are
    // already on the page.
    reader.ids(hasDate + 2);
    reader.text();
    reader.list(() => reader.text());
    reader.list(() => reader.text());

    const string = readStrings(reader);
    const frames = readFrames(reader);
    const stacks = readStacks(reader);
    /** @type {() => [string, string]} */
    const readLabel = () => [string(reader.unsigned()), string(reader.unsigned())];
    /** @type {Map<string, string>[]} */
    const labelSets = [new Map(), ...reader.list(() => new Map(reader.list(readLabel)))];
    const lineBytes = bytes.subarray(reader.at);
    const hasLines = skipLines(reader);
    const samples = readSamples(reader, hasLines);
    const events = readEvents(reader);
    const metrics = reader.list(() =>
        readMetric(reader, samples.stack.length, events.sample.length),
    );
    return {
        isDiff: isDiff > 0,
        timing,
        shownMetric,
        string,
        frames,
        stacks,
        labelSets,
        hasLines,
        readLines: remember(() => readLines(new ByteReader(lineBytes))),
        samples,
        events,
        metrics,
    };
}

/**
 * The bytes of a data block of the page, which holds them gzipped, in base64.
 * @param {string} id
 */
export async function unpackBlock(id) {
    const binary = atob(document.getElementById(id)?.textContent ?? '');
    const packed = new Uint8Array(binary.length);
    for (let at = 0; at < binary.length; at++) packed[at] = binary.charCodeAt(at);
    const stream = new DecompressionStream('gzip');
    const unpacked = new Response(packed).body?.pipeThrough(stream);
    return new Uint8Array(await new Response(unpacked).arrayBuffer());
}
