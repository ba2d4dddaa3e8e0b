// Builds small sites, and checks what must hold of every size report.

import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

import { fixture, flamesvg, scratchDir, succeed } from './program.js';

export const built = (name) => fixture(`bundles/${name}`);
export const warningsOf = (...args) => flamesvg(['size', ...args]).stderr;

// A new folder with these files; an object is written as JSON.
export function folderWith(files) {
    const dir = scratchDir();
    for (const [name, content] of Object.entries(files)) {
        const isText = typeof content === 'string' || Buffer.isBuffer(content);
        mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
        writeFileSync(path.join(dir, name), isText ? content : JSON.stringify(content));
    }
    return dir;
}

export const sum = (items, key) => items.reduce((total, item) => total + item[key], 0);
export const names = (items) => items.map((item) => item.name).sort();
export const named = (items, name) =>
    items.find((item) => item.name === name) ?? assert.fail(`no ${name} among ${names(items)}`);
export const allModules = (report) => [...report.modules, ...report.lazy, ...report.unused];

// The modules that each route loads at start, in order of name.
export const routesOf = (report) =>
    Object.fromEntries(report.routes.map(({ name, modules }) => [name, [...modules].sort()]));

// The sources with no children, each with the names from the top down to it.
export const leavesOf = (part, trail = []) =>
    (part.sources ?? part.children)?.flatMap((child) =>
        leavesOf(child, [...trail, child.name]),
    ) ?? [{ ...part, trail }];

// The size of each of those, by its names with " > " between them.
export const sizesByTrail = (module, metric = 'raw') =>
    Object.fromEntries(leavesOf(module).map((leaf) => [leaf.trail.join(' > '), leaf[metric]]));

// The raw size of each source that has an owner.
export const ownedBytes = (module) =>
    Object.fromEntries(
        module.sources.filter((s) => !/^\[/.test(s.name)).map((s) => [s.name, s.raw]),
    );

// The path of a new file that holds a report in our JSON.
export const saved = (report) =>
    path.join(folderWith({ 'sizes.json': { schema: 1, kind: 'size', ...report } }), 'sizes.json');

// A module of such a report, from pairs of a source and its raw size.
export function moduleOf(name, pairs) {
    const sources = pairs.map(([source, raw]) => ({ name: source, raw }));
    return { name, raw: sum(sources, 'raw'), sources };
}

// A report of two routes that share main.js, and of a chart that one opens lazily.
export const shop = ({
    main = [
        ['node_modules/view/index.js', 40_000],
        ['src/main.js', 10_000],
    ],
    home = [['src/home.js', 1000]],
    product = [['src/product.js', 2000]],
    chart = [
        ['node_modules/plot/index.js', 29_000],
        ['src/chart.js', 1000],
    ],
} = {}) => ({
    routes: [
        { name: '/', modules: ['main.js', 'home.js'] },
        {
            name: '/product/[id]',
            modules: ['main.js', 'product.js'],
            lazy: ['chart.js', 'chart.css'],
        },
    ],
    modules: [
        moduleOf('main.js', main),
        moduleOf('home.js', home),
        moduleOf('product.js', product),
    ],
    lazy: [moduleOf('chart.js', chart), moduleOf('chart.css', [['src/chart.css', 1000]])],
    lazy_entries: [{ name: 'src/chart.js', modules: ['chart.js', 'chart.css'] }],
    assets: [{ name: 'hero-A1b2C3d4.png', raw: 90_000, routes: ['/'] }],
});

function checkParts(whole, parts) {
    for (const metric of ['raw', 'gzip', 'brotli', 'memory', 'flash', 'ram'].filter((key) => key in whole)) {
        assert.equal(
            sum(parts, metric),
            whole[metric],
            `${metric} of ${whole.name ?? 'the total'}`,
        );
    }
    for (const part of parts) {
        if (part.sources ?? part.children) checkParts(part, part.sources ?? part.children);
    }
}

// Runs `flamesvg size` for its JSON, and checks that everything adds up.
export function weigh(args, options) {
    const report = JSON.parse(succeed(['size', '--format', 'json', ...args], options));
    assert.deepEqual([report.schema, report.kind], [1, 'size']);
    checkParts(report.total, report.modules);
    for (const module of [...report.lazy, ...report.unused]) checkParts(module, module.sources);
    for (const route of report.routes) {
        assert.equal(
            route.raw,
            sum(
                route.modules.map((name) => named(report.modules, name)),
                'raw',
            ),
        );
    }
    if (report.routes.length > 0) {
        const total = report.total.gzip ?? report.total.raw;
        assert.ok(Math.abs(sum(report.routes, 'share') - total) < 1e-6, 'the shares add up');
    }
    return report;
}

function vlq(number) {
    const digits = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
    let text = '';
    for (let rest = number < 0 ? (-number << 1) | 1 : number << 1; text === '' || rest > 0;) {
        text += digits[(rest & 31) | (rest > 31 ? 32 : 0)];
        rest >>= 5;
    }
    return text;
}

// Code and its map, from lines of [source, text] pieces. A null source owns nothing.
export function mapped(lines) {
    const sources = [...new Set(lines.flat().map(([source]) => source))].filter(Boolean);
    let lastSource = 0;
    const mappings = lines.map((pieces) =>
        pieces.map(([source], i) => {
            const column = vlq(i > 0 ? pieces[i - 1][1].length : 0);
            if (!source) return column;
            const step = sources.indexOf(source) - lastSource;
            lastSource += step;
            return `${column}${vlq(step)}AA`;
        }),
    );
    return {
        code: lines.map((pieces) => pieces.map(([, text]) => text).join('')).join('\n'),
        map: { version: 3, sources, mappings: mappings.join(';') },
    };
}
