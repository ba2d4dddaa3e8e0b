import assert from 'node:assert/strict';
import { it } from 'node:test';

import { edited, load, refuseProfile, sequenceOf, summaryOf } from '../../support/json-profiles.js';

const name = 'safari/recording.json';

it('stacks are leaf first, and each lasts its duration', () => {
    assert.deepEqual(sequenceOf(load(name)), [
        '(anonymous) app.js:1:1;pick 1',
        '(anonymous) app.js:1:1 1.5',
        '(anonymous) app.js:1:1;pick 1.5',
    ]);
    const { unit, functions } = summaryOf(load(name));
    assert.deepEqual([unit, functions[0].file], ['milliseconds', 'https://orchard.example/app.js']);
});

it('samples may be listed for each target', () => {
    const { sampleStackTraces: stackTraces, sampleDurations: durations } = load(name).recording;
    const samples = ['Page', 'worker.js'].map((target) => ({
        target: { name: target },
        stackTraces,
        durations,
    }));
    const { labels } = summaryOf({ version: 1, recording: { samples } }, ['--metric', 'samples']);
    assert.deepEqual(labels.thread, { Page: 3, 'worker.js': 3 });
});

it('every stack needs a duration', () => {
    refuseProfile(
        edited(name, ({ recording }) => recording.sampleDurations.pop()),
        /3 stack traces, but 2 durations/,
    );
});
