// @ts-check
// Size reports on real builds of our own development tools: about 6 MB of minified code, with maps.

import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

import { compare, dataDir, isOnPath, shell } from '../measure.js';

const modules = fileURLToPath(new URL('../../node_modules', import.meta.url));
const packages = ['typescript', 'eslint', 'axe-core', 'ajv'];
/** What those import only if it happens to be installed. */
const optional = ['jiti', 'jiti/package.json', 'source-map-support'];

/** @param {string} name */
function writeEntry(name) {
    const file = path.join(dataDir, 'size', `${name}.mjs`);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, `import * as all from '${name}';\nconsole.log(all);\n`);
    return file;
}

/** @param {string} outdir */
function buildWithEsbuild(outdir) {
    buildSync({
        entryPoints: packages.map(writeEntry),
        nodePaths: [modules],
        external: optional,
        platform: 'node',
        format: 'esm',
        bundle: true,
        splitting: true,
        minify: true,
        sourcemap: true,
        outdir,
        logLevel: 'error',
    });
    for (const name of packages) {
        writeFileSync(
            path.join(outdir, `${name}.html`),
            `<script type="module" src="${name}.js"></script>\n`,
        );
    }
}

/**
 * Each module is minified by esbuild as it is loaded, which takes seconds where Terser takes minutes.
 * @param {string} outdir
 */
function buildWithWebpack(outdir) {
    const loader = path.join(dataDir, 'size/minify.cjs');
    writeFileSync(
        loader,
        `module.exports = function (text) {
            const options = { minify: true, sourcemap: true, sourcefile: this.resourcePath };
            const { code, map } = require(${JSON.stringify(createRequire(import.meta.url).resolve('esbuild'))}).transformSync(text, options);
            this.callback(null, code, JSON.parse(map));
        };`,
    );
    const config = {
        mode: 'production',
        target: 'node',
        devtool: 'source-map',
        entry: Object.fromEntries(packages.map((name) => [name, writeEntry(name)])),
        externals: optional,
        resolve: { modules: ['node_modules', modules] },
        module: { rules: [{ test: 'SCRIPTS', loader }] },
        optimization: { minimize: false, concatenateModules: false },
        output: { path: outdir },
    };
    const text = JSON.stringify(config).replace('"SCRIPTS"', String(/\.[cm]?js$/));
    writeFileSync(path.join(dataDir, 'size/webpack.cjs'), `module.exports = ${text};`);
    shell('webpack --config size/webpack.cjs --json=size/stats.json');
}

/**
 * @param {string} bundler
 * @param {(outdir: string) => void} build
 */
function prepare(bundler, build) {
    const outdir = path.join(dataDir, 'size', bundler);
    if (!existsSync(outdir)) build(outdir);
    const scripts = readdirSync(outdir).filter((name) => name.endsWith('.js'));
    const bytes = scripts.reduce((sum, name) => sum + statSync(path.join(outdir, name)).size, 0);
    return `${(bytes / 1e6).toFixed(1)} MB of JavaScript in ${scripts.length} files, built by ${bundler}`;
}

/**
 * A site whose one router lazily imports every page.
 * @param {number} count
 * @param {string} more code that every route then loads
 */
function writeRoutedSite(count, more = '') {
    const name = `size/routes-${count}${more ? '-after' : ''}`;
    const folder = path.join(dataDir, name);
    const pages = Array.from({ length: count }, (_, i) => `page${i}`);
    mkdirSync(folder, { recursive: true });
    const imports = pages.map((page) => `${page}:()=>import("./${page}.js")`);
    writeFileSync(path.join(folder, 'router.js'), `export default{${imports}};${more}`);
    for (const page of pages) {
        const html = `<script type="module" src="router.js"></script><link rel="modulepreload" href="${page}.js">`;
        writeFileSync(path.join(folder, `${page}.html`), html);
        writeFileSync(
            path.join(folder, `${page}.js`),
            `import r from"./router.js";r.show("${page}")`,
        );
    }
    return name;
}

/** Ten times the routes should take ten times as long. */
function compareRouteCounts() {
    const more = Array.from({ length: 300 }, (_, i) => `f(${i * i})`).join();
    const sites = [500, 5000].map((count) => ({
        count,
        paths: `${writeRoutedSite(count, more)} --baseline ${writeRoutedSite(count)}`,
    }));
    for (const format of ['txt', 'md', 'html', 'json']) {
        compare(
            `A router that imports every page, against a baseline, as ${format}`,
            sites.map(({ count, paths }) => ({
                name: `${count} routes`,
                command: `flamesvg size -q ${paths} -o size/ours.${format}`,
            })),
        );
    }
    const site = writeRoutedSite(5000);
    compare('5,000 routes, each a page and a tiny script', [
        { name: 'gzip -9 alone', command: `gzip -9c ${site}/*.js ${site}/*.html >size/all.gz` },
        { name: 'flamesvg, text', command: `flamesvg size -q ${site} -o size/ours.txt` },
    ]);
}

export function run() {
    compareRouteCounts();
    compare(prepare('esbuild', buildWithEsbuild), [
        {
            name: 'source-map-explorer --gzip',
            command:
                "source-map-explorer 'size/esbuild/*.js' --gzip --no-border-checks --html size/peer.html",
            needs: ['source-map-explorer'],
        },
        { name: 'gzip -9 alone', command: 'cat size/esbuild/*.js | gzip -9 >size/all.gz' },
        { name: 'flamesvg, HTML', command: 'flamesvg size -q size/esbuild -o size/ours.html' },
        { name: 'flamesvg, JSON', command: 'flamesvg size -q size/esbuild -o size/ours.json' },
    ]);
    if (!isOnPath('webpack')) {
        console.log('  (webpack is not on PATH, so there are no stats to analyse)');
        return;
    }
    compare(prepare('webpack', buildWithWebpack), [
        {
            name: 'webpack-bundle-analyzer',
            command:
                'webpack-bundle-analyzer size/stats.json size/webpack -m static -O -r size/peer.html',
            needs: ['webpack-bundle-analyzer'],
        },
        {
            name: 'flamesvg, HTML',
            command: 'flamesvg size -q size/webpack size/stats.json -o size/ours.html',
        },
    ]);
}
