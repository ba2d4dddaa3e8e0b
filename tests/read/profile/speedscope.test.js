import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import Ajv from 'ajv';

import {
    bytesOf,
    convert,
    edited,
    load,
    refuseProfile,
    sequenceOf,
    stacksOf,
    summaryOf,
} from '../../support/json-profiles.js';
import { fixture, root, scratchDir, succeed } from '../../support/program.js';

describe('reading', () => {
    it('sampled profiles, each a thread with its own unit', () => {
        const file = load('speedscope/sampled.json');
        assert.deepEqual(stacksOf(file), ['harvest;pick 0.3', 'press 0.005']);
        assert.deepEqual(stacksOf(file, ['--lines', '--metric', 'samples']), [
            'harvest:9 1',
            'harvest:9;pick:3 1',
            'harvest:9;pick:4 1',
            'press 1',
        ]);
        assert.deepEqual(summaryOf(file).labels.thread, { main: 0.3, presser: 0.005 });
    });

    it('weights with no unit are counts', () => {
        const file = edited('speedscope/sampled.json', ({ profiles }) => {
            profiles.shift();
            profiles[0].unit = 'none';
        });
        const { unit, total } = summaryOf(file);
        assert.deepEqual([unit, total], ['samples', 5]);
    });

    const name = 'speedscope/evented.json';

    it('evented profiles, without their idle time', () => {
        assert.deepEqual(sequenceOf(load(name)), [
            'harvest 1.5',
            'harvest;pick 3.5',
            'harvest 1',
            'pick 2',
        ]);
    });

    for (const marker of ['[self]', 'CPU_TIME'])
        it(`${marker} is its caller's own time`, () => {
            const file = edited(name, ({ shared, profiles }) => {
                shared.frames = [{ name: 'harvest' }, { name: marker }];
                profiles[0].events.length = 4;
            });
            assert.deepEqual(stacksOf(file), ['harvest 6']);
        });

    it('a frame that stays open lasts to the end, with a warning', () => {
        const file = edited(name, ({ profiles }) => profiles[0].events.pop());
        assert.equal(stacksOf(file, [], /never closed/).at(-1), 'pick 10');
    });

    const damage = [
        [name, ({ events }) => (events[2].frame = 0), /at byte \d+: an event closes frame 0/],
        [name, ({ events }) => (events[2].at = 2), /time runs backwards/],
        [
            'speedscope/sampled.json',
            ({ samples }) => samples[0].push(4),
            /frame 4, but shared.frames has 4/,
        ],
        ['speedscope/sampled.json', ({ weights }) => weights.pop(), /3 samples, but 2 weights/],
        [
            'speedscope/sampled.json',
            ({ weights }) => (weights[1] = -1),
            /weight 1 of "main" is negative/,
        ],
        [name, (profile) => (profile.flamesvg = { schema: 2 }), /newer flamesvg/],
    ];
    for (const [file, change, message] of damage)
        it(`refuses: ${message.source}`, () =>
            refuseProfile(
                edited(file, ({ profiles }) => change(profiles[0])),
                message,
            ));
});

describe('writing', () => {
    const schemaFile = path.join(
        root,
        'node_modules/speedscope/dist/release/file-format-schema.json',
    );
    const validate = new Ajv().compile(JSON.parse(readFileSync(schemaFile)));
    const anyWarning = /^/;

    for (const format of readdirSync(fixture('profiles'))) {
        it(`${format} fits the schema, and reads back the same`, () => {
            for (const name of readdirSync(fixture(`profiles/${format}`)).slice(0, 3)) {
                const original = bytesOf(`${format}/${name}`);
                const written = convert(original, ['--format', 'speedscope'], anyWarning);
                assert.ok(validate(JSON.parse(written)), JSON.stringify(validate.errors));
                assert.deepEqual(stacksOf(written), stacksOf(original, [], anyWarning), name);
                assert.equal(convert(written, ['--format', 'speedscope']), written, name);
            }
        });
    }

    it('threads that share a name stay apart', () => {
        const events = [1, 2].flatMap((tid) => [
            { ph: 'M', name: 'thread_name', pid: 'app', tid, args: { name: 'worker' } },
            { ph: 'X', name: 'run', pid: 'app', tid, ts: 0, dur: tid },
        ]);
        const { profiles } = JSON.parse(convert(events, ['--format', 'speedscope']));
        assert.deepEqual(
            profiles.map(({ name, unit, endValue }) => [name, unit, endValue]),
            [
                ['app / worker / 1', 'microseconds', 1],
                ['app / worker / 2', 'microseconds', 2],
            ],
        );
    });

    function merged(...files) {
        const file = path.join(scratchDir(), 'merged.json');
        writeFileSync(file, succeed(['--format', 'speedscope', ...files]));
        return file;
    }

    function essentials(file) {
        const { unit, total, functions, labels } = JSON.parse(succeed(['--format', 'json', file]));
        return { unit, total, functions, labels, stacks: succeed(['--format', 'folded', file]) };
    }

    const trios = [
        ['cpuprofile/orchard.cpuprofile', 'firefox/v75.json', 'speedscope/sampled.json'],
        ['firefox/v55.json', 'firefox/v75.json', 'gecko/two-processes.json'],
        Array(3).fill('heapprofile/orchard.heapprofile'),
    ];
    for (const trio of trios) {
        it(`merging is associative: ${trio.join(', ')}`, () => {
            const [a, b, c] = trio.map((name) => fixture(`profiles/${name}`));
            const all = essentials(merged(a, b, c));
            assert.deepEqual(essentials(merged(merged(a, b), c)), all);
            assert.deepEqual(essentials(merged(a, merged(b, c))), all);
        });
    }

    it('a unit that speedscope lacks is kept for merging', () => {
        const profile = { ...load('stackprof/wall.json'), mode: 'object' };
        const written = convert(profile, ['--format', 'speedscope']);
        assert.equal(JSON.parse(written).profiles[0].unit, 'none');
        assert.equal(summaryOf(written).unit, 'objects');
    });
});
