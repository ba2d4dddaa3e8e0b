// Seeded edits of a file full of callbacks. The edit is known, and so is the right verdict.

import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';

import { answerOf, diffOf } from '../../support/answers.js';
import { scratchDir, seededRandom, succeed } from '../../support/program.js';

// Each gives the stack of a function's callback, as one profiler names it.
const styles = {
    lines: (file, owner, start, line) =>
        `JS:${owner} ${file}:${start}:1;JS: ${file}:${line}:10`,
    'serial numbers': (file, owner, start, line, serial) =>
        `main.${owner};main.${owner}.func${serial}`,
};

function programOf(random) {
    const weights = () => Array.from({ length: 3 }, () => 1000 + Math.floor(random() * 4000));
    return {
        file: '/base/shop.js',
        header: 0,
        functions: ['price', 'ship', 'report'].map((name) => ({ name, weights: weights() })),
    };
}

function foldedOf(program, style, random) {
    let line = program.header;
    const stacks = program.functions.flatMap(({ name, weights }) => {
        const start = ++line;
        return weights.map((weight, i) => {
            const count = Math.round(weight * (0.98 + random() * 0.04));
            return `${style(program.file, name, start, ++line, i + 1)} ${count}\n`;
        });
    });
    return stacks.join('');
}

const harmless = {
    'a line on top': (program) => program.header++,
    'another checkout': (program) => (program.file = '/change/shop.js'),
    'functions in another order': (program) => program.functions.reverse(),
    'callbacks in another order': (program) => program.functions[1].weights.reverse(),
    'a cheap callback more': (program) => program.functions[0].weights.unshift(20),
};

for (const [kind, style] of Object.entries(styles)) {
    test(`with ${kind}, no harmless edit is a change, and none hides one`, () => {
        for (let seed = 1; seed <= 40; seed++) {
            const random = seededRandom(seed);
            const before = programOf(random);
            const after = structuredClone(before);
            const edits = Object.keys(harmless).filter(() => random() < 0.5);
            for (const edit of edits) harmless[edit](after);
            const judge = () =>
                answerOf(diffOf(foldedOf(before, style, random), foldedOf(after, style, random)));
            const what = `seed ${seed}: ${edits.join(', ')}`;
            assert.match(judge().verdict, /unchanged|inconclusive/, what);

            after.functions.find(({ name }) => name === 'report').weights[1] += 12000;
            const { verdict, causes } = judge();
            assert.equal(verdict, 'regressed', what);
            assert.equal(causes.length, 1, what);
            assert.match(causes[0].path.join(), /report/, what);
        }
    });

    test(`with ${kind}, a history finds the one commit that is slower`, () => {
        const random = seededRandom(1);
        const program = programOf(random);
        const database = path.join(scratchDir(), 'app.db');
        const slower = () => (program.functions[0].weights[1] += 12000);
        const [first, ...rest] = Object.values(harmless);
        [() => {}, ...rest, slower, first].forEach((edit, commit) => {
            edit(program);
            for (let run = 0; run < 3; run++)
                succeed(
                    ['history', 'add', database, `--tag=commit=c${commit}`, `--at=${30 - commit}d`],
                    { input: foldedOf(program, style, random) },
                );
        });
        const { changes } = JSON.parse(succeed(['history', 'query', database, '--format=json']));
        assert.deepEqual(
            changes.map(({ commit, verdict }) => [commit, verdict]),
            [['c5', 'regressed']],
        );
    });
}
