// The scripted layer's trees, charts and labels, outside a browser.

import assert from 'node:assert/strict';
import { it } from 'node:test';

import { measureActivity } from '../../../templates/report/activity.js';
import { TreeChart, countLeadingRows } from '../../../templates/report/chart.js';
import { explainEmptiness } from '../../../templates/report/emptiness.js';
import { axisTicks } from '../../../templates/report/quantity.js';
import { matchFrames } from '../../../templates/report/search.js';
import { squarify } from '../../../templates/report/squarify.js';
import { TimeChart, layOutLane } from '../../../templates/report/time-chart.js';
import { seededRandom } from '../../support/program.js';
import { foldedLines, modelOf, reportOf, shop, sliceOf, stalling } from '../../support/reports.js';

it('counts a recursive function once in its sandwich', () => {
    const slice = sliceOf(reportOf(shop));
    const work = slice.ranking().find((id) => slice.report.name(id) === 'work');
    const { callers, callees } = slice.trees.sandwich(work, slice.report.analysis.functions);
    assert.deepEqual([callers.after, callers.children], [100, []]);
    assert.deepEqual(foldedLines(slice, callees), [' 25', 'work;lex 75']);
});

it('merges only neighbours in time order', () => {
    const slice = sliceOf(reportOf(shop), { where: [['thread', 'ui']] });
    const rows = layOutLane(slice.lanes()[0], slice.tree.shape);
    const chart = new TimeChart([{ title: 'ui', amount: '', rows }], slice.tree.shape, 100e6);
    const seen = [];
    chart.visit(
        { left: 0, right: 100e6, grain: 1, firstRow: 0, lastRow: 2 },
        (_, start, end, frame) =>
            seen.push(`${slice.report.name(frame)} ${start / 1e6}-${end / 1e6}`),
    );
    assert.deepEqual(seen, ['main 0-100', 'parse 0-40', 'render 40-80', 'parse 80-100']);
    const { after, self } = chart.boxAt(35e6, 2);
    assert.deepEqual([after, self], [40, 10]);
});

it('gives threads of one name a lane each, without pauses, and counts them all', () => {
    const samples = Array.from({ length: 30 }, (_, at) => {
        const time = (5 + Math.floor(at / 3) / 100).toFixed(6);
        return `server ${71 + (at % 3)} ${time}: 10000000 cpu-clock:\n\t4a0 serve (/srv/server)\n\n`;
    });
    const html = reportOf(samples.join(''));
    const slice = sliceOf(html);
    assert.deepEqual(
        slice
            .lanes()
            .map((lane) => [lane.title, layOutLane(lane, slice.tree.shape).at(-1).node.length]),
        [71, 72, 73].map((id) => [`server ${id}`, 1]),
    );
    assert.match(html, /Threads<\/span>.*<b>3</);
});

it('searches by text, pattern and package, and visits matches widest first', () => {
    const slice = sliceOf(reportOf(shop));
    const chart = new TreeChart(slice.topDown());
    for (const [query, want] of [
        ['lex', ['lex 75', 'lex 50']],
        ['^(draw|parse)$', ['parse 60', 'draw 40']],
        ['package:lodash', ['map 40']],
        ['LEX', []],
        ['(', []],
    ]) {
        const boxes = chart.findMatches(matchFrames(slice.report, query));
        assert.deepEqual(
            boxes.map((box) => `${slice.report.name(box.frame)} ${box.after}`),
            want,
        );
    }
});

it('is handed ever shorter labels, which keep the name of the function itself', () => {
    const cases = [
        ['io/netty/codec/HttpObjectDecoder.decode', 'decode'],
        ['std::vector<std::pair<int, int> >::push_back(int const&)', 'push_back'],
        ['net/http.(*Server).Serve.func1', 'Serve.func1'],
        ['hash_lookup_entry.cold', 'hash_lookup_entry.cold'],
        ['shop::cart::total::h0123456789abcdef', 'total'],
        ['parse (lib/lexer.py:12)', 'parse'],
        ['read_[k]', 'read'],
        ['(garbage collector)', '(garbage collector)'],
    ];
    const report = modelOf(reportOf(cases.map(([name]) => `${name} 1\n`).join('')));
    assert.deepEqual(
        cases.map((_, at) => report.labels(at + 1).at(-1)),
        cases.map(([, want]) => want),
    );
});

it('counts no idle sample as activity, and for a search only the stacks that match', () => {
    const slice = sliceOf(reportOf(stalling));
    const seconds = (isMatch) =>
        [...measureActivity(slice, { count: 12, width: 1e9 }, isMatch)].map(slice.amount);
    const usual = Array(5).fill('100 ms');
    assert.deepEqual(seconds(null), [...usual, '1.00 s', '500 ms', ...usual]);
    const none = Array(5).fill('0 s');
    const isMatch = matchFrames(slice.report, 'compact');
    assert.deepEqual(seconds(isMatch), [...none, '1.00 s', '500 ms', ...none]);
});

it('compares a range with as long a stretch of the rest', () => {
    const slice = sliceOf(reportOf(stalling), { range: [4e9, 8e9], comparesRange: true });
    const { after, before } = slice.functions();
    assert.deepEqual(
        slice
            .ranking()
            .map((id) =>
                [slice.report.name(id), before.self[id], after.self[id]].map((value, at) =>
                    at ? slice.amount(value) : value,
                ),
            ),
        [
            ['compact', '0 s', '1.50 s'],
            ['(idle)', '3.60 s', '2.30 s'],
            ['check', '400 ms', '200 ms'],
            ['serve', '0 s', '0 s'],
        ],
    );
});

it('opens a graph past the frames that only lead to its work', () => {
    const loaders = Array.from({ length: 25 }, (_, at) => `load${at}`).join(';');
    for (const [input, want] of [
        [`${loaders};run;a 50\n${loaders};run;b 45\ngc 5\n`, 26],
        [`${loaders};run 40\nx 30\ny 30\n`, 0],
    ]) {
        const html = reportOf(input);
        const slice = sliceOf(html);
        const { trunkPercent, contextRows } = slice.report.analysis.opening;
        assert.equal(countLeadingRows(slice.topDown(), trunkPercent), want);
        const pixels = /class="opening"><svg width="0" height="(\d+)"/.exec(html)?.[1];
        assert.equal(pixels ? pixels / 20 + contextRows : 0, want);
    }
});

it('names the step that left nothing', () => {
    const html = reportOf(shop);
    for (const [filter, want] of [
        [{}, /^$/],
        [{ range: [1e9, 2e9] }, /^There is no weight of time in this range\.$/],
        [{ where: [['thread', 'worker']], focus: ['draw'] }, /in stacks through draw/],
        [{ ignore: ['main', 'work'] }, /without the stacks through main or work/],
    ]) {
        assert.match(explainEmptiness(sliceOf(html, filter)), want);
    }
});

it('puts ticks at round places, with the digits that tell them apart', () => {
    const { measure } = modelOf(reportOf(shop)).timeline;
    const ticks = axisTicks(1.20005e9, 1.20045e9, 4.5, measure);
    assert.deepEqual(
        ticks.slice(0, 3).map(({ text }) => text),
        ['1.2001 s', '1.2002 s', '1.2003 s'],
    );
});

it('tiles a rectangle exactly, in proportion', () => {
    const random = seededRandom(5);
    for (let round = 0; round < 50; round++) {
        const weights = Array.from({ length: 1 + round }, () => 1 + random() * 99).sort(
            (a, b) => b - a,
        );
        const tiles = squarify(weights, { left: 0, top: 0, right: 8000, bottom: 5000 }, 1.618);
        const areas = tiles.map(({ left, top, right, bottom }) => (right - left) * (bottom - top));
        const sum = (values) => values.reduce((a, b) => a + b);
        assert.equal(sum(areas), 4e7);
        areas.forEach((area, i) =>
            assert.ok(Math.abs(area / 4e7 - weights[i] / sum(weights)) < 5e-4),
        );
    }
});
