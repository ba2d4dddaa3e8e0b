import assert from 'node:assert/strict';
import { it } from 'node:test';

import { edited, load, refuseProfile, stacksOf, summaryOf } from '../../support/json-profiles.js';

const name = 'flamebearer/single.json';
const ticks = ['harvest 1', 'harvest;pick 2', 'press 4'];

it('levels become stacks, and ticks seconds', () => {
    assert.deepEqual(stacksOf(load(name), ['--metric', 'samples']), ticks);
    const { unit, total } = summaryOf(load(name));
    assert.deepEqual([unit, total], ['seconds', 0.07]);
});

it('the older shape has everything at the top', () => {
    assert.deepEqual(
        stacksOf({ ...load(name).flamebearer, format: 'single', units: 'objects' }),
        ticks,
    );
});

it("the query API's answer has levels of strings, and no unit", () => {
    const answer = (file, more) => {
        const { names, levels } = load(file).flamebearer;
        const quoted = levels.map((level) => ({ values: level.map(String) }));
        return { flamegraph: { names, levels: quoted, ...more } };
    };
    assert.deepEqual(stacksOf(answer(name)), ticks);
    assert.equal(summaryOf(answer(name)).unit, 'ticks');
    const double = 'flamebearer/double.json';
    assert.deepEqual(
        stacksOf(answer(double, { leftTicks: '5', rightTicks: '10' })),
        stacksOf(load(double)),
    );
});

it('units are kept', () => {
    const cases = [
        [{ units: 'bytes' }, 'bytes'],
        [{ units: 'lock_nanoseconds' }, 'nanoseconds'],
        [{ units: 'goroutines' }, 'goroutines'],
        [{ units: 'samples', sampleRate: 1e9 }, 'nanoseconds'],
    ];
    for (const [metadata, expected] of cases) {
        const { unit, total } = summaryOf({ ...load(name), metadata });
        assert.deepEqual([unit, total], [expected, 7]);
    }
});

it('a double is a comparison, where a node may have no width on one side', () => {
    assert.deepEqual(stacksOf(load('flamebearer/double.json')), [
        'harvest 2 0',
        'harvest;pick 3 0',
        'press 0 4',
        'press;pick 0 6',
    ]);
});

const damage = [
    [[1, 2, 2, 9], /node 0 of level 2 has name 9/],
    [[1, -2, 2, 2], /negative/],
    [[2, 2, 2, 2], /does not fit in any node of level 1/],
    [[1, 2, 2], /level 2 has 3 numbers/],
];
for (const [level, message] of damage)
    it(`refuses: ${message.source}`, () =>
        refuseProfile(
            edited(name, ({ flamebearer }) => (flamebearer.levels[2] = level)),
            message,
        ));
