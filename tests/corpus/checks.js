// The kinds of corpus case. Each file in cases/ exports a list of them; paths are relative to the
// corpus. They share these options:
//
//   args         flamesvg's arguments, besides the input and the output format
//   scale        what to multiply our weights by to get the expected unit
//   tolerance    how far a weight may be from the expected one, where that was rounded
//   differences  where we differ on purpose: a list of {reason, input?, ours?, expected?}, which
//                rewrite the input's text, our stacks, and the expected stacks or block. Define
//                each one once.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

import { corpusPath, succeed } from '../support/program.js';
import { parseFolded, parseTimeline, sumByName, sumByStack } from './stacks.js';

const UNNAMED = /^(|\[unknown\]|\(anonymous\).*|\[.*\])$/;

export function readCorpus(path) {
    const bytes = readFileSync(corpusPath(path));
    return (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
}

function applyDifferences(side, value, { differences = [] }) {
    return differences.reduce((result, difference) => {
        assert.ok(difference.reason, 'a difference needs its reason');
        return difference[side] ? difference[side](result) : result;
    }, value);
}

export function ourStacks(input, options = {}) {
    const { args = [], scale = 1 } = options;
    const command = [...args, '--format', 'folded'];
    const stacks = parseFolded(
        options.differences?.some((difference) => difference.input)
            ? succeed(command, { input: applyDifferences('input', readCorpus(input), options) })
            : succeed([...command, corpusPath(input)]),
    );
    const scaled = stacks.map(({ frames, weight }) => ({ frames, weight: weight * scale }));
    return applyDifferences('ours', scaled, options);
}

// Collects every mismatch, so that one run shows them all.
function comparison({ tolerance = 0 }) {
    const mismatches = [];
    return {
        compare(what, actual, expected, slack = 0) {
            const floatingPointError = Math.abs(expected) * 1e-13;
            if (!(Math.abs(actual - expected) <= tolerance + slack + floatingPointError))
                mismatches.push(`${what}: got ${actual}, expected ${expected}`);
        },
        finish() {
            const first = mismatches.slice(0, 10).join('\n');
            assert.ok(mismatches.length === 0, `${mismatches.length} mismatches:\n${first}`);
        },
    };
}

function compareStacks(input, expectedStacks, options) {
    const ours = sumByStack(ourStacks(input, options));
    const expected = sumByStack(applyDifferences('expected', expectedStacks, options));
    assert.ok(expected.size > 0, 'nothing is left to compare');
    const { compare, finish } = comparison(options);
    for (const stack of new Set([...expected.keys(), ...ours.keys()])) {
        const { weight = 0, slack = 0 } = expected.get(stack) ?? {};
        compare(stack, ours.get(stack)?.weight ?? 0, weight, slack);
    }
    finish();
}

function compareFunctions(input, block, options) {
    const stacks = ourStacks(input, options);
    const functions = sumByName(stacks);
    const { compare, finish } = comparison(options);
    const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
    compare('total', sum(stacks.map(({ weight }) => weight)), block.total);
    for (const { name, self, total } of block.top_self) {
        const ours = functions.get(name.replaceAll(';', ':'));
        compare(`self of ${name}`, ours?.self, self);
        compare(`total of ${name}`, ours?.total, total);
    }
    if (block.unnamed_self !== undefined) {
        const unnamed = [...functions].filter(([name]) => (options.unnamed ?? UNNAMED).test(name));
        compare('unnamed self', sum(unnamed.map(([, { self }]) => self)), block.unnamed_self);
    }
    finish();
}

function compareLabels(input, expected, options) {
    const { args = [] } = options;
    const { labels } = JSON.parse(succeed([...args, '--format', 'json', corpusPath(input)]));
    const { compare, finish } = comparison(options);
    for (const [key, weights] of Object.entries(expected))
        for (const [value, weight] of Object.entries(weights ?? {}))
            compare(`${key}=${value}`, labels[key]?.[value] * (options.scale ?? 1), weight);
    finish();
}

// The blocks of an INPUT.expected.json: the main one, then its other metrics.
export function blocksOf(expectedFile) {
    const main = JSON.parse(readCorpus(expectedFile));
    return [main, ...(main.other_metrics ?? [])];
}

// Any other check. `covers` lists the files that it answers for, the input first.
export function custom(covers, what, run) {
    return { name: `${covers[0]} ${what}`.trim(), covers, run };
}

const describe = ({ args = [] }) => args.join(' ');

// Totals by function, against a block of INPUT.expected.json. Further options:
//   block    0 for the main one, 1 for the first of `other_metrics`, and so on
//   labels   a function from the block to the expected {KEY: {VALUE: weight}}
//   unnamed  a pattern for our names of frames that the profiler did not name
export function summary(input, options = {}) {
    const { block = 0 } = options;
    const file = `${input}.expected.json`;
    return custom([input, file, `${file}#${block}`], describe(options), () => {
        const expected = applyDifferences('expected', blocksOf(file)[block], options);
        compareFunctions(input, expected, options);
        if (options.labels) compareLabels(input, options.labels(expected), options);
    });
}

// Every stack, against a file of folded stacks.
export function folded(input, expectedFile, options = {}) {
    return custom([input, expectedFile], describe(options), () =>
        compareStacks(input, parseFolded(readCorpus(expectedFile)), options),
    );
}

// Every stack, against a speedscope timeline, whose weights are read as nanoseconds or bytes.
export function timeline(input, expectedFile, options = {}) {
    return custom([input, expectedFile], describe(options), () =>
        compareStacks(input, parseTimeline(readCorpus(expectedFile)), options),
    );
}

// An input of reported/, against the NAME.expected.folded beside it.
export function reported(name, options = {}) {
    const expectedFile = name.replace(/\..*/, '.expected.folded');
    return folded(`reported/${name}`, `reported/${expectedFile}`, options);
}
