// The scripted layer works out again what depends on the reader's choices. Here its results meet
// those of the command that it offers, run on the report itself.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { it } from 'node:test';

import { optionsOf, shellCommand } from '../../../templates/report/filter.js';
import { percentText } from '../../../templates/report/quantity.js';
import { fixture, seededRandom, succeed } from '../../support/program.js';
import {
    HOSTILE,
    diffReportOf,
    foldedLines,
    modelOf,
    reportOf,
    sliceOf,
    timedProfile,
} from '../../support/reports.js';

const sorted = (rows) => rows.map((row) => JSON.stringify(row)).sort();

function ask(format, html, slice, ...more) {
    const options = optionsOf(slice.report, slice.filter);
    return succeed([`--format=${format}`, ...options, ...more], { input: html });
}

/** Without the count that names a chain of frames, which the page lists in a tooltip. */
function askFolded(html, slice, ...more) {
    const stacks = new Map();
    for (const line of ask('folded', html, slice, ...more)
        .trimEnd()
        .split('\n')) {
        const [stack, ...counts] = line.replace(/ \[\+\d+\]/g, '').split(' ');
        stacks.set(
            stack,
            counts.map((count, at) => Number(count) + (stacks.get(stack)?.[at] ?? 0)),
        );
    }
    return [...stacks].map((pair) => pair.flat().join(' ')).sort();
}

function assertSameFunctions(html, slice, message) {
    const { ids, after } = slice.functions();
    const amount = (weight) => weight / 10 ** slice.metric.scale;
    const { functions } = JSON.parse(ask('json', html, slice));
    assert.deepEqual(
        sorted(ids.map((id) => [amount(after.self[id]), amount(after.total[id])])),
        sorted(functions.map(({ self, total }) => [self, total])),
        message,
    );
}

/** Few names, half of them a library's, so that recursion and chains are common. */
function tangledProfile(seed) {
    const random = seededRandom(seed);
    const pick = (items) => items[Math.floor(random() * items.length)];
    const runs = ['a', 'b', 'c', 'a>>b', 'lib1', 'lib2>>lib3', 'lib1>>lib2>>lib3'];
    const sample = () => [
        Array.from({ length: 1 + random() * 5 }, () => pick(runs)).join('>>'),
        1 + Math.floor(random() ** 6 * 2000),
    ];
    const thread = () => Array.from({ length: 120 }, sample);
    return timedProfile({ one: thread(), two: thread() }, (name) =>
        name.startsWith('lib') ? `node_modules/tangle/${name}.js` : `src/${name}.js`,
    );
}

const STEPS = [
    { where: [['thread', 'two']] },
    { focus: ['a', 'lib1'] },
    { ignore: ['c'] },
    { hide: ['b', 'lib2'] },
    { folds: ['recursion'] },
    { folds: ['dependencies'] },
    { folds: ['passthrough'] },
];
const RANGE = { range: [2.0005e9, 21.5e9] };

/** Each step alone, and then random sets of them. */
function filtersOf(steps, seed) {
    const random = seededRandom(seed);
    const mixed = () => {
        const chosen = steps.filter(() => random() < 0.5);
        return Object.assign({}, ...chosen, { folds: chosen.flatMap(({ folds }) => folds ?? []) });
    };
    return [{}, ...steps, ...Array.from({ length: 10 }, mixed)];
}

it('weighs the functions of every format alike, in every metric and in a range', () => {
    for (const format of readdirSync(fixture('profiles'))) {
        const [name] = readdirSync(fixture(`profiles/${format}`)).slice(-1);
        const html = reportOf(
            readFileSync(fixture(`profiles/${format}/${name}`)),
            '--from',
            format,
        );
        const report = modelOf(html);
        if (report.profile.isDiff) continue;
        const isTimed = report.analysis.timeline && report.clock.isTime;
        const ranges = isTimed ? [null, [0, Math.ceil(report.clock.span / 2)]] : [null];
        report.profile.metrics.forEach((_, metric) => {
            for (const slice of ranges.map((range) => sliceOf(html, { metric, range })))
                if (slice.total > 0) assertSameFunctions(html, slice, `${format} ${metric}`);
        });
    }
});

it('divides a label alike, with a row and a filter for the samples that lack it', () => {
    const html = reportOf(readFileSync(fixture('profiles/pprof/cpu.pb.gz')));
    const slice = sliceOf(html);
    const { total, labels } = JSON.parse(ask('json', html, slice));
    const { shares, absent } = slice.labels().find(({ key }) => key === 'region');
    assert.deepEqual(
        shares.map(({ name, after }) => [name, after]),
        Object.entries(labels.region),
    );
    const rest = Object.values(labels.region).reduce((left, weight) => left - weight, total);
    assert.deepEqual([absent.name, absent.after], ['[no region]', rest]);
    const unlabelled = sliceOf(html, { where: [['region', '']] });
    assert.equal(unlabelled.total, rest);
    assertSameFunctions(html, unlabelled);
});

it('filters, folds and reverses a profile alike', () => {
    for (const seed of [1, 2]) {
        const html = reportOf(tangledProfile(seed));
        for (const filter of filtersOf([RANGE, ...STEPS], seed)) {
            const slice = sliceOf(html, filter);
            const lines = foldedLines(slice, slice.topDown()).sort();
            assert.deepEqual(lines, askFolded(html, slice), JSON.stringify(filter));
        }
        const slice = sliceOf(html);
        const reversed = foldedLines(slice, slice.bottomUp()).sort();
        assert.deepEqual(reversed, askFolded(html, slice, '--reverse'));
    }
});

it('filters and folds a comparison alike', () => {
    for (const seed of [3, 4]) {
        const html = diffReportOf(tangledProfile(seed), tangledProfile(seed + 10));
        for (const filter of filtersOf(STEPS, seed)) {
            const slice = sliceOf(html, filter);
            const lines = foldedLines(slice, slice.topDown()).sort();
            assert.deepEqual(lines, askFolded(html, slice), JSON.stringify(filter));
        }
    }
});

it('judges a chain of frames by both sides of a comparison together', () => {
    // lib2 keeps 15 of 2,000 in all, under 1%, but 15 of the larger side's 1,000.
    const side = (own) =>
        timedProfile(
            {
                one: [
                    ['a>>lib1>>lib2>>lib3', 1000 - own],
                    ...(own ? [['a>>lib1>>lib2', own]] : []),
                ],
            },
            (name) => (name === 'a' ? 'src/a.js' : `node_modules/tangle/${name}.js`),
        );
    const html = diffReportOf(side(15), side(0));
    const slice = sliceOf(html, { folds: ['passthrough'] });
    const want = ['a;lib1 15 0', 'a;lib1;lib3 985 1000'];
    assert.deepEqual(foldedLines(slice, slice.topDown()), want);
    assert.deepEqual(askFolded(html, slice), want);
});

it('folds what --app called a dependency, and withholds a pattern that may name what is gone', () => {
    const html = reportOf(tangledProfile(5), '--app', '^a$');
    const slice = sliceOf(html, { folds: ['dependencies'] });
    assert.deepEqual(foldedLines(slice, slice.topDown()).sort(), askFolded(html, slice));
    const hiding = reportOf(tangledProfile(5), '--app', '^a$|^c$', '--hide', '^c$');
    assert.equal(modelOf(hiding).analysis.app, '…');
});

it('offers a command that a shell passes on whole, whatever the names', () => {
    const names = [HOSTILE, '$(touch x)`y`', 'a.*', 'a\tb\n', '-o', 'op[]\\', '~é'];
    const threads = names.map((name, at) => [
        name,
        [
            [`main>>${name}`, 2 ** at],
            ['ab', 500],
        ],
    ]);
    const html = reportOf(timedProfile(Object.fromEntries(threads)));
    const report = modelOf(html);
    const named = Array.from({ length: report.frameCount }, (_, frame) => report.plainName(frame));
    const filters = [
        ...named
            .filter((name) => !['', 'main', 'ab'].includes(name))
            .map((name) => ({ focus: [name] })),
        ...report.profile.labelSets.slice(1).map((set) => ({ where: [...set] })),
    ];
    assert.equal(filters.length, 2 * names.length);
    for (const filter of filters) {
        const slice = sliceOf(html, filter);
        const options = optionsOf(slice.report, slice.filter);
        const echoed = execFileSync('sh', ['-c', shellCommand(['printf', '%s\\0', ...options])]);
        assert.deepEqual(String(echoed).split('\0').slice(0, -1), options);
        assertSameFunctions(html, slice, options.join(' '));
    }
});

it('words amounts as the page does, in every unit', () => {
    const random = seededRandom(4);
    const weights = Array.from({ length: 60 }, (_, i) => Math.ceil(random() * 10 ** (i / 5)));
    const input = [...weights, 999, 1000, 1023, 99950]
        .map((weight, i) => `f${i} ${weight}\n`)
        .join('');
    for (const options of [
        ...['samples', 'bytes', 'nanoseconds', 'milliseconds'].map((unit) => ['--countname', unit]),
        ['--factor', '0.25'],
    ]) {
        const html = reportOf(input, ...options);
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
