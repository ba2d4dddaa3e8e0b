// Each route of each app, against what Chromium fetched for it on a cold load.

import assert from 'node:assert/strict';
import path from 'node:path';
import { it } from 'node:test';

import { allModules, names, weigh } from '../support/sizes.js';
import astro from './apps/astro.js';
import next from './apps/next.js';
import nuxt from './apps/nuxt.js';
import reactRouter from './apps/react-router.js';
import sveltekit from './apps/sveltekit.js';
import { buildAndVisit } from './build.js';

const wanted = new RegExp(process.env.APPS ?? '');
const baseNames = (files) => files.map((file) => path.basename(file)).sort();

for (const app of [...next, ...sveltekit, ...nuxt, ...reactRouter, ...astro]) {
    if (!wanted.test(app.name)) continue;
    it(app.name, async () => {
        const { dir, fetched } = await buildAndVisit(app);
        const report = weigh([app.folder ?? '.'], { cwd: dir });
        const want = Object.entries(fetched).map(([name, files]) => [name, baseNames(files)]);
        const got = report.routes.map(({ name, modules, upper_bound: isMarked }) => {
            const isBound = isMarked && app.upperBounds?.includes(name);
            const isFetched = (file) => baseNames(fetched[name]).includes(file);
            return [name, baseNames(modules).filter((file) => !isBound || isFetched(file))];
        });
        assert.deepEqual(Object.fromEntries(got), Object.fromEntries(want));
        const sources = allModules(report).flatMap((module) => names(module.sources));
        assert.ok(!sources.some((name) => name.includes('secret')), 'no server code is counted');
    });
}
