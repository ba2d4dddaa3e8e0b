import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import {
    edited,
    load,
    refuseProfile,
    sequenceOf,
    stacksOf,
    summaryOf,
} from '../../support/json-profiles.js';
import { seededRandom } from '../../support/program.js';

const samples = ['--metric', 'samples'];

describe('.cpuprofile', () => {
    const name = 'cpuprofile/orchard.cpuprofile';
    const profile = load(name);

    it('sorts the samples, and weighs each by the gap to the next', () => {
        assert.deepEqual(sequenceOf(profile), [
            '(anonymous) orchard.js:1:1;pick 300',
            '(anonymous) orchard.js:1:1;press 300',
            '(anonymous) orchard.js:1:1;pick 100',
            '(idle) 200',
        ]);
        assert.equal(summaryOf(profile).unit, 'microseconds');
    });

    it('counts samples, not hitCount', () => {
        assert.deepEqual(stacksOf(profile, samples), [
            '(anonymous) orchard.js:1:1;pick 3',
            '(anonymous) orchard.js:1:1;press 1',
            '(idle) 1',
        ]);
    });

    it('counts hitCount when there are no samples', () => {
        assert.deepEqual(stacksOf({ nodes: profile.nodes }), [
            '(anonymous) orchard.js:1:1;pick 2',
            '(anonymous) orchard.js:1:1;press 1',
            '(idle) 9',
        ]);
    });

    it('keeps files, and counts lines from 1', () => {
        assert.equal(summaryOf(profile).functions[0].file, 'file:///srv/orchard.js');
        assert.equal(stacksOf(profile, ['--lines'])[0], '(anonymous):1;pick:3 400');
    });

    it("reads the inspector's whole answer, and nodes in any order", () => {
        const reversed = { ...profile, nodes: [...profile.nodes].reverse() };
        assert.deepEqual(stacksOf({ profile: reversed }), stacksOf(profile));
    });

    it('reads the old nested form', () => {
        assert.deepEqual(sequenceOf(load('cpuprofile/nested.cpuprofile'), ['--lines']), [
            'harvest:1;pick:3 200',
            'harvest:1 100',
            'harvest:1;pick:3 300',
        ]);
    });

    it('gives the same times however far samples are out of order', () => {
        const random = seededRandom(1);
        const timed = Array.from({ length: 500 }, (_, i) => ({
            id: 4 + (i % 2),
            time: 10 * i + (i % 2),
            place: random(),
        }));
        timed.sort((a, b) => a.place - b.place);
        const timeDeltas = timed.map(({ time }, i) => time - (timed[i - 1]?.time ?? 0));
        const shuffled = {
            nodes: profile.nodes,
            samples: timed.map(({ id }) => id),
            timeDeltas,
            startTime: 0,
            endTime: 5000,
        };
        assert.deepEqual(stacksOf(shuffled), [
            `(anonymous) orchard.js:1:1;pick ${250 * 11}`,
            `(anonymous) orchard.js:1:1;press ${250 * 9}`,
        ]);
    });

    it('warns of a sample with no node, which --strict refuses', () => {
        const damaged = edited(name, (v8) => (v8.samples[0] = 77));
        assert.equal(stacksOf(damaged, samples, /node 77/)[0], ' 1');
        refuseProfile(damaged, /node 77/, ['--strict']);
    });

    it('refuses a cycle, and times that do not match the samples', () => {
        refuseProfile(
            edited(name, (v8) => (v8.nodes[3].children = [3])),
            /its own ancestor/,
        );
        refuseProfile(
            edited(name, (v8) => v8.timeDeltas.pop()),
            /5 samples, but 4 times/,
        );
    });
});

describe('.heapprofile', () => {
    const profile = load('heapprofile/orchard.heapprofile');

    it('takes bytes from the tree, and counts the samples that are in it', () => {
        assert.deepEqual(stacksOf(profile), ['(V8 API) 64', 'harvest 512', 'harvest;pick 4096']);
        assert.deepEqual(stacksOf(profile, samples), ['harvest 1', 'harvest;pick 2']);
        assert.equal(summaryOf(profile).unit, 'bytes');
    });

    const nested = (depth) =>
        `{"head":${'{"callFrame":{"functionName":"f"},"selfSize":1,"children":['.repeat(depth)}${']}'.repeat(depth)}}`;

    it('may be nested up to the limit', () => {
        assert.equal(summaryOf(nested(49_999)).total, 49_999);
        refuseProfile(nested(50_001), /limit of 100,000 levels/);
    });
});
