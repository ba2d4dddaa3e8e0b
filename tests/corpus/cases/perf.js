import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';

import { corpusPath } from '../../support/program.js';
import { custom, folded, ourStacks, readCorpus, reported, summary } from '../checks.js';
import { renameFrames, sumByStack } from '../stacks.js';

const samples = ['--metric', 'samples'];
const labels = (block) => ({ thread: block.by_thread });
const recording = (name) => `profiles/perf/${name}.perf.txt`;

const counted = (name, args = []) =>
    summary(recording(name), { args: [...samples, ...args], labels });

const aliases = {
    reason: 'one function has symbols for u64 and usize, and perf picked another in each run',
    ours: renameFrames((name) => name.replaceAll('usize', 'u64')),
};

// Demangling must give the names that perf gave the same recording.
const demangled = (name, twin) =>
    custom([recording(name)], `demangles to ${twin}`, () =>
        assert.deepEqual(
            sumByStack(ourStacks(recording(name), { differences: [aliases] })),
            sumByStack(ourStacks(recording(twin), { differences: [aliases] })),
        ),
    );

const periods = (name) =>
    custom([recording(name)], 'adds up its periods', () => {
        const total = ourStacks(recording(name)).reduce((sum, { weight }) => sum + weight, 0);
        assert.equal(
            total,
            JSON.parse(readCorpus(`${recording(name)}.expected.json`)).period_total,
        );
    });

// Our stacks for the input without its last sample are what the script gives for all of it.
const lastSampleCounts = {
    reason: 'stackcollapse-perf.pl loses a last sample that no blank line follows',
    input: (text) => text.slice(0, text.lastIndexOf('\n\n') + 2),
};

const blankSymbolIsUnknown = {
    reason: 'a frame with a blank symbol is named after its module, as an [unknown] one is',
    expected: renameFrames((name) => name.trim() || '[libc-2.15.so]'),
};

const withoutTier = (name) => name.replace(/^(JS|LazyCompile):[~^+*]/, '$1:');

const tiersAreOne = {
    reason: 'a JavaScript function is one frame, whatever its tier, unless --jit is given',
    expected: renameFrames(withoutTier),
};

const patternsAreWhole = {
    reason: 'stackcollapse-perf.pl cuts a regular expression at a parenthesis, and drops its quotes',
    ours: renameFrames((name) =>
        name.startsWith('RegExp:') ? name.replace(/["']|\(.*?(?=_\[j\]$|$)/g, '') : name,
    ),
};

function differencesFor(name, option) {
    if (name.includes('-js-'))
        return ['jit', 'all'].includes(option) ? [patternsAreWhole] : [patternsAreWhole, tiersAreOne];
    if (name.includes('vertx')) return [lastSampleCounts, blankSymbolIsUnknown];
    return /dd|iperf|java-stacks|mirageos/.test(name) ? [lastSampleCounts] : [];
}

function publicCase(expectedName) {
    const [name, option] = expectedName.split('.');
    // The script does not demangle, and reads whichever event comes first.
    const event = name.includes('cycles-instructions') ? ['--event-filter', 'instructions'] : [];
    return folded(`public/perf/${name}.txt`, `public/perf/${expectedName}`, {
        args: [`--${option}`, '--no-demangle', ...event],
        differences: differencesFor(name, option),
    });
}

const OF_ONE_EVENT = [
    'dispatch',
    'dispatch-header',
    'dispatch-pid',
    'dispatch-no-stacks',
    'ledger-rust',
];
const MANGLED = ['dispatch-mangled', 'ledger-rust-legacy-mangled', 'ledger-rust-v0-mangled'];

export default [
    ...OF_ONE_EVENT.map((name) => counted(name)),
    ...[...OF_ONE_EVENT, 'shop-node-jit'].map(periods),
    counted('shop-node-jit', ['--jit']), // perf report keeps the tiers apart
    ...MANGLED.map((name) => counted(name, ['--no-demangle'])),
    counted('dispatch-dwarf-inlined'),
    counted('dispatch-multi-event'),
    summary(recording('dispatch-multi-event'), {
        args: [...samples, '--event-filter', 'page-faults'],
        labels,
        block: 1,
    }),
    summary(recording('dispatch-multi-event'), { args: ['--metric', 'page-faults'], block: 2 }),
    demangled('dispatch-mangled', 'dispatch'),
    demangled('ledger-rust-legacy-mangled', 'ledger-rust'),

    reported('perf-hybrid-core-events.perf'),
    reported('perf-no-final-blank-line.perf'),
    reported('perf-number-in-thread-name.perf'),
    reported('perf-one-letter-command.perf'),
    reported('perf-parentheses-in-template.perf'),
    reported('perf-without-call-graph.perf'),

    ...readdirSync(corpusPath('public/perf'))
        .filter((name) => name.endsWith('.expected.folded'))
        .map(publicCase),
];
