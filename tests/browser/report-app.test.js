// A report with scripts on.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';

import { inEachBrowser } from '../support/browser.js';
import { root } from '../support/program.js';
import {
    becomes,
    drag,
    goTo,
    hashOf,
    names,
    pointAt,
    texts,
    visitorOf,
} from '../support/report-page.js';
import {
    HOSTILE,
    diffReportOf,
    randomProfile,
    reportOf,
    shop,
    timedProfile,
} from '../support/reports.js';

const report = reportOf(shop);
const comparison = diffReportOf('a;b 30\na;gone 10\n', 'a;b 60\na;fresh 20\n');
const VIEWS = ['summary', 'flame', 'heatmap', 'time', 'calls', 'functions', 'treemap'];

inEachBrowser((session) => {
    const using = visitorOf(session);

    it('draws, zooms and pans the flame graph, and Back undoes a zoom', () =>
        using(report, async (page) => {
            const PARSE = 'parse | shop/src/parse.js:7 | 60.0 ms | 10.0 ms';
            await goTo(page, 'flame');
            assert.equal(await pointAt(page, 0.1, -3), PARSE);
            const opacity = await page.$eval('.canvas canvas', (canvas) =>
                [2.5, 8.5].map(
                    (row) =>
                        canvas.getContext('2d').getImageData(200, canvas.height - row * 20, 1, 1)
                            .data[3],
                ),
            );
            assert.deepEqual(opacity, [255, 0]);

            await page.mouse.down();
            await page.mouse.up();
            assert.equal(await hashOf(page), '#flame?zoom=0..0.3');
            await becomes(() => pointAt(page, 0.99, -3), PARSE);
            await drag(page, '.canvas', 0.9, 0.1);
            assert.match(await pointAt(page, 0.5, -3), /^render/);
            await page.evaluate(() => history.go(-2));
            await becomes(() => pointAt(page, 0.1, -3), PARSE);

            await drag(page, '.minimap', 0.55, 0.65);
            assert.match(await pointAt(page, 0.01, -2), /^work/);
            await goTo(page, 'flame', '?direction=bottom-up&layout=icicle');
            assert.equal(await pointAt(page, 0.1, 1), 'lex | shop/src/lex.js:7 | 125 ms');
        }));

    it('zooms down to one sample among a billion', () =>
        using(reportOf('main;big 999999999\nmain;speck 1\n'), async (page) => {
            await page.type('.finder input', 'speck\n');
            await becomes(
                async () => (await pointAt(page, 0.95, -3)).split(' | ', 2),
                'speck,1 sample',
            );
        }));

    it('shows time order, and limits every view to a range, a thread or a metric', () =>
        using(report, async (page) => {
            await goTo(page, 'time');
            assert.match(
                await pointAt(page, 0.5, 2),
                /^render .* 40.0 ms \| 0 s \| 40.0 ms \| 40.0 ms$/,
            );
            assert.match(await pointAt(page, 0.5, 8), /^work /);
            await drag(page, '.track', 0.35, 0.78);
            await page.click('[href="#functions"]');
            // From 35 to 78 ms, the self times are 40, 38, 5 and 3 ms.
            await becomes(() => names(page), 'lex draw parse work main each map render'.split(' '));
            await page.select('[name="where.thread"]', 'worker');
            await becomes(() => names(page), ['lex', 'work']);
            await page.click('.range button');
            await page.select('[name=metric]', 'samples');
            await becomes(
                () => texts(page, '.grid tbody td:nth-child(2)'),
                ['2 100.0%', '1 50.0%'],
            );
            assert.equal(await hashOf(page), '#functions?where.thread=worker&metric=samples');
            assert.deepEqual(await texts(page, '.heading p'), ['6 samples']);
        }));

    it('opens the call tree, folds, sorts, searches and shows any sandwich', () =>
        using(report, async (page) => {
            await goTo(page, 'calls');
            assert.deepEqual(await names(page), ['main', 'parse', 'lex', 'render', 'work']);
            await page.click('tbody tr:nth-child(4) .name');
            await page.keyboard.press('*');
            assert.deepEqual((await names(page)).slice(3, 7), ['render', 'map', 'each', 'draw']);
            await page.click('[name=dependencies]');
            await page.type('.finder input', 'dr.w');
            assert.deepEqual(await names(page), ['main', 'parse', 'render', 'map', 'draw', 'work']);
            assert.deepEqual(await texts(page, 'output, mark'), ['1 function, 20.0%', 'draw']);
            await page.click('[href="#functions"]');
            assert.deepEqual(await names(page), ['draw']);

            await goTo(page, 'functions');
            await page.click('th.name button');
            assert.deepEqual(
                await names(page),
                'draw each lex main map parse render work'.split(' '),
            );
            await page.click('tbody tr:nth-child(3)');
            await becomes(() => texts(page, '.sandwich h3'), ['Callers of lex', 'Callees of lex']);
            assert.match(await pointAt(page, 0.8, -2), /^parse \| \S+ \| 50.0 ms/);

            await goTo(page, 'treemap');
            await page.click('.tile:not(.header) ::-p-text(draw)');
            await becomes(() => texts(page, '[aria-selected=true] .name span'), ['draw']);
        }));

    it('is driven by the keyboard', () =>
        using(report, async (page) => {
            for (const key of ['ArrowUp', 'ArrowUp', 'ArrowUp', 'ArrowRight', 'Enter']) {
                await page.keyboard.press(key);
            }
            assert.equal(await hashOf(page), '#flame?zoom=0.3..0.5');
            await page.evaluate(() =>
                addEventListener(
                    'copy',
                    (event) => (window.copied = event.clipboardData.getData('text/plain')),
                ),
            );
            await page.keyboard.press('c');
            assert.equal(await page.evaluate('window.copied'), 'render');
            await page.keyboard.press('o');
            await becomes(() => texts(page, '.sandwich h3 span'), ['of render', 'of render']);
            await page.keyboard.press('?');
            assert.match((await texts(page, 'dialog[open]'))[0], /Keyboard shortcuts/);
        }));

    it('gives the numbers of the script-free layer', async () => {
        const [before, after] = [randomProfile(6, 200), randomProfile(7, 200)];
        for (const html of [reportOf(before), diffReportOf(before, after)]) {
            const cellsOf = (page, selector) =>
                page.evaluate(
                    (source, [scripted, plain]) => {
                        const read = (from, rows) =>
                            [...from.querySelectorAll(rows)].map((row) =>
                                row.textContent.replace(/\s/g, ''),
                            );
                        return [
                            read(document, scripted),
                            read(new DOMParser().parseFromString(source, 'text/html'), plain),
                        ];
                    },
                    html,
                    selector,
                );
            await using(html, async (page) => {
                await goTo(page, 'summary');
                const [scripted, plain] = await cellsOf(page, ['.cards tr', '#summary .cards tr']);
                assert.ok(plain.length > 15);
                assert.deepEqual(scripted, plain);
            });
        }
    });

    it('compares two profiles', () =>
        using(comparison, async (page) => {
            await goTo(page, 'flame');
            assert.equal(await pointAt(page, 0.95, -3), 'gone | 10 samples | 0 samples | -10');
            await goTo(page, 'sides');
            assert.match(await pointAt(page, 0.45, -3, 0), /^gone/);
            assert.match(await pointAt(page, 0.45, -3, 1), /^b /);
        }));

    it('follows links that were made without scripts, and those of findings', async () => {
        const page = await session.open(`${session.server.add('linked.html', report)}#function-3`);
        await becomes(() => texts(page, '.sandwich h3 span'), ['of parse', 'of parse']);
        await goTo(page, 'summary');
        await page.click('.findings a[href*="function="]');
        await becomes(() => texts(page, '.sandwich h3 span'), ['of lex', 'of lex']);
    });

    it('keeps the drawn time order when --max-bytes drops it from the archive', () =>
        using(reportOf(randomProfile(8, 6000), '--max-bytes', '270000'), async (page) => {
            await goTo(page, 'time');
            assert.match((await texts(page, '.notes'))[0], /the order of its samples is gone/);
            await page.click('.app .graph a');
            await page.waitForSelector('.app .graph :target');
        }));

    it('falls back to the script-free layer if its data is damaged', async () => {
        const page = await session.show('damaged.html', report.replace('gzip">H4sI', 'gzip">AAAA'));
        await page.waitForSelector('#flame .graph', { visible: true });
    });

    it('keeps hostile names as text', () => {
        const input = timedProfile({ [HOSTILE]: [[HOSTILE, 1]], other: [['b', 1]] }, () => HOSTILE);
        return using(reportOf(input, '--title', HOSTILE), async (page) => {
            for (const view of VIEWS) {
                await goTo(page, view);
                if (view === 'flame') assert.ok((await pointAt(page, 0.1, -2)).startsWith(HOSTILE));
                if (view === 'functions') assert.ok((await names(page)).includes(HOSTILE));
                assert.equal(
                    await page.evaluate(() => window.ran ?? document.querySelector('img')),
                    null,
                );
            }
        });
    });
});

inEachBrowser(
    (session) => {
        const axe = readFileSync(path.join(root, 'node_modules/axe-core/axe.min.js'), 'utf8');
        for (const [name, html, options] of [
            ['scripted, light', report, {}],
            ['scripted, dark, on a phone', comparison, { dark: true, width: 400 }],
            ['script-free, dark', reportOf(shop, '--no-javascript'), { dark: true }],
            [
                'script-free, on a phone',
                diffReportOf(shop, shop, '--no-javascript'),
                { width: 400 },
            ],
        ]) {
            it(`fits its window and has no serious fault of accessibility: ${name}`, async () => {
                const page = await session.show('report.html', html, options);
                await page.waitForSelector('.app, body:not(.scripted)');
                await page.evaluate(axe);
                for (const link of await page.$$('.tabs a')) {
                    await link.click();
                    const faults = await page.evaluate(async () => {
                        const { violations } = await window.axe.run({
                            resultTypes: ['violations'],
                        });
                        const serious = violations.filter(({ impact }) =>
                            /serious|critical/.test(impact),
                        );
                        const found = serious.map(
                            ({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`,
                        );
                        return document.documentElement.scrollWidth > innerWidth
                            ? ['too wide']
                            : found;
                    });
                    assert.deepEqual(faults, [], await hashOf(page));
                }
            });
        }
    },
    ['chromium'],
);
