// `--layout heatmap`, as a picture and in a report.

import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';

import { assertWellFormed, draw } from '../../support/pictures.js';
import { refuse, root, seededRandom, succeed } from '../../support/program.js';
import { HOSTILE, reportOf, saved, stalling, timedProfile } from '../../support/reports.js';

const heatMap = (input, ...args) => draw(input, '--layout', 'heatmap', ...args);

const cellsOf = (svg) =>
    [...svg.matchAll(/opacity="([\d.]+)"><title>(\S+) \(([^)]+)\)&#10;Most in ([^<]*)</g)].map(
        ([, opacity, range, amount, name]) => ({ opacity: +opacity, range, amount, name }),
    );

test('each cell has its time, its work and its hottest function, and idleness has none', () => {
    const svg = heatMap(stalling);
    assertWellFormed(svg);
    const cells = cellsOf(svg);
    // Five cells in each of ten seconds, and the stall of 1.5 s.
    assert.equal(cells.length, 10 * 5 + 75);
    assert.deepEqual(cells[0], { opacity: 1, range: '0s..0.02s', amount: '20.0 ms', name: 'check' });
    const stall = cells.filter(({ name }) => name === 'compact').map(({ range }) => range);
    assert.deepEqual([stall.length, stall[0], stall.at(-1)], [75, '5s..5.02s', '6.48s..6.5s']);
    assert.match(svg, /Each column is 1 s, read downwards\. Waits \(79\.2%\) do not count\./);
});

test('a sample that weighs the time until the next fills the cells of that time', () => {
    const nodes = ['(root)', '(idle)', 'stall'].map((functionName, id) => ({
        id,
        callFrame: { functionName },
        children: id === 0 ? [1, 2] : [],
    }));
    // The sampler itself was held up for 200 ms, at 2 s.
    const samples = Array.from({ length: 400 }, (_, at) => (at === 200 ? 2 : 1));
    const timeDeltas = samples.map((_, at) => (at === 201 ? 200000 : 10000));
    const v8 = JSON.stringify({ nodes, samples, timeDeltas, startTime: 0, endTime: 4200000 });
    const sampled = timedProfile({
        main: samples.map((id) => (id === 2 ? ['stall', 200] : ['(idle)', 10])),
    });
    for (const input of [v8, sampled]) {
        const amounts = cellsOf(heatMap(input)).map(({ amount }) => amount);
        assert.deepEqual(amounts, Array(10).fill('20.0 ms'));
        assert.match(succeed(['--range=2.1s..2.15s', '--format=text'], { input }), /: 50\.0 ms\n/);
    }
});

test("a cell's range selects what the cell holds, after a filter too", () => {
    const random = seededRandom(3);
    let input = '';
    for (let i = 0, time = 7; i < 3000; i++, time += random() ** 2 / 100)
        input += `app 1 ${time.toFixed(6)}: cycles:\n\t1 ${i > 3 && random() < 0.7 ? 'a' : 'b'} (/app)\n\n`;
    for (const filter of [[], ['--focus', '^a$']]) {
        const cells = cellsOf(heatMap(input, ...filter));
        assert.ok(new Set(cells.map(({ opacity }) => opacity)).size > 4);
        for (const { range, amount } of cells.filter((_, i) => i % 97 === 5)) {
            const answer = succeed([...filter, '--range', range, '--format=json'], { input });
            assert.equal(parseInt(amount), JSON.parse(answer).total, range);
        }
    }
});

test('to fit --max-bytes, cells are joined and no work is lost', () => {
    const input = timedProfile({ ui: Array(10000).fill(['main>>spin', 20]) });
    for (const [limit, amount] of [
        [1e7, '20.0 ms'],
        [100000, '500 ms'],
        [9000, '16.0 s'],
    ]) {
        const svg = heatMap(input, '--no-javascript', '--max-bytes', `${limit}`);
        assert.ok(svg.length <= limit);
        const cells = cellsOf(svg);
        const milliseconds = cells.map((cell) => parseFloat(cell.amount) * (/ms/.test(cell.amount) ? 1 : 1000));
        assert.deepEqual([cells[0].amount, milliseconds.reduce((a, b) => a + b)], [amount, 200000]);
    }
});

test('names stay text', () => {
    const svg = heatMap(timedProfile({ ui: [[HOSTILE, 5000]] }));
    assertWellFormed(svg);
    assert.doesNotMatch(svg, /<img/);
});

test('a report has one without scripts, and can open on it', () => {
    const homeOf = (html) => /<section[^>]* id="(\w+)"[^>]*\bhome\b|\bhome\b[^>]* id="(\w+)"/.exec(html).findLast(Boolean);
    const html = reportOf(stalling, '--layout', 'heatmap');
    assert.deepEqual(cellsOf(html), cellsOf(heatMap(stalling)));
    assert.deepEqual([homeOf(html), homeOf(reportOf(stalling))], ['heatmap', 'flame']);
});

test('what has no times, or would be ignored, is refused', () => {
    const file = saved('stalling.cpuprofile', stalling);
    const refused = (args, message) => refuse([...args, '--layout', 'heatmap'], message, { input: 'a;b 1\n' });
    for (const format of ['svg', 'html']) {
        refused(['--format', format], /needs the time of each sample/);
        refused(['diff', file, file, '--format', format], /a comparison has no heat map/);
    }
    refused([file, '--sandwich', 'check'], /a sandwich cannot be a heat map/);
    for (const option of ['--colors=blue', '--minwidth=2', '--flamechart', '--total=9'])
        refused([file, option], /needs --layout flame/);
    refused(['size', path.join(root, 'examples/site/dist'), '--format=svg'], /sizes have no times/);
    refuse([], /a heat map holds no stacks/, { input: heatMap(stalling) });
});
