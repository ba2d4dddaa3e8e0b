// What a sample weighs, and what its metric means, where a format leaves that to be worked out.

import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { convert, stacksOf, summaryOf } from '../../support/json-profiles.js';
import { pprof } from '../../support/pprof.js';
import { fixture, refuse, scratchDir, succeed } from '../../support/program.js';

function saved(bytes) {
    const file = path.join(scratchDir(), 'profile');
    writeFileSync(file, bytes);
    return file;
}

it("bpftrace's waits are blocked time, and do not merge with its CPU time", () => {
    const map = (name) => saved(`@${name}[\n    schedule+1\n    pause+2\n]: 5000\n`);
    assert.match(succeed([map('wait_us'), '--format=text']), /of the waiting/);
    refuse([map('offcpu_ns'), map('cpu_us')], /blocked time.*CPU time/);
});

it('a list of sizes is still one after it is written as a profile', () => {
    const input = 'path,bytes\nart/a.png,5\nart/b.png,7\n';
    for (const format of ['pprof', 'speedscope', 'svg']) {
        const file = path.join(scratchDir(), 'sizes');
        succeed(['--format', format, '-o', file], { input });
        assert.match(succeed([file, '--format=text']), /b\.png is the largest part/);
    }
});

describe('stackprof', () => {
    const recording = (mode, gaps) => ({
        mode,
        interval: 1000,
        frames: { 1: { name: 'crunch' }, 2: { name: 'woken' } },
        raw: [1, 1, gaps.length - 1, 1, 2, 1],
        raw_timestamp_deltas: gaps,
    });

    it('counts sleep as wall time, and not as CPU time', () => {
        const gaps = [1000, 1000, 700_000];
        assert.deepEqual(stacksOf(recording('wall', gaps)), ['crunch 2000', 'woken 700000']);
        assert.deepEqual(stacksOf(recording('cpu', gaps)), ['crunch 2000', 'woken 1000']);
    });

    it("takes the kernel's tick where that is longer than the interval", () =>
        assert.deepEqual(stacksOf(recording('cpu', [3990, 4020, 700_000])), [
            'crunch 8000',
            'woken 4000',
        ]));
});

describe('Vernier', () => {
    const recording = (samples, rest = {}) => ({
        meta: { interval: 1, product: 'Ruby/Vernier', preprocessedProfileVersion: 48 },
        threads: [
            {
                samples,
                stackTable: { frame: [0, 1], prefix: [null, null] },
                frameTable: { func: [0, 1] },
                funcTable: { name: [0, 1] },
                stringArray: ['nap', 'fire'],
                ...rest,
            },
        ],
    });

    it('is timed by its timestamps', () =>
        assert.deepEqual(stacksOf(recording({ stack: [0, 1], weight: [600, 20], time: [5, 305] })), [
            'fire 10',
            'nap 300',
        ]));

    it('claims no time that it has not measured, and no bytes for a count', () => {
        const profile = recording(
            { stack: [0, 1], weight: [40, 80], time: [0, 0] },
            { jsAllocations: { stack: [1], weight: [1], time: [0] } },
        );
        assert.equal(summaryOf(profile).unit, 'samples');
        assert.equal(summaryOf(profile, ['--metric', 'js-allocations']).unit, 'objects');
    });
});

describe('Trace Event', () => {
    const span = (name, [ph, end], ts, until, rest) => [
        { name, ph, ts, pid: 1, tid: 1, cat: 'net', ...rest },
        { name, ph: end, ts: until, pid: 1, tid: 2, cat: 'net', ...rest },
    ];

    it('nests asynchronous events by their id, in as few lanes as overlap', () => {
        const trace = [
            { name: 'boot', ph: 'X', ts: 0, dur: 50, pid: 1, tid: 1 },
            ...span('fetch', 'be', 10, 110, { id: 1 }),
            ...span('dns', 'be', 20, 50, { id: 1 }),
            ...span('fetch', 'be', 30, 230, { id2: { local: '0x2' } }),
            ...span('save', 'SF', 300, 307, { id: 1 }),
        ];
        assert.deepEqual(stacksOf(trace), ['boot 50', 'fetch 270', 'fetch;dns 30', 'save 7']);
        const { labels } = summaryOf(trace);
        assert.deepEqual(labels.thread, { 1: 50, '(async)': 307 });
        assert.deepEqual(Object.keys(labels.tid).sort(), ['1', 'async 1', 'async 2']);
    });

    it('weighs samples as they say, by event', () => {
        const trace = {
            stackFrames: { 1: { name: 'fire' }, 2: { name: 'cool' } },
            samples: [
                { ts: 1, sf: 1, name: 'cycles', weight: 900 },
                { ts: 50, sf: 2, name: 'cycles', weight: 100 },
                { ts: 60, sf: 2, name: 'misses', weight: '7' },
            ],
        };
        assert.deepEqual(stacksOf(trace), ['cool 100', 'fire 900']);
        assert.deepEqual(stacksOf(trace, ['--metric', 'misses']), ['cool 7']);
    });

    function profileOf(id, startTime, pid = 1) {
        const nodes = [{ id: 1, callFrame: { functionName: 'stoke' } }];
        const data = { cpuProfile: { nodes, samples: [1, 1, 1] }, timeDeltas: [0, 100, 100] };
        const common = { ph: 'P', pid, tid: 1, id, ts: startTime };
        return [
            { ph: 'M', name: 'process_name', pid, args: { name: 'Renderer' } },
            { ...common, name: 'Profile', args: { data: { startTime } } },
            { ...common, name: 'ProfileChunk', args: { data } },
        ];
    }

    it('adds profiles of one thread only where they do not overlap', () => {
        assert.deepEqual(stacksOf([...profileOf(1, 1000), ...profileOf(2, 1000)]), ['stoke 200']);
        assert.deepEqual(stacksOf([...profileOf(1, 1000), ...profileOf(2, 5000)]), ['stoke 400']);
    });

    it('keeps apart the threads of processes that share a name', () =>
        assert.deepEqual(summaryOf([...profileOf(1, 10), ...profileOf(1, 10, 2)]).labels.tid, {
            1: 200,
            '2/1': 200,
        }));
});

describe('pprof', () => {
    const profileOf = (type, value = 3) =>
        pprof({ types: [type], samples: [{ stack: 'main;fire', values: [value] }] });

    it('converts the units that pprof does', () => {
        for (const [type, unit, total] of [
            ['space/kilobytes', 'bytes', 3 * 1024],
            ['space/MB', 'bytes', 3 * 1024 ** 2],
            ['wall/hours', 'seconds', 3 * 3600],
            ['wall/μs', 'microseconds', 3],
            ['heat/degrees', 'degrees', 3],
        ]) {
            const summary = summaryOf(profileOf(type));
            assert.deepEqual([summary.unit, summary.total], [unit, total]);
        }
    });

    it('does not add CPU time to blocked time, in any format that holds them', () => {
        const [cpu, blocked] = ['cpu/nanoseconds', 'delay/nanoseconds'].map((type) => saved(profileOf(type)));
        for (const format of ['pprof', 'speedscope', 'svg', 'html']) {
            const copy = path.join(scratchDir(), 'copy');
            succeed([blocked, '--format', format, '-o', copy]);
            refuse([cpu, copy], /measures CPU time, but .* measures blocked time/);
        }
    });

    it('does not add allocated memory to live memory', () =>
        refuse(
            ['alloc_space/bytes', 'inuse_space/bytes'].map((type) => saved(profileOf(type))),
            /allocated memory.*live memory/,
        ));
});

it("a picture's rounded counts add up to its root's", () => {
    const box = (title, x, y, width) =>
        `<g><title>${title}</title><rect x="${x}" y="${y}" width="${width}"/></g>`;
    const leaves = [...'abcd'].map((name, i) => box(`${name} (2 samples, 33.33%)`, i * 25, 0, 25));
    const svg = `<svg>${box('all (6 samples, 100%)', 0, 16, 100)}${leaves.join('')}</svg>`;
    assert.deepEqual(stacksOf(svg), ['a 1.5', 'b 1.5', 'c 1.5', 'd 1.5']);
});

it("Dropwizard's thread dumps have states and ids", () => {
    const thread = (id, state) => `"pool" id=${id} state=${state}\n    at A.f${id}(A.java:1)\n\n`;
    const dump = thread(1, 'RUNNABLE') + thread(2, 'WAITING') + thread(3, 'RUNNABLE');
    const { labels } = JSON.parse(convert(dump, ['--format', 'json'], /Left out 1 stack/));
    assert.deepEqual(labels.tid, { 1: 1, 3: 1 });
});

it("speedscope's profiles with one name are threads of their own", () => {
    const sampled = { type: 'sampled', name: 'worker', samples: [[0]], weights: [1] };
    const file = { shared: { frames: [{ name: 'f' }] }, profiles: [sampled, sampled] };
    assert.deepEqual(summaryOf(file).labels, { thread: { worker: 2 }, tid: { 2: 1 } });
});

it('a list of sizes is no list of functions, however it is named', () => {
    const file = fixture('profiles/du-ab/' + readdirSync(fixture('profiles/du-ab'))[0]);
    assert.doesNotMatch(succeed(['--from', 'du-ab', '--format', 'text', file]), /function/i);
});
