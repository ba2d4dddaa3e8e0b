import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import {
    bytesOf,
    edited,
    load,
    refuseProfile,
    sequenceOf,
    stacksOf,
    summaryOf,
} from '../../support/json-profiles.js';

const samples = ['--metric', 'samples'];
const leaves = (stacks) => stacks.map((stack) => stack.split(';').at(-1));

// Both are one recording. Its metadata has objects that shift the dump's back-references.
for (const [withRaw, without] of [
    ['stackprof/wall.json', 'stackprof/no-raw.json'],
    ['stackprof-marshal/wall.dump', 'stackprof-marshal/no-raw.dump'],
]) {
    describe(withRaw, () => {
        it('has the counts of `stackprof --text`, and the times of its deltas', () => {
            assert.deepEqual(leaves(stacksOf(bytesOf(withRaw), samples)), [
                'Orchard#pick 20',
                'Orchard#press 8',
            ]);
            assert.deepEqual(leaves(sequenceOf(bytesOf(withRaw))), [
                'Orchard#pick 10845',
                'Orchard#press 4936',
                'Orchard#pick 13945',
                'Orchard#press 3800',
            ]);
        });

        it('keeps files and lines', () => {
            const [pick, press] = summaryOf(bytesOf(withRaw), ['--lines']).functions;
            assert.deepEqual(
                [pick.name, pick.file, press.file],
                ['Orchard#pick:3', 'orchard.rb', 'orchard.rb'],
            );
        });

        it('without raw, says that the tree is an estimate', () => {
            assert.deepEqual(
                stacksOf(bytesOf(without), [], /estimate.*raw: true/),
                stacksOf(bytesOf(withRaw), samples),
            );
        });
    });
}

it('object mode counts allocations, with or without raw', () => {
    for (const name of ['stackprof/wall.json', 'stackprof/no-raw.json']) {
        const profile = { ...load(name), mode: 'object', interval: 50 };
        assert.deepEqual(leaves(stacksOf(profile, [], /^$|estimate/)), [
            'Orchard#pick 1000',
            'Orchard#press 400',
        ]);
    }
});

it('without deltas there are only samples', () => {
    const { unit, total } = summaryOf({
        ...load('stackprof/wall.json'),
        raw_timestamp_deltas: undefined,
    });
    assert.deepEqual([unit, total], ['samples', 28]);
});

it("rack-mini-profiler's page is read as it is", () => {
    assert.deepEqual(stacksOf(bytesOf('stackprof/rack-mini-profiler.html')), [
        'OrdersController#index 1500',
    ]);
});

it('damage is refused', () => {
    const name = 'stackprof/wall.json';
    refuseProfile(
        edited(name, ({ raw }) => (raw[1] = 5)),
        /"raw" names frame 5/,
    );
    refuseProfile(
        edited(name, ({ raw }) => raw.pop()),
        /raw\[30\] starts a stack of 8 frames/,
    );
    refuseProfile(
        bytesOf('stackprof-marshal/wall.dump').subarray(0, 900),
        /at byte \d+: .*cut short/,
    );
});
