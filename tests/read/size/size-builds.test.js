// Real builds, with their bundlers' metadata and our own JSON.

import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { gzipSync } from 'node:zlib';

import { refuse, scratchDir, succeed } from '../../support/program.js';
import {
    allModules,
    built,
    named,
    names,
    ownedBytes,
    warningsOf,
    weigh,
} from '../../support/sizes.js';

const unhashed = (list) => list.map((name) => name.replace(/[-.][\w-]{8}(?=\.\w+$)/, '')).sort();

describe('a real build', () => {
    const home = (report) => report.routes.find((route) => /index|home/.test(route.name));
    const chainOf = (report, ending) =>
        allModules(report)
            .flatMap((module) => module.sources)
            .find(({ name }) => name.endsWith(ending)).imported_by;

    it('by esbuild has its packages and chains of imports', () => {
        const report = weigh([built('esbuild/dist'), built('esbuild/meta.json')]);
        assert.deepEqual(unhashed(home(report).modules), [
            'js/chunk.js',
            'js/home.css',
            'js/home.js',
        ]);
        assert.deepEqual(unhashed(home(report).lazy), ['js/map.js']);
        assert.deepEqual(chainOf(report, 'ui/table.js'), [
            'node_modules/@city/ui/index.js',
            'src/shell.js',
            'src/home.js',
        ]);
        assert.equal(named(report.packages, 'geo-lines').copies[0].version, '3.1.0');
        assert.equal(named(report.packages, 'clock').copies.length, 2);
        assert.deepEqual(names(report.repeated_sources), ['src/map.css', 'src/shell.css']);
    });

    it('with no maps takes its sources from the metafile, which alone has no gzip sizes', () => {
        const dist = path.join(scratchDir(), 'dist');
        cpSync(built('esbuild/dist'), dist, {
            recursive: true,
            filter: (name) => !name.endsWith('.map'),
        });
        const { outputs } = JSON.parse(readFileSync(built('esbuild/meta.json'), 'utf8'));
        for (const paths of [[built('esbuild/meta.json'), dist], [built('esbuild/meta.json')]]) {
            const report = weigh(paths);
            assert.equal('gzip' in report.total, paths.length === 2);
            for (const module of report.modules) {
                const inputs = Object.entries(outputs[`dist/${module.name}`].inputs);
                const sizes = inputs.map(([name, input]) => [name, input.bytesInOutput]);
                assert.deepEqual(
                    ownedBytes(module),
                    Object.fromEntries(sizes.filter(([, bytes]) => bytes)),
                );
            }
        }
    });

    for (const paths of [['vite/dist'], ['vite/dist/.vite/manifest.json']]) {
        it(`by Vite, under a prefix, has its routes from ${paths}`, () => {
            const route = home(weigh(paths.map(built)));
            assert.deepEqual(unhashed(route.modules), [
                'assets/index.js',
                'assets/shell.css',
                'assets/shell.js',
            ]);
            assert.deepEqual(unhashed(route.lazy), ['assets/map.css', 'assets/map.js']);
        });
    }

    it('by webpack has untraced chunks until its stats are given', () => {
        const [dist, stats] = [built('webpack/dist'), built('webpack/stats.json')];
        const alone = weigh([dist]);
        assert.deepEqual(
            [alone.lazy.map((module) => module.untraced), alone.unused],
            [[true, true], []],
        );
        assert.match(warningsOf(dist), /2 files untraced.*stats\.json/);
        for (const report of [weigh([dist, stats]), weigh([stats])]) {
            assert.deepEqual(
                report.routes.map((route) => unhashed(route.lazy)),
                [[], ['673.css', '673.js']],
            );
            assert.deepEqual(chainOf(report, 'geo-lines/index.js'), ['src/map.js', 'src/home.js']);
        }
    });

    it("by webpack has a worker's chunks as lazy files of the entry that starts it", () => {
        const chunk = (id, rest) => ({ id, files: [`${id}.js`], ...rest });
        const origins = [{ moduleName: './src/home.js' }];
        const chunks = [
            chunk('home', { initial: true, entry: true }),
            chunk('about', { initial: true, entry: true }),
            chunk('worker', { initial: false, entry: true, origins, siblings: ['maths'] }),
            chunk('maths', { initial: false, entry: false, origins, siblings: ['worker'] }),
        ];
        const entry = (id) => ({ chunks: [id], assets: [`${id}.js`] });
        const input = JSON.stringify({
            assets: chunks.map(({ files }) => ({ name: files[0], size: 10 })),
            chunks,
            modules: [{ name: './src/home.js', size: 5, chunks: ['home'] }],
            entrypoints: { home: entry('home'), about: entry('about') },
        });
        const { routes } = weigh(['-'], { input });
        assert.deepEqual(named(routes, 'home').lazy.sort(), ['maths.js', 'worker.js']);
        assert.deepEqual(named(routes, 'about').lazy, []);
    });

    it('by webpack may have its stats zipped, piped, or among several configurations', () => {
        const stats = readFileSync(built('webpack/stats.json'));
        for (const input of [gzipSync(stats), `{"hash":"1","children":[${stats}]}`, `[${stats}]`]) {
            assert.deepEqual(weigh(['-'], { input }), weigh([built('webpack/stats.json')]));
        }
    });

    it('is warned about when its metadata is from another build', () => {
        assert.match(
            warningsOf(built('esbuild/next/dist'), built('esbuild/meta.json')),
            /from the same build\?/,
        );
    });
});

describe('our own JSON', () => {
    const document = (rest) => JSON.stringify({ schema: 1, kind: 'size', ...rest });

    it('reads back as it was written, from this release and from the first', () => {
        const written = succeed([
            'size',
            built('webpack/dist'),
            built('webpack/stats.json'),
            '--brotli',
            '--format=json',
        ]);
        assert.deepEqual(weigh(['-'], { input: written }), JSON.parse(written));
        const first = readFileSync(built('baseline-schema-1.json'), 'utf8');
        const { all, assets, ...rest } = weigh(['-'], { input: first });
        assert.deepEqual(rest, JSON.parse(first));
        assert.deepEqual([all.modules, assets], [rest.modules.length + rest.lazy.length, []]);
    });

    it('needs only names and raw sizes, and has its gaps filled', () => {
        const sources = [
            { children: [{ name: 'f', raw: 20 }], name: '.text', raw: 30, package: 'core' },
        ];
        const input = document({
            modules: [{ name: 'app', raw: 100, gzip: 50, routes: ['/'], sources }],
        });
        const report = weigh(['-'], { input });
        assert.deepEqual(names(report.routes), ['/']);
        assert.deepEqual(
            report.packages.map(({ name, raw, gzip }) => [name, raw, gzip]),
            [['core', 30, 15]],
        );
        assert.deepEqual(names(named(report.modules[0].sources, '.text').children), [
            '[unmapped]',
            'f',
        ]);
    });

    it('may nest very deeply', () => {
        const sources = `${'{"name":"d","raw":1,"children":['.repeat(20000)}${']}'.repeat(20000)}`;
        const input = `{"modules":[{"name":"deep","raw":1,"sources":[${sources}]}]}`;
        assert.equal(
            succeed(['size', '-', '--format', 'json'], { input }).match(/"d"/g).length,
            20000,
        );
        for (const format of ['text', 'html', 'svg']) {
            assert.match(succeed(['size', '-', '--format', format], { input }), /1 B raw/);
        }
    });

    const refusals = [
        [/schema 2.*newer flamesvg/, { schema: 2 }],
        [/expected the kind "size", found "profile"/, { kind: 'profile' }],
        [/needs a "name" and a "raw" size/, { modules: [{ name: 'a' }] }],
        [/at byte \d+: expected a count of bytes, found -1/, { modules: [{ name: 'a', raw: -1 }] }],
        [
            /add up to more "raw" bytes/,
            { modules: [{ name: 'a', raw: 1, sources: [{ name: 'b', raw: 2 }] }] },
        ],
        [/the module b is named but not listed/, { routes: [{ name: '/', modules: ['b'] }] }],
        [/without --top/, { total: { modules: 2 }, modules: [{ name: 'a', raw: 1 }] }],
    ];
    for (const [message, rest] of refusals) {
        it(`is refused: ${message}`, () =>
            refuse(['size', '-'], message, { input: document(rest) }));
    }
});
