// A report's source panel, with scripts and without.

import assert from 'node:assert/strict';
import { it } from 'node:test';

import { answerOf } from '../support/answers.js';
import { inEachBrowser, policies } from '../support/browser.js';
import { folderOf, linesIn, numbered } from '../support/lines.js';
import { pprof } from '../support/pprof.js';
import { succeed } from '../support/program.js';
import { becomes, goTo, pointAt, texts, visitorOf } from '../support/report-page.js';

const input = pprof({
    types: ['objects/count', 'samples/count'],
    samples: [
        { stack: 'main:3;fire:10', values: [1, 60], labels: { shelf: 'top' } },
        { stack: 'main:3;fire:11;fire:11;stoke:40', values: [2, 30], labels: { shelf: 'low' } },
        { stack: 'main:4;fire:12', values: [7, 0] },
        { stack: 'main:4;fire:0', values: [0, 4] },
        { stack: 'main:4', values: [0, 6] },
    ],
});
const HOSTILE = '</pre><img src=x onerror=alert(1)>';
const folder = folderOf({ 'app.go': numbered('text', 60).replace('text 10', HOSTILE) });
const reportOf = (...args) => succeed(['--format=html', '--source', folder, ...args], { input });
const report = reportOf();

// 'LINE SELF TOTAL' of the visible rows that are shaded.
const shadedRows = (page) =>
    page.$$eval('.listing [class^=shade]', (rows) =>
        rows
            .filter((row) => row.offsetHeight > 0)
            .map(({ cells }) => [2, 0, 1].map((at) => parseInt(cells[at].textContent) || 0).join(' ')),
    );
const expected = (name, ...args) => linesIn(answerOf(['--annotate', name, ...args], input))[name];

inEachBrowser((session) => {
    const using = visitorOf(session);

    it('without scripts, a link shows a function, shaded by weight', async () => {
        const page = await session.show('report.html', report, { policy: policies.github });
        await page.click('.tabs [href="#source"]');
        await becomes(() => shadedRows(page), ['10 60 60', '11 0 30']);
        assert.ok((await texts(page, '#source .first pre')).includes(HOSTILE));
        const shades = await page.$$eval('#source .first [data-at]', (rows) =>
            rows.map((row) => getComputedStyle(row).backgroundColor),
        );
        assert.equal(new Set(shades).size, 3);
        await page.click('#source tbody tr:nth-child(3) a');
        await becomes(() => shadedRows(page), ['3 0 90', '4 6 10']);
        await page.close();
    });

    it('with scripts, its figures follow the selection as the command line does', () =>
        using(report, async (page) => {
            const cases = [
                ['', []],
                ['?metric=objects', ['--metric', 'objects']],
                ['?where.shelf=low', ['--where', 'shelf=low']],
                ['?hide=stoke', ['--hide', 'stoke']],
                ['?ignore=stoke', ['--ignore', 'stoke']],
            ];
            for (const [query, args] of cases) {
                await goTo(page, 'source', query);
                await becomes(() => shadedRows(page), expected('fire', ...args));
            }
            assert.match((await texts(page, '.unplaced:not([hidden])'))[0], /^4 .*gives no line/);
            assert.ok((await texts(page, '.listing pre')).includes(HOSTILE));
        }));

    it('a frame leads to its lines, and Back returns', () =>
        using(report, async (page) => {
            assert.match(await pointAt(page, 0.5, -2), /^main/);
            await page.keyboard.press('L');
            await becomes(() => shadedRows(page), expected('main'));
            await page.click('.grid tbody tr:has(td.name)');
            await becomes(() => shadedRows(page), expected('fire'));
            await page.evaluate(() => history.back());
            await becomes(() => shadedRows(page), expected('main'));
        }));

    it('--annotate opens on the panel', () =>
        using(reportOf('--annotate', 'stoke'), (page) =>
            becomes(() => shadedRows(page), ['40 30 30']),
        ));
});
