// What a site's pages load, and which files of its folder count.

import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { succeed } from '../../support/program.js';
import {
    allModules,
    built,
    folderWith,
    mapped,
    named,
    names,
    warningsOf,
    weigh,
} from '../../support/sizes.js';

const script = (src) => `<script src="${src}"></script>`;

// The files of a report by use, which is what most tests here are about.
function uses(files, ...options) {
    const report = weigh([folderWith(files), ...options]);
    const lists = {
        loaded: names(report.modules),
        lazy: names(report.lazy.filter((module) => !module.untraced)),
        untraced: names(report.lazy.filter((module) => module.untraced)),
        unused: names(report.unused),
    };
    return Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0));
}

describe('a page', () => {
    const cases = {
        loaded: [
            '<SCRIPT SRC=a.js></SCRIPT>',
            "<script type=module src='./a.js?v=1&amp;x#y'></script>",
            '<script type="text/JavaScript; charset=utf-8" src=" /%61.js "></script>',
            '<link rel="modulepreload" href="a.js">',
            '<link rel="preload" as="script" href="a.js">',
            '<script type="module">import "./a.js"</script>',
            '<script type="importmap">{"imports":{"a":"./a.js"}}</script><script type="module">import "a"</script>',
            '<script type="importmap">{"imports":{"x/":"/"}}</script><script type="module">import "x/a.js"</script>',
            '<astro-island client="load" component-url="/a.js"></astro-island>',
            '<astro-island renderer-url="/a.js" client="idle"></astro-island>',
            '\ufeff<script src="a.js"></script>',
        ],
        lazy: [
            '<script nomodule src="a.js"></script>',
            '<link rel="prefetch" href="a.js">',
            '<my-island component-url="/a.js"></my-island>',
            '<astro-island client="visible" component-url="/a.js"></astro-island>',
            '<script>import("./a.js")</script>',
            '<script type="importmap">{"imports":{"k3":"/a.js"}}</script><script type="module">f(import.meta.resolve("k3"))</script>',
            '<script type="application/json">{"search":"a.js"}</script>',
            `<script>register(JSON.parse('["k3","a.js"]'))</script>`,
        ],
        unused: [
            '<!-- <script src="a.js"></script> -->',
            '<template><script src="a.js"></script></template>',
            '<script type="text/template">import "./a.js"</script>',
            '<a href="a.js">source</a>',
            '<script src="https://cdn.example/lib/a.js"></script>',
        ],
    };
    for (const [use, pages] of Object.entries(cases)) {
        for (const page of pages) {
            it(`leaves a.js ${use}: ${page}`, () => {
                assert.deepEqual(uses({ 'index.html': page, 'a.js': '1' }), { [use]: ['a.js'] });
            });
        }
    }

    it('follows imports, through cycles, and wasm that a loaded script names', () => {
        const files = {
            'index.html': `${script('js/a.js')}<style>@import "css/a.css";</style>`,
            'js/a.js': 'import"./b.js";fetch(base+"wasm/start.wasm");import("./later.js")',
            'js/b.js': 'export*from"./a.js";new Worker(new URL("./worker.js",import.meta.url))',
            'js/later.js': 'import"./b.js";import"./deep.js";fetch("later.wasm")',
            'css/a.css': '@import url(b.css);',
        };
        const empty = [
            'js/deep.js',
            'js/worker.js',
            'js/old.js',
            'css/b.css',
            'wasm/start.wasm',
            'wasm/later.wasm',
        ];
        assert.deepEqual(
            uses({ ...files, ...Object.fromEntries(empty.map((name) => [name, ''])) }),
            {
                loaded: ['css/a.css', 'css/b.css', 'js/a.js', 'js/b.js', 'wasm/start.wasm'],
                lazy: ['js/deep.js', 'js/later.js', 'js/worker.js', 'wasm/later.wasm'],
                unused: ['js/old.js'],
            },
        );
    });

    it('calls what a computed import may name untraced', () => {
        const files = {
            'index.html': script('a.js'),
            'a.js': 'import(`./locale/${l}.js`)',
            'old.js': '',
        };
        assert.deepEqual(uses({ ...files, 'locale/de.js': 'import"../base.js"', 'base.js': '' }), {
            loaded: ['a.js'],
            untraced: ['base.js', 'locale/de.js'],
            unused: ['old.js'],
        });
    });

    it('shares a file among the routes that load it', () => {
        const pages = {
            'a.html': script('s.js') + script('a.js'),
            'b.html': script('s.js'),
            'c.htm': script('s.js'),
        };
        const report = weigh([folderWith({ ...pages, 's.js': 'shared()', 'a.js': 'own()' })]);
        const [shared, own] = ['s.js', 'a.js'].map((name) => named(report.modules, name));
        assert.deepEqual(shared.routes, ['a.html', 'b.html', 'c.htm']);
        assert.ok(Math.abs(report.routes[0].share - (own.gzip + shared.gzip / 3)) < 1e-3);
    });
});

describe('a folder', () => {
    const served = {
        'under a prefix': { 'index.html': script('/shop/v2/js/a.js'), 'js/a.js': '' },
        'from a <base>': { 'x/y.html': `<base href="/shop/">${script('js/a.js')}`, 'js/a.js': '' },
        'from a subfolder': { 'dist/x/y.html': script('/js/a.js'), 'dist/js/a.js': '' },
        'from another host': {
            'index.html': script('//cdn.example/x/a.0123abcd.js'),
            'a.0123abcd.js': '',
        },
    };
    for (const [how, files] of Object.entries(served)) {
        it(`may be served ${how}`, () => assert.deepEqual(Object.keys(uses(files)), ['loaded']));
    }

    it('takes its prefix from --base-url where two would fit', () => {
        const files = {
            'index.html': script('https://cdn.example/js/a.js'),
            'js/a.js': '',
            'a.js': '',
        };
        assert.deepEqual(uses(files, '--base-url', 'https://cdn.example/js').loaded, ['a.js']);
        files['index.html'] = script('/js/a.js');
        assert.deepEqual(uses(files).loaded, ['js/a.js']);
        assert.deepEqual(uses(files, '--base-url', '/js/').loaded, ['a.js']);
    });

    it('suggests the --base-url of another host that its paths fit', () => {
        const dir = folderWith({
            'index.html': script('https://cdn.example/v2/js/a.js'),
            'js/a.js': '',
        });
        assert.match(warningsOf(dir), /give --base-url https:\/\/cdn.example\/v2\/\n/);
    });

    it('does not take a missing file for one with the same name elsewhere', () => {
        const files = {
            'index.html': script('/b.js') + script('/gone/a.js'),
            'a.js': '',
            'b.js': '',
        };
        assert.deepEqual(uses(files), { loaded: ['b.js'], unused: ['a.js'] });
        assert.match(
            warningsOf(folderWith(files)),
            /index.html loads \/gone\/a.js, which is not in/,
        );
    });

    it('has every file in modules when it has no pages', () => {
        const files = { 'a.js': '', 'b.css': '', 'node_modules/c.js': '', '.git/d.js': '' };
        assert.deepEqual(uses(files), { loaded: ['a.js', 'b.css'] });
    });

    it('is never left, by a reference, a link or a source map', () => {
        const { code, map } = mapped([[['outside-source.js', 'x()']]]);
        const dir = folderWith({
            'site/index.html': ['../outside.js', 'link.js', 'up/outside.js', 'alias/a.js']
                .map(script)
                .join(''),
            'site/js/a.js': `${code}\n//# sourceMappingURL=../../outside.map`,
            'outside.js': 'outside()',
            'outside.map': map,
        });
        const links = {
            'link.js': '../outside.js',
            up: '..',
            alias: 'js',
            'js/a.js.map': '../../outside.map',
        };
        for (const [name, target] of Object.entries(links))
            symlinkSync(target, path.join(dir, 'site', name));
        const report = weigh([path.join(dir, 'site')]);
        assert.deepEqual(names(allModules(report)), ['js/a.js']);
        assert.deepEqual(report.routes[0].modules, ['js/a.js']);
        assert.doesNotMatch(JSON.stringify(allModules(report)), /outside/);
        assert.equal(weigh([path.join(dir, 'site/link.js')]).total.raw, 9, 'unless it is named');
    });

    it('is told from another by its path', () => {
        const cwd = folderWith({ 'x/a.js': '1', 'y/a.js': '1' });
        const report = weigh(['x', 'y/a.js'], { cwd });
        assert.deepEqual(report.duplicates, [
            { names: ['x/a.js', 'y/a.js'], raw: 1, gzip: 21, wasted: 21 },
        ]);
    });

    it('gives the same bytes on any number of threads', () => {
        const on = (jobs) =>
            succeed(['size', built('esbuild/dist'), '--format', 'html', '--jobs', jobs]);
        assert.equal(on('1'), on('5'));
    });
});
