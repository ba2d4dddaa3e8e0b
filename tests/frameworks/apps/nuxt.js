import { library, picture, publicFiles, serving, sheet } from './parts.js';

const using = (name, template = '', more = '') => `<script setup>
import { ${name} } from '~/lib/${name}.js';
${more}
</script><template><div>{{ ${name}() }}${template}</div></template>`;

const scoped = (color) => `<style scoped>div { color: ${color}; }</style>`;

const sources = {
    ...Object.fromEntries(
        ['home', 'price', 'later', 'side', 'admin', 'guard', 'chart', 'badge'].map((name) => [
            `lib/${name}.js`,
            library(name),
        ]),
    ),
    'assets/paper.svg': picture,
    'assets/global.css': `${sheet('global')} body { background: url(./paper.svg); }`,
    'assets/table.css': sheet('table'),
    'app.vue': '<template><NuxtLayout><NuxtPage /></NuxtLayout></template>',
    'layouts/default.vue': `<template><div><slot /></div></template>${scoped('gray')}`,
    'layouts/admin.vue': using('admin', '<slot />'),
    'middleware/guard.js': `import { guard } from '~/lib/guard.js';
        export default defineNuxtRouteMiddleware((to) => to.path !== guard());`,
    'components/Chart.vue': using('chart') + scoped('teal'),
    'components/Badge.vue': using('badge') + scoped('plum'),
    'pages/index.vue': using(
        'home',
        '<button @click="more" /><Badge />',
        "const more = () => import('~/lib/later.js');",
    ),
    'pages/about.vue': `<template><div>About</div></template>${scoped('red')}`,
    'pages/product/[id].vue': using('price', '<Badge />') + scoped('blue'),
    'pages/docs/[...slug].vue': using('price', '', "import '~/assets/table.css';"),
    'pages/report.vue': using('price', '<LazyChart />'),
    'pages/account.vue': using('side', '<NuxtPage />', "definePageMeta({ layout: 'admin' });"),
    'pages/account/index.vue': '<template><div>Account</div></template>',
    'pages/account/orders.vue': using('price', '', "definePageMeta({ middleware: 'guard' });"),
};

const app = (name, nuxt, folder) => ({
    name,
    dependencies: { nuxt },
    files: {
        ...Object.fromEntries(Object.entries(sources).map(([file, text]) => [folder + file, text])),
        'server/api/stock.js': 'export default defineEventHandler(() => ({}));',
        'nuxt.config.js': `export default defineNuxtConfig({
            app: { baseURL: '/shop/' }, css: ['~/assets/global.css'], sourcemap: { client: true },
            routeRules: { '/about': { prerender: true } } });`,
    },
    build: 'nuxt build',
    start: 'node .output/server/index.mjs',
    routes: {
        '/': '/shop/',
        '/about': '/shop/about',
        '/product/:id()': '/shop/product/1',
        '/docs/:slug(.*)*': '/shop/docs/a/b',
        '/report': '/shop/report',
        '/account': '/shop/account',
        '/account/orders': '/shop/account/orders',
    },
});

const four = app('nuxt-4', '4.7.1', 'app/');

const urls = Object.entries(four.routes).map(([name, url]) => [name, url.replace('/shop', '')]);

const generated = {
    ...four,
    name: 'nuxt-4-generate',
    files: {
        ...four.files,
        'nuxt.config.js': `export default defineNuxtConfig({ css: ['~/assets/global.css'],
            nitro: { prerender: { routes: ${JSON.stringify(urls.map(([, url]) => url))} } } });`,
    },
    build: 'nuxt generate',
    start: serving('.output/public'),
    routes: Object.fromEntries(urls),
};

// Public files, a layout that a page picks, a route that the server does not render, and an alias.
const blog = {
    ...four,
    name: 'nuxt-4-blog',
    files: {
        ...Object.fromEntries(Object.entries(four.files).filter(([name]) => !/pages/.test(name))),
        ...publicFiles('public'),
        'nuxt.config.js': `export default defineNuxtConfig({ css: ['~/assets/global.css'],
            app: { head: { link: [{ rel: 'stylesheet', href: '/css/reset.css' }],
                           script: [{ src: '/theme.js' }] } },
            routeRules: { '/desk/**': { ssr: false }, '/staff': { appLayout: 'admin' } } });`,
        'app/error.vue': using('later'),
        'app/components/Clock.client.vue': using('side') + scoped('navy'),
        'app/components/global/Note.vue': using('home') + scoped('gold'),
        'app/pages/index.vue': using('price', '<Badge />', "definePageMeta({ alias: '/home' });"),
        'app/pages/(news)/post/[[id]].vue': using('price', '<Clock />') + scoped('blue'),
        'app/pages/desk/mail.vue': using('price', '<Badge />') + scoped('red'),
        'app/pages/staff.vue': using('price'),
        'app/pages/note.vue': using('price', '<Note />'),
        'app/pages/widget.vue': using('price', '', "useHead({ script: [{ src: '/widget.js' }] });"),
        'app/pages/framed.vue': using(
            'price',
            '<NuxtLayout name="admin" />',
            'definePageMeta({ layout: false });',
        ),
        'app/pages/old.vue': using('price', '', "definePageMeta({ redirect: '/' });"),
    },
    routes: {
        '/': '/',
        '/post/:id?': '/post/1',
        '/desk/mail': '/desk/mail',
        '/staff': '/staff',
        '/note': '/note',
        '/widget': '/widget',
        '/framed': '/framed',
    },
};

export default [four, blog, generated, app('nuxt-3', '3.13.2', '')];
