// The routes of each framework, from the smallest builds that have its manifests.

import assert from 'node:assert/strict';
import path from 'node:path';
import { describe, it } from 'node:test';

import { refuse, succeed } from '../../../support/program.js';
import { allModules, folderWith, mapped, names, routesOf, warningsOf, weigh } from '../../../support/sizes.js';

const empty = (folder, list) =>
    Object.fromEntries(list.split(' ').map((name) => [`${folder}/${name}`, '/**/']));
const scripts = (...list) => list.map((src) => `<script src="${src}"></script>`).join('');

// `want` has the base names of each route's files, with a "~" first if it is an upper bound.
function check(files, want) {
    const report = weigh([folderWith(files)]);
    const got = report.routes.map(({ name, modules, upper_bound: isBound }) => [
        name,
        (isBound ? '~' : '') + modules.map((module) => path.basename(module)).sort().join(' '),
    ]);
    assert.deepEqual(Object.fromEntries(got), want);
    assert.deepEqual(report.missing ?? [], []);
    assert.ok(!names(allModules(report)).some((name) => name.startsWith('server/')));
}

const refuses = (files, message) => refuse(['size', folderWith(files)], message);

describe('Next.js', () => {
    const common = {
        BUILD_ID: '1',
        'diagnostics/framework.json': {},
        'app-path-routes-manifest.json': {
            '/page': '/',
            '/(shop)/pot/[id]/page': '/pot/[id]',
            '/api/stock/route': '/api/stock',
        },
        'build-manifest.json': {
            rootMainFiles: ['static/main.js'],
            lowPriorityFiles: [],
            pages: { '/_app': ['static/app.js'], '/old': ['static/old.js'] },
        },
        'prerender-manifest.json': { routes: { '/': { srcRoute: '/' } } },
        'server/app/index.html': scripts('/shop/_next/static/main.js'),
        'server/app/left-by-a-server.html': scripts('/shop/_next/static/old.js'),
        'server/chunks/1.js': 'secret()',
        ...empty('static', 'main.js app.js old.js pot.css chart.js'),
    };
    const manifestOf = (page) => `server/app${page}_client-reference-manifest.js`;
    const want = { '/': 'main.js', '/old': 'app.js old.js' };

    const turbopack = {
        ...common,
        [manifestOf('/page')]: 'm["/page"] = {clientModules:{},entryCSSFiles:{},entryJSFiles:{}};',
        [manifestOf('/(shop)/pot/[id]/page')]: `(() => { const p = "static/", s = [p+"pot.js", p+"pot.css"];
            const e = (id) => ({ id }), m = {"clientModules":{"a":e(1)},"entryJSFiles":{"a":[s[0]]},
            "entryCSSFiles":{"a":[{"path":s[1],"inlined":false},{"path":"static/x.css","inlined":true}]}};
            (globalThis.__RSC_MANIFEST ??= {})["/pot"] = m; })();`,
        'server/app/(shop)/pot/[id]/page/react-loadable-manifest.json': {
            7: { id: 7, files: ['static/chart.js'] },
        },
        'static/pot.js': '',
    };

    it('under Turbopack', () =>
        check(turbopack, { ...want, '/pot/[id]': '~chart.js main.js pot.css pot.js' }));

    it('under webpack, whose manifests have the files of other pages too', () => {
        const manifest = `globalThis.__RSC_MANIFEST["/x"]=${JSON.stringify({
            clientModules: {
                '/app/Home.js': { id: 1, chunks: ['5', 'static/chunks/app/page-1.js'] },
                '/app/Pot.js': { id: 2, chunks: ['6', 'static/chunks/app/(shop)/pot/%5Bid%5D/page-2.js'] },
            },
            entryCSSFiles: {
                '/app/': [],
                '/app/app/page': [],
                '/app/app/(shop)/layout': ['static/pot.css'],
                '/app/app/(shop)/pot/[id]/page': [],
            },
        })}`;
        const files = {
            ...common,
            [manifestOf('/page')]: manifest,
            [manifestOf('/(shop)/pot/[id]/page')]: manifest,
            'react-loadable-manifest.json': {
                'Pot.js -> ./Chart': { id: 7, files: ['static/chart.js'] },
                'Pot.js -> ./print': { id: 8, files: ['static/print.js'] },
            },
            ...empty('static', 'print.js chunks/app/page-1.js'),
            'static/chunks/app/(shop)/pot/[id]/page-2.js': `self.webpackChunk.push(()=>{
                click(()=>r.e(8).then(r.bind(r,8)));d(()=>r.e(7).then(r.bind(r,7)),{loadableGenerated:{}})})`,
        };
        check(files, { ...want, '/pot/[id]': '~chart.js main.js page-2.js pot.css' });
        assert.deepEqual(names(weigh([folderWith(files)]).lazy_entries), ['print']);
    });

    it('counts what React.lazy renders, which no page names', () => {
        const main = `x=(0,r.lazy)(()=>a.A(5));click(()=>a.A(6))},
            5,a=>{a.v(b=>Promise.all(["static/chart.js"].map(l)))},6,a=>{a.v(b=>Promise.all(["static/old.js"].map(l)))}`;
        check(
            { ...turbopack, 'static/main.js': main },
            { ...want, '/': '~chart.js main.js', '/pot/[id]': '~chart.js main.js pot.css pot.js' },
        );
    });

    it('has a lazy entry for each import() under Turbopack, though two end in one file', () => {
        const loader = (id, file) => `${id},a=>{a.v(b=>Promise.all(["static/${file}","static/both.js"].map(l)))}`;
        const files = {
            ...turbopack,
            'static/main.js': [loader(5, 'a.js'), loader(6, 'b.js'), loader(7, 'b.js')].join(),
            'static/a.js': 'x'.repeat(100),
            'static/b.js': 'x'.repeat(20),
            'static/both.js': 'x'.repeat(3),
        };
        assert.deepEqual(weigh([folderWith(files), '--metric=raw']).lazy_entries.map(({ raw }) => raw), [103, 23]);
    });

    it('counts a lazyOnload script, which only the payload of a page names', () => {
        const props = [{ src: '/_next/static/chart.js', strategy: 'lazyOnload' }, { strategy: 'lazyOnload' }, { src: '/no.js' }];
        const page = `${scripts('/_next/static/main.js')}<script>self.__next_f.push([1,${JSON.stringify(JSON.stringify(props))}])</script>`;
        check(
            { ...turbopack, 'server/app/index.html': page },
            { ...want, '/': 'chart.js main.js', '/pot/[id]': '~chart.js main.js pot.css pot.js' },
        );
    });

    it('has the public files of its project, under a base path', () => {
        const page = 'server/app/(shop)/pot/[id]/page.js';
        const build = {
            ...turbopack,
            'server/app/index.html': `${scripts('/shop/_next/static/main.js', '/shop/theme.js', '//cdn.example/chat.js')}
                <img src="/shop/_next/image?url=%2Fshop%2Flogo.png&amp;w=64">`,
            [`${page}.nft.json`]: { files: ['../../../../chunks/1.js'] },
            'server/chunks/1.js': 'h(Script,{src:"/shop/chat.js"});h("a",{href:"/theme.js"});s.src="/theme.js"',
        };
        const dir = folderWith({
            'package.json': {},
            ...empty('public', 'theme.js chat.js logo.png'),
            ...Object.fromEntries(Object.entries(build).map(([name, text]) => [`.next/${name}`, text])),
        });
        const report = weigh([dir]);
        const publicOf = (route) => routesOf(report)[route].filter((name) => name.includes('public'));
        assert.deepEqual(publicOf('/'), ['../public/theme.js']);
        assert.deepEqual(publicOf('/pot/[id]'), ['../public/chat.js']);
        assert.deepEqual(names(report.assets), ['../public/logo.png']);
        assert.deepEqual(weigh([path.join(dir, '.next')]), report);
        refuse(['size', path.join(dir, '.next'), '--format=md', '-o', path.join(dir, 'public/theme.js')], /overwrite/);
    });

    it('is refused in another shape, or from `next dev`', () => {
        refuses(
            { ...turbopack, [manifestOf('/page')]: 'm["/page"] = load();' },
            /Next.js's server\/app\/page_client-reference-manifest.js is not in a shape/,
        );
        refuses({ ...turbopack, 'build-manifest.json': '[]' }, /Next.js's build-manifest.json/);
        refuses({ 'dev/build-manifest.json': {}, 'dev/a.js': '' }, /run `next build`/);
    });

    it('names its setting for source maps', () =>
        assert.match(warningsOf(folderWith(turbopack)), /productionBrowserSourceMaps/));
});

describe('SvelteKit', () => {
    const root = 'client/shop/_app/immutable';
    const nodes = [0, 1, 2, 3, 4, 5].map((n) => `()=>p(()=>import("../nodes/${n}.js"),[${n === 3 ? '"../3.css"' : ''}])`);
    const app = (dictionary) => `const n=[${nodes}],d=${dictionary};export{n as nodes,d as dictionary,r as root}`;
    const files = {
        [`${root}/entry/app.1.js`]: app('{"/(a)/pot/[id]":[-4,[,2],[5]],"/plain":[3,[4]]}'),
        ...empty(root, 'entry/start.1.js 3.css'),
        ...empty(`${root}/nodes`, '0.js 1.js 2.js 3.js 4.js 5.js'),
        'prerendered/shop/terms.html': '',
        'server/nodes/4.js': 'import * as u from "../entries/_layout.js"; export const stylesheets = [];',
        'server/entries/_layout.js': 'const csr = false;',
    };

    it('has layouts, groups, and pages without scripts', () =>
        check(files, {
            '/(a)/pot/[id]': '0.js 1.js 2.js 3.css 3.js app.1.js start.1.js',
            '/plain': '3.css',
            '/terms': '',
        }));

    const page = (more, start) => `<link rel="stylesheet" href="/shop/reset.css">${more}
        <script>import("/shop/_app/immutable/entry/app.1.js").then((app) => kit.start(${start}))</script>`;

    it('fetches error pages where the server renders nothing', () =>
        check(
            { ...files, 'server/nodes/2.js': 'export const universal = {"ssr": false}; export const stylesheets = [];' },
            { '/(a)/pot/[id]': '0.js 1.js 2.js 3.css 3.js 5.js app.1.js start.1.js', '/plain': '3.css', '/terms': '' },
        ));

    it('gives what its fallback page loads to routes that have no page', () => {
        const site = Object.entries(files).filter(([name]) => name.startsWith('client/'));
        check(
            {
                ...Object.fromEntries(site.map(([name, text]) => [name.replace('client/shop/', ''), text])),
                'reset.css': '',
                '200.html': page('', 'app, element'),
                'plain.html': page('', 'app, element, {node_ids: [0, 4, 3]}'),
            },
            {
                '/(a)/pot/[id]': '0.js 1.js 2.js 3.css 3.js 5.js app.1.js reset.css start.1.js',
                '/plain': '0.js 1.js 3.css 3.js 4.js app.1.js reset.css start.1.js',
            },
        );
    });

    it('has prerendered stylesheets, and does not miss the env.js that its server makes', () =>
        check(
            {
                ...files,
                'prerendered/shop/reset.css': '',
                'prerendered/shop/terms.html': page('<link rel="modulepreload" href="./_app/env.js">', 'app, element, {}'),
            },
            { '/(a)/pot/[id]': '0.js 1.js 2.js 3.css 3.js app.1.js start.1.js', '/plain': '3.css', '/terms': 'reset.css' },
        ));

    it('names a lazy package by its file, as a chunk has only a hash for a name', () => {
        const { code, map } = mapped([[['../../../../../node_modules/plot/index.js', 'plot();']]]);
        const lazy = { [`${root}/nodes/3.js`]: 'import("./Zx9.js")', [`${root}/nodes/Zx9.js`]: code, [`${root}/nodes/Zx9.js.map`]: map };
        assert.ok(names(weigh([folderWith({ ...files, ...lazy })]).lazy_entries).includes('node_modules/plot/index.js'));
    });

    it('is found in .svelte-kit, and asks for its server when given only the client', () => {
        const inside = Object.entries(files).map(([name, text]) => [`output/${name}`, text]);
        const dir = folderWith({ ...Object.fromEntries(inside), 'generated/root.js': 'secret()' });
        assert.deepEqual(routesOf(weigh([dir])), routesOf(weigh([folderWith(files)])));
        const flat = Object.entries(files).map(([name, text]) => [name.replace('/shop', ''), text]);
        const client = path.join(folderWith(Object.fromEntries(flat)), 'client');
        assert.match(warningsOf(client), /SvelteKit's server is not in this folder/);
    });

    it("has its template's files, and what a load function imports", () =>
        check(
            {
                ...files,
                'server/chunks/internal.js': String.raw`app: ({ head, assets }) => "<link href=\"" + assets + "/reset.css\">",
                    assets: { src: "/unused.js" }`,
                'server/nodes/3.js': 'import * as u from "../entries/_page.js"; export const stylesheets = [];',
                'server/entries/_page.js': 'const load = () => import("./post.js");',
                [`${root}/nodes/3.js`]: 'l=()=>import("./post.js");click=()=>import("./print.js")',
                ...empty(`${root}/nodes`, 'post.js print.js'),
                ...empty('client/shop', 'reset.css unused.js'),
            },
            {
                '/(a)/pot/[id]': '~0.js 1.js 2.js 3.css 3.js app.1.js post.js reset.css start.1.js',
                '/plain': '3.css reset.css',
                '/terms': '',
            },
        ));

    it('is refused in another shape', () => {
        for (const dictionary of ['{}', 'routes()', '{"/":[9]}'])
            refuses({ ...files, [`${root}/entry/app.1.js`]: app(dictionary) }, /SvelteKit's .*app.1.js/);
    });

    it('keeps hostile names as text', () => {
        const name = '/<script>alert(1)</script>|\u001b[2J';
        const dir = folderWith({ ...files, [`${root}/entry/app.1.js`]: app(JSON.stringify({ [name]: [2] })) });
        assert.ok(name in routesOf(weigh([dir])));
        assert.ok(!succeed(['size', dir, '--format=html']).includes('<script>'));
        assert.ok(!succeed(['size', dir]).includes('\u001b'));
    });
});

describe('Nuxt', () => {
    const page = (name, css = '') => `component:()=>p(()=>import("./${name}.js"),[${css}])`;
    const sources = {
        entry: { file: 'entry.js', isEntry: true },
        'layouts/default.vue': { file: 'plain.js' },
        'layouts/BackRoom.vue': { file: 'back.js' },
        'middleware/guard.js': { file: 'guard.js' },
        'components/Chart.vue': { file: 'chart.js' },
        'pages/index.vue': { file: 'home.js' },
    };
    const files = {
        'nitro.json': {},
        'public/_nuxt/entry.js': `const m={layout:"back-room"},t=[{path:"/",${page('home', '"./a.css","./b.css"')}},
            {path:"/pot",meta:m||{},${page('pot')},children:[{path:"",${page('list')}},
            {path:":id()",meta:{middleware:["guard"],layout:!1},${page('one')}}]}];`,
        'public/_nuxt/one.js': 'import("./chart.js");import("./print.js")',
        ...empty('public/_nuxt', 'home.js pot.js list.js plain.js back.js guard.js chart.js print.js a.css b.css'),
        'server/chunks/build/client.manifest.mjs': `const client_manifest = ${JSON.stringify(sources)};`,
        'server/chunks/build/styles.mjs': 'const inlinedCSS = {"a.css":[]};',
    };

    it('has nested pages, layouts, middleware, lazy components and inlined styles', () =>
        check(files, {
            '/': 'b.css entry.js home.js plain.js',
            '/pot': 'back.js entry.js list.js pot.js',
            '/pot/:id()': '~chart.js entry.js guard.js one.js pot.js',
        }));

    it('follows its head, its route rules and the layout that a page names', () =>
        check(
            {
                ...files,
                'server/chunks/nitro/nitro.mjs': `const appHead = {"script":[{"src":"/theme.js"}]};
                    c = {"routeRules": {"/**": {"ssr": true}, "/": {"ssr": false, "appLayout": "back-room"}}}`,
                'public/_nuxt/one.js': 'h(Layout,{name:"back-room"})',
                'public/theme.js': '',
            },
            {
                '/': 'a.css b.css back.js entry.js home.js theme.js',
                '/pot': 'back.js entry.js list.js pot.js theme.js',
                '/pot/:id()': '~back.js entry.js guard.js one.js pot.js theme.js',
            },
        ));

    it('finds layouts and middleware in the entry point when there is no server', () =>
        check(
            {
                '200.html': scripts('/_nuxt/entry.js'),
                '_nuxt/builds/latest.json': {},
                '_nuxt/entry.js': `const t=[{path:"/",meta:{middleware:"log-in"},${page('home')}}],
                    m={"log-in":()=>p(()=>import("./guard.js"))},l={default:d(()=>p(()=>import("./plain.js")))};`,
                ...empty('_nuxt', 'home.js guard.js plain.js'),
            },
            { '/': 'entry.js guard.js home.js plain.js' },
        ));

    it("has the wrapper of a page that is only the browser's", () => {
        const more = {
            ...sources,
            'pages/pot/index.client.vue': { file: 'list.js' },
            '../node_modules/nuxt/dist/components/runtime/client-component.js': { file: 'wrap.js' },
        };
        const routes = routesOf(weigh([folderWith({
            ...files,
            'public/_nuxt/wrap.js': '',
            'server/chunks/build/client.manifest.mjs': `const client_manifest = ${JSON.stringify(more)};`,
        })]));
        assert.deepEqual(Object.keys(routes).filter((name) => routes[name].includes('public/_nuxt/wrap.js')), ['/pot']);
    });

    it('takes the word of a prerendered page', () => {
        const prerendered = { ...files, 'public/pot/7/index.html': scripts('/_nuxt/entry.js') };
        const { modules } = weigh([folderWith(prerendered)]).routes.find(({ name }) => name === '/pot/:id()');
        assert.ok(!modules.includes('public/_nuxt/chart.js'));
    });

    it('is refused in another shape', () =>
        refuses({ ...files, 'public/_nuxt/entry.js': 'routes()' }, /Nuxt's entry script/));
});

describe('React Router', () => {
    const route = (module, more) => ({ module: `/shop/assets/${module}.js`, imports: [], css: [], ...more });
    const manifest = (routes) =>
        `window.__reactRouterManifest=${JSON.stringify({ entry: route('entry.client-1'), routes })};`;
    const files = {
        'client/assets/manifest-0123abcd.js': manifest({
            root: route('root', { path: '' }),
            home: route('home', { parentId: 'root', index: true }),
            frame: route('frame', { parentId: 'root' }),
            pot: route('pot', { parentId: 'frame', path: 'pots/:id' }),
            api: route('frame', { parentId: 'root', path: 'api', hasDefaultExport: false }),
        }),
        'client/assets/pot.js': `const l=()=>[{href:"/shop/assets/pot-0123abcd.css"}],C=r.lazy(()=>import("./chart.js"));
            export const print=()=>{button.onclick=async()=>import("./print.js")}`,
        ...empty('client/assets', 'entry.client-1.js root.js home.js frame.js pot-0123abcd.css chart.js print.js'),
        'server/index.js': 'secret()',
    };

    it('has layouts, links and lazy components, and no resource routes', () =>
        check(files, {
            '/': 'entry.client-1.js home.js root.js',
            '/pots/:id': '~chart.js entry.client-1.js frame.js pot-0123abcd.css pot.js root.js',
        }));

    it('is refused in another shape', () => {
        const loop = manifest({ a: route('root', { path: 'a', parentId: 'a' }) });
        refuses({ ...files, 'client/assets/manifest-0123abcd.js': loop }, /React Router's .*manifest-0123abcd/);
    });
});

describe('Astro', () => {
    const route = (name, more, styles = []) => ({ styles, routeData: { route: name, type: 'page', ...more } });
    const manifest = {
        base: '/shop',
        routes: [
            route('/pot/[id]', { component: 'src/pages/pot/[id].astro' }, [{ type: 'external', src: '_astro/pot.css' }]),
            route('/news/[...slug]', { prerender: true }),
            route('/api', { type: 'endpoint' }),
        ],
        entryModules: {
            '\0@astro-page:src/pages/pot/[id]@_@astro': 'pages/pot.mjs',
            '@astrojs/preact/client.js': '_astro/client.js',
            '/Cart.jsx': '_astro/cart.js',
            '/Map.jsx': '_astro/map.js',
            '/Frame.astro?astro&type=script&index=0': '_astro/menu.js',
        },
    };
    const island = (when, file) => `c({"client:component-hydration": "${when}", "client:component-path": "${file}"});`;
    const files = {
        'server/entry.mjs': `const m = deserializeManifest(${JSON.stringify(manifest)});`,
        'server/pages/pot.mjs': `import "../frame.mjs"; ${island('load', '/Cart.jsx')}${island('visible', '/Map.jsx')}`,
        'server/frame.mjs': 'renderScript(result, "/Frame.astro?astro&type=script&index=0")',
        'client/news/a/b/index.html': scripts('/shop/_astro/menu.js'),
        'client/news/c/index.html': scripts('/shop/_astro/map.js'),
        ...empty('client/_astro', 'client.js cart.js map.js menu.js pot.css'),
    };

    it('has islands and scripts, on demand and prerendered', () =>
        check(files, {
            '/pot/[id]': '~cart.js client.js menu.js pot.css',
            '/news/[...slug]': '~map.js menu.js',
        }));

    const moved = (to) => Object.fromEntries(Object.entries(files).map(([name, text]) => [to(name), text]));

    it("is found where Vercel's adapter puts it", () => {
        const report = weigh([folderWith({
            'package.json': {},
            'dist/client/news/c/index.html': '',
            '.vercel/output/config.json': {},
            '.vercel/output/functions/_render.func/entry.mjs': 'secret()',
            ...moved((name) => `.vercel/output/${name.replace('client/', 'static/').replace('server/', '_functions/')}`),
        })]);
        assert.deepEqual(names(report.routes).sort(), ['/news/[...slug]', '/pot/[id]']);
        assert.equal(routesOf(report)['/pot/[id]'].length, 4);
        assert.ok(names(allModules(report)).every((name) => name.startsWith('static/')));
    });

    it("says that Netlify's adapter hides its routes on demand", () => {
        const site = { 'package.json': {}, 'dist/index.html': '', 'dist/_astro/a.js': '' };
        assert.doesNotMatch(warningsOf(folderWith(site)), /on demand/);
        assert.match(warningsOf(folderWith({ ...site, '.netlify/v1/functions/ssr/ssr.mjs': '' })), /on demand are no routes/);
    });

    it('has a lazy entry for an island that waits to be seen', () => {
        const page = '<astro-island client="visible" component-url="/_astro/map.js"></astro-island>';
        const report = weigh([folderWith({ 'index.html': page, '_astro/map.js': 'map()' })]);
        assert.deepEqual(routesOf(report), { 'index.html': [] });
        assert.deepEqual(names(report.lazy_entries), ['_astro/map.js']);
    });

    it('is refused in another shape', () =>
        refuses({ ...files, 'server/entry.mjs': 'deserializeManifest({})' }, /Astro's server\/entry.mjs/));
});

it("Angular's server is left out, in the folder named after the app", () => {
    const files = { 'kiln/browser/index.csr.html': scripts('main.js'), 'kiln/browser/main.js': '' };
    check({ ...files, 'kiln/server/main.server.mjs': 'secret()' }, { 'index.csr.html': 'main.js' });
});

describe('a framework that is not known', () => {
    for (const [client, server] of [['client', 'server'], ['public', 'server'], ['static', 'functions']]) {
        it(`has ${server}/ left out beside ${client}/, with a warning`, () => {
            const dir = folderWith({ 'package.json': {}, [`dist/${client}/a.js`]: 'run()', [`dist/${server}/b.js`]: 'secret()' });
            const report = weigh([dir]);
            assert.deepEqual([report.total.raw, report.all.raw, report.left_out.server_raw], [5, 5, 8]);
            assert.match(warningsOf(dir), /not one that flamesvg knows/);
        });
    }

    it('has its pages as routes', () =>
        check({ 'client/index.html': scripts('/a.js'), 'client/a.js': '', 'server/b.js': '' }, { 'index.html': 'a.js' }));

    it('is not assumed of a site that serves such folders', () => {
        const site = { 'index.html': scripts('client/a.js', 'server/b.js'), 'client/a.js': '', 'server/b.js': '' };
        assert.deepEqual(routesOf(weigh([folderWith(site)]))['index.html'].sort(), ['client/a.js', 'server/b.js']);
    });
});
