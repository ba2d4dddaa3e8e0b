import { library, picture, publicFiles, serving, sheet } from './parts.js';

const page = (name, more = '') =>
    `<script>import { ${name} } from '/src/lib/${name}.js';</script><p>{${name}()}</p>${more}`;

const files = {
    'src/app.html':
        '<!doctype html><html><head>%sveltekit.head%</head><body><div>%sveltekit.body%</div></body></html>',
    ...Object.fromEntries(
        ['home', 'price', 'oops', 'later', 'load', 'secret'].map((name) => [
            `src/lib/${name}.js`,
            library(name),
        ]),
    ),
    'src/paper.svg': picture,
    'src/global.css': `${sheet('global')} body { background: url(./paper.svg); }`,
    'src/routes/+layout.svelte': "<script>import '../global.css';</script><slot />",
    'src/routes/+page.svelte': page(
        'home',
        `<button on:click={() => import('/src/lib/later.js')}>More</button>`,
    ),
    'src/routes/(info)/+layout.svelte': '<nav><slot /></nav><style>nav { color: red; }</style>',
    'src/routes/(info)/about/+page.svelte': '<h1>About</h1>',
    'src/routes/(info)/about/+page.js': 'export const prerender = true;',
    'src/routes/product/+error.svelte': page('oops'),
    'src/routes/product/+layout.svelte': '<main><slot /></main>',
    'src/routes/product/[id]/+page.svelte': page('price', '<style>p { color: blue; }</style>'),
    'src/routes/product/[id]/+page.js': `import { load as text } from '/src/lib/load.js';
        export const load = () => ({ text: text() });
        export const entries = () => [{ id: '1' }];`,
    'src/routes/plain/+page.svelte': page('price', '<style>p { color: green; }</style>'),
    'src/routes/plain/+page.js': 'export const csr = false;',
};

const onDemand = {
    'src/routes/(info)/docs/[...slug]/+page.svelte': '<h1>Docs</h1>',
    'src/routes/(info)/docs/[...slug]/+page.server.js': `import { secret } from '/src/lib/secret.js';
        export const load = () => ({ length: secret().length });`,
    'src/routes/api/stock/+server.js': "export const GET = () => new Response('');",
};

const routes = {
    '/': '/shop/',
    '/(info)/about': '/shop/about',
    '/(info)/docs/[...slug]': '/shop/docs/a/b',
    '/product/[id]': '/shop/product/1',
    '/plain': '/shop/plain',
};

const viteConfig = (adapter, options) => `import adapter from '${adapter}';
    import { sveltekit } from '@sveltejs/kit/vite';
    export default { build: { sourcemap: true }, plugins: [sveltekit(${options})] };`;

const kit3 = {
    '@sveltejs/kit': '3.7.0',
    '@sveltejs/vite-plugin-svelte': '7.4.0',
    svelte: '5.63.0',
    vite: '8.4.6',
};

// Static files, a layout reset, inlined styles, and imports made while a page renders.
const blog = {
    name: 'sveltekit-3-blog',
    dependencies: { ...kit3, '@sveltejs/adapter-node': '6.0.6' },
    files: {
        ...Object.fromEntries(Object.entries(files).filter(([name]) => !/routes\/[^+]/.test(name))),
        ...publicFiles('static'),
        'src/app.html': files['src/app.html'].replace(
            '<head>',
            `<head><link rel="stylesheet" href="%sveltekit.assets%/css/reset.css">
            <script src="/theme.js"></script>`,
        ),
        'vite.config.js': viteConfig(
            '@sveltejs/adapter-node',
            '{ adapter: adapter(), inlineStyleThreshold: 1000 }',
        ),
        'src/hooks.client.js': `import { oops } from '/src/lib/oops.js';
            export const handleError = () => ({ message: oops() });`,
        'src/routes/news/+layout.svelte': '<nav><slot /></nav><style>nav { color: red; }</style>',
        'src/routes/news/[[page]]/+page.svelte': page('price'),
        'src/routes/news/print/+page@.svelte': page('price', '<style>p { color: blue; }</style>'),
        'src/routes/desk/+page.svelte': page('price', '<style>p { color: green; }</style>'),
        'src/routes/desk/+page.js': 'export const ssr = false;',
        'src/routes/widget/+page.svelte':
            '<svelte:head><script src="/widget.js"></script></svelte:head>',
        'src/posts/one.svelte': page('load'),
        'src/routes/post/[slug]/+page.svelte': '<h1>Post</h1>',
        'src/routes/post/[slug]/+page.js':
            'export const load = async ({ params }) => ({ post: (await import(`../../../posts/${params.slug}.svelte`)).default });',
        'src/routes/terms/+page.svelte': '<h1>Terms</h1>',
        'src/routes/terms/+page.js': 'export const prerender = true;',
    },
    build: 'vite build',
    start: 'node build',
    routes: {
        '/': '/',
        '/news/[[page]]': '/news',
        '/news/print': '/news/print',
        '/desk': '/desk',
        '/widget': '/widget',
        '/post/[slug]': '/post/one',
        '/terms': '/terms',
    },
};

export default [
    blog,
    {
        name: 'sveltekit-3-node',
        dependencies: { ...kit3, '@sveltejs/adapter-node': '6.0.6' },
        files: {
            ...files,
            ...onDemand,
            'vite.config.js': viteConfig(
                '@sveltejs/adapter-node',
                "{ adapter: adapter(), paths: { base: '/shop' } }",
            ),
        },
        build: 'vite build',
        start: 'node build',
        routes,
    },
    {
        name: 'sveltekit-2-node',
        dependencies: {
            '@sveltejs/adapter-node': '5.5.8',
            '@sveltejs/kit': '2.70.4',
            '@sveltejs/vite-plugin-svelte': '6.2.4',
            svelte: '5.63.0',
            vite: '7.3.8',
        },
        files: {
            ...files,
            ...onDemand,
            'vite.config.js': viteConfig('@sveltejs/adapter-node', ''),
            'svelte.config.js': `import adapter from '@sveltejs/adapter-node';
                export default { kit: { adapter: adapter(), paths: { base: '/shop' } } };`,
        },
        build: 'vite build',
        start: 'node build',
        routes,
    },
    {
        name: 'sveltekit-3-static',
        dependencies: { ...kit3, '@sveltejs/adapter-static': '4.0.1' },
        files: {
            ...files,
            'src/routes/+layout.js': 'export const prerender = true;',
            'vite.config.js': viteConfig('@sveltejs/adapter-static', '{ adapter: adapter() }'),
        },
        build: 'vite build',
        start: serving('build'),
        routes: {
            '/': '/',
            '/(info)/about': '/about',
            '/plain': '/plain',
            '/product/[id]': '/product/1',
        },
    },
];
