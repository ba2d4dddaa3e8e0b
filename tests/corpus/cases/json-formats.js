// The formats that are JSON, and stackprof's dumps.

import { reported, summary, timeline } from '../checks.js';
import { changeFrames, dropFrames, dropStacks, renameFrames } from '../stacks.js';

const MICROSECONDS = 1e3;
const MILLISECONDS = 1e6;

const samples = ['--metric', 'samples'];
const byThread = (block) => ({ thread: block.by_thread });

const withoutPlace = renameFrames((name) => name.replace(/^\(anonymous\b.*/, '(anonymous)'));
const anonymousByFile = {
    reason: 'speedscope spells the place of an anonymous function another way',
    ours: withoutPlace,
    expected: withoutPlace,
};
const noQueries = {
    reason: "speedscope keeps the query of a script's address",
    expected: renameFrames((name) => name.replace(/\?[^:]*/, '')),
};
const noGaps = {
    reason: 'speedscope counts the time before and between samples, under no frame',
    expected: dropStacks((frames) => frames.length === 0),
};

const engineStatesAtRoot = {
    reason: 'speedscope hides (idle), and stacks (program) and collections on the sample before',
    ours: dropStacks(([root]) => root === '(idle)'),
    expected: changeFrames((frames) =>
        ['(program)', '(garbage collector)'].includes(frames.at(-1)) ? frames.slice(-1) : frames,
    ),
};
const sortedSamples = {
    reason: 'speedscope gives samples with negative deltas no time, and we put them in order',
};
const untilEndTime = (stack, microseconds) => ({
    reason: 'speedscope gives the last sample no time, and we the time until endTime',
    expected: (stacks) => [
        ...stacks,
        { frames: stack.split(';'), weight: microseconds * MICROSECONDS },
    ],
});
const pageScript = (functions) => ({
    tolerance: 0.1 * MILLISECONDS,
    differences: [
        {
            reason: "speedscope hides the browser's own frames, and times a sample by its gap",
            ours: (stacks) => noGaps.expected(dropFrames((name) => !functions.test(name))(stacks)),
        },
    ],
});

function inSpeedscope(name, scale, { differences = [], tolerance } = {}) {
    const expected = name.replace(/\.\w+$/, '.expected.timeline.txt');
    return timeline(`public/${name}`, `public/${expected}`, {
        scale,
        tolerance,
        differences: [anonymousByFile, noGaps, ...differences],
    });
}

const otherBuilds = {
    reason: 'a machine with the profiled libraries would name more addresses than the file does',
    input: (text) => text.replaceAll(/("(?:codeId|breakpadId)": ?")../g, (_, key) => `${key}00`),
};

export default [
    summary('profiles/cpuprofile/shop.cpuprofile', { args: samples }),
    summary('profiles/cpuprofile/mandel-wasm.cpuprofile', { args: samples }),
    summary('profiles/heapprofile/shop.heapprofile'),
    summary('profiles/trace-event/billing-pyspy.json'),
    summary('profiles/trace-event/dispatch-clang.json'),
    summary('profiles/trace-event/shop-chromium.json', { args: samples, labels: byThread }),
    summary('profiles/speedscope/billing-pyspy.speedscope.json', {
        args: samples,
        labels: byThread,
    }),
    summary('profiles/speedscope/orders-rbspy.speedscope.json', { args: samples }),
    summary('profiles/stackprof/orders-cpu.dump', { args: samples }),
    summary('profiles/stackprof/orders-cpu.json', { args: samples }),
    summary('profiles/stackprof/orders-object.json', { args: samples }),
    summary('profiles/stackprof/orders-wall.json', { args: samples }),
    summary('profiles/firefox-processed/dispatch-samply.json', { args: samples, differences: [otherBuilds] }),
    summary('profiles/firefox-processed/shop-node-samply.json', { args: samples, differences: [otherBuilds] }),
    summary('profiles/gecko/shop-firefox.json.gz', {
        args: samples,
        differences: [otherBuilds],
        labels: (block) => ({ process: block.by_process }),
    }),
    summary('profiles/gecko/shop-firefox.json.gz', { args: [...samples, '--addrs'], block: 1, differences: [otherBuilds] }),
    reported('cpuprofile-negative-time-delta.cpuprofile'),
    reported('trace-children-before-parents.json'),
    reported('trace-unclosed-array.json'),
    inSpeedscope('chrome/chrome65-simple.cpuprofile', MICROSECONDS, {
        differences: [untilEndTime('(anonymous);a;c;d', 1973)],
    }),
    inSpeedscope('chrome/chrome66-worker.json', MICROSECONDS, {
        differences: [engineStatesAtRoot, untilEndTime('(program)', 13234 + 1220)],
    }),
    inSpeedscope('chrome/chrome116-trace.json', MICROSECONDS, {
        differences: [engineStatesAtRoot, sortedSamples],
        tolerance: 150 * MICROSECONDS,
    }),
    inSpeedscope('hermes/simple-hermes.json', MICROSECONDS),
    inSpeedscope('hermes/simple-with-samples.json', MICROSECONDS, { differences: [noQueries] }),
    inSpeedscope('safari/safari13-recording.json', MILLISECONDS),
    inSpeedscope('firefox/firefox59-simple.json', MILLISECONDS, pageScript(/^[a-d]$/)),
    inSpeedscope(
        'firefox/firefox63-simple.json',
        MILLISECONDS,
        pageScript(/^(alpha|beta|gamma|delta)$/),
    ),
];
