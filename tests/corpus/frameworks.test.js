// Real builds by frameworks, against what Chromium fetched for each route.

import assert from 'node:assert/strict';
import { readFileSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { corpusPath, flamesvg } from '../support/program.js';
import { allModules, named, names, sum, weigh } from '../support/sizes.js';

const at = (...parts) => corpusPath(path.join('frameworks', ...parts));
const baseNames = (files) => [...new Set(files.map((file) => path.basename(file)))].sort();

function read(app) {
    const expected = JSON.parse(readFileSync(at(app, 'expected.json'), 'utf8'));
    const folder = at(app, expected.build);
    return { folder, routes: Object.values(expected.routes), report: weigh([folder]) };
}

function checkBytes({ folder, report }) {
    const sizes = readdirSync(folder, { recursive: true })
        .map((name) => statSync(path.join(folder, name)))
        .filter((facts) => facts.isFile());
    assert.equal(
        sum(allModules(report), 'raw') + sum(report.assets ?? [], 'raw') + report.left_out.raw,
        sum(sizes, 'size'),
    );
    assert.ok(!names(allModules(report)).some((name) => name.startsWith('server/')));
}

describe('a framework', () => {
    const next = ['default', 'turbopack', 'turbopack-after', 'webpack'].map((n) => `next-${n}`);
    for (const app of [...next, 'nuxt', 'react-router', 'sveltekit']) {
        it(app, () => {
            const build = read(app);
            const { report, routes } = build;
            assert.deepEqual(names(report.routes), routes.map(({ pattern }) => pattern).sort());
            for (const { pattern, files, gzip } of routes) {
                const route = named(report.routes, pattern);
                assert.deepEqual(baseNames(route.modules), baseNames(files), pattern);
                // Node.js has a zlib of its own.
                assert.ok(Math.abs(route.gzip - gzip) < gzip / 100, `${route.gzip} for ${gzip}`);
            }
            checkBytes(build);
        });
    }

    it('fails the budget of a page that grew', () => {
        const [before, after] = ['next-turbopack', 'next-turbopack-after'].map((n) => at(n, '.next'));
        const run = flamesvg(['size', after, '--baseline', before, '--budget=route:*<=+1kB']);
        assert.equal(run.status, 1);
        assert.match(run.stderr, /over budget: .*\/product\/\[id\]/);
    });
});

describe('a single-page app', () => {
    const entries = { '/': /home/i, '/account': /account/i, '/product/:id': /product/i };
    for (const app of ['vite-spa', 'vite-spa-after', 'angular']) {
        it(app, () => {
            const build = read(app);
            const { routes, lazy_entries: lazy } = build.report;
            assert.equal(routes.length, 1);
            for (const { pattern, files } of build.routes) {
                const entry = lazy.find(({ name }) => /^src\//.test(name) && entries[pattern].test(name));
                const all = [...routes[0].modules, ...entry.modules];
                assert.deepEqual(baseNames(all), baseNames(files), pattern);
                assert.equal(all.length, files.length);
            }
            checkBytes(build);
        });
    }
});
