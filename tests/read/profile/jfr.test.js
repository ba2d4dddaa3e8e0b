import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { chunk, stackTrace } from '../../support/jfr.js';
import { fixture, flamesvg, refuse, succeed } from '../../support/program.js';

const folded = (input, ...args) => succeed(['--format', 'folded', ...args], { input });
const summary = (input, ...args) => JSON.parse(succeed(['--format', 'json', ...args], { input }));
const sample = (frames, fields) => ({
    event: 'jdk.ExecutionSample',
    stackTrace: stackTrace(frames),
    ...fields,
});

// One recording by OpenJDK 17, and what `jfr print --json --stack-depth 64` made of it.
for (const file of ['kiln.jfr.gz', 'kiln.jfr.json.gz'])
    test(`${file} has the numbers that the JDK prints`, () => {
        const input = readFileSync(fixture(`java/${file}`));
        assert.equal(folded(input), 'Kiln.main;Kiln.fire;Kiln.glaze 21\n');
        assert.equal(
            folded(input, '--metric', 'lock'),
            'java.lang.Thread.run;Kiln$$Lambda$65.run;Kiln.enter 60031696\n',
        );
        assert.deepEqual(summary(input, '--metric', 'lock').labels, {
            class: { 'java.lang.Object': 60031696 },
            thread: { pötter: 60031696 },
            tid: { 14652: 60031696 },
        });
        const allocations = summary(input, '--metric', 'alloc', '--where', 'thread=main');
        assert.deepEqual([allocations.unit, allocations.total], ['bytes', 21441640]);
        assert.ok(allocations.labels.class['byte[]'] > 0);
    });

test('each chunk has its own constants and clock', () => {
    const input = Buffer.concat([
        chunk([sample(['A.early'], { startTime: 100 })], { ticksPerSecond: 1000 }),
        chunk([sample(['A.late'], { startTime: 5e8 })], { startSecond: 1e9 + 2 }),
    ]);
    assert.equal(folded(input), 'A.early 1\nA.late 1\n');
    assert.equal(folded(input, '--range', '2.3s..2.5s'), 'A.late 1\n');
});

test('durations are converted from ticks', () => {
    const wait = { ...sample(['A.f']), event: 'jdk.JavaMonitorEnter', duration: 5 };
    assert.equal(folded(chunk([wait], { ticksPerSecond: 2000 })), 'A.f 2500000\n');
});

for (const [encoding, name] of [
    ['utf8', 'Café.f🔥'],
    ['utf16', 'Café.f🔥'],
    ['latin1', 'Café.f'],
])
    test(`names in ${encoding}`, () =>
        assert.equal(folded(chunk([sample([name])], { encoding })), `${name} 1\n`));

test("async-profiler's native frames, wall-clock batches and TLAB events", () => {
    const native = (type, name, frameType) => ({
        method: { type, name, descriptor: '()L;' },
        type: frameType,
    });
    const frames = ['x/A.f', native('libc.so.6', 'read', 'Native'), native('', 'vfs', 'Kernel')];
    const input = chunk([
        sample(frames),
        { ...sample(['x/A.f']), event: 'profiler.WallClockSample', samples: 40 },
        { ...sample(['x/A.f']), event: 'jdk.ObjectAllocationInNewTLAB', tlabSize: 2 ** 40 },
    ]);
    assert.equal(folded(input, '--kernel'), 'x.A.f;read;vfs_[k] 1\n');
    assert.equal(folded(input, '--metric', 'wall'), 'x.A.f 40\n');
    assert.equal(folded(input, '--metric', 'alloc'), `x.A.f ${2 ** 40}\n`);
});

test('two descriptions of the same allocations are not added', () => {
    const input = chunk([
        { ...sample(['A.f']), event: 'jdk.ObjectAllocationInNewTLAB', tlabSize: 900 },
        { ...sample(['A.f']), event: 'jdk.ObjectAllocationSample', weight: 1000 },
    ]);
    assert.equal(folded(input), 'A.f 1000\n');
    assert.equal(folded(input, '--metric', 'tlab'), 'A.f 900\n');
    assert.equal(folded(input, '--metric', 'samples'), 'A.f 1\n');
});

test('a cut-off last chunk is left out with a warning, and an only chunk is an error', () => {
    const whole = chunk([sample(['A.f'])]);
    const cut = whole.subarray(0, -1);
    const input = Buffer.concat([whole, cut]);
    const { stdout, stderr } = flamesvg(['--format', 'folded'], { input });
    assert.equal(stdout, 'A.f 1\n');
    assert.match(stderr, new RegExp(`from byte ${whole.length}, is cut off`));
    refuse(['--strict'], /cut off or unfinished/, { input });
    refuse([], /at byte 0: the chunk that starts here is cut off/, { input: cut });
});

test('events with no stack are left out, with a warning', () => {
    const input = chunk([sample(['A.f']), { event: 'jdk.ExecutionSample' }]);
    const { stdout, stderr } = flamesvg(['--format', 'folded'], { input });
    assert.equal(stdout, 'A.f 1\n');
    assert.match(stderr, /Left out 1 event with no stack trace/);
});

test('a newer version and a recording with no stacks are refused', () => {
    const newer = chunk([sample(['A.f'])]);
    newer[5] = 3;
    refuse([], /version 3\.1 is not supported/, { input: newer });
    refuse([], /no CPU, allocation, lock or I\/O events/, {
        input: chunk([{ event: 'jdk.CPULoad' }]),
    });
});

function printed(depth, values = {}) {
    const frames = Array(depth).fill({ method: { type: { name: 'x/A' }, name: 'f' } });
    return { values: { stackTrace: { frames }, ...values }, type: 'jdk.ExecutionSample' };
}
const recording = (...events) => JSON.stringify({ recording: { events } });

test('JSON that was cut to five frames says so', () => {
    const warnings = (depth) => flamesvg([], { input: recording(printed(depth)) }).stderr;
    assert.match(warnings(5), /--stack-depth/);
    assert.doesNotMatch(warnings(6), /--stack-depth/);
});

test('JSON times in any zone, and durations past a minute', () => {
    const input = recording(
        printed(1, { startTime: '2024-03-01T10:00Z' }),
        printed(2, { startTime: '2024-03-01T05:00:02.5-05:00' }),
        { ...printed(1, { duration: 'PT1M0.25S' }), type: 'jdk.ThreadPark' },
    );
    assert.equal(folded(input, '--range', '2s..3s'), 'x.A.f;x.A.f 1\n');
    assert.equal(folded(input, '--metric', 'park'), 'x.A.f 60250000000\n');
});

test('samplers of one thread are not added', () => {
    const [cpu, running, asleep] = ['DEFAULT', 'RUNNABLE', 'SLEEPING'].map((state) =>
        sample([`A.${state.toLowerCase()}`], { state: `STATE_${state}` }),
    );
    const both = chunk([asleep, cpu, running, asleep]);
    assert.equal(folded(both), 'A.default 1\n');
    assert.equal(folded(both, '--metric', 'wall'), 'A.runnable 1\nA.sleeping 2\n');
    assert.equal(folded(chunk([asleep]), '--metric', 'samples'), 'A.sleeping 1\n');

    const synced = Buffer.concat([chunk([running], { isFromJdk: true }), chunk([running, running])]);
    assert.equal(folded(synced), 'A.runnable 2\n');
    assert.equal(folded(synced, '--metric', 'jdk_samples'), 'A.runnable 1\n');
});

test("the collector's pauses stand under their cause", () => {
    const pause = (gcId, duration) => ({ event: 'jdk.GCPhasePause', gcId, duration, name: 'Mark' });
    const input = chunk([
        sample(['A.f']),
        pause(1, 500),
        pause(1, 70),
        { event: 'jdk.GarbageCollection', gcId: 1, duration: 9e6, name: 'G1Old', cause: 'Full' },
        pause(2, 9),
    ]);
    assert.equal(folded(input), 'A.f 1\n');
    assert.equal(folded(input, '--metric', 'pause'), 'G1Old;Full 570\nMark 9\n');
    assert.equal(summary(input, '--metric', 'pause_count').total, 3);
});

test('threads with one name keep their ids', () => {
    const on = (osThreadId) => sample(['A.f'], { eventThread: { javaName: 'pool', osThreadId } });
    assert.deepEqual(summary(chunk([on(7), on(8), on(8)])).labels.tid, { 7: 1, 8: 2 });
});
