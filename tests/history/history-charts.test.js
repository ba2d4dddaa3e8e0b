// The figures in a query's History tab, read from the tooltips of its charts.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';

import { CPU, HEAP, add, newDatabase, pprof } from '../support/history.js';
import { succeed } from '../support/program.js';

/** Each chart's label, with the lines after the first of each of its tooltips. */
function charts(db, ...options) {
    const html = succeed(['history', 'query', db, '--format', 'html', ...options]);
    return [
        ...html.matchAll(
            /<figure class="chart[^>]*><svg [^>]*aria-label="([^"]*)">(.*?)<\/figure>/gs,
        ),
    ].map(([, label, body]) => [
        label,
        [...body.matchAll(/<title>[^\n]*\n([^<]*)/g)].map(([, lines]) =>
            lines.replaceAll('\n', '; '),
        ),
    ]);
}

const named = (list, name) => list.filter(([label]) => label === name).map(([, values]) => values);

const db = newDatabase();
add(db, 'main;parse 10\nmain;emit 30\n', 0, { region: 'us', commit: 'f00d' });
add(db, 'main;parse 10\n', 1, { region: 'eu', commit: 'f00d' });
add(db, 'main;parse 60\nmain;emit 20\n', 3600, { region: 'us', commit: 'beef' });

test('the timeline stacks the mean per profile by a tag that varies', () => {
    assert.deepEqual(charts(db)[0], [
        'Timeline by region',
        ['Total: 25 samples; us: 20 samples; eu: 5 samples', 'Total: 80 samples; us: 80 samples'],
    ]);
    assert.equal(charts(db, '--group-by', 'commit')[0][0], 'Timeline by commit');
});

test('trends give means by commit, oldest first, and over time', () => {
    const all = charts(db);
    assert.deepEqual(named(all, '[total per profile]'), [['25 samples', '80 samples']]);
    assert.deepEqual(named(all, 'parse'), [
        ['10 samples', '60 samples'],
        ['10 samples', '60 samples'],
    ]);
});

test('the charts follow the selection', () => {
    const options = ['--where', 'region=us', '--group-by', 'region'];
    assert.deepEqual(charts(db, ...options, '--focus', 'emit')[0][1], [
        'us: 30 samples',
        'us: 20 samples',
    ]);
    assert.deepEqual(named(charts(db, ...options, '--hide', 'parse'), 'main')[0], [
        '10 samples',
        '60 samples',
    ]);
    assert.deepEqual(named(charts(db, ...options, '--reverse'), 'parse')[0], [
        '10 samples',
        '60 samples',
    ]);
});

test('a baseline has a timeline of its own', () => {
    const all = charts(db, '--where', 'commit=beef', '--baseline-where', 'commit=f00d');
    assert.equal(all[0][0], 'Timeline of the baseline by region, commit=f00d');
    assert.deepEqual(named(all, 'emit'), [['15 samples', '20 samples']]);
});

test("a profile's own label can be stacked, and a gauge is a mean", () => {
    const mixed = newDatabase();
    const cpu = pprof(CPU, [
        ['a', [1, 2e9], { route: '/pay' }],
        ['a', [1, 1e9]],
    ]);
    add(mixed, cpu, 0, {}, '--series', 'cpu');
    assert.deepEqual(charts(mixed, '--series', 'cpu', '--group-by', 'route'), [
        ['Timeline by route', ['Total: 3.00 s; /pay: 2.00 s; [no route]: 1.00 s']],
    ]);
    add(mixed, pprof(HEAP, [['a', [1, 100]]]), 0, {}, '--series', 'heap');
    add(mixed, pprof(HEAP, [['a', [1, 300]]]), 0.5, {}, '--series', 'heap');
    assert.deepEqual(charts(mixed, '--series', 'heap'), [['Timeline', ['200 B']]]);
});

test('a steady load has level columns, whatever the time between its profiles', () => {
    for (const minutes of [5, 20]) {
        const steady = newDatabase();
        const files = Array.from({ length: 24 }, (_, i) => `${steady}.${i}`);
        files.forEach((file, i) =>
            writeFileSync(file, pprof(CPU, [['a', [1, 1e9]]], i * minutes * 60)),
        );
        for (const host of ['a', 'b'])
            succeed(['history', 'add', steady, ...files, '--tag', `host=${host}`]);
        for (const options of [[], ['--where', 'host=a']]) {
            const [[, columns]] = charts(steady, ...options);
            assert.equal(new Set(columns).size, 1, `every ${minutes} minutes: ${columns}`);
        }
    }
});
