// --annotate: what each line costs, in every output and after every selection.

import assert from 'node:assert/strict';
import path from 'node:path';
import { describe, it } from 'node:test';

import { answerOf, diffOf } from '../../support/answers.js';
import { linedProfile, linesIn } from '../../support/lines.js';
import { pprof } from '../../support/pprof.js';
import { flamesvg, refuse, scratchDir, seededRandom, succeed } from '../../support/program.js';

const annotated = (input, ...args) => linesIn(answerOf(['--annotate', '.', ...args], input));

const kiln = linedProfile({
    'main:3;fire:10': 6,
    'main:3;fire:11;fire:11;fire:10': 2,
    'main:4;glaze:20+mix:30': 1,
    'main:4': 1,
});
const KILN = {
    fire: ['10 8 8', '11 0 2'],
    glaze: ['20 0 1'],
    main: ['3 0 8', '4 1 2'],
    mix: ['30 1 1'],
};

it('a line has its own weight, and its callees once however deep the recursion', () =>
    assert.deepEqual(annotated(kiln), KILN));

it('random stacks agree with the definition', () => {
    for (let seed = 1; seed <= 8; seed++) {
        const random = seededRandom(seed);
        const below = (limit) => Math.floor(random() * limit);
        const samples = Array.from({ length: 50 }, () => ({
            frames: Array.from({ length: 1 + below(8) }, () => `${'abcd'[below(4)]}:${1 + below(3)}`),
            weight: 1 + below(9),
        }));
        const input = pprof({
            types: ['samples/count'],
            samples: samples.map(({ frames, weight }) => ({
                stack: frames.join(';'),
                values: [weight],
            })),
        });
        const fromLast = (frames, name) => {
            const at = frames.findLastIndex((frame) => frame[0] === name);
            return at < 0 ? [] : frames.slice(at);
        };
        const selections = [
            [[], (frames) => frames],
            [['--hide', 'b'], (frames) => frames.filter((frame) => frame[0] !== 'b')],
            [['--base', 'c'], (frames) => fromLast(frames, 'c')],
            [['--reverse'], (frames) => [...frames].reverse()],
        ];
        for (const [args, select] of selections) {
            const costs = {};
            for (const { frames, weight } of samples) {
                const kept = select(frames);
                for (const frame of new Set(kept)) (costs[frame] ??= [0, 0])[1] += weight;
                if (kept.length > 0) costs[kept.at(-1)][0] += weight;
            }
            const expected = {};
            for (const frame of Object.keys(costs).sort())
                (expected[frame[0]] ??= []).push(`${frame[2]} ${costs[frame].join(' ')}`);
            assert.deepEqual(annotated(input, ...args), expected, `seed ${seed} ${args}`);
        }
    }
});

it('a fold leaves its weight on the line that made the call', () => {
    const input = linedProfile(
        { 'main.main:3;sort.Slice:40;sort.swap:70': 5, 'main.main:4;sort.swap:71': 1 },
        { 'sort.Slice': '/usr/lib/go/src/sort/a.go', 'sort.swap': '/usr/lib/go/src/sort/a.go' },
    );
    assert.deepEqual(annotated(input, '--fold', 'dependencies'), {
        'main.main': ['3 0 5', '4 0 1'],
        'sort.Slice': ['40 5 5'],
        'sort.swap': ['71 1 1'],
    });
    assert.deepEqual(annotated(kiln, '--fold', 'recursion').fire, ['10 8 8']);
});

describe('lines survive', () => {
    for (const format of ['html', 'pprof'])
        it(`in ${format}`, () =>
            assert.deepEqual(annotated(flamesvg(['--format', format], { input: kiln }).bytes), KILN));

    it('in a history', () => {
        const database = path.join(scratchDir(), 'app.db');
        succeed(['history', 'add', database, '-'], { input: kiln });
        const args = ['history', 'query', database, '--annotate', '.'];
        assert.deepEqual(linesIn(answerOf(args)), KILN);
    });
});

describe('other formats', () => {
    const callgrind = [
        ...['events: Ir', 'fl=kiln.c', 'fn=main', '3 5', 'fi=macro.h', '90 2', 'fe=kiln.c'],
        ...['cfn=fire', 'calls=1 10', '4 30', 'fn=fire', '10 20', '+1 10', ''],
    ].join('\n');

    it('callgrind keeps lines that are in another file, in pprof too', () => {
        for (const input of [callgrind, flamesvg(['--format=pprof'], { input: callgrind }).bytes]) {
            const { functions } = answerOf(['--annotate', 'main'], input);
            assert.deepEqual(
                functions.filter(({ name }) => name === 'main').map(({ lines }) => lines),
                [
                    [
                        { line: 3, self: 5, total: 5 },
                        { line: 4, self: 0, total: 30 },
                        { line: 90, file: 'macro.h', self: 2, total: 2 },
                    ],
                ],
            );
        }
    });

    it('V8 has no lines for calls, and the text says how much that leaves out', () => {
        const node = (id, functionName, rest) => ({
            id,
            callFrame: { functionName, url: 'file:///a.js', lineNumber: id, columnNumber: 0 },
            ...rest,
        });
        const input = JSON.stringify({
            nodes: [
                node(1, 'outer', { children: [2], positionTicks: [{ line: 7, ticks: 1 }] }),
                node(2, 'inner', {
                    positionTicks: [
                        { line: 9, ticks: 2 },
                        { line: 1, ticks: 1 }, // before its start, so of an inlined callee
                    ],
                }),
            ],
            samples: [1, 2, 2, 2],
            timeDeltas: [1000, 1000, 1000, 1000],
            startTime: 0,
            endTime: 5000,
        });
        const args = ['--metric', 'samples'];
        assert.deepEqual(annotated(input, ...args), { inner: ['9 2 2'], outer: ['7 1 1'] });
        assert.match(
            succeed([...args, '--annotate', 'outer'], { input }),
            /no line for self 0 samples \(0\.0%\), total 3 samples \(75\.0%\)/,
        );
    });
});

describe('as text', () => {
    it('is the default, and has only the matching functions', () => {
        const text = succeed(['--annotate', 'fire'], { input: kiln });
        assert.match(text, /^fire: self 8 samples \(80\.0%\), total 8 samples \(80\.0%\)$/m);
        assert.match(text, /^ +8 +80\.0% +8 +80\.0% +10\n +2 +20\.0% +11\n/m);
        assert.doesNotMatch(text, /glaze/);
    });

    it('is a table in Markdown', () =>
        assert.match(
            succeed(['--annotate', 'fire', '--format', 'md'], { input: kiln }),
            /^\| 8 \| 80\.0% \| 8 \| 80\.0% \| 10 \|$/m,
        ));

    it('--top limits the functions, and JSON lists a match beyond it', () => {
        assert.match(succeed(['--annotate=.', '--top=1'], { input: kiln }), /3 more functions/);
        assert.deepEqual(linesIn(answerOf(['--annotate=glaze', '--top=1'], kiln)), {
            glaze: KILN.glaze,
        });
    });
});

it('what has no lines to list is refused', () => {
    const input = kiln;
    refuse(['--annotate', 'fier'], /matches no function; did you mean "fire"/, { input });
    refuse(['--annotate', 'a'], /folded profile has none/, { input: 'a;b 1\n' });
    refuse(['--annotate', 'fire', '--lines'], /leave it out/, { input });
    refuse(['--annotate', 'fire', '--format', 'svg'], /no effect/, { input });
    refuse([...diffOf(kiln, kiln), '--annotate', 'fire'], /no comparison/);
});
