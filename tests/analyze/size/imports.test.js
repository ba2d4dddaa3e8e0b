// Chains of imports: each ends at a route that loads that copy of the source.

import assert from 'node:assert/strict';
import path from 'node:path';
import { it } from 'node:test';

import { succeed } from '../../support/program.js';
import { allModules, built, folderWith, named, weigh } from '../../support/sizes.js';

// esbuild's metafile for entry points that are bundled apart. `graph` says who imports whom.
function metafile(graph, entries) {
    const reach = (name) => [name, ...(graph[name] ?? []).flatMap(reach)];
    const inputs = entries.flatMap(reach).map((name) => {
        const imports = (graph[name] ?? []).map((to) => ({ path: to, kind: 'import-statement' }));
        return [name, { bytes: 10, imports }];
    });
    const outputs = entries.map((entry) => [
        `out/${path.basename(entry)}`,
        {
            imports: [],
            entryPoint: entry,
            inputs: Object.fromEntries(reach(entry).map((name) => [name, { bytesInOutput: 10 }])),
            bytes: 10 * reach(entry).length,
        },
    ]);
    const content = { inputs: Object.fromEntries(inputs), outputs: Object.fromEntries(outputs) };
    return path.join(folderWith({ 'meta.json': content }), 'meta.json');
}

it('follows each copy from its own entry point, though another is nearer', () => {
    const graph = {
        'src/near.js': ['src/lib.js'],
        'src/far.js': ['src/one.js'],
        'src/one.js': ['src/two.js'],
        'src/two.js': ['src/lib.js'],
    };
    const file = metafile(graph, ['src/near.js', 'src/far.js']);
    const chainIn = (module) => {
        const source = named(named(weigh([file]).modules, module).sources, 'src/lib.js');
        return [source.imported_by, source.imported_for];
    };
    assert.deepEqual(chainIn('near.js'), [['src/near.js'], 'src/near.js']);
    assert.deepEqual(chainIn('far.js'), [['src/two.js', 'src/one.js', 'src/far.js'], 'src/far.js']);
});

it("takes webpack's reasons for the importers that are not the issuer", () => {
    const from = (resolvedModule) => ({ resolvedModule, type: 'harmony import specifier' });
    const entry = (id) => ({
        name: `./${id}.js`,
        size: 9,
        chunks: [id],
        reasons: [{ type: 'entry' }],
    });
    const ids = ['a', 'b'];
    const stats = {
        assets: ids.map((id) => ({ name: `${id}.out.js`, size: 18 })),
        chunks: ids.map((id) => ({ id, initial: true, files: [`${id}.out.js`] })),
        entrypoints: Object.fromEntries(
            ids.map((id) => [id, { chunks: [id], assets: [`${id}.out.js`] }]),
        ),
        modules: [
            ...ids.map(entry),
            {
                name: './lib.js',
                size: 9,
                chunks: ids,
                issuerName: './a.js',
                reasons: [from('./a.js'), from('./b.js')],
            },
        ],
    };
    const { modules } = weigh(['-', '--from=webpack'], { input: JSON.stringify(stats) });
    for (const id of ids) {
        const lib = named(named(modules, `${id}.out.js`).sources, 'lib.js');
        assert.deepEqual([lib.imported_by, lib.imported_for], [[`${id}.js`], id]);
    }
});

it('says how many links a shortened chain leaves out', () => {
    const graph = Object.fromEntries([0, 1, 2, 3, 4, 5].map((i) => [`${i}.js`, [`${i + 1}.js`]]));
    assert.match(succeed(['size', metafile(graph, ['0.js'])]), /5.js ← 4.js ← 3 more ← 0.js\n/);
});

const builds = {
    esbuild: 'esbuild/meta.json',
    webpack: 'webpack/stats.json',
    vite: 'vite/dist/.vite/manifest.json',
};
for (const [bundler, metadata] of Object.entries(builds)) {
    it(`names a route that loads the module, for ${bundler}`, () => {
        const paths = [built(`${bundler}/dist`), built(metadata)];
        const explained = allModules(weigh(paths))
            .filter(({ routes }) => routes.length > 0)
            .flatMap((module) =>
                module.sources
                    .filter((source) => source.imported_by)
                    .map((source) => [module, source]),
            );
        assert.ok(explained.length > 3);
        for (const [module, source] of explained) {
            assert.ok(module.routes.includes(source.imported_for), source.name);
            assert.equal(source.chunks_only ?? false, bundler === 'vite');
        }
        assert.equal(succeed(['size', ...paths]).includes('chunks only: '), bundler === 'vite');
    });
}
