// The verdict on real runs with planted changes. These are the figures in docs/comparing.md.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { corpusPath, flamesvg, seededRandom } from '../support/program.js';

const SPLITS = Number(process.env.SPLITS ?? 40);
const root = corpusPath('runs');
const runsOf = (...parts) =>
    readdirSync(path.join(root, ...parts)).map((name) => path.join(root, ...parts, name));
const programs = readdirSync(root).filter((name) => !name.includes('.'));
const changes = programs.flatMap((program) =>
    Object.entries(JSON.parse(readFileSync(path.join(root, program, 'expected.json'))).changes).map(
        ([name, change]) => ({
            ...change,
            title: `${program}/${name}`,
            before: runsOf(program, 'base'),
            after: runsOf(program, name),
        }),
    ),
);
const regressions = changes.filter((change) => change.regressed);

function judge(before, after, ...options) {
    const gate = ['--fail-above', '5', '--format', 'json', '--top', '1', ...options];
    const { status, stdout, stderr } = flamesvg(['diff', ...before, '--vs', ...after, ...gate]);
    assert.ok(status < 2, stderr);
    const answer = JSON.parse(stdout);
    assert.equal(status === 1, answer.verdict === 'regressed');
    return answer;
}

const bare = (name) => name.replace(/ ?\(.*/, '');
const rankOf = (change, { causes }) =>
    causes.findIndex(({ name }) => change.cause.map(bare).includes(bare(name)));
const pairsOf = (before, after) => before.flatMap((a) => after.map((b) => [[a], [b]]));

for (const baseline of [5, 10])
    test(`${baseline} runs against 5 catch every regression, and name its cause`, (t) => {
        let first = 0;
        for (const change of regressions) {
            const answer = judge(change.before.slice(0, baseline), change.after);
            const rank = rankOf(change, answer);
            assert.equal(answer.verdict, 'regressed', change.title);
            assert.ok(rank >= 0 && rank < 3, `${change.title}: ${JSON.stringify(answer.causes)}`);
            first += rank === 0;
        }
        t.diagnostic(`a right function is first in ${first} of ${regressions.length}`);
        assert.ok(first >= 9);
    });

test('one run against one catches most regressions', (t) => {
    let sum = 0;
    for (let run = 0; run < 5; run++) {
        const caught = regressions.filter(
            ({ before, after }) => judge([before[run]], [after[run]]).verdict === 'regressed',
        ).length;
        t.diagnostic(`run ${run + 1}: ${caught} of ${regressions.length}`);
        assert.ok(caught >= 9);
        sum += caught;
    }
    t.diagnostic(`${sum} of ${5 * regressions.length}`);
});

test('no rename or move fails', () => {
    for (const { title, before, after } of changes.filter((change) => !change.regressed)) {
        for (const sides of [[before, after], [after, before], ...pairsOf([before[0]], after)])
            assert.notEqual(judge(...sides).verdict, 'regressed', title);
        assert.deepEqual(judge(before, after).causes, [], title);
    }
});

function countAlarms(t, comparisonsOf) {
    let [alarms, count] = [0, 0];
    for (const program of programs) {
        const comparisons = comparisonsOf(runsOf(program, 'base'));
        const failed = comparisons.filter((sides) => judge(...sides).verdict === 'regressed');
        t.diagnostic(`${program}: ${failed.length} in ${comparisons.length}`);
        alarms += failed.length;
        count += comparisons.length;
    }
    return alarms / count;
}

test('five runs against five of one build fail at most once in 100', (t) => {
    const random = seededRandom(1);
    const split = (runs) => {
        const shuffled = runs
            .map((run) => [random(), run])
            .sort(([a], [b]) => a - b)
            .map(([, run]) => run);
        return [shuffled.slice(0, 5), shuffled.slice(5)];
    };
    assert.ok(countAlarms(t, (runs) => Array.from({ length: SPLITS }, () => split(runs))) <= 0.01);
});

test('one run against one of one build fails at most 5 times in 100', (t) => {
    const distinct = (runs) => pairsOf(runs, runs).filter(([[a], [b]]) => a !== b);
    assert.ok(countAlarms(t, distinct) <= 0.05);
});

const faults = (...names) => names.map((name) => [corpusPath(`faults/compare/${name}`)]);

test('a new cost that is spread thin fails, with shares too', () => {
    for (const options of [[], ['-n']]) {
        const answer = judge(...faults('spread-before.folded', 'spread-after.folded'), ...options);
        assert.deepEqual(
            [answer.verdict, ...answer.causes.map(({ name }) => name)],
            ['regressed', 'recompile'],
        );
    }
});

test('fractions are no counts of samples', () => {
    const answer = judge(...faults('seconds-before.folded', 'seconds-after.folded'));
    assert.equal(answer.verdict, 'regressed');
});

test('7 against 8 heap samples is inconclusive', () => {
    assert.equal(judge(...faults('heap-a.pb', 'heap-b.pb')).verdict, 'inconclusive');
});
