// Size reports as people use them: formats, baselines and budgets.

import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { fixture, flamesvg, refuse, scratchDir, succeed } from '../../support/program.js';
import { folderWith, mapped, named, names, weigh } from '../../support/sizes.js';

const [dist, next, baseline] = ['esbuild/dist', 'esbuild/next/dist', 'baseline-schema-1.json'].map(
    (name) => fixture(`bundles/${name}`),
);

describe('the command', () => {
    it('lists routes, then modules, then duplicates, for the current folder', () => {
        const text = succeed(['--analyze'], { cwd: dist });
        assert.match(text, /^Size of dist\n[^]*\nRoutes\n[^]*\nModules\n[^]*\nDuplicates\n/);
        assert.match(text, /Route +Raw +Gzip +JS gzip +CSS gzip +JS raw +CSS raw/);
        assert.match(text, /\njs\/chunk-\w+\.js +756 B +\d+ B +2 +every route\n/);
        assert.equal(text, succeed(['size', dist]));
    });

    it('writes HTML to a file, prints its path, and does not count it next time', () => {
        const cwd = scratchDir();
        cpSync(dist, cwd, { recursive: true });
        const before = succeed(['--analyze=json'], { cwd });
        assert.equal(succeed(['--analyze=html'], { cwd }), 'flamesvg-analyze.html\n');
        assert.equal(succeed(['--analyze=html', '--out', 'r.html'], { cwd }), 'r.html\n');
        assert.doesNotMatch(
            readFileSync(path.join(cwd, 'flamesvg-analyze.html'), 'utf8'),
            /<script/,
        );
        assert.equal(succeed(['--analyze=json'], { cwd }), before);
    });

    it('writes Markdown, and a treemap or an icicle graph', () => {
        assert.match(succeed(['size', dist, '--format', 'md']), /\| `tickets.html` \| 1.51 kB \|/);
        const pictures = ['treemap', 'icicle'].map((layout) =>
            succeed(['size', dist, '--format=svg', '--layout', layout]),
        );
        for (const svg of pictures)
            assert.match(svg, /<title>src\/stops.js&#10;341 B raw, \d+ B gzip/);
        assert.notEqual(pictures[0], pictures[1]);
    });

    it('orders by --metric, and still adds up under --top', () => {
        const dir = folderWith({
            'long.js': 'a'.repeat(5000),
            'dense.js': readFileSync(baseline, 'utf8').slice(0, 2000),
        });
        assert.equal(weigh([dir]).modules[0].name, 'dense.js');
        assert.equal(weigh([dir, '--metric', 'raw']).modules[0].name, 'long.js');
        assert.ok(weigh([dir, '--metric', 'brotli']).total.brotli > 0);
        const { modules } = JSON.parse(succeed(['size', dist, '--format=json', '--top', '1']));
        assert.equal(modules.length, 1);
        assert.equal(modules[0].sources[0].raw + modules[0].sources[1].raw, modules[0].raw);
    });

    it('fits a report or a picture into --max-bytes', () => {
        const sources = (i) =>
            Array.from({ length: 40 }, (_, j) => ({ name: `src/${i}/${j}.js`, raw: 10 + j }));
        const modules = Array.from({ length: 200 }, (_, i) => ({
            name: `${i}.js`,
            raw: 2000,
            routes: [`r${i % 60}`],
            sources: sources(i),
        }));
        const input = JSON.stringify({ modules });
        for (const format of ['html', 'svg']) {
            const size = (...more) =>
                Buffer.byteLength(succeed(['size', '-', '--format', format, ...more], { input }));
            assert.ok(size() > 200_000);
            const fitted = size('--max-bytes', '100000');
            assert.ok(fitted <= 100_000 && fitted > 40_000, `${fitted}`);
            refuse(['size', '-', '--format', format, '--max-bytes', '200'], /max-bytes/, { input });
        }
    });

    it('takes a folder in brackets for a folder, not for bytes with no owner', () => {
        const sources = [
            { name: 'app/[slug]/page.js', raw: 600 },
            { name: 'app/[slug]/form.js', raw: 300 },
            { name: 'main.js', raw: 100 },
        ];
        const modules = ['a.js', 'b.js'].map((name) => ({ name, raw: 1000, sources }));
        const input = JSON.stringify({ modules });
        const html = succeed(['size', '-', '--format=html'], { input });
        assert.match(html, /<title>app\/\[slug\]\/page.js&#10;600 B raw/);
        assert.doesNotMatch(html, /No owner/);
    });

    it('names the file and its routes on the cell of its only source', () => {
        const modules = ['a', 'b'].map((name) => ({
            name: `${name}.js`,
            raw: 9,
            routes: ['home'],
            sources: [{ name: `src/${name}.ts`, raw: 9 }],
        }));
        assert.match(
            succeed(['size', '-', '--format=svg'], { input: JSON.stringify({ modules }) }),
            /<title>src\/a.ts[^<]*All of a.js[^<]*Loaded by home</,
        );
    });

    it('moves the styles of a report to --css', () => {
        const cwd = scratchDir();
        succeed(['size', dist, '-o', 'r.html', '--css', 'r.css'], { cwd });
        assert.doesNotMatch(readFileSync(path.join(cwd, 'r.html'), 'utf8'), /<style| style=/);
        assert.ok(existsSync(path.join(cwd, 'r.css')));
    });

    const refusals = [
        [['size'], /name what to weigh/],
        [['size', 'no-such-folder'], /no-such-folder/],
        [['size', path.join(dist, 'index.html')], /give the folder/],
        [['size', dist, '--format', 'folded'], /text, json, md, svg or html/],
        [['size', dist, '--from', 'rollup'], /no size format is named rollup.*webpack/],
        [
            ['size', fixture('bundles/esbuild/meta.json'), '--metric', 'gzip'],
            /no gzip sizes; it has raw/,
        ],
        [['--analyze=xml'], /text.*json.*html/],
    ];
    for (const [args, message] of refusals) it(`refuses: ${message}`, () => refuse(args, message));
});

describe('a baseline', () => {
    const brief = ({ changes }, scope) =>
        changes
            .filter((change) => change.scope === scope)
            .map((c) => [c.name, c.before.raw, c.after.raw]);

    function build(chunks) {
        const files = {};
        for (const [name, pieces] of Object.entries(chunks)) {
            ({ code: files[name], map: files[`${name}.map`] } = mapped([pieces]));
        }
        return folderWith(files);
    }

    it('may be a folder or a report, and shows in every format', () => {
        const [fromFolder, fromReport] = [dist, baseline].map((old) =>
            weigh([next, '--baseline', old]),
        );
        for (const report of [fromFolder, fromReport]) {
            assert.deepEqual(brief(report, 'route'), [['tickets.html', 1511, 1660]]);
            assert.deepEqual(brief(report, 'module'), [['js/tickets-47YAETAI.js', 587, 736]]);
            assert.deepEqual(
                brief(report, 'source').map(([name]) => name),
                ['src/offers.js', 'src/tickets.js'],
            );
        }
        for (const format of ['text', 'md', 'html', 'svg']) {
            const output = succeed(['size', next, '--baseline', baseline, '--format', format]);
            assert.match(output, /src\/offers.js[^]{0,300}new/, format);
        }
    });

    it('shows a small change as more than 0.0%', () => {
        const [before, after] = [10000, 10003].map((n) => folderWith({ 'a.js': 'x'.repeat(n) }));
        assert.match(succeed(['size', after, '--baseline', before, '--metric=raw']), /\+0\.03%/);
    });

    it('has no changes against the same build', () => {
        assert.deepEqual(weigh([dist, '--baseline', dist]).changes, []);
    });

    it('pairs chunks by their sources, and sources across versions of a package', () => {
        const lib = (version) => `node_modules/.pnpm/lib@${version}/node_modules/lib/a.js`;
        const before = build({
            'chunk-AAAAAAA1.js': [['a.js', 'aaaaaaaa']],
            'chunk-AAAAAAA2.js': [[lib('1.0.0'), 'bbbb']],
            'chunk-AAAAAAA3.js': [['gone.js', 'c']],
        });
        const after = build({
            'chunk-BBBBBBB1.js': [[lib('2.0.0'), 'bbbbbbbb']],
            'chunk-BBBBBBB2.js': [['new.js', 'dd']],
            'renamed-BBBBBBB3.js': [['a.js', 'aaaaaaaa']],
        });
        const report = weigh([after, '--baseline', before, '--metric', 'raw']);
        assert.deepEqual(brief(report, 'module'), [
            ['chunk-BBBBBBB1.js', 4, 8],
            ['chunk-BBBBBBB2.js', 0, 2],
            ['chunk-AAAAAAA3.js', 1, 0],
        ]);
        assert.deepEqual(brief(report, 'package'), [['lib', 4, 8]]);
        assert.deepEqual(brief(report, 'source'), [
            [lib('2.0.0'), 4, 8],
            ['new.js', 0, 2],
            ['gone.js', 1, 0],
        ]);
    });

    it('with no source maps makes no source look new', () => {
        const before = folderWith({ 'a.js': 'old' });
        const report = weigh([build({ 'a.js': [['src/a.js', 'newer']] }), '--baseline', before]);
        assert.deepEqual(
            [brief(report, 'module'), brief(report, 'source')],
            [[['a.js', 3, 5]], []],
        );
    });

    const renames = [
        [true, 'chunks/0kq3v_x81mzpd.js', 'chunks/2b-7hhw0ceu4n.js'],
        [true, 'static/Qw7rTy2uIo9pAs4dFg1hJ/list.js', 'static/zX3cVb8nM-5kLj0hGf6dS/list.js'],
        [true, 'chunks/Dqwertyu.js', 'chunks/B4sD_f9h.js'],
        [false, 'Checkout.js', 'Settings.js'],
        [false, 'index-B4sD_f9h.js', 'about-C7gH2k1m.js'],
        [false, 'page1.js', 'page2.js'],
    ];
    for (const [isSame, was, is] of renames) {
        it(`${isSame ? 'takes' : 'does not take'} ${is} for ${was}, with no maps`, () => {
            const before = folderWith({ [was]: 'old', 'main.js': '' });
            const after = folderWith({ [is]: 'newer', 'main.js': '' });
            assert.equal(brief(weigh([after, '--baseline', before]), 'module').length, 2 - isSame);
        });
    }

    it('tells chunks with no maps and only a hash for a name by their routes', () => {
        const site = (a, b) =>
            folderWith({
                'a.html': `<script src=${a.name}></script>`,
                'b.html': `<script src=${b.name}></script>`,
                [a.name]: 'x'.repeat(a.raw),
                [b.name]: 'x'.repeat(b.raw),
            });
        const before = site({ name: 'AAAAAAA1.js', raw: 400 }, { name: 'AAAAAAA2.js', raw: 600 });
        const after = site({ name: 'BBBBBBB1.js', raw: 590 }, { name: 'BBBBBBB2.js', raw: 900 });
        const args = [after, '--baseline', before, '--metric=raw'];
        assert.deepEqual(brief(weigh(args), 'module'), [
            ['BBBBBBB2.js', 600, 900],
            ['BBBBBBB1.js', 400, 590],
        ]);
        assert.match(
            flamesvg(['size', ...args, '--budget', 'total<=+1B']).stderr,
            /grew by 490 B: BBBBBBB2.js \(\+300 B\) and BBBBBBB1.js \(\+190 B\)/,
        );
    });

    it('shows a source that is no longer lazy, though its size is the same', () => {
        const { code, map } = mapped([[['chart.js', 'draw()']]]);
        const site = (rel) =>
            folderWith({
                'index.html': `<link rel=${rel} href=c.js>`,
                'c.js': code,
                'c.js.map': map,
            });
        assert.match(
            succeed(['size', site('modulepreload'), '--baseline', site('prefetch')]),
            /\nchart.js .* was lazy/,
        );
    });
});

describe('a budget', () => {
    const gatesOf = (...args) =>
        JSON.parse(flamesvg(['size', next, '--format=json', ...args]).stdout).gates;

    it('passes at its limit, and a byte over it exits 1 with the report still written', () => {
        const { gzip } = named(weigh([next]).routes, 'tickets.html');
        assert.equal(flamesvg(['size', next, '--budget', `route:*<=${gzip}B`]).status, 0);
        const result = flamesvg(['size', next, '-q', '--budget', `route:tick*<=${gzip - 1}`]);
        assert.equal(result.status, 1);
        assert.match(result.stdout, /OVER by 1 B/);
        assert.match(
            result.stderr,
            /over budget: tickets.html is \d+ bytes gzip, 1 over .*largest: /,
        );
    });

    it('limits growth, and says what grew', () => {
        const run = (rule) =>
            flamesvg(['size', next, '--baseline', baseline, '--metric=raw', '--budget', rule]);
        assert.deepEqual(
            ['total<=+149B', 'total<=+148B', 'total<=+7%', 'total<=+6%'].map((r) => run(r).status),
            [0, 1, 0, 1],
        );
        assert.match(run('route:*<=+2%').stderr, /tickets.html .*149 B: src\/offers.js \(\+147 B/);
    });

    it('applies to each thing that it matches', () => {
        const gates = gatesOf(
            '--budget',
            'module:*.css<=1KiB',
            '--budget',
            'package:@city/* <= 0.001 MB',
        );
        assert.deepEqual(gates.map((gate) => gate.limit).sort(), [1000, 1024, 1024, 1024]);
        assert.deepEqual(
            names(weigh([next]).packages).filter((name) => gates.some((g) => g.subject === name)),
            ['@city/ui'],
        );
    });

    it('may come from a file, however it was saved', () => {
        const text = '\ufeff# Limits\r\n\r\n  Total <= 1.1 kb  # the lot\r\nroute:index.html<=2kB';
        const dir = folderWith({
            utf8: text,
            utf16: Buffer.from(text, 'utf16le'),
            bad: 'total<=1kB\ntotal<=1,5kB',
            none: '#',
        });
        for (const name of ['utf8', 'utf16']) {
            assert.deepEqual(
                gatesOf('--budgets', path.join(dir, name)).map((gate) => gate.limit),
                [1100, 2000],
            );
        }
        refuse(
            ['size', next, '--budgets', path.join(dir, 'bad')],
            /bad:2: expected a size.*"1,5kB"/,
        );
        refuse(['size', next, '--budgets', path.join(dir, 'none')], /has no budget/);
    });

    const refusals = {
        'route:cart*<=1kB': /matches no route; one is named tickets.html/,
        'total<=+2%': /needs a --baseline/,
        'total<=2%': /expected a size/,
        'total<=-1': /expected a size/,
        'total<=1 parsec': /expected a size/,
        'page:*<=1kB': /expected total, all, assets, route:GLOB/,
        'route<=1kB': /expected total, all, assets, route:GLOB/,
        total: /expected a rule/,
    };
    for (const [rule, message] of Object.entries(refusals)) {
        it(`is an error: ${rule}`, () => refuse(['size', next, '--budget', rule], message));
    }
});
