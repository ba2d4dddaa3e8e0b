// What changed since a baseline, and why.

import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { fixture, flamesvg, seededRandom, succeed } from '../../support/program.js';
import {
    folderWith,
    mapped,
    moduleOf,
    named,
    saved,
    shop,
    sum,
    weigh,
} from '../../support/sizes.js';

const [dist, next, baseline] = ['esbuild/dist', 'esbuild/next/dist', 'baseline-schema-1.json'].map(
    (name) => fixture(`bundles/${name}`),
);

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

    it('shows no change as 0.00%', () => {
        const [before, after] = [100_003, 100_000].map((n) => folderWith({ 'a.bin': 'x'.repeat(n) }));
        assert.match(succeed(['size', after, '--baseline', before]), /a\.bin .* -3 B +-<0\.01%/);
    });

    it('counts the changes of a few bytes in a site, unless --top asks for rows', () => {
        const args = ['size', saved(shop({ home: [['src/home.js', 1003]] })), '--baseline', saved(shop())];
        for (const format of ['text', 'md', 'html']) {
            const output = succeed([...args, '--format', format]);
            assert.match(output, /1 route changed by a few bytes/, format);
            assert.doesNotMatch(output, /\+3 B(<\/td>| \|| +\+)/, format);
            assert.match(succeed([...args, '--format', format, '--top=5']), /\+0\.3%/, format);
        }
    });

    it('cuts a long name short in a sentence', () => {
        const name = `src/${'x'.repeat(900)}.js`;
        const text = succeed(['size', saved(shop({ home: [[name, 5000]] })), '--baseline', saved(shop())]);
        assert.match(text, /^- .* src\/x{156}… \(\+5\.00 kB, new\)/m);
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

describe('why a route changed', () => {
    const compare = (before, after, ...more) => [
        saved(after),
        '--baseline',
        saved(before),
        ...more,
    ];
    const textOf = (...sides) => succeed(['size', ...compare(...sides)]);
    const causesOf = (name, ...sides) =>
        named(weigh(compare(...sides)).changes, name).causes.map((cause) =>
            [cause.kind, cause.name, cause.change, cause.move].filter(Boolean),
        );
    const withChartAtStart = () => {
        const build = shop();
        build.routes[1].modules.push('chart.js');
        return build;
    };

    it('is a chunk that existed before, and that the page now loads', () => {
        assert.deepEqual(causesOf('/product/[id]', shop(), withChartAtStart()), [
            ['loads', 'chart.js', 30_000, 'was lazy'],
        ]);
        assert.match(
            textOf(shop(), withChartAtStart()),
            /- \/product\/\[id\] \+30.0 kB, from 52.0 kB to 82.0 kB: now loads chart.js \(\+30.0 kB, mostly plot, was lazy\)\./,
        );
    });

    it('is a chunk whose bytes have no mappings, also in a failed budget', () => {
        const build = shop({ product: [['src/product.js', 2222]] });
        build.modules.push({ name: 'data.js', raw: 5478 });
        build.routes[1].modules.push('data.js');
        const { stderr } = flamesvg(['size', ...compare(shop(), build, '--budget=route:*<=+1kB')]);
        assert.match(
            stderr,
            /grew by 5.70 kB: now loads data.js \(\+5.48 kB, new\); src\/product.js \(\+222 B\)\n/,
        );
    });

    it('is unmapped bytes in a file that it loaded before', () => {
        const build = shop();
        named(build.modules, 'home.js').raw += 4000;
        assert.deepEqual(causesOf('/', shop(), build), [['unmapped', 'home.js', 4000]]);
    });

    it('is not code that only moved to another of its chunks', () => {
        const build = shop({ main: [['src/main.js', 10_500]] });
        build.modules.push(moduleOf('vendor.js', [['node_modules/view/index.js', 40_000]]));
        for (const route of build.routes) route.modules.push('vendor.js');
        assert.deepEqual(causesOf('/', shop(), build), [['source', 'src/main.js', 500]]);
    });

    it('is what a new chunk adds to the code that moved there, and says so', () => {
        const build = shop({ main: [['src/main.js', 10_000]] });
        build.modules.push({ ...moduleOf('v.js', [['node_modules/view/index.js', 40_000]]), raw: 40_700 });
        for (const route of build.routes) route.modules.push('v.js');
        assert.match(textOf(shop(), build), /now loads v.js \(\+700 B, new; another 40.0 kB of it only moved\)\./);
    });

    it('is a source that became lazy, which reads as removed in no format', () => {
        const before = shop({
            product: [
                ['src/product.js', 2000],
                ['node_modules/plot/index.js', 29_000],
            ],
            chart: [['src/chart.js', 1000]],
        });
        assert.deepEqual(causesOf('/product/[id]', before, shop()), [
            ['package', 'plot', -29_000, 'now lazy'],
        ]);
        for (const format of ['text', 'md', 'html', 'svg']) {
            for (const [sides, word] of [
                [[before, shop()], /now lazy/],
                [[shop(), before], /was lazy/],
            ]) {
                const output = textOf(...sides, '--format', format).split('<script>')[0];
                assert.match(output, word, format);
                assert.doesNotMatch(output, /[(,|] ?(new|removed)\b| {2}(new|removed)\b/, format);
            }
        }
    });

    it('keeps its colour in the legend under --negate', () => {
        const legendOf = (...args) => {
            const html = textOf(shop(), shop({ chart: [['src/chart.js', 1]] }), '--format=html', ...args);
            return /class="legend.*?<\/p>/s.exec(html)[0].match(/#[\da-f]{6}/g);
        };
        assert.equal(legendOf().length, 9);
        assert.deepEqual(legendOf('--negate'), legendOf().reverse());
    });

    it('is told once for the routes that share it', () => {
        const main = [
            ['node_modules/view/index.js', 45_000],
            ['src/main.js', 10_000],
        ];
        assert.match(
            textOf(shop(), shop({ main })),
            /\n- \/ and \/product\/\[id\] \+5.00 kB each: view \(\+5.00 kB\)\.\n\n/,
        );
    });

    it('has parts that add up, whatever is added, removed, moved or renamed', () => {
        const random = seededRandom(16);
        const below = (count) => Math.floor(random() * count);
        const some = (items) => items.filter(() => random() < 0.6);
        const paths = Array.from({ length: 24 }, (_, i) =>
            i % 2 ? `src/${i}.js` : `node_modules/p${i % 7}/${i}.js`,
        );
        const build = () => {
            const modules = some([...'abcdefgh']).map((stem) => {
                const sources = (random() < 0.2 ? [] : some(some(paths))).map((name) => {
                    const raw = 100 * (1 + below(3));
                    return { name, raw, gzip: below(raw) };
                });
                const [raw, gzip] = ['raw', 'gzip'].map((key) => sum(sources, key) + below(300));
                return { name: `${stem}-AAAAAAA${below(3)}.js`, raw, gzip, sources };
            });
            const routes = ['/', ...some(['/a', '/b', '/c'])].map((name) => ({
                name,
                modules: some(modules).map((module) => module.name),
                lazy: some(modules).map((module) => module.name),
            }));
            return { routes, lazy: modules };
        };
        let checked = 0;
        for (let round = 0; round < 25; round++) {
            const { changes } = weigh(compare(build(), build()));
            for (const { causes, before, after } of changes.filter((c) => c.scope === 'route')) {
                assert.equal(sum(causes, 'change'), after.gzip - before.gzip);
                const kinds = causes.map(({ kind }) => kind).join(' ');
                assert.doesNotMatch(kinds, /(package|source|file|unmapped|rest).*(loads|drops)/);
                checked++;
            }
        }
        assert.ok(checked > 50);
    });
});

describe('Markdown for a pull request', () => {
    const markdownOf = (after, ...budgets) =>
        flamesvg([
            'size',
            saved(after),
            ...['--baseline', saved(shop()), '--format=md'],
            ...budgets.map((rule) => `--budget=${rule}`),
        ]).stdout;
    const openLines = (markdown) =>
        markdown.replace(/<details>[^]*?<\/details>\n+/g, '').split('\n');
    const product = [
        ['src/product.js', 2040],
        ['node_modules/dates/index.js', 76_000],
    ];

    it('starts with the verdict, gives the causes, and folds the rest', () => {
        const markdown = markdownOf(
            shop({ product, home: [['src/home.js', 1003]] }),
            ...['route:*<=+5kB', 'assets<=1MB', 'no package:moment'],
        );
        const lines = openLines(markdown);
        assert.match(lines[0], /^### Size of .*: failed 1 of 3 budgets$/);
        assert.ok(lines.length <= 15, markdown);
        assert.deepEqual(
            lines.filter((line) => line.startsWith('- ')),
            [
                '- **Over budget:** `/product/[id]` is 128,040 bytes raw, 71,040 over the 57,000 that `route:*<=+5kB` allows.',
                '- `/product/[id]` **+76.0 kB**, from 52.0 kB to 128 kB: `dates` (+76.0 kB, new) and 1 smaller change (+40 B).',
            ],
        );
        assert.ok(lines.includes('1 route changed by a few bytes.'));
        assert.doesNotMatch(markdown, /assets<=1MB|moment|\+3 B/);
        assert.match(markdown, /<details>[^]*### Changed packages[^]*### Routes[^]*<\/details>\n$/);
    });

    it('passes in one line', () => {
        assert.match(markdownOf(shop(), 'total<=+1%'), /^### Size of .*: passed 1 budget\n/);
        assert.match(markdownOf(shop()), /^### Size of .*: passed, with no budget set\n/);
    });

    it('gives all beside the total, so that growth in a lazy page shows', () => {
        const chart = [
            ...product.slice(1),
            ['node_modules/plot/index.js', 29_000],
            ['src/chart.js', 1000],
        ];
        const open = openLines(markdownOf(shop({ chart }))).join('\n');
        assert.match(
            open,
            /total at start 0 B raw \(0.0%\).*all code \*\*\+76.0 kB\*\* raw \(\+90.5%\)/,
        );
        assert.match(
            open,
            /- Lazy `src\/chart.js` \*\*\+76.0 kB\*\*.*: `dates` \(\+76.0 kB, new\)/,
        );
    });

    it('stays short however many routes change', () => {
        const site = (more) => ({
            modules: Array.from({ length: 300 }, (_, i) => ({
                ...moduleOf(`${i}.js`, [[`src/${i}.js`, 1000 + more * (i + 1)]]),
                routes: [`/${i}`],
            })),
        });
        const args = ['--baseline', saved(site(0)), '--format=md', '--budget=route:*<=+1B'];
        const { stdout } = flamesvg(['size', saved(site(200)), ...args]);
        assert.ok(openLines(stdout).length <= 25 && stdout.length < 30_000);
        assert.match(stdout, /Over budget: 295 more[^]*Not shown: 250 more changes/);
    });
});

describe('a baseline from before lazy entries and assets', () => {
    const { lazy_entries, assets, ...old } = shop();
    const args = [saved({ ...old, lazy_entries, assets }), '--baseline', saved(old)];

    it('does not make them look new', () => {
        assert.deepEqual(weigh(args).changes, []);
        assert.match(flamesvg(['size', ...args]).stderr, /does not record lazy entries/);
    });

    it('serves a budget on all, but none on their growth', () => {
        const statusOf = (rule) => flamesvg(['size', ...args, '--budget', rule]).status;
        assert.deepEqual(
            ['all<=+0B', 'lazy:*<=31kB', 'lazy:*<=+1MB', 'assets<=+1MB'].map(statusOf),
            [0, 0, 2, 2],
        );
    });
});
