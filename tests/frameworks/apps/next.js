import { library, picture, publicFiles, serving, sheet } from './parts.js';

const client = (name) => `'use client';
import { ${name} } from '@/lib/${name}';
export default function Part() { return <p>{${name}()}</p>; }`;

const libraries = ['nav', 'counter', 'side', 'chart', 'shown', 'bare', 'oops', 'spin', 'both', 'lost'];

const files = {
    'next.config.mjs': `export default {
        basePath: '/shop', productionBrowserSourceMaps: true, experimental: { cpus: 1 } };`,
    'jsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }',
    ...Object.fromEntries(libraries.map((name) => [`lib/${name}.js`, library(name)])),
    'lib/secret.js': library('secret'),
    'public/logo.svg': picture,
    'parts/Nav.js': client('nav'),
    'parts/Counter.js': client('counter'),
    'parts/Side.js': client('side'),
    'parts/Chart.js': client('chart'),
    'parts/Both.js': client('both'),
    'parts/Bare.js': client('bare'),
    'parts/Spin.js': client('spin'),
    'parts/Shown.js': client('shown').replace('import', "import './shown.module.css'; import"),
    'parts/shown.module.css': sheet('shown'),
    'parts/Dynamic.js': `'use client';
        import dynamic from 'next/dynamic';
        const Shown = dynamic(() => import('./Shown'));
        export default function Dynamic() { return <Shown />; }`,
    'parts/NoServer.js': `'use client';
        import dynamic from 'next/dynamic';
        const Bare = dynamic(() => import('./Bare'), { ssr: false });
        export default function NoServer() { return <Bare />; }`,
    'parts/OnClick.js': `'use client';
        export default function OnClick() {
            return <button onClick={() => import('@/lib/chart').then((m) => alert(m.chart()))} />;
        }`,
    'app/paper.svg': picture,
    'app/global.css': `${sheet('global')} body { background: url(./paper.svg); }`,
    'app/layout.js': `import './global.css'; import Nav from '@/parts/Nav';
        export default function Layout({ children }) {
            return <html><body><Nav /><img src="/shop/logo.svg" />{children}</body></html>;
        }`,
    'app/page.js': `import Counter from '@/parts/Counter'; import Both from '@/parts/Both';
        import OnClick from '@/parts/OnClick'; import Nav from '@/parts/Nav';
        export default function Page() { return <><Counter /><Both /><OnClick /><Nav /></>; }`,
    'parts/Lost.js': client('lost'),
    'app/not-found.js': `import Lost from '@/parts/Lost';
        export default function NotFound() { return <Lost />; }`,
    'app/(info)/info.css': sheet('info'),
    'app/(info)/layout.js': `import './info.css';
        export default function Layout({ children }) { return children; }`,
    'app/(info)/about/page.js': 'export default function Page() { return <h1>About</h1>; }',
    'app/(info)/docs/[...slug]/page.js': `import { secret } from '@/lib/secret';
        export default function Page() { return <h1>{secret().length}</h1>; }`,
    'app/account/layout.js': `import Side from '@/parts/Side';
        export default function Layout({ children, aside }) {
            return <><Side />{children}{aside}</>;
        }`,
    'app/account/error.js': client('oops'),
    'app/account/loading.js': `import Spin from '@/parts/Spin';
        export default function Loading() { return <Spin />; }`,
    'app/account/page.js': `export const dynamic = 'force-dynamic';
        export default function Page() { return <h1>Account</h1>; }`,
    'app/account/orders/[id]/page.js': client('chart'),
    'app/account/@aside/default.js': 'export default function Empty() { return null; }',
    'app/account/@aside/page.js': `import Chart from '@/parts/Chart';
        export default function Page() { return <Chart />; }`,
    'app/product/[id]/product.module.css': sheet('product'),
    'app/product/[id]/page.js': `import styles from './product.module.css';
        import Both from '@/parts/Both'; import Dynamic from '@/parts/Dynamic';
        export default function Page() {
            return <div className={styles.product}><Both /><Dynamic /></div>;
        }`,
    'app/map/page.js': `import NoServer from '@/parts/NoServer';
        export default function Page() { return <NoServer />; }`,
    'app/post/[id]/page.js': `import Dynamic from '@/parts/Dynamic';
        export const generateStaticParams = () => [{ id: 'a' }, { id: 'b' }];
        export default function Page() { return <Dynamic />; }`,
    'app/api/stock/route.js': 'export const GET = () => Response.json({});',
    'pages/old.css': sheet('old'),
    'pages/_app.js': `import './old.css';
        export default function App({ Component, pageProps }) { return <Component {...pageProps} />; }`,
    'pages/legacy/index.js': `import Counter from '@/parts/Counter';
        export default function Page() { return <Counter />; }`,
    'pages/legacy/[id].js': `import Dynamic from '@/parts/Dynamic';
        export const getServerSideProps = () => ({ props: {} });
        export default function Page() { return <Dynamic />; }`,
    'pages/api/hello.js': 'export default function hello(request, response) { response.end(); }',
};

const routes = {
    '/': '/shop',
    '/about': '/shop/about',
    '/docs/[...slug]': '/shop/docs/a/b',
    '/account': '/shop/account',
    '/account/orders/[id]': '/shop/account/orders/1',
    '/product/[id]': '/shop/product/1',
    '/map': '/shop/map',
    '/post/[id]': '/shop/post/a',
    '/legacy': '/shop/legacy',
    '/legacy/[id]': '/shop/legacy/1',
};

const app = (name, next, react, options) => ({
    name,
    hasNoModuleType: true,
    dependencies: { next, react, 'react-dom': react },
    files,
    build: `next build ${options}`,
    start: 'next start -H 127.0.0.1',
    routes,
});

const heading = (text) => `export default function Page() { return <h1>${text}</h1>; }`;
const showing = (name, more = '') => `import Part from '@/parts/${name}'; ${more}
    export default function Page() { return <Part />; }`;
const onDemand = "export const dynamic = 'force-dynamic';";

// A src folder, public files, next/script, a template, an interception and a global error page.
const blog = (name, options) => ({
    ...app(name, '16.5.3', '19.3.1', options),
    files: {
        ...Object.fromEntries(
            Object.entries(files)
                .filter(([file]) => /^(lib|parts)\//.test(file))
                .map(([file, text]) => [`src/${file}`, text]),
        ),
        ...publicFiles('public'),
        'next.config.mjs': `export default { trailingSlash: true, deploymentId: 'one',
            output: 'standalone', experimental: { cpus: 1 } };`,
        'jsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
        'src/app/global.css': sheet('global'),
        'src/app/cover.svg': picture.replace('<svg', '<svg width="9" height="9"'),
        'src/app/layout.js': `import './global.css'; import Script from 'next/script';
            export default function Layout({ children, modal }) {
                return <html><head><link rel="stylesheet" href="/css/reset.css" /></head>
                    <body>{children}{modal}<Script src="/theme.js" /></body></html>;
            }`,
        'src/app/global-error.js': client('oops'),
        'src/app/@modal/default.js': 'export default function Empty() { return null; }',
        'src/app/@modal/(.)photo/[id]/page.js': showing('Side'),
        'src/app/photo/[id]/page.js': showing('Chart'),
        'src/app/page.js': `import Image from 'next/image'; import cover from './cover.svg';
            export default function Page() { return <><Image src={cover} alt="" /><img src="/logo.svg" /></>; }`,
        'src/app/shop/template.js': `import Nav from '@/parts/Nav';
            export default function Template({ children }) { return <><Nav />{children}</>; }`,
        'src/app/shop/[[...path]]/page.js': showing('Counter', onDemand),
        'src/app/widget/page.js': `import Script from 'next/script'; ${onDemand}
            export default function Page() { return <Script src="/widget.js" />; }`,
        'src/app/split/page.js': `import split from 'next/dynamic'; ${onDemand}
            const Shown = split(() => import('@/parts/Shown'));
            export default function Page() { return <Shown />; }`,
        'src/app/live/page.js': showing('NoServer', onDemand),
        'src/parts/Suspended.js': `'use client'; import { lazy } from 'react';
            const Spin = lazy(() => import('./Spin'));
            export default function Suspended() { return <Spin />; }`,
        'src/app/lazy/page.js': showing('Suspended'),
        'src/app/_private/page.js': heading('Private'),
        'src/app/robots.js': 'export default function robots() { return { rules: [] }; }',
    },
    routes: {
        '/': '/',
        '/photo/[id]': '/photo/1/',
        '/shop/[[...path]]': '/shop/',
        '/widget': '/widget/',
        '/split': '/split/',
        '/live': '/live/',
        '/lazy': '/lazy/',
    },
});

const parts = Object.fromEntries(
    Object.entries(files).filter(([file]) => /^(lib|parts|jsconfig)/.test(file)),
);

// Each page is a prerendered shell, and the server fills its holes.
const shells = {
    ...app('next-16-shells', '16.5.3', '19.3.1', ''),
    files: {
        ...parts,
        'next.config.mjs': 'export default { cacheComponents: true, experimental: { cpus: 1 } };',
        'app/layout.js': `import { Suspense } from 'react';
            export default function Layout({ children }) {
                return <html><body><Suspense>{children}</Suspense></body></html>;
            }`,
        'app/page.js': showing('Nav'),
        'app/cart/page.js': `import { cookies } from 'next/headers'; import Part from '@/parts/Dynamic';
            export default async function Page() { await cookies(); return <Part />; }`,
        'app/product/[id]/page.js': `import Part from '@/parts/Chart';
            export default async function Page({ params }) { await params; return <Part />; }`,
    },
    routes: { '/': '/', '/cart': '/cart', '/product/[id]': '/product/1' },
};

// Only the pages router, in two languages.
const locales = {
    ...app('next-16-locales', '16.5.3', '19.3.1', ''),
    files: {
        ...parts,
        'next.config.mjs': `export default { i18n: { locales: ['en', 'fr'], defaultLocale: 'en' },
            assetPrefix: '/cdn', experimental: { cpus: 1 } };`,
        'pages/index.js': showing('Nav'),
        'pages/404.js': showing('Lost'),
        'pages/map.js': showing('NoServer'),
        'pages/click.js': showing('OnClick'),
        'pages/post/[id].js': showing(
            'Dynamic',
            `export const getStaticProps = () => ({ props: {} });
            export const getStaticPaths = () => ({ paths: ['/post/a'], fallback: false });`,
        ),
    },
    routes: {
        '/': '/fr',
        '/404': '/404',
        '/map': '/map',
        '/click': '/click',
        '/post/[id]': '/post/a',
    },
};

export default [
    shells,
    locales,
    blog('next-16-blog-turbopack', ''),
    blog('next-16-blog-webpack', '--webpack'),
    app('next-16-turbopack', '16.5.3', '19.3.1', ''),
    app('next-16-webpack', '16.5.3', '19.3.1', '--webpack'),
    app('next-15-turbopack', '15.5.31', '19.3.1', '--turbopack'),
    {
        ...app('next-14-webpack', '14.2.35', '18.3.1', ''),
        // Its manifest joins the two routers' copies of a dynamic component, of which it loads one.
        upperBounds: ['/product/[id]', '/post/[id]'],
    },
    {
        ...app('next-16-export', '16.5.3', '19.3.1', '--webpack'),
        files: {
            ...Object.fromEntries(
                Object.entries(files).filter(([name]) => !/\[|^pages|api|map|page/.test(name)),
            ),
            'app/page.js': files['app/page.js'],
            'app/account/page.js': files['app/(info)/about/page.js'],
            'next.config.mjs': "export default { output: 'export', experimental: { cpus: 1 } };",
        },
        start: serving('out'),
        folder: 'out',
        routes: {
            'index.html': '/',
            'account.html': '/account',
            '404.html': '/404',
            '_not-found.html': '/_not-found',
        },
    },
];
