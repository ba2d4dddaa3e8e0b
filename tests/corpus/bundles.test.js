// Real builds, against what a browser loaded from them and what other decoders and zlib say.

import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { describe, it } from 'node:test';

import { corpusPath, flamesvg } from '../support/program.js';
import { allModules, named, names, ownedBytes, sum, weigh } from '../support/sizes.js';

const at = (name) => corpusPath(`bundles/${name}`);
const expectedIn = (build) => JSON.parse(readFileSync(at(`${build}/expected.json`), 'utf8'));
const sorted = (list) => [...list].sort();
const plainName = (source) =>
    decodeURIComponent(source).replace(/^(webpack:\/\/[^/]*\/)?(\.\.?\/)*/, '');
const metadata = { esbuild: 'meta.json', vite: 'dist/.vite/manifest.json', webpack: 'stats.json' };

function checkFiles(report, expected) {
    const wanted = Object.keys(expected.files).filter((name) => /\.(js|css|wasm)$/.test(name));
    assert.deepEqual(names(allModules(report)), sorted(wanted));
    for (const module of allModules(report)) {
        const { raw, gzip, brotli, sources } = expected.files[module.name];
        assert.deepEqual(
            [module.raw, module.gzip, module.brotli],
            [raw, gzip, brotli],
            module.name,
        );
        // The expected results do not divide a wasm file, whose sections we list.
        if (module.name.endsWith('.wasm')) continue;
        const owners = Object.entries(sources ?? {}).filter(
            ([name, bytes]) => name !== '[null]' && bytes,
        );
        const owned = Object.fromEntries(owners.map(([name, bytes]) => [plainName(name), bytes]));
        assert.deepEqual(ownedBytes(module), owned, module.name);
    }
}

// Each estimate of a saving, beside the truth.
function savingErrors(report, expected) {
    return allModules(report).flatMap((module) =>
        Object.entries(expected.files[module.name].gzip_saved_if_removed ?? {}).flatMap(
            ([name, real]) => {
                const estimate = module.sources.find(
                    (s) => s.name === plainName(name),
                )?.saved_if_removed;
                return estimate ? [{ real, error: Math.abs(estimate - real) }] : [];
            },
        ),
    );
}

const builds = Object.keys(metadata).flatMap((bundler) => [bundler, `${bundler}/next`]);

for (const build of builds) {
    describe(build, () => {
        const bundler = build.split('/')[0];
        const [dist, account] = [at(`${build}/dist`), at(`${build}/${metadata[bundler]}`)];
        const expected = expectedIn(build);
        const report = weigh([dist, account, '--brotli']);

        it('has the sizes of every file and source', () =>
            checkFiles(weigh([dist, '--brotli']), expected));

        if (bundler === 'webpack') {
            it('names the JSON that its map leaves out', () => {
                const catalog = allModules(report).find(({ name }) => name.includes('catalog'));
                assert.ok(ownedBytes(catalog)['src/data/products.json'] > catalog.raw / 2);
            });
        }

        it('has what a browser loads for each route', () => {
            const folderOnly = weigh([dist]);
            assert.deepEqual(report.total, expected.total);
            assert.deepEqual(names(report.routes), sorted(Object.keys(expected.routes)));
            for (const route of report.routes) {
                const want = expected.routes[route.name];
                assert.deepEqual(sorted(route.modules), sorted(want.modules));
                assert.deepEqual(sorted(route.lazy), sorted(want.lazy));
                assert.deepEqual(
                    [route.raw, route.gzip, route.brotli],
                    [want.raw, want.gzip, want.brotli],
                );
                assert.ok(Math.abs(route.share - want.share) < 2e-4);
                const traced = named(folderOnly.routes, route.name);
                assert.deepEqual(traced.modules, route.modules);
                assert.deepEqual(traced.lazy, bundler === 'webpack' ? [] : route.lazy);
            }
            for (const { unused } of [report, folderOnly]) {
                assert.deepEqual(names(unused), sorted(expected.never_requested));
            }
            const untraced = folderOnly.lazy.filter((module) => module.untraced);
            assert.deepEqual(names(untraced), bundler === 'webpack' ? names(report.lazy) : []);
        });

        it('has the packages and duplicates', () => {
            assert.deepEqual(names(report.packages), sorted(new Set(names(expected.packages))));
            for (const found of report.packages) {
                const copies = expected.packages.filter(({ name }) => name === found.name);
                assert.equal(found.raw, sum(copies, 'raw'));
                assert.deepEqual(
                    sorted(found.copies.map(({ path, version }) => `${path} ${version}`)),
                    sorted(
                        copies.map(
                            (c) => `${c.path} ${c.path.includes('.pnpm') ? c.version : undefined}`,
                        ),
                    ),
                );
                assert.equal(found.wasted > 0, expected.duplicate_packages.includes(found.name));
            }
            assert.deepEqual(
                report.duplicates.map((twins) => sorted(twins.names)),
                expected.duplicates,
            );
            assert.deepEqual(
                Object.fromEntries(report.repeated_sources.map((s) => [s.name, sorted(s.modules)])),
                expected.sources_in_several_files,
            );
        });

        it('estimates savings within 50 bytes', (t) => {
            const estimates = savingErrors(report, expected);
            const errors = estimates.map(({ error }) => error).sort((a, b) => a - b);
            const large = estimates
                .filter(({ real }) => real >= 1000)
                .map(({ real, error }) => error / real);
            t.diagnostic(
                `${errors.length} estimates: median error ${errors[errors.length >> 1]} B, worst ${errors.at(-1)} B; ` +
                    `worst from 1 kB up ${(100 * Math.max(...large)).toFixed(1)}%`,
            );
            assert.ok(estimates.length >= 20);
            for (const { real, error } of estimates) assert.ok(error <= 50, `${error} of ${real}`);
        });

        it('has the routes of the metadata alone', () => {
            const alone = weigh([account]);
            const scripts = (modules) =>
                sorted(modules.filter((name) => !name.endsWith('.wasm'))).join();
            assert.deepEqual(
                sorted(
                    alone.routes.map((route) => `${scripts(route.modules)} ${sorted(route.lazy)}`),
                ),
                sorted(
                    Object.values(expected.routes).map(
                        (r) => `${scripts(r.bundler_initial)} ${sorted(r.lazy)}`,
                    ),
                ),
            );
            for (const module of allModules(alone))
                assert.equal(module.raw, expected.files[module.name].raw);
        });

        it('explains an import', () => {
            const sources = allModules(report).flatMap((module) => module.sources);
            const chain = sources.find((source) =>
                source.name.endsWith('spark-chart/axis.js'),
            ).imported_by;
            assert.match(chain[0], /spark-chart\/index\.js$|^src\/lazy\/report\.js$/);
            assert.match(chain.at(-1), /^src\/pages\/|\.html$/);
        });

        if (!existsSync(at(`${build}/next`))) return;
        it('finds what changed in the next revision, and no phantoms', () => {
            const { changes } = weigh([at(`${build}/next/dist`), '--baseline', dist]);
            const inScope = (scope) => changes.filter((change) => change.scope === scope);
            const sources = inScope('source');
            assert.deepEqual(names(sources.filter((c) => !c.before.raw || !c.after.raw)), [
                'src/lib/profile.js',
            ]);
            assert.ok(
                named(sources, 'src/shell.js').after.raw >
                    named(sources, 'src/shell.js').before.raw,
            );
            assert.ok(sources.some(({ name }) => name.endsWith('spark-chart/line.js')));
            // The rest is the bundler's glue, which names chunks and imports.
            for (const { name, before, after } of sources.filter((c) => c.after.raw > 0)) {
                assert.ok(Math.abs(after.raw - before.raw) < 30, name);
            }
            assert.equal(inScope('module').filter((change) => !change.before.raw).length, 1);
            assert.equal(inScope('module').filter((change) => !change.after.raw).length, 0);
        });
    });
}

describe('source maps', () => {
    it('divide every script as the reference decoder does', () => {
        checkFiles(weigh([at('maps/dist'), '--brotli']), expectedIn('maps'));
    });

    it('are warned about when missing, broken or suspiciously coarse', () => {
        const warned = (build) =>
            flamesvg(['size', at(`${build}/dist`)]).stderr.match(/(?<=warning: )[^ :]+/g);
        assert.deepEqual(warned('maps'), [
            '966.71db1579.chunk.js',
            'missing-map.js',
            'truncated-map.js',
        ]);
        assert.deepEqual(warned('vite'), ['assets/catalog-7oJhAkTs.js']);
        assert.equal(warned('esbuild'), null);
    });
});
