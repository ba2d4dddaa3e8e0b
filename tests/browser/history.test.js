import assert from 'node:assert/strict';
import { it } from 'node:test';

import { inEachBrowser, policies } from '../support/browser.js';
import { add, newDatabase } from '../support/history.js';
import { succeed } from '../support/program.js';

const MARKUP = '"><img src=x></title><b id=escaped>';

const db = newDatabase();
add(db, `main;${MARKUP} 10\n`, 0, { region: 'us', commit: MARKUP });
add(db, 'main;parse 20\n', 0, { region: MARKUP, commit: MARKUP });
add(db, 'main;parse 60\n', 3600, { region: 'us', commit: 'beef' });
const report = succeed(['history', 'query', db, '--format', 'html']);

const measure = (page) =>
    page.evaluate(() => ({
        heights: [...document.querySelector('.chart').querySelectorAll('.column rect[fill]')].map(
            (bar) => bar.getBoundingClientRect().height,
        ),
        charts: [...document.querySelectorAll('.chart svg')].filter(
            (chart) => chart.getClientRects().length,
        ).length,
        hasEscaped: document.querySelector('#escaped, img') !== null,
        overflow: document.documentElement.scrollWidth - window.innerWidth,
    }));

inEachBrowser((session) => {
    for (const [name, options] of [
        ['without scripts', {}],
        ['on a phone', { width: 380 }],
        ["under Jenkins's policy", { policy: policies.jenkins }],
    ]) {
        it(`draws the timeline and the trends ${name}`, async () => {
            const page = await session.show('day.html', report, { scripts: false, ...options });
            const { heights, charts, hasEscaped, overflow } = await measure(page);
            assert.deepEqual(
                heights.map((height) => Math.round((60 * height) / heights[2])),
                [20 / 2, 10 / 2, 60],
            );
            assert.equal(charts, 1 + 3 + 2);
            assert.ok(!hasEscaped);
            assert.ok(options.policy || overflow <= 0, `${overflow} px too wide`);
        });
    }
});
