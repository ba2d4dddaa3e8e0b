import { library, picture, publicFiles, serving, sheet } from './parts.js';

const page = (name, more = '', child = '') => `import { Outlet } from 'react-router';
import { ${name} } from './lib/${name}.js';
${more}
export default function Page() { return <div>{${name}()}<Outlet />${child}</div>; }`;

const files = {
    'vite.config.js': `import { reactRouter } from '@react-router/dev/vite';
        export default { base: '/shop/', build: { sourcemap: true }, plugins: [reactRouter()] };`,
    'react-router.config.js': "export default { basename: '/shop/' };",
    ...Object.fromEntries(
        ['home', 'price', 'side', 'frame', 'later', 'load', 'secret'].map((name) => [
            `app/lib/${name}.js`,
            library(name),
        ]),
    ),
    'app/paper.svg': picture,
    'app/global.css': `${sheet('global')} body { background: url(./paper.svg); }`,
    'app/linked.css': sheet('linked'),
    'app/table.css': sheet('table'),
    'app/product.css': sheet('product'),
    'app/root.jsx': `import { Links, Outlet, Scripts } from 'react-router';
        import styles from './global.css?url';
        export const links = () => [{ rel: 'stylesheet', href: styles }];
        export default function Root() {
            return <html><head><Links /></head><body><Outlet /><Scripts /></body></html>;
        }`,
    'app/routes.js': `import { index, layout, route } from '@react-router/dev/routes';
        export default [
            index('home.jsx'),
            layout('frame.jsx', [route('about', 'about.jsx'), route('docs/*', 'docs.jsx')]),
            route('product/:id', 'product.jsx'),
            route('account', 'account.jsx', [index('overview.jsx'), route('orders', 'orders.jsx')]),
            route('api/stock', 'stock.js'),
        ];`,
    'app/home.jsx': page('home', '', "<button onClick={() => import('./lib/later.js')} />"),
    'app/frame.jsx': page('frame'),
    'app/shared.js': "import href from './table.css?url'; export const table = { rel: 'stylesheet', href };",
    'app/about.jsx': page(
        'price',
        "import { table } from './shared.js'; export const links = () => [table];",
    ),
    'app/docs.jsx': page(
        'price',
        `import { secret } from './lib/secret.js'; import { table } from './shared.js';
        export const links = () => [table]; export const loader = () => secret().length;`,
    ),
    'app/product.jsx': page(
        'price',
        `import './product.css'; import linked from './linked.css?url';
        export const links = () => [{ rel: 'stylesheet', href: linked }];`,
    ),
    'app/account.jsx': page('side'),
    'app/overview.jsx': page('home'),
    'app/orders.jsx': page(
        'price',
        `import { load } from './lib/load.js';
        export const clientLoader = () => load(); clientLoader.hydrate = true;`,
    ),
    'app/stock.js': 'export const loader = () => Response.json({});',
};

const app = (name, version, vite) => ({
    name,
    dependencies: {
        '@react-router/dev': version,
        '@react-router/node': version,
        '@react-router/serve': version,
        'react-router': version,
        isbot: '5.2.5',
        react: '19.3.1',
        'react-dom': '19.3.1',
        vite,
    },
    files,
    build: 'react-router build',
    start: 'react-router-serve build/server/index.js',
    routes: {
        '/': '/shop/',
        '/about': '/shop/about',
        '/docs/*': '/shop/docs/a/b',
        '/product/:id': '/shop/product/1',
        '/account': '/shop/account',
        '/account/orders': '/shop/account/orders',
    },
});

const eight = app('react-router-8', '8.5.5', '8.4.6');

const withoutServer = {
    ...eight,
    name: 'react-router-8-spa',
    files: {
        ...files,
        'vite.config.js': files['vite.config.js'].replace("base: '/shop/',", ''),
        'react-router.config.js': 'export default { ssr: false };',
        'app/routes.js': files['app/routes.js'].replace("route('api/stock', 'stock.js'),", ''),
        'app/docs.jsx': page(
            'price',
            "import { lazy } from 'react'; const Chart = lazy(() => import('./chart.jsx'));",
            '<Chart />',
        ),
        'app/chart.jsx': page('later', "import './product.css';").replace('<Outlet />', ''),
    },
    start: serving('build/client'),
    routes: Object.fromEntries(
        Object.entries(eight.routes).map(([name, url]) => [name, url.replace('/shop', '')]),
    ),
};

// Public files, prerendered pages, optional segments and a stylesheet that is only prefetched.
const blog = {
    ...eight,
    name: 'react-router-8-blog',
    files: {
        ...files,
        ...publicFiles('public'),
        'vite.config.js': withoutServer.files['vite.config.js'],
        'react-router.config.js': "export default { prerender: ['/about'] };",
        'app/root.jsx': files['app/root.jsx'].replace(
            '<Links />',
            '<Links /><link rel="stylesheet" href="/css/reset.css" /><script src="/theme.js" />',
        ),
        'app/routes.js': `import { index, prefix, route } from '@react-router/dev/routes';
            export default [
                index('home.jsx'),
                route('about', 'about.jsx'),
                ...prefix(':lang?/shop', [index('overview.jsx'), route(':id/edit?', 'product.jsx')]),
                route('orders', 'orders.jsx'),
            ];`,
        'app/overview.jsx': page(
            'side',
            `import next from './linked.css?url';
            export const links = () => [{ rel: 'prefetch', href: next }];`,
        ),
    },
    routes: {
        '/': '/',
        '/about': '/about',
        '/:lang?/shop': '/en/shop',
        '/:lang?/shop/:id/edit?': '/en/shop/1',
        '/orders': '/orders',
    },
    // One only prefetches its stylesheet; the server renders no <script> for the other.
    upperBounds: ['/:lang?/shop', '/orders'],
};

export default [eight, blog, withoutServer, app('react-router-7', '7.18.7', '7.3.8')];
