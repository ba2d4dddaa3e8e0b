// @ts-check
// Each framework's manifests, for 500 routes and for 5,000. Time should grow about tenfold.

import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

import { compare, dataDir } from '../measure.js';

/** @typedef {[name: string, content: string | object]} File */

/** @param {string} id */
const lazily = (id) => `()=>p(()=>import("./${id}.js"),[])`;

/**
 * Each is given the names of its pages.
 * @type {Record<string, (ids: string[]) => File[]>}
 */
const builds = {
    next: (ids) => [
        ['BUILD_ID', '1'],
        ['build-manifest.json', { rootMainFiles: ['static/main.js'], pages: {} }],
        [
            'app-path-routes-manifest.json',
            Object.fromEntries(ids.map((id) => [`/${id}/page`, `/${id}`])),
        ],
        ['static/main.js', 'main()'],
        ...ids.map((id) => script('static', id)),
        ...ids.map(
            /** @returns {File} */
            (id) => [
                `server/app/${id}/page_client-reference-manifest.js`,
                `m["/"]={clientModules:{},entryCSSFiles:{},entryJSFiles:{a:["static/${id}.js"]}}`,
            ],
        ),
    ],
    sveltekit: (ids) => [
        ['client/_app/immutable/entry/start.1.js', 'start()'],
        [
            'client/_app/immutable/entry/app.1.js',
            `const n=[${ids.map(lazily)}],d={${ids.map((id, i) => `"/${id}":[${i}]`)}};
            export{n as nodes,d as dictionary}`,
        ],
        ...ids.map((id) => script('client/_app/immutable/entry', id)),
    ],
    nuxt: (ids) => [
        ['nitro.json', {}],
        [
            'server/chunks/build/client.manifest.mjs',
            `const client_manifest = {entry:{file:"entry.js",isEntry:true},
                ${ids.map((id) => `"pages/${id}.vue":{file:"${id}.js"}`)}}`,
        ],
        [
            'public/_nuxt/entry.js',
            `const t=[${ids.map((id) => `{path:"/${id}",component:${lazily(id)}}`)}]`,
        ],
        ...ids.map((id) => script('public/_nuxt', id)),
    ],
    'react-router': (ids) => [
        ['client/assets/entry.client-1.js', 'start()'],
        [
            'client/assets/manifest-0123abcd.js',
            `window.__reactRouterManifest={entry:{module:"/assets/entry.client-1.js"},
                routes:{${ids.map((id) => `${id}:{path:"${id}",module:"/assets/${id}.js"}`)}}}`,
        ],
        ...ids.map((id) => script('client/assets', id)),
    ],
    astro: (ids) => [
        [
            'server/entry.mjs',
            `deserializeManifest({routes:[${ids.map(
                (id) => `{routeData:{route:"/${id}/[a]",type:"page",prerender:true}}`,
            )}],entryModules:{}})`,
        ],
        ...ids.map((id) => script('client/_astro', id)),
        ...ids.map(
            /** @returns {File} */
            (id) => [`client/${id}/a/index.html`, `<script src="/_astro/${id}.js"></script>`],
        ),
    ],
};

/**
 * @param {string} folder
 * @param {string} id
 * @returns {File}
 */
function script(folder, id) {
    return [`${folder}/${id}.js`, `show("${id}")`];
}

/**
 * @param {string} framework
 * @param {number} count
 */
function writeBuild(framework, count) {
    const folder = `frameworks/${framework}-${count}`;
    const ids = Array.from({ length: count }, (_, i) => `page${i}`);
    for (const [name, content] of builds[framework](ids)) {
        const file = path.join(dataDir, folder, name);
        mkdirSync(path.dirname(file), { recursive: true });
        writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
    }
    return folder;
}

export function run() {
    for (const framework of Object.keys(builds)) {
        compare(
            `Routes of ${framework}`,
            [500, 5000].map((count) => ({
                name: `${count} routes`,
                command: `flamesvg size -q ${writeBuild(framework, count)} -o frameworks/ours.txt`,
            })),
        );
    }
}
