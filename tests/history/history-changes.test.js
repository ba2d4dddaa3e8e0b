// What a history concludes: a verdict against a baseline, and the commits at which it changed.

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';

import { START, newDatabase } from '../support/history.js';
import { flamesvg, seededRandom, succeed } from '../support/program.js';

const USUAL = { parse: 400, check: 250, emit: 200, sort: 120, log: 80, hash: 60, gc: 40 };
const nameOf = (commit) => createHash('sha1').update(`${commit}`).digest('hex');

/** `stacksAt` gives a commit's mean weights, and `runsAt` its number of profiles. */
function historyOf(commits, stacksAt, { runsAt = () => 3, seed = 1, machine = 0.02 } = {}) {
    const [db, random] = [newDatabase(), seededRandom(seed)];
    const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    for (let commit = 0; commit < commits; commit++) {
        const speed = 1 + machine * normal();
        const files = Array.from({ length: runsAt(commit) }, (_, run) => {
            const lines = Object.entries(stacksAt(commit)).map(([stack, mean]) => {
                const count = mean * speed + Math.sqrt(mean) * normal();
                return `main;${stack} ${Math.max(Math.round(count), 0)}\n`;
            });
            writeFileSync(`${db}.${run}`, lines.join(''));
            return `${db}.${run}`;
        });
        const options = ['--at', `${START + commit * 3600}`, '--tag', `commit=${nameOf(commit)}`];
        succeed(['history', 'add', db, ...files, ...options]);
    }
    return db;
}

const scaled = (factor) =>
    Object.fromEntries(Object.entries(USUAL).map(([stack, mean]) => [stack, factor * mean]));
const query = (db, format, ...options) =>
    succeed(['history', 'query', db, '--format', format, ...options]);
const changesOf = (db, ...options) =>
    JSON.parse(query(db, 'json', ...options)).changes.map(
        ({ commit, verdict, causes, savings }) => [
            commit,
            verdict,
            ...[...causes, ...savings].map(({ name }) => name).slice(0, 1),
        ],
    );

test('a commit that is twice as slow fails, though the baseline has more runs', () => {
    const db = historyOf(2, (commit) => scaled(1 + commit), { runsAt: (commit) => 5 - 4 * commit });
    const sides = ['--where', `commit=${nameOf(1)}`, '--baseline-where', `commit=${nameOf(0)}`];
    const gate = ['--fail-above=5', '--format=json'];
    const { status, stdout } = flamesvg(['history', 'query', db, ...sides, ...gate]);
    const { runs, before, after } = JSON.parse(stdout);
    assert.deepEqual([status, runs], [1, { before: 5, after: 1 }]);
    assert.ok(Math.abs(after / before - 2) < 0.2);
});

test('each change is found at its commit, and charted first', () => {
    const db = historyOf(20, (commit) => ({
        ...USUAL,
        ...(commit >= 6 && { sort: 260 }),
        ...(commit === 12 && { log: 400 }),
        ...(commit === 19 && { 'audit;sign': 200, 'audit;store': 220 }),
    }));
    assert.deepEqual(changesOf(db), [
        [nameOf(19), 'regressed', 'audit'],
        [nameOf(13), 'improved', 'log'],
        [nameOf(12), 'regressed', 'log'],
        [nameOf(6), 'regressed', 'sort'],
    ]);
    assert.match(
        query(db, 'text'),
        new RegExp(`At commit ${nameOf(6)}: sort grew from 1\\d\\d to 2`),
    );
    assert.match(
        query(db, 'md'),
        new RegExp(`^- At commit \`${nameOf(19)}\`: \`audit\` grew`, 'm'),
    );
    const html = query(db, 'html');
    const charted = [...html.matchAll(/<h4><code title="([^"]*)"/g)].map(([, name]) => name);
    assert.deepEqual(charted.slice(0, 5), ['[total per profile]', 'audit', 'log', 'sort', 'parse']);
    assert.match(html, new RegExp(`<td class="name[^>]*>${nameOf(3)}<`));
    assert.deepEqual(changesOf(db, '--ignore', 'audit|log'), [[nameOf(6), 'regressed', 'sort']]);
});

test('a change is found though it is undone, beside an extraction that blurs it', () => {
    // Samples of a C program, by commit and run. Commits 1 and 2 have the slow `sum`.
    const stacks = 'rows rank rank;part rank;score audit;score escape label sum'.split(' ');
    const commits = [
        ['14 65 0 39 43 39 1 50', '8 61 0 40 47 37 0 54'],
        ['12 60 0 39 49 37 0 131', '12 68 0 34 47 35 0 135'],
        ['10 62 0 49 37 54 0 113', '9 62 0 42 43 41 0 129'],
        ['9 20 40 43 44 35 4 49', '11 21 41 43 37 46 1 47'],
        ['11 22 42 43 38 41 2 46', '3 8 66 15 66 15 0 69'],
        ['9 62 0 42 46 44 0 49'],
        ['10 60 0 41 44 42 0 50'],
        ['14 65 0 41 41 43 60 49', '14 66 0 41 37 49 60 42'],
    ];
    const db = newDatabase();
    commits.forEach((runs, commit) =>
        runs.forEach((run, i) => {
            const lines = run.split(' ').map((count, k) => `main;${stacks[k]} ${count}\n`);
            writeFileSync(`${db}.run`, lines.join(''));
            const options = ['--at', `${START + commit * 3600 + i}`, '--tag', `commit=${commit}`];
            succeed(['history', 'add', db, `${db}.run`, ...options]);
        }),
    );
    assert.deepEqual(changesOf(db).at(-1), ['1', 'regressed', 'sum']);
});

test('one profile for each commit is enough', () => {
    const stacksAt = (commit) => ({ ...USUAL, ...(commit >= 9 && { hash: 220 }) });
    const db = historyOf(16, stacksAt, { runsAt: () => 1, machine: 0.1 });
    assert.deepEqual(changesOf(db), [[nameOf(9), 'regressed', 'hash']]);
});

test('a change that slows everything is found, and a slow spell is not', () => {
    const lasting = historyOf(12, (commit) => scaled(commit >= 7 ? 1.3 : 1));
    assert.deepEqual(changesOf(lasting), [[nameOf(7), 'regressed']]);
    const passing = historyOf(12, (commit) => scaled(commit >= 4 && commit < 7 ? 1.4 : 1));
    assert.deepEqual(changesOf(passing), []);
    assert.match(query(passing, 'text'), /For 3 commits all functions moved alike/);
});

test('noise, a rename and shifting lines are no changes', () => {
    for (const seed of [1, 2, 3]) {
        const stacksAt = (commit) => ({
            ...USUAL,
            [commit < 10 ? 'old' : 'young']: 200,
            [`run (app.py:${commit + 1})`]: 200,
        });
        assert.deepEqual(changesOf(historyOf(20, stacksAt, { seed, machine: 0.1 })), []);
    }
});
