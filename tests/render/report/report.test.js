// Writing reports, and reading them back.

import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';
import { gzipSync } from 'node:zlib';

import { fixture, flamesvg, refuse, scratchDir, succeed } from '../../support/program.js';
import {
    blockOf,
    diffReportOf,
    randomProfile,
    reportOf,
    saved,
    shop,
    sliceOf,
} from '../../support/reports.js';

const as = (format, input, ...args) => succeed(['--format', format, ...args], { input });
const tabsOf = (html) =>
    [...html.matchAll(/<section class="tab[^"]*" id="(\w+)"/g)].map((m) => m[1]);
const homeOf = (html) => /<section class="tab home" id="(\w+)"/.exec(html)[1];

it('reads back the report of every format as the same report', () => {
    for (const format of readdirSync(fixture('profiles'))) {
        const [name] = readdirSync(fixture(`profiles/${format}`));
        const html = succeed([
            '--from',
            format,
            fixture(`profiles/${format}/${name}`),
            '--format=html',
        ]);
        assert.ok(reportOf(html) === html, format);
    }
});

it('answers every question from a report as from its profile', () => {
    const html = reportOf(shop);
    for (const args of [
        ['json'],
        ['json', '--metric', 'samples'],
        ['folded', '--where', 'thread=worker'],
        ['folded', '--range', '10ms..50ms'],
        ['speedscope'],
        ['svg', '--order', 'time'],
    ]) {
        assert.equal(
            as(args[0], html, ...args.slice(1)),
            as(args[0], shop, ...args.slice(1)),
            args,
        );
    }
});

it('reads a report of the first format version whole', () => {
    const input = readFileSync(fixture('profiles/report/version-1.html'));
    const { metric, unit, total, functions, labels } = JSON.parse(as('json', input));
    assert.deepEqual([metric, unit, total], ['time', 'milliseconds', 200]);
    assert.deepEqual(labels.thread, { ui: 100, worker: 100 });
    assert.deepEqual(
        functions.slice(0, 4).map(({ name, file, self, total }) => [name, file, self, total]),
        [
            ['lex', 'shop/src/lex.js', 125, 125],
            ['draw', 'shop/src/draw.js', 40, 40],
            ['work', 'shop/src/work.js', 25, 100],
            ['parse', 'shop/src/parse.js', 10, 60],
        ],
    );
    assert.equal(
        as('folded', input, '--range', '25ms..45ms'),
        'main;parse 10\nmain;render;map;each;draw 40\n',
    );
});

it('takes a report as a side of a comparison, and keeps both sides in its own', () => {
    const [before, after] = ['a;b 3\na;c 1\n', 'a;b 5\na;d 2\n'];
    const lines = 'a;b 3 5\na;c 1 0\na;d 0 2\n';
    const files = [saved('old.html', reportOf(before)), saved('new', after)];
    assert.equal(succeed(['diff', ...files, '--format', 'folded']), lines);
    assert.equal(as('folded', diffReportOf(before, after)), lines);
});

it('has the tabs that the profile calls for, and opens at the one that the options ask for', () => {
    const usual = ['summary', 'flame', 'calls', 'functions', 'treemap'];
    assert.deepEqual(tabsOf(reportOf('a;b 1\na;c 1\n')), usual);
    assert.ok(tabsOf(reportOf('a;b 1\na;c 1\na;b 1\n')).includes('time'));
    assert.ok(!tabsOf(reportOf('a;b 1\na;c 1\na;b 1\n')).includes('heatmap'));
    assert.ok(tabsOf(reportOf(shop)).includes('heatmap'));
    assert.ok(tabsOf(diffReportOf('a 1\n', 'a 2\n')).includes('sides'));
    assert.equal(homeOf(reportOf(shop)), 'flame');
    assert.equal(homeOf(reportOf(shop, '--layout', 'treemap')), 'treemap');
    assert.equal(homeOf(reportOf(shop, '--order', 'time')), 'time');
    assert.match(reportOf(shop, '--sandwich', 'parse'), /pane first"><h3 class="caption">parse /);
});

it('swaps the colours of a comparison and its legend with --negate, and no figure', () => {
    const [plain, negated] = [[], ['--negate']].map((args) =>
        diffReportOf('a 10\n', 'b 30\n', ...args),
    );
    const colorOfNew = (html) => sliceOf(html).changeColor(0, 30);
    assert.deepEqual([plain, negated].map(colorOfNew), [0xb3262e, 0x2563a8]);
    assert.match(negated, /2563a8(?:(?!<span>).)*new<\/span>/);
    assert.match(negated, /\. 10 → 30 samples \(\+200.0%\)/);
});

it('says that the colours of a treemap of changes are of self weight', () => {
    const html = diffReportOf('a;b 10\n', 'a;b 30\n');
    assert.match(html, /id="treemap"[^]*<small>Change in self weight</);
});

it('gives the same bytes on one thread and on two', () => {
    assert.ok(reportOf(shop, '--jobs', '1') === reportOf(shop, '--jobs', '2'));
});

it('leaves out every script with --no-javascript, and says so when asked for the profile', () => {
    const html = reportOf(shop, '--no-javascript');
    assert.doesNotMatch(html, /<script|script-src/);
    assert.deepEqual(tabsOf(html), tabsOf(reportOf(shop)));
    refuse([], /holds no profile: it was written with --no-javascript/, { input: html });
});

it('keeps the script-free layer to its budget, and says what it left out', () => {
    const long = (i) => `f${i}${'x'.repeat(3000)}`;
    const lines = Array.from(
        { length: 1500 },
        (_, i) => `main;g${i % 40};${long(i)} ${2000 - i}\n`,
    );
    for (const input of [randomProfile(1, 20000), lines.join('')]) {
        const html = reportOf(input, '--no-javascript');
        assert.ok(Buffer.byteLength(html) < 1.3e6, `${Buffer.byteLength(html)} bytes`);
        assert.match(html, /Left out to keep this page small: [\d,]+ of the lightest functions/);
    }
});

it('draws the start of a stack that is deeper than the budget', () => {
    const stack = Array.from({ length: 5000 }, (_, i) => `f${i}`).join(';');
    const [flame] = /id="upright"[^]*?id="icicle"/.exec(reportOf(`${stack} 3\n`));
    assert.match(flame, /f399 \(3 samples[^]*4,600 of the lightest or deepest frames/);
});

it('fits --max-bytes, and tells of any loss on the page and on reading', () => {
    const input = randomProfile(2, 8000);
    const whole = JSON.parse(as('json', input));
    const outcomes = [650000, 350000, 260000, 70000].map((most) => {
        const written = flamesvg(['--format', 'html', '--max-bytes', `${most}`], { input });
        assert.ok(written.bytes.length <= most && written.bytes.length > most * 0.7, `${most}`);
        const read = flamesvg(['--format', 'json'], { input: written.bytes });
        const { total, labels, functions } = JSON.parse(read.stdout);
        assert.deepEqual({ total, labels }, { total: whole.total, labels: whole.labels });
        const said = [written.stderr, written.stdout, read.stderr].map((text) =>
            text.includes('Detail was dropped to fit --max-bytes'),
        );
        assert.equal(new Set(said).size, 1);
        if (!said[0]) assert.deepEqual(functions, whole.functions);
        return [said[0], written.stdout.includes('<script type="module">')];
    });
    assert.deepEqual(outcomes.at(0), [false, true]);
    assert.deepEqual(outcomes.at(2), [true, true]);
    assert.deepEqual(outcomes.at(3), [true, false]);
});

it('names the least size when --max-bytes is below it, and that size is enough', () => {
    const { status, stdout, stderr } = flamesvg(['--format=html', '--max-bytes=999'], {
        input: shop,
    });
    assert.deepEqual([status, stdout], [2, '']);
    const [, least] = /needs at least (\d+) bytes/.exec(stderr);
    assert.ok(Buffer.byteLength(reportOf(shop, '--max-bytes', least)) <= Number(least));
});

it('moves every style to the file of --css', () => {
    const folder = scratchDir();
    succeed(['-o', path.join(folder, 'r.html'), '--css', 'r.css'], { input: shop });
    const html = readFileSync(path.join(folder, 'r.html'), 'utf8');
    assert.match(html, /<link rel="stylesheet" href="r.css">/);
    assert.doesNotMatch(html, /<style/);
    assert.match(readFileSync(path.join(folder, 'r.css'), 'utf8'), /\.masthead[^]*--x:/);
});

it('reads a report that was saved again, and refuses a damaged or newer one', () => {
    const html = reportOf(shop);
    const withBlock = (change) =>
        html.replace(/(id="flamesvg-profile"[^>]*>)([^<]*)/, (_, tag, text) => tag + change(text));
    const resaved = withBlock((text) => text.replace(/.{60}/g, '$&\n  ')).replaceAll('\n', '\r\n');
    assert.equal(as('folded', `\ufeff${resaved}`), as('folded', shop));

    const newer = blockOf(html, 'flamesvg-profile');
    newer['FSVG'.length]++;
    for (const [input, message] of [
        [withBlock(() => gzipSync(newer).toString('base64')), /newer/],
        [withBlock((text) => `!${text}`), /not base64/],
        [withBlock((text) => text.slice(0, 40)), /cut off|ends/],
        [html.slice(0, html.indexOf('id="flamesvg-profile"') + 80), /cut off/],
        [html.replace('profile report', 'size report'), /size report, which holds no profile/],
    ]) {
        refuse([], message, { input });
    }
});
