// Baselines as release 0.1.0 wrote them for frameworks, whose routes it did not know.

import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { flamesvg, refuse, succeed } from '../../support/program.js';
import { folderWith, mapped, moduleOf, saved, weigh } from '../../support/sizes.js';

const changesOf = (args) =>
    weigh(args).changes.map(({ scope, name, before, after }) => [scope, name, after.raw - before.raw]);

describe('Next.js', () => {
    const build = (home, pot, more) =>
        folderWith({
            BUILD_ID: '1',
            'server/pot.js': 'secret()',
            'build-manifest.json': {
                pages: { '/_app': [], '/': ['static/home.js'], '/pot/[id]': ['static/chunks/pot.js'] },
            },
            'static/home.js': 'h'.repeat(home),
            'static/chunks/pot.js': 'p'.repeat(pot),
            ...more,
        });
    const baseline = saved({
        routes: ['index', '404'].map((page) => ({
            name: `server/pages/${page}.html`,
            modules: ['static/home.js'],
        })),
        modules: [{ name: 'static/home.js', raw: 1000 }],
        unused: [
            { name: 'static/chunks/pot.js', raw: 2000 },
            moduleOf('server/pot.js', [['node_modules/clay/index.js', 9000]]),
        ],
    });
    const against = (...sizes) => [build(...sizes), '--baseline', baseline, '--metric=raw'];

    it('finds no change in the same build', () =>
        assert.deepEqual(changesOf(against(1000, 2000)), []));

    it('does not compare a page whose tags name only some of its files', () => {
        const payload = String.raw`self.__next_f.push([1,"2:I[1,[\"/_next/static/chunks/pot.js\"]]"])`;
        const args = against(1000, 2000, {
            'server/pages-manifest.json': { '/': 'pages/index.html' },
            'server/pages/index.html': `<html id="__next_error__">
                <script src="/_next/static/home.js"></script><script>${payload}</script>`,
        });
        assert.equal(weigh(args).routes.find(({ name }) => name === '/').raw, 3000);
        assert.deepEqual(changesOf(args), []);
    });

    it('compares prerendered pages, files and all, and says what it cannot', () => {
        assert.deepEqual(changesOf(against(1300, 2500)), [
            ['all', 'all', 800],
            ['route', '/', 300],
            ['module', 'static/chunks/pot.js', 500],
            ['module', 'static/home.js', 300],
        ]);
        assert.match(
            succeed(['size', '-q', ...against(1000, 2500)]),
            /total and some routes not compared; all code \+500 B[^]*: static\/chunks\/pot.js \(\+500 B\)/,
        );
    });

    it('judges growth only where the baseline has the size', () => {
        const statusOf = (rule) => flamesvg(['size', ...against(1300, 2500), '--budget', rule]).status;
        const rules = ['route:/<=+300B', 'route:/<=+299B', 'all<=+799B', 'route:*<=2500B'];
        assert.deepEqual(rules.map(statusOf), [0, 1, 1, 0]);
        for (const rule of ['total<=+1MB', 'route:*<=+1MB'])
            refuse(['size', '-q', ...against(1000, 2000), '--budget', rule], /write it again/);
    });

    it("bans a package though the framework's own code has an empty map", () => {
        const { code, map } = mapped([[['node_modules/clay/index.js', 'knead()']]]);
        const folder = build(9000, 0, {
            'static/home.js.map': { version: 3, sources: [], names: [], mappings: '' },
            'static/chunks/pot.js': code,
            'static/chunks/pot.js.map': map,
        });
        const statusOf = (name) => flamesvg(['size', folder, `--budget=no package:${name}`]).status;
        assert.deepEqual(['clay', 'glaze'].map(statusOf), [1, 0]);
        assert.match(flamesvg(['size', folder]).stderr, /9.00 kB of the scripts have no source map/);
    });
});

it("takes Angular's page for the same route, and its packages for no new ones", () => {
    const { code, map } = mapped([[['node_modules/clay/index.js', 'knead()']]]);
    const folder = folderWith({
        '3rdpartylicenses.txt': '',
        'prerendered-routes.json': { routes: {} },
        'browser/index.html': '<script src="main.js" type="module"></script>',
        'browser/main.js': code,
        'browser/main.js.map': map,
    });
    const baseline = saved({
        modules: [{ name: 'browser/main.js', raw: code.length, routes: ['browser/index.html'] }],
    });
    const args = [folder, '--baseline', baseline, '--metric=raw', '--budget=route:index.html<=+0B'];
    assert.deepEqual(changesOf(args), []);
});
