// Size reports as people use them: the command and its formats.

import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { fixture, refuse, scratchDir, succeed } from '../../support/program.js';
import { folderWith, saved, shop, weigh } from '../../support/sizes.js';

const dist = fixture('bundles/esbuild/dist');
const baseline = fixture('bundles/baseline-schema-1.json');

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

describe('a site', () => {
    const site = saved({
        ...shop(),
        left_out: { raw: 1_250_000, files: 12, server_raw: 900_000 },
    });

    it('says in every format how much of the folder is left out', () => {
        for (const format of ['text', 'md', 'html', 'svg']) {
            assert.match(
                succeed(['size', site, '--format', format]),
                /Left out: 1.25 MB of the folder, in 12 files, of which 900 kB is the server/,
            );
        }
        assert.deepEqual(weigh([site]).left_out, {
            raw: 1_250_000,
            files: 12,
            server_raw: 900_000,
        });
    });

    it('lists lazy entries and assets outside the total, and reads them back', () => {
        const report = weigh([site]);
        assert.deepEqual(report.total, { raw: 53_000, modules: 3 });
        assert.deepEqual(report.all, { raw: 84_000, modules: 5 });
        assert.deepEqual(report.assets, [
            { name: 'hero-A1b2C3d4.png', raw: 90_000, routes: ['/'] },
        ]);
        assert.deepEqual(report.lazy_entries, [
            {
                name: 'src/chart.js',
                raw: 31_000,
                routes: ['/product/[id]'],
                modules: ['chart.js', 'chart.css'],
            },
        ]);
        assert.deepEqual(weigh([saved(report)]), report);
        const text = succeed(['size', site]);
        assert.match(text, /\nsrc\/chart.js +31.0 kB +2 +plot +\/product\/\[id\]\n/);
        assert.match(text, /\nhero-A1b2C3d4.png +90.0 kB +\/\n/);
    });

    it('marks a route whose size is the most that it may load', () => {
        const build = shop();
        build.routes[0].upper_bound = true;
        assert.match(succeed(['size', saved(build)]), /With ≤, [^]*\n\/ +≤ 51.0 kB/);
        assert.equal(weigh([saved(build)]).routes[1].upper_bound, true);
    });

    it('says by how much each table is cut short', () => {
        for (const format of ['text', 'md', 'html']) {
            const output = succeed(['size', site, '--top=1', '--format', format]);
            assert.match(output, /Not shown: 2 more rows, of 3.00 kB/); // modules
            assert.match(output, /Not shown: 6 more rows, of 44.0 kB/); // sources
        }
    });

    it('links routes, modules and packages to each other, and to nothing that is absent', () => {
        const older = ['--baseline', saved(shop({ product: [['src/old.js', 900]] }))];
        for (const more of [[], older, [...older, '--top=1'], ['--max-bytes=40kB']]) {
            const html = succeed(['size', site, '--format=html', ...more]);
            const ids = [...html.matchAll(/ id="([^"]+)"/g)].map(([, id]) => id);
            assert.equal(new Set(ids).size, ids.length);
            for (const [, id] of html.matchAll(/ href="#([^"]+)"/g))
                assert.ok(ids.includes(id), id);
        }
        const html = succeed(['size', site, '--format=html']);
        const row = (name) => new RegExp(`<tr id="([^"]+)"><td[^>]*>${name}<.*`).exec(html);
        const [module, lib] = [row('main.js'), row('view')];
        assert.ok(module[0].includes(`<a href="#${lib[1]}">view</a>`));
        assert.ok(lib[0].includes(`<a href="#${module[1]}">main.js</a>`));
        const [, map] = /<a href="#([^"]+)">\/<\/a>/.exec(row('home.js')[0]);
        const panel = html.slice(html.indexOf(`id="${map}"`)).split('</details>')[0];
        assert.ok(panel.includes(`#${module[1]}">main.js`) && panel.includes(`#${lib[1]}">view`));
    });

    it('colours packages on the first map of an app that is one chunk', () => {
        const { modules } = shop();
        const args = [saved({ modules: [modules[0]] }), '--format=html', '--colors=package'];
        const [first] = succeed(['size', ...args])
            .split('id="map"')[1]
            .split('<svg display="none"');
        const fills = [...first.matchAll(/<rect[^>]* fill="(#\w+)"/g)].map(([, fill]) => fill);
        assert.match(first, /view/);
        assert.ok(new Set(fills).size > 1);
    });

    it('grows in proportion when one router lazily imports every page', () => {
        const sizes = [100, 400].map((count) => {
            const pages = Array.from({ length: count }, (_, i) => `p${1000 + i}`);
            const dir = folderWith({
                'router.js': pages.map((page) => `import("./${page}.js")`).join(';'),
                ...Object.fromEntries(pages.map((page) => [`${page}.js`, `show("${page}")`])),
                ...Object.fromEntries(
                    pages.map((page) => [`${page}.html`, '<script src=router.js></script>']),
                ),
            });
            const json = succeed(['size', dir, '--format=json']);
            assert.equal(JSON.parse(json).all.modules, count + 1);
            assert.deepEqual(weigh(['-'], { input: json }), JSON.parse(json));
            assert.match(succeed(['size', dir]), /Lazy leaves out .* more than 50 routes/);
            return json.length;
        });
        assert.ok(sizes[1] < 4.1 * sizes[0], `${sizes}`);
    });
});
