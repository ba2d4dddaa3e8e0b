import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { fixture, flamesvg, refuse, seededRandom, succeed } from '../../support/program.js';
import { figuresOf, pstats, savedFiguresOf } from '../../support/pstats.js';

const saved = (name) => readFileSync(fixture(`profiles/pstats/kiln-${name}.prof`));
const stacksOf = (...lines) =>
    lines.map((line) => ({ frames: line.split(' ')[0].split(';'), count: +line.split(' ')[1] }));
const folded = (input, ...args) => succeed(['--format', 'folded', ...args], { input });

// By name: calls, primitive calls, own and cumulative nanoseconds.
function tableOf(input) {
    const [calls, primitive, time] = ['calls', 'primitive-calls', 'time'].map((metric) => {
        const json = succeed(['--format', 'json', '--top', '999', '--metric', metric], { input });
        return new Map(JSON.parse(json).functions.map((row) => [row.name, row]));
    });
    return (name) => [
        calls.get(name).self,
        primitive.get(name).self,
        time.get(name).self,
        time.get(name).total,
    ];
}

test('figures are those of the pstats module', () => {
    for (const [version, rows] of Object.entries({
        2.7: {
            even: [21, 1, 15000, 27000],
            odd: [20, 1, 12000, 26000],
            fire: [177, 1, 35000, 35000],
        },
        3.13: {
            '<module>': [1, 1, 12492, 138179],
            '__init__:2': [2, 2, 3917, 11792],
            '__init__:4': [1, 1, 120, 120],
            even: [21, 1, 7815, 13595],
            odd: [20, 1, 5780, 11622],
            fire: [177, 1, 42940, 42940],
            main: [1, 1, 9319, 77766],
        },
    })) {
        const row = tableOf(saved(version));
        for (const [name, want] of Object.entries(rows)) assert.deepEqual(row(name), want, name);
    }
    assert.deepEqual(tableOf(saved('profile-module'))('fire').slice(0, 2), [177, 1]);
});

test('any recursion leaves every figure exact', () => {
    const random = seededRandom(20);
    const below = (limit) => Math.floor(random() * limit);
    for (let round = 0; round < 25; round++) {
        const names = 2 + below(14);
        const stacks = Array.from({ length: 1 + below(30) }, () => ({
            frames: ['main', ...Array.from({ length: 1 + below(7) }, () => `f${below(names)}`)],
            count: 1 + below(1000),
        }));
        const row = tableOf(pstats(stacks));
        for (const [name, { calls, primitive, own, total }] of figuresOf(stacks))
            assert.deepEqual(
                row(name),
                [calls, primitive, own * 1000, total * 1000],
                `${round} ${name}`,
            );
    }
});

test("imports stay apart from the program's work", () => {
    const input = pstats(
        stacksOf(
            'exec;app;main;work 50',
            'exec;app;load;exec;json;load;exec;re 7',
            'exec;app;load;exec;json 3',
        ),
    );
    assert.equal(
        folded(input),
        'exec;app;load;json 3000\nexec;app;load;json;exec;re 7000\nexec;app;main;work 50000\n',
    );
});

test('calls are counted under the callers that made them', () => {
    const input = pstats(stacksOf('main;a;c 1', 'main;b;c 1', 'main;b;c 1'));
    assert.equal(
        folded(input, '--metric', 'calls'),
        'main 3\nmain;a 1\nmain;a;c 1\nmain;b 2\nmain;b;c 2\n',
    );
});

test('time in functions that cProfile did not save stays in their callers', () => {
    const [whole, part] = [['main 2', 'main;lost 5'], ['main 7']].map((lines) =>
        pstats(stacksOf(...lines)),
    );
    const input = Buffer.concat([whole.subarray(0, part.length - 1), Buffer.from('0')]);
    assert.equal(folded(input), 'main 2000\nmain;[unsaved calls] 5000\n');
});

test('functions that share a file, a line and a name leave every figure exact', () => {
    for (const lines of [
        ['main;b;init#1;post 50', 'main;b;init#1 2', 'main;a;init#2 3'], // dataclasses
        ['main;comp#1 4', 'main;comp#1;comp#2 3', 'main;comp#1;comp#2;cell 20'],
        ['main;sum 1', 'main;sum;gen#1 7', 'main;sum;gen#1;sum 2', 'main;sum;gen#1;sum;gen#2 9'],
        ['main;even;odd;even;new#1 8', 'main;even;odd 2', 'main;even 1', 'main;new#2 1'],
    ]) {
        const stacks = stacksOf(...lines);
        const input = pstats(stacks);
        const row = tableOf(input);
        for (const [name, { calls, primitive, own, total }] of savedFiguresOf(stacks))
            assert.deepEqual(row(name), [calls, primitive, own * 1000, total * 1000], name);
        assert.equal(flamesvg(['--format', 'folded'], { input }).stderr, '');
    }
});

test('totals that outgrow the run, as those of threads do, add no time', () => {
    const input = pstats(stacksOf('main 2', 'main;fire 5'));
    const total = Buffer.alloc(8);
    total.writeDoubleLE(5e-6);
    input.writeDoubleLE(1, input.indexOf(total) + 9);
    const { stdout, stderr } = flamesvg(['--format', 'folded'], { input });
    assert.equal(stdout, 'main 2000\nmain;fire 5000\n');
    assert.match(stderr, /do not add up/);
});

test('anything but a profile is refused', () => {
    const whole = pstats(stacksOf('main;fire 1'));
    refuse([], /cut off/, { input: whole.subarray(0, -9) });
    refuse([], /nothing after/, { input: Buffer.concat([whole, whole]) });
    refuse([], /holds Python code/, { input: Buffer.from('{)\x03z\x01~i\0\0\0\0c\0\0\0\0') });
    refuse([], /an earlier value/, { input: Buffer.from('{)\x03r\x09\0\0\0') });
    refuse(['--from', 'pstats'], /a dictionary/, { input: Buffer.from('\x80\x04\x95', 'latin1') });
});
