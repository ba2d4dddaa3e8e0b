// The scripted layer works its numbers out again; here they meet the program's.

import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { it } from 'node:test';

import { TreeChart } from '../../../templates/report/chart.js';
import { shortenings } from '../../../templates/report/labels.js';
import { axisTicks, percentText } from '../../../templates/report/quantity.js';
import { matchFrames } from '../../../templates/report/search.js';
import { squarify } from '../../../templates/report/squarify.js';
import { TimeChart, layOutLane } from '../../../templates/report/time-chart.js';
import { fixture, seededRandom, succeed } from '../../support/program.js';
import { randomProfile, reportOf, shop, sliceOf } from '../../support/reports.js';

const sorted = (rows) => rows.map((row) => JSON.stringify(row)).sort();

function functionRows(slice) {
    const { ids, after } = slice.functions();
    const amount = (weight) => weight / 10 ** slice.metric.scale;
    return sorted(ids.map((id) => [amount(after.self[id]), amount(after.total[id])]));
}

function foldedLines(slice, branch, above = []) {
    const path = branch.row > 0 ? [...above, slice.report.name(branch.frame)] : above;
    const own = branch.children.reduce((rest, child) => rest - child.after, branch.after);
    const lines = branch.children.flatMap((child) => foldedLines(slice, child, path));
    return own > 0 ? [`${path.join(';')} ${own / 10 ** slice.metric.scale}`, ...lines] : lines;
}

it('weighs the functions of every format as the program does, in every metric', () => {
    for (const format of readdirSync(fixture('profiles')).filter(
        (name) => name !== 'folded-diff',
    )) {
        const [name] = readdirSync(fixture(`profiles/${format}`)).slice(-1);
        const input = reportOf(
            readFileSync(fixture(`profiles/${format}/${name}`)),
            '--from',
            format,
        );
        sliceOf(input).report.profile.metrics.forEach(({ name: metric, bySample }, id) => {
            if (!bySample.some(Boolean)) return;
            const { functions } = JSON.parse(
                succeed(['--format=json', '--metric', metric], { input }),
            );
            const want = sorted(functions.map(({ self, total }) => [self, total]));
            assert.deepEqual(
                functionRows(sliceOf(input, { metric: id })),
                want,
                `${format} ${metric}`,
            );
        });
    }
});

it('filters, folds and reverses as the options do', () => {
    for (const seed of [1, 2, 3]) {
        const input = randomProfile(seed, 200);
        const html = reportOf(input);
        for (const [args, filter, root = 'topDown'] of [
            [[], {}],
            [['--reverse'], {}, 'bottomUp'],
            [['--where', 'thread=two'], { where: [['thread', 'two']] }],
            [['--range', '20s..41.5s'], { range: [20e9, 41.5e9] }],
            [['--fold', 'dependencies'], { folds: ['dependencies'] }],
            [['--fold', 'passthrough'], { folds: ['passthrough'] }],
        ]) {
            const slice = sliceOf(html, filter);
            const want = new Map();
            for (const line of succeed(['--format=folded', ...args], { input })
                .trim()
                .split('\n')) {
                const [stack, weight] = line.replace(/ \[\+\d+\]/g, '').split(' ');
                want.set(stack, (want.get(stack) ?? 0) + Number(weight));
            }
            const lines = [...want].map((pair) => pair.join(' '));
            assert.deepEqual(
                foldedLines(slice, slice[root]()).sort(),
                lines.sort(),
                args.join(' '),
            );
        }
    }
});

it('words amounts as the page does, in every unit', () => {
    const random = seededRandom(4);
    const weights = Array.from({ length: 60 }, (_, i) => Math.ceil(random() * 10 ** (i / 5)));
    const input = [...weights, 999, 1000, 1023, 99950]
        .map((weight, i) => `f${i} ${weight}\n`)
        .join('');
    for (const unit of ['samples', 'bytes', 'nanoseconds', 'milliseconds']) {
        const html = reportOf(input, '--countname', unit);
        const slice = sliceOf(html);
        const { self } = slice.functions().after;
        const table = html.slice(html.indexOf('id="functions"'));
        const cells = [...table.matchAll(/<tr><td align="right" nowrap>([^<]*) <small>([^<]*)/g)];
        assert.deepEqual(
            slice
                .ranking()
                .map((id) => [slice.figure(self[id]), percentText(self[id], slice.total)]),
            cells.map((cell) => cell.slice(1)),
        );
    }
});

it('counts a recursive function once in its sandwich', () => {
    const slice = sliceOf(reportOf(shop));
    const work = slice.ranking().find((id) => slice.report.name(id) === 'work');
    const { callers, callees } = slice.grove.sandwich(work, slice.report.annex.functions);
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

it('shortens a name to its telling part', () => {
    for (const [name, want] of [
        ['io/netty/codec/HttpObjectDecoder.decode', 'decode'],
        ['std::vector<std::pair<int, int> >::push_back(int const&)', 'push_back'],
        ['net/http.(*Server).Serve.func1', 'Serve.func1'],
        ['lib/run.js', 'run.js'],
        ['slices.Sort[go.shape.string]', 'Sort'],
        ['parse (lib/lexer.py:12)', 'parse'],
        ['(garbage collector)', '(garbage collector)'],
    ]) {
        assert.equal(shortenings(name).at(-1), want);
    }
});

it('puts ticks at round places, with the digits that tell them apart', () => {
    const ticks = axisTicks(1.20005e9, 1.20045e9, 4.5, { unit: 'nanoseconds', scale: 0 });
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
        const tiles = squarify(weights, { left: 0, top: 0, right: 8000, bottom: 5000 });
        const areas = tiles.map(({ left, top, right, bottom }) => (right - left) * (bottom - top));
        const sum = (values) => values.reduce((a, b) => a + b);
        assert.equal(sum(areas), 4e7);
        areas.forEach((area, i) =>
            assert.ok(Math.abs(area / 4e7 - weights[i] / sum(weights)) < 5e-4),
        );
    }
});
