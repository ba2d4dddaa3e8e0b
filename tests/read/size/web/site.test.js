// Import maps, precompressed files, lazy entries, assets, and which folder is the site.

import assert from 'node:assert/strict';
import path from 'node:path';
import { describe, it } from 'node:test';
import { brotliCompressSync, gzipSync } from 'node:zlib';

import { flamesvg, refuse, succeed } from '../../../support/program.js';
import {
    allModules,
    folderWith,
    mapped,
    named,
    names,
    ownedBytes,
    routesOf,
    warningsOf,
    weigh,
} from '../../../support/sizes.js';

const script = (src) => `<script type="module" src="${src}"></script>`;
const importMap = (map) => `<script type="importmap">${JSON.stringify(map)}</script>`;
const weighFiles = (files, ...options) => weigh([folderWith(files), ...options]);
const empty = (...files) => Object.fromEntries(files.map((name) => [name, '']));

describe('an import map', () => {
    it('belongs to its page', () => {
        const page = (lib) => importMap({ imports: { lib } }) + script('app.js');
        const report = weighFiles({
            'a.html': page('./one.js'),
            'b.html': page('/two.js'),
            'c.html': page('https://cdn.example/lib.js'),
            'app.js': 'import "lib"',
            'two.js': 'import "./deep.js"',
            ...empty('one.js', 'deep.js'),
        });
        assert.deepEqual(routesOf(report), {
            'a.html': ['app.js', 'one.js'],
            'b.html': ['app.js', 'deep.js', 'two.js'],
            'c.html': ['app.js'],
        });
    });

    it('has addresses for keys, under a prefix, and its narrowest scope wins', () => {
        const map = {
            imports: { lib: '/shop/new.js', '/shop/old/b.js': '/shop/b2.js', 'x/': './x1/' },
            scopes: { '/shop/': { 'x/': '/shop/x2/' }, './old/': { lib: '/shop/old/lib.js' } },
        };
        const report = weighFiles({
            'index.html': importMap(map) + script('/shop/old/a.js'),
            'old/a.js': 'import "lib"; import "./b.js"; import "x/y.js"',
            ...empty('new.js', 'old/lib.js', 'old/b.js', 'b2.js', 'x1/y.js', 'x2/y.js'),
        });
        assert.deepEqual(names(report.modules), ['b2.js', 'old/a.js', 'old/lib.js', 'x2/y.js']);
    });
});

describe('a precompressed file', () => {
    const { code, map } = mapped([[['src/a.js', `import "./b.js"; ${'f();'.repeat(99)}`]]]);
    const files = { 'index.html': script('a.js'), 'a.js': code, 'a.js.map': JSON.stringify(map) };
    const plain = weighFiles({ ...files, 'b.js': 'b()' });
    const packed = (ending, pack) =>
        Object.fromEntries(
            Object.entries({ ...files, 'b.js': 'b()' }).map(([name, text]) => [name + ending, pack(text)]),
        );
    const cases = {
        'with gzip': packed('.gz', gzipSync),
        'with brotli': packed('.br', brotliCompressSync),
        'under its plain name': packed('', gzipSync),
        'beside its plain file': { ...files, 'b.js': 'b()', ...packed('.gz', gzipSync) },
    };
    for (const [how, site] of Object.entries(cases)) {
        it(`weighs as its content does, ${how}`, () => {
            const report = weighFiles(site);
            assert.deepEqual([report.total, report.unused], [plain.total, []]);
            assert.deepEqual(names(report.routes), ['index.html']);
            assert.deepEqual(ownedBytes(report.modules[0]), { 'src/a.js': code.length });
        });
    }

    it('is refused when it is cut off', () => {
        const dir = folderWith({ 'a.js.gz': gzipSync(code).subarray(0, 30) });
        refuse(['size', dir], /a.js.gz: .* the gzip data is cut off/);
    });
});

describe('the sources of maps', () => {
    const withMap = (name, source) => {
        const { code, map } = mapped([[[source, 'f()']]]);
        return { [name]: code, [`${name}.map`]: map };
    };
    const sourcesOf = (...files) =>
        weighFiles(Object.assign({}, ...files))
            .modules.flatMap((module) => names(module.sources))
            .filter((name) => !name.startsWith('['))
            .sort();

    it('are one file wherever a path to it starts', () => {
        const files = [withMap('a.js', '../src/x.js'), withMap('js/b.js', '../../src/x.js')];
        assert.deepEqual(sourcesOf(...files), ['src/x.js', 'src/x.js']);
    });

    it('are two files where one path leads to two places', () => {
        const files = [withMap('a.js', '../src/x.js'), withMap('js/b.js', '../src/x.js')];
        assert.deepEqual(sourcesOf(...files), ['../src/x.js', 'src/x.js']);
        const compiled = [withMap('a/index.js', 'index.ts'), withMap('b/index.js', 'index.ts')];
        assert.deepEqual(sourcesOf(...compiled), ['a/index.ts', 'b/index.ts']);
    });

    it('are not believed when the map points past its file', () => {
        const { map } = mapped([[['a.js', 'a'.repeat(50)], ['b.js', 'b']]]);
        const dir = folderWith({ 'm.js': 'short()', 'm.js.map': map });
        assert.match(warningsOf(dir), /m.js is counted whole.*does not fit/);
        assert.deepEqual(ownedBytes(weigh([dir]).modules[0]), {});
    });

    it('are completed by metadata', () => {
        const data = JSON.stringify({ prices: 'x'.repeat(300) });
        const { code, map } = mapped([[['src/a.js', 'f();'], [null, `var d=${data};`]]]);
        const inputs = { 'src/a.js': { bytesInOutput: 4 }, 'src/d.json': { bytesInOutput: 313 } };
        const dir = folderWith({
            'dist/a.js': code,
            'dist/a.js.map': map,
            'meta.json': { outputs: { 'dist/a.js': { bytes: code.length, inputs } } },
        });
        const [module] = weigh(['dist', 'meta.json'], { cwd: dir }).modules;
        assert.deepEqual(ownedBytes(module), { 'src/a.js': 4, 'src/d.json': 313 });
    });
});

describe("webpack's stats of several configurations", () => {
    const configuration = (name, size) => ({
        name,
        outputPath: `/kiln/dist/${name}`,
        assets: [{ name: 'main.js', size }, { name: 'main.js.gz', size: 1 }],
        chunks: [{ id: 1, initial: true, files: ['main.js'] }],
        modules: [{ name: `./src/${name}.js`, size, chunks: [1] }],
        entrypoints: { main: { chunks: [1], assets: ['main.js'] } },
    });
    const stats = JSON.stringify({ children: [configuration('web', 9), configuration('node', 2)] });

    it('keep their files and entry points apart, also amid a log', () => {
        for (const input of [stats, `\r\n> build\r\n[plugin] ready\r\n${stats}\r\nDone.`]) {
            assert.deepEqual(routesOf(weigh(['-'], { input })), {
                'web/main': ['web/main.js'],
                'node/main': ['node/main.js'],
            });
        }
    });

    it("explain one configuration's folder", () => {
        const dir = folderWith({ 'main.js': 'f(1,2,3);' });
        const report = weigh([dir, '-'], { input: stats });
        assert.deepEqual(ownedBytes(report.modules[0]), { 'src/web.js': 9 });
    });
});

describe('a single-page app', () => {
    const files = {
        'index.html': `${script('/a/main.js')}<link rel=stylesheet href=/a/main.css>
            <img srcset="/logo.png 1x, /big.png 2x"><a href="/unnamed.png">`,
        'a/main.js': `const __vite__mapDeps=(i,m=__vite__mapDeps,d=(m.f||(m.f=["a/cart.js","a/cart.css"])))=>i.map(i=>d[i]);
            p(()=>import("./cart.js"),__vite__mapDeps([0,1]))`,
        'a/cart.js': 'import "./main.js"; import "./money.js"',
        'a/main.css': '@font-face{src:URL(../f.woff2?v=1)} /* url(../unnamed.png) */',
        ...empty('a/money.js', 'a/cart.css'),
        'logo.png': '1',
        'big.png': '22',
        'f.woff2': '333',
        'unnamed.png': '4444',
    };

    it('has a lazy entry with what opening it adds, named by the manifest in its folder', () => {
        const manifest = { 'src/Cart.jsx': { file: 'a/cart.js', isDynamicEntry: true } };
        const cases = { 'a/cart.js': files, 'src/Cart.jsx': { ...files, '.vite/manifest.json': manifest } };
        for (const [name, site] of Object.entries(cases)) {
            assert.deepEqual(
                weighFiles(site).lazy_entries.map((entry) => [entry.name, entry.modules.sort()]),
                [[name, ['a/cart.css', 'a/cart.js', 'a/money.js']]],
            );
        }
    });

    it('has the images and fonts that it names as assets, and says what is left out', () => {
        const report = weighFiles(files);
        assert.deepEqual(names(report.assets), ['big.png', 'f.woff2', 'logo.png']);
        assert.deepEqual(named(report.assets, 'f.woff2').routes, ['index.html']);
        assert.deepEqual(report.left_out, { raw: files['index.html'].length + 4, files: 2 });
    });
});

describe('a file that is not in the build', () => {
    const files = {
        'index.html': script('a.js') + script('/stats/t.js?key=HUNTER2') + script('//u:HUNTER2@cdn.example/x.js'),
        'a.js': '',
        'old.js': 'import "./gone.js"',
    };

    it('is missing if a page loads it, unless it is external', () => {
        const dir = folderWith(files);
        assert.deepEqual(weigh([dir]).missing, [{ address: '/stats/t.js', from: 'index.html' }]);
        const budget = ['size', dir, '--budget=total<=1MB'];
        assert.equal(flamesvg(budget).status, 2);
        assert.equal(flamesvg([...budget, '--external', '/stats/*']).status, 0);
    });

    it('is named without its secrets', () => {
        const { stdout, stderr } = flamesvg(['size', folderWith(files), '--format=md']);
        assert.match(stderr, /\/\/cdn.example\/x.js/);
        assert.doesNotMatch(stdout + stderr, /HUNTER2/);
    });
});

describe('the folder to weigh', () => {
    const site = { 'index.html': script('a.js'), 'a.js': 'a()' };
    const inside = (folder) =>
        Object.fromEntries(Object.entries(site).map(([name, text]) => [`${folder}/${name}`, text]));

    it("is a project's build, and the report says which", () => {
        const cwd = folderWith({ 'package.json': {}, ...inside('src'), ...inside('build'), 'dist/x.js': '' });
        assert.match(succeed(['--analyze'], { cwd }), /^Size of build\b/);
        assert.deepEqual(names(allModules(weigh([cwd]))), ['a.js']);
        assert.equal(weigh([folderWith({ ...site, ...inside('build') })]).routes.length, 2);
    });

    const noSites = {
        'a server beside a page': { ...site, server: 'x'.repeat(5000) },
        'an unpacked package': { 'package.json': {}, 'dist/a.js': 'a()', 'README.md': 'text' },
    };
    for (const [what, files] of Object.entries(noSites)) {
        it(`is weighed as files if it is ${what}`, () => {
            const dir = folderWith(files);
            assert.deepEqual(weigh([dir]).modules, weigh([dir, '--from=files']).modules);
            assert.match(warningsOf(dir), /weighed as files/);
            assert.equal(path.basename(weigh([dir, '--from=web']).modules[0].name), 'a.js');
        });
    }
});
