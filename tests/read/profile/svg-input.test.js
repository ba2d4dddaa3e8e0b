// Pictures that flamesvg drew, read back.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { fixture, flamesvg, refuse, seededRandom, succeed } from '../../support/program.js';

const NAMES = ['main', 'f (int)', 'a<b>&"c\'', 'all', 'né 🔥', 'k_[k]', 'x (3 samples, 5%)', '-'];

function randomStacks(seed, columns) {
    const random = seededRandom(seed);
    const below = (limit) => Math.floor(random() * limit);
    const line = () => {
        const frames = Array.from({ length: 1 + below(5) }, () => NAMES[below(NAMES.length)]);
        const counts = Array.from({ length: columns }, () => (20 + below(400)) / 4);
        return `${frames.join(';')} ${counts.join(' ')}\n`;
    };
    return Array.from({ length: 30 }, line).join('');
}

const folded = (input) => succeed(['--format', 'folded'], { input });

const PICTURES = [
    [],
    ['--inverted'],
    ['--flamechart'],
    ['--no-javascript'],
    ['--fragment'],
    ['--layout', 'treemap'],
    ['--factor', '3', '--countname', 'ms'],
];

for (const [seed, args] of PICTURES.entries())
    test(`a picture gives back its stacks: ${args.join(' ')}`, () => {
        const input = randomStacks(seed, 1);
        assert.equal(folded(succeed(args, { input })), folded(input));
    });

for (const layout of ['flame', 'treemap'])
    test(`a comparison gives back both sides: ${layout}`, () => {
        const input = randomStacks(11, 2);
        assert.equal(folded(succeed(['--layout', layout], { input })), folded(input));
    });

test('a very deep picture gives back its stacks', () => {
    const frames = Array.from({ length: 400 }, (_, depth) => `f${depth}`);
    const input = frames.map((_, depth) => `${frames.slice(0, depth + 1).join(';')} 1\n`).join('');
    assert.equal(folded(succeed([], { input })), folded(input));
});

test('times keep their unit and every digit', () => {
    const picture = succeed([fixture('profiles/vtune/kiln.csv')]);
    const { metric, unit, total } = JSON.parse(succeed(['--format', 'json'], { input: picture }));
    assert.deepEqual([metric, unit, total], ['cpu', 'seconds', 1.501429]);
});

test('frames that were too narrow stay in their caller, with a warning', () => {
    const picture = succeed(['--minwidth', '10%'], { input: 'a;wide 98\na;b 1\na;c 1\n' });
    const { stdout, stderr } = flamesvg(['--format', 'folded'], { input: picture });
    assert.equal(stdout, 'a 2\na;wide 98\n');
    assert.match(stderr, /2 frames that were too narrow/);
});

test('a sandwich is refused', () => {
    const picture = succeed(['--sandwich', 'b'], { input: 'a;b;c 1\n' });
    refuse([], /--sandwich picture/, { input: picture });
});
