// The size report in real browsers, with scripts off.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { it } from 'node:test';

import { eventually, inEachBrowser, policies } from '../support/browser.js';
import { fixture, succeed } from '../support/program.js';
import { moduleOf, saved, weigh } from '../support/sizes.js';

const paths = [fixture('bundles/esbuild/dist'), fixture('bundles/esbuild/meta.json')];
const report = succeed(['size', ...paths, '--format', 'html']);
const reportOf = (document) =>
    succeed(['size', '-', '--format=html'], { input: JSON.stringify(document) });

// The cells that can be seen in a part of the page.
const cellsIn = (page, selector) =>
    page.evaluate(
        (within) =>
            [...document.querySelectorAll(`${within} .graph rect:has(> title)`)]
                .map((rect) => ({
                    tip: rect.textContent,
                    ...rect.getBoundingClientRect().toJSON(),
                }))
                .filter(({ width }) => width > 0),
        selector,
    );
const cellNamed = (cells, name) => cells.find(({ tip }) => tip.startsWith(`${name}\n`));

const click = (page, { x, y, width, height }) => page.mouse.click(x + width / 2, y + height / 2);

inEachBrowser((session) => {
    it('starts with the packages in each module, drills into one, and goes back', async () => {
        const page = await session.show('size.html', report, {
            scripts: false,
            width: 1280,
            height: 900,
        });
        const { modules, total } = weigh(paths);
        const cells = await cellsIn(page, '#map');
        const areaOf = ({ width, height }) => width * height;
        const area = modules.reduce((sum, { name }) => sum + areaOf(cellNamed(cells, name)), 0);
        for (const module of modules) {
            const cell = cellNamed(cells, module.name);
            assert.ok(Math.abs(areaOf(cell) / area - module.gzip / total.gzip) < 0.005);
            assert.ok(cell.tip.includes(`${module.raw} B raw, ${module.gzip} B gzip`), cell.tip);
            assert.ok(cell.tip.endsWith(`Loaded by ${module.routes.join(', ')}`), cell.tip);
        }
        const file = 'node_modules/@city/ui/table.js';
        assert.equal(cellNamed(cells, file), undefined);
        await click(page, cellNamed(cells, '@city/ui'));
        await eventually(async () => cellNamed(await cellsIn(page, '#map'), file));
        assert.match(
            cellNamed(await cellsIn(page, '#map'), file).tip,
            /Imported by @city\/ui\/index.js ← src\/shell.js ← src\/home.js, on index.html/,
        );
        await page.evaluate(() => history.back());
        await eventually(async () => (await cellsIn(page, '#map')).length === cells.length);
    });

    it("leads from a route's name to its map, which marks what changed and drills down", async () => {
        const site = (bytes) => ({
            modules: Array.from({ length: 8 }, (_, i) => ({
                ...moduleOf(`${i}.js`, [
                    ['node_modules/lib/a.js', 500 + (8 - i) * bytes],
                    ['node_modules/lib/b.js', 500],
                    [`src/${i}.js`, 500],
                ]),
                routes: [`/r${i}`],
            })),
        });
        const html = succeed([
            'size',
            saved(site(500)),
            '--baseline',
            saved(site(0)),
            '--format=html',
        ]);
        const page = await session.show('size.html', html, { scripts: false, width: 1280 });
        await page.evaluate(() => document.querySelector('#routes tbody tr:last-child a').click());
        await eventually(() => page.evaluate(() => !!document.querySelector('[open] > :target')));
        const lib = cellNamed(await cellsIn(page, '#route-maps > :last-child'), 'lib');
        assert.match(lib.tip, /\+500 B since the baseline/);
        await click(page, { ...lib, height: 16 });
        await eventually(async () =>
            cellNamed(await cellsIn(page, '#route-maps > :last-child'), 'node_modules/lib/b.js'),
        );
    });

    it("draws its maps and tables under Jenkins' policy", async () => {
        const page = await session.show('size.html', report, { policy: policies.jenkins });
        const count = async (within) =>
            (await cellsIn(page, within)).filter(({ tip }) => tip.startsWith('@city/ui\n')).length;
        assert.deepEqual([await count('#map'), await count('#route-maps')], [1, 2]);
        assert.match(
            await page.evaluate(() => document.body.innerText),
            /Packages[^]*Duplicates[^]*Unused files/,
        );
    });

    it('keeps names as text, and loads nothing', async () => {
        const name = '"><img src=x onerror=alert(1)></title></svg><style>@import "y"</style>';
        const sources = [{ name: `node_modules/${name}`, raw: 5, imported_by: [name] }];
        const page = await session.show(
            'size.html',
            reportOf({ modules: [{ name: `${name}.js`, raw: 9, routes: [name], sources }] }),
        );
        assert.equal(
            await page.evaluate(() => document.querySelectorAll('img, script, body style').length),
            0,
        );
        assert.ok((await page.evaluate(() => document.body.innerText)).includes(`${name}.js`));
    });
});

inEachBrowser(
    (session) => {
        it('maps the first 50 routes, and joins the cells past 300 into one that opens', async () => {
            const modules = Array.from({ length: 400 }, (_, i) => ({
                name: `${i}.js`,
                raw: 1000 + i,
                routes: [`r${i % 60}`],
            }));
            const page = await session.show('size.html', reportOf({ modules }), { width: 1280 });
            const cells = await cellsIn(page, '#map');
            assert.equal(cells.length, 300);
            assert.ok(cells.some(({ tip }) => tip.includes('101 others')));
            const count = (selector) =>
                page.evaluate((all) => document.querySelectorAll(all).length, selector);
            assert.deepEqual(
                [await count('#routes tbody tr'), await count('#route-maps .graph')],
                [60, 50],
            );
            assert.match(await page.evaluate(() => document.body.innerText), /10 more have none/);
            await click(
                page,
                cells.find(({ tip }) => tip.includes('101 others')),
            );
            await eventually(async () => cellNamed(await cellsIn(page, '#map'), '0.js'));
            assert.equal((await cellsIn(page, '#map')).length, 101);
        });

        for (const dark of [false, true]) {
            it(`fits a phone and passes axe, ${dark ? 'dark' : 'light'}`, async () => {
                const page = await session.show('size.html', report, { width: 390, dark });
                assert.ok(
                    await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
                );
                const wider = await page.evaluate(() =>
                    [...document.querySelectorAll('.table')]
                        .filter((table) => table.scrollWidth > table.clientWidth)
                        .map((table) => table.ariaLabel),
                );
                assert.deepEqual(wider, []);
                assert.ok(cellNamed(await cellsIn(page, '#map'), '@city/ui').width > 100);
                await page.evaluate(
                    readFileSync(createRequire(import.meta.url).resolve('axe-core'), 'utf8'),
                );
                const { violations } = await page.evaluate(() => globalThis.axe.run());
                assert.deepEqual(
                    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
                    [],
                );
            });
        }
    },
    ['chromium'],
);
