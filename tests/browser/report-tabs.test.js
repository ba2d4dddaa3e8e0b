// A report with scripts off, and under the policies that block them.

import assert from 'node:assert/strict';
import path from 'node:path';
import { it } from 'node:test';

import { eventually, inEachBrowser, policies } from '../support/browser.js';
import { shownLabels } from '../support/pictures.js';
import { scratchDir, succeed } from '../support/program.js';
import { HOSTILE, diffReportOf, reportOf, shop, timedProfile } from '../support/reports.js';

const report = reportOf(shop);
const OFF = { scripts: false };

// Only page.evaluate works with scripts off: page.$$eval needs promises, which Firefox then lacks.
const shown = (page, selector) =>
    page.evaluate(
        (all) =>
            [...document.querySelectorAll(all)]
                .filter((each) => each.checkVisibility())
                .map((each) => each.id || each.textContent.trim()),
        selector,
    );
const becomes = (page, selector, want) =>
    eventually(async () => `${await shown(page, selector)}` === `${want}`);

/** Where the frame in view with this tooltip is, and its share of its graph's width. */
const findFrame = (page, tooltip) =>
    page.evaluate((text) => {
        for (const title of document.querySelectorAll('.graph title')) {
            const box = title.parentElement.getBoundingClientRect();
            if (title.textContent !== text || box.width === 0) continue;
            const share = box.width / title.closest('.graph > svg').getBoundingClientRect().width;
            return { x: box.x + box.width / 2, y: box.y + box.height / 2, share };
        }
        return null;
    }, tooltip);

async function click(page, selector) {
    const [x, y] = await page.evaluate((all) => {
        const box = [...document.querySelectorAll(all)]
            .find((each) => each.checkVisibility())
            .getBoundingClientRect();
        return [box.x + Math.min(30, box.width / 2), box.y + box.height / 2];
    }, selector);
    await page.mouse.click(x, y);
}

async function zoomAndGoBack(page) {
    const PARSE = 'parse (60.0 ms, 30.00%)';
    const { x, y, share } = await findFrame(page, PARSE);
    assert.ok(Math.abs(share - 0.3) < 0.01);
    await page.mouse.click(x, y);
    await eventually(async () => (await findFrame(page, PARSE)).share > 0.98);
    await page.evaluate(() => history.back());
    await eventually(async () => (await findFrame(page, PARSE)).share < 0.31);
}

inEachBrowser((session) => {
    it('opens a deep graph on its work, either way up, and then scrolls freely', async () => {
        const loaders = Array.from({ length: 60 }, (_, at) => `load${at}`).join(';');
        const input = `${loaders};run;alpha;${loaders} 60\n${loaders};run;beta 40\n`;
        for (const layout of ['flame', 'icicle']) {
            const page = await session.show('deep.html', reportOf(input, '--layout', layout), OFF);
            const isInView = async (tooltip) => {
                const { y } = await findFrame(page, tooltip);
                return y > 140 && y < 720;
            };
            await eventually(() => isInView('beta (40 samples, 40.00%)'));
            await eventually(async () => {
                await page.evaluate(() => {
                    document.querySelector('#flame .first .graph').scrollTop = 0;
                });
                return isInView('load0 (100 samples, 100.00%)');
            });
        }
    });

    it('shows each view, one at a time', async () => {
        const page = await session.show('report.html', report, OFF);
        const open = async (id) => {
            await click(page, `a[href="#${id}"]`);
            await becomes(page, `#${id}`, [id]);
            assert.equal((await shown(page, '.tab')).length, 1);
        };
        assert.deepEqual(await shown(page, '.tab, .pane'), ['flame', 'upright']);
        await zoomAndGoBack(page);
        await open('icicle');
        const rows = await Promise.all(
            ['main (100 ms, 50.00%)', 'parse (60.0 ms, 30.00%)'].map((text) =>
                findFrame(page, text),
            ),
        );
        assert.ok(rows[0].y < rows[1].y);
        await open('bottom-up');
        assert.ok(await findFrame(page, 'lex (125 ms, 62.50%)'));

        await open('time');
        assert.deepEqual(await shown(page, '.caption'), ['ui 100 ms', 'worker 100 ms']);
        const runs = await Promise.all(
            ['parse (40.0 ms, 20.00%)', 'render (40.0 ms, 20.00%)', 'parse (20.0 ms, 10.00%)'].map(
                (text) => findFrame(page, text),
            ),
        );
        assert.ok(runs[0].x < runs[1].x && runs[1].x < runs[2].x);

        await open('calls');
        const calls = async () =>
            (await shown(page, '.calls summary')).map((row) => row.split(' ')[0]);
        assert.deepEqual(await calls(), ['main', 'parse', 'render', 'work']);
        await click(page, '.calls > details:not([open]) > summary');
        await eventually(async () => (await calls()).length === 5);

        await open('functions');
        await open('function-3');
        assert.deepEqual(await shown(page, '.caption'), ['parse with its callers and callees']);

        await open('treemap');
        assert.ok((await shownLabels(page)).some(({ text }) => text.startsWith('lex')));

        await open('summary');
        await click(page, '.findings a[href="#function-0"]');
        await becomes(page, '.caption', ['lex with its callers and callees']);
    });

    it('shows a comparison', async () => {
        const html = diffReportOf('a;b 30\na;gone 10\n', 'a;b 60\na;fresh 20\n');
        const page = await session.show('diff.html', html, OFF);
        await click(page, 'a[href="#sides"]');
        await becomes(page, '.caption', ['Before 40 samples', 'After 80 samples']);
        const before = await findFrame(page, 'b (30 samples, 75.00%)');
        const after = await findFrame(page, 'b (60 samples, 75.00%)');
        assert.ok(before.x < after.x && Math.abs(after.share - 2 * before.share) < 0.02);
        await click(page, 'a[href="#functions"]');
        await becomes(page, 'td:nth-child(3)', [
            '+30 +75.0%',
            '+20 +50.0%',
            '-10 -25.0%',
            '0 0.0%',
        ]);
    });

    it("reads from top to bottom under Jenkins's policy, and zooms there with --css", async () => {
        const page = await session.show('report.html', report, {
            ...OFF,
            policy: policies.jenkins,
        });
        const titles = [
            'Summary',
            'Flame graph',
            'Heat map',
            'Time order',
            'Call tree',
            'Functions',
            'Treemap',
        ];
        assert.deepEqual(await shown(page, 'h2'), titles);
        assert.ok(await findFrame(page, 'parse (60.0 ms, 30.00%)'));

        const folder = scratchDir();
        succeed(['-o', path.join(folder, 'index.html'), '--css', 'look.css'], { input: shop });
        const url = session.server.addFolder(folder, { policy: policies.jenkins });
        await zoomAndGoBack(await session.open(url, OFF));
    });

    it('keeps hostile names as text', async () => {
        const input = timedProfile({ [HOSTILE]: [[HOSTILE, 1]], other: [['b', 1]] }, () => HOSTILE);
        const page = await session.show('hostile.html', reportOf(input, '--title', HOSTILE), OFF);
        assert.equal(
            await page.evaluate(() => document.querySelectorAll('img, [onerror]').length),
            0,
        );
        assert.ok(await findFrame(page, `${HOSTILE} (1.00 ms, 50.00%)`));
    });
});
