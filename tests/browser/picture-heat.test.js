// A heat map by itself, and the way from a finding to its burst in a report.

import assert from 'node:assert/strict';
import { it } from 'node:test';

import { eventually, inEachBrowser } from '../support/browser.js';
import { draw, frameBox, toolbarText } from '../support/pictures.js';
import { reportOf, stalling } from '../support/reports.js';

const CELL = '5.2s..5.22s';

inEachBrowser((session) => {
    it('at 390 px, a cell gives its time and its function, and the axes fit', async () => {
        const svg = draw(stalling, '--layout', 'heatmap');
        const page = await session.show('heat.svg', svg, { width: 390 });
        const { x, y } = await frameBox(page, CELL);
        await page.mouse.click(x + 5, y + 3);
        assert.equal((await toolbarText(page)).trim(), `--range ${CELL} (20.0 ms) Most in compact`);
        const labels = await page.evaluate(() =>
            [...document.querySelectorAll('.fg-heat text')].map((text) =>
                text.getBoundingClientRect().toJSON(),
            ),
        );
        assert.equal(labels.length, 6 + 4 + 1);
        for (const { left, right, width } of labels) assert.ok(left >= -1 && right <= 390 && width > 0);
        assert.deepEqual(page.errors, []);
    });

    it('a report opens on its heat map without scripts', async () => {
        const html = reportOf(stalling, '--layout', 'heatmap');
        const page = await session.show('a.html', html, { scripts: false });
        assert.ok((await frameBox(page, CELL, '#heatmap')).width > 50);
    });

    it('the finding on bursts leads to the range of the largest', async () => {
        const page = await session.open(`${session.server.add('b.html', reportOf(stalling))}#summary`);
        await (await page.waitForSelector('.summary .findings a[href*="range="]')).click();
        const command = () => page.evaluate(() => document.querySelector('.command code')?.textContent);
        await eventually(async () => / --range 5s\.\.6\.5s /.test(await command()));
        assert.ok(await page.$('.heat canvas'));
    });
});
