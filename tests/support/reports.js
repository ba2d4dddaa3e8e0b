// Profiles with known answers for the tests of reports, and a report's model outside a browser.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';

import { decodeProfile } from '../../templates/report/decode.js';
import { wholeFilter } from '../../templates/report/filter.js';
import { Report } from '../../templates/report/report.js';
import { Slice } from '../../templates/report/slice.js';
import { flamesvg, scratchDir, seededRandom, succeed } from './program.js';

export const HOSTILE = '</script><img src=x onerror=window.ran=1><!--"\'&amp;';

const FILES = { map: 'node_modules/lodash/map.js', each: 'node_modules/lodash/each.js' };

/**
 * A speedscope file from `{thread: [[folded stack, milliseconds], ...]}`, each in order of time.
 */
export function timedProfile(threads, fileOf = (name) => FILES[name] ?? `shop/src/${name}.js`) {
    const stacks = Object.values(threads).flat();
    const names = [...new Set(stacks.flatMap(([stack]) => stack.split('>>')))];
    const profiles = Object.entries(threads).map(([name, samples]) => ({
        type: 'sampled',
        name,
        unit: 'milliseconds',
        startValue: 0,
        endValue: samples.reduce((sum, [, weight]) => sum + weight, 0),
        samples: samples.map(([stack]) => stack.split('>>').map((frame) => names.indexOf(frame))),
        weights: samples.map(([, weight]) => weight),
    }));
    return JSON.stringify({
        $schema: 'https://www.speedscope.app/file-format-schema.json',
        shared: { frames: names.map((name) => ({ name, file: fileOf(name), line: 7 })) },
        profiles,
    });
}

/** 200 ms in all. Self: lex 125, draw 40, work 25, parse 10. */
export const shop = timedProfile({
    ui: [
        ['main>>parse>>lex', 30],
        ['main>>parse', 10],
        ['main>>render>>map>>each>>draw', 40],
        ['main>>parse>>lex', 20],
    ],
    worker: [
        ['work>>work>>lex', 75],
        ['work', 25],
    ],
});

export function randomProfile(seed, count) {
    const random = seededRandom(seed);
    const pick = (items) => items[Math.floor(random() ** 2 * items.length)];
    const names = ['map', 'each', ...Array.from({ length: count / 10 }, (_, i) => `f${i}`)];
    const sample = () => [
        Array.from({ length: 1 + random() * 8 }, () => pick(names)).join('>>'),
        1 + Math.floor(random() * 2000),
    ];
    const thread = () => Array.from({ length: count / 2 }, sample);
    return timedProfile({ one: thread(), two: thread() });
}

/**
 * Twelve seconds of V8 samples, one every 10 ms. It idles, but for `check` in the first tenth of
 * each second, and `compact` from 5 s to 6.5 s.
 */
export const stalling = (() => {
    const names = ['(root)', '(idle)', 'serve', 'check', 'compact'];
    const children = [[2, 3], [], [4, 5], [], []];
    const nodes = names.map((functionName, at) => ({
        id: at + 1,
        callFrame: { functionName, url: at > 1 ? 'file:///shop/serve.js' : '', lineNumber: at },
        children: children[at],
    }));
    const samples = Array.from({ length: 1200 }, (_, at) =>
        at >= 500 && at < 650 ? 5 : at % 100 < 10 ? 4 : 2,
    );
    const timeDeltas = samples.map((_, at) => (at ? 1e4 : 0));
    return JSON.stringify({ nodes, startTime: 0, endTime: 12e6, samples, timeDeltas });
})();

export function saved(name, content) {
    const file = path.join(scratchDir(), name);
    writeFileSync(file, content);
    return file;
}

export const reportOf = (input, ...args) => succeed(['--format', 'html', ...args], { input });

export const diffReportOf = (before, after, ...args) =>
    succeed(['diff', saved('old', before), saved('new', after), '--format', 'html', ...args]);

export function blockOf(html, id) {
    const [, base64] = new RegExp(`<script id="${id}"[^>]*>([^<]*)<`).exec(html);
    return gunzipSync(Buffer.from(base64, 'base64'));
}

/** What the scripted layer loads of a report. */
export function modelOf(html) {
    const profile = decodeProfile(blockOf(html, 'flamesvg-profile'));
    return new Report(profile, JSON.parse(blockOf(html, 'flamesvg-analysis')));
}

/** What it makes of a report under a filter. */
export function sliceOf(html, filter = {}) {
    const report = modelOf(html);
    return new Slice(report, { ...wholeFilter(report), ...filter });
}

/** A tree of the scripted layer as folded lines, with two counts if it is a comparison. */
export function foldedLines(slice, branch, above = []) {
    const frames = branch.row > 0 ? [...above, slice.report.plainName(branch.frame)] : above;
    const own = (slice.tree.before ? ['before', 'after'] : ['after']).map(
        (side) =>
            branch.children.reduce((rest, child) => rest - child[side], branch[side]) /
            10 ** slice.metric.scale,
    );
    const lines = branch.children.flatMap((child) => foldedLines(slice, child, frames));
    return own.some(Boolean) ? [`${frames.join(';')} ${own.join(' ')}`, ...lines] : lines;
}

/** The bytes of an output, and of all that is packed in it. */
export function unpacked(args, input) {
    const { status, stderr, bytes } = flamesvg(args, { input });
    assert.equal(status, 0, stderr);
    if (bytes[0] === 0x1f) return gunzipSync(bytes).toString();
    const text = bytes.toString();
    const blocks = [...text.matchAll(/type="application\/gzip">([^<]*)/g)];
    return [text, ...blocks.map(([, block]) => gunzipSync(Buffer.from(block, 'base64')))].join();
}
