import { library, picture, publicFiles, serving, sheet } from './parts.js';

const island = (name) => `import { ${name} } from '../lib/${name}.js';
export default function Island() { return <p>{${name}()}</p>; }`;

const page = (body, head = '') => `---
import Frame from '/src/Frame.astro';
${head}
---
<Frame>${body}</Frame>`;

const importing = (...names) =>
    names.map((name) => `import ${name} from '/src/islands/${name}.jsx';`).join('\n');

const islands = ['cart', 'clock', 'chart', 'only'];
const capital = (name) => name[0].toUpperCase() + name.slice(1);

const files = {
    ...Object.fromEntries(
        [...islands, 'menu', 'zoom'].map((name) => [`src/lib/${name}.js`, library(name)]),
    ),
    ...Object.fromEntries(islands.map((name) => [`src/islands/${capital(name)}.jsx`, island(name)])),
    'src/paper.svg': picture,
    'src/global.css': `${sheet('global')} body { background: url(./paper.svg); }`,
    'src/product.css': sheet('product'),
    'src/Frame.astro': `---
import './global.css';
---
<html><head></head><body><slot />
<script>import { menu } from './lib/menu.js'; document.title = menu();</script></body></html>`,
    'src/pages/index.astro': page(
        '<Cart client:load /><Clock client:idle />',
        importing('Cart', 'Clock'),
    ),
    'src/pages/about.astro': page('<Cart />', importing('Cart')),
    'src/pages/chart.astro': page(
        '<div style="height: 300vh"></div><Chart client:visible />',
        importing('Chart'),
    ),
    'src/pages/post/[id].astro': page(
        '<Only client:only="preact" />',
        `${importing('Only')}
        export const getStaticPaths = () => [{ params: { id: 'a' } }, { params: { id: 'b' } }];`,
    ),
};

const onDemand = {
    'src/pages/product/[id].astro': page(
        `<Chart client:load /><Clock />
        <script>import { zoom } from '/src/lib/zoom.js'; document.title = zoom();</script>`,
        `${importing('Chart', 'Clock')}
        import '/src/product.css';
        export const prerender = false;`,
    ),
    'src/pages/docs/[...slug].astro': page('Docs', 'export const prerender = false;'),
    'src/pages/api/stock.js': `export const prerender = false;
        export const GET = () => new Response('');`,
};

const config = (head, options) => `import preact from '@astrojs/preact'; ${head}
    export default { integrations: [preact()], vite: { build: { sourcemap: true } }, ${options} };`;

const astro7 = { astro: '7.5.3', '@astrojs/preact': '6.0.5', preact: '10.27.2' };

const served = (name, dependencies) => ({
    name,
    dependencies,
    files: {
        ...files,
        ...onDemand,
        'astro.config.mjs': config(
            "import node from '@astrojs/node';",
            "base: '/shop', adapter: node({ mode: 'standalone' })",
        ),
    },
    build: 'astro build',
    start: 'node dist/server/entry.mjs',
    routes: {
        '/': '/shop/',
        '/about': '/shop/about/',
        '/chart': '/shop/chart/',
        '/post/[id]': '/shop/post/a/',
        '/product/[id]': '/shop/product/1',
        '/docs/[...slug]': '/shop/docs/a/b',
    },
});

// Every page on demand, with public files, view transitions and a content collection.
const blog = {
    ...served('astro-7-blog', { ...astro7, '@astrojs/node': '11.1.14' }),
    files: {
        ...Object.fromEntries(Object.entries(files).filter(([name]) => !/post/.test(name))),
        ...publicFiles('public'),
        'astro.config.mjs': config(
            "import node from '@astrojs/node';",
            "output: 'server', adapter: node({ mode: 'standalone' })",
        ),
        'src/Frame.astro': files['src/Frame.astro']
            .replace('import', "import { ClientRouter } from 'astro:transitions'; import")
            .replace(
                '<head>',
                `<head><ClientRouter /><link rel="stylesheet" href="/css/reset.css">
                <script is:inline src="/theme.js"></script>`,
            ),
        'src/pages/only.astro': page('<Only client:only="preact" />', importing('Only')),
        'src/pages/widget.astro': page('<script is:inline src="/widget.js"></script>'),
        'src/pages/terms.md': '# Terms',
        'src/pages/404.astro': page('Lost'),
        'src/content.config.js': `import { defineCollection } from 'astro:content';
            import { glob } from 'astro/loaders';
            export const collections = { posts: defineCollection({ loader: glob({ pattern: '*.md', base: 'src/posts' }) }) };`,
        'src/posts/one.md': '# One',
        'src/pages/post/[id].astro': page(
            '<Content />',
            `import { getEntry, render } from 'astro:content';
            const { Content } = await render(await getEntry('posts', Astro.params.id));`,
        ),
    },
    routes: {
        '/': '/',
        '/about': '/about',
        '/chart': '/chart',
        '/only': '/only',
        '/widget': '/widget',
        '/terms': '/terms',
        '/404': '/404',
        '/post/[id]': '/post/one',
    },
};

export default [
    blog,
    served('astro-7-node', { ...astro7, '@astrojs/node': '11.1.14' }),
    served('astro-5-node', {
        astro: '5.18.2',
        '@astrojs/node': '9.5.5',
        '@astrojs/preact': '4.1.3',
        preact: '10.27.2',
    }),
    {
        name: 'astro-7-static',
        dependencies: astro7,
        files: { ...files, 'astro.config.mjs': config('', '') },
        build: 'astro build',
        start: serving('dist'),
        routes: {
            'index.html': '/',
            'about/index.html': '/about/',
            'chart/index.html': '/chart/',
            'post/a/index.html': '/post/a/',
            'post/b/index.html': '/post/b/',
        },
    },
];
