// A report with scripts on: reshaping, ranges of time, and the way back through every step.

import assert from 'node:assert/strict';
import { it } from 'node:test';

import { inEachBrowser } from '../support/browser.js';
import {
    becomes,
    boxOf,
    drag,
    goTo,
    hashOf,
    names,
    nextFrame,
    pointAt,
    texts,
    visitorOf,
} from '../support/report-page.js';
import {
    HOSTILE,
    diffReportOf,
    reportOf,
    shop,
    stalling,
    timedProfile,
} from '../support/reports.js';

const report = reportOf(shop);
const loaders = Array.from({ length: 60 }, (_, at) => `load${at}`).join(';');
const deep = reportOf(`${loaders};run;alpha 60\n${loaders};run;beta 40\n`, '--layout', 'icicle');

const trailOf = (page) => texts(page, '.trail li :is(span, b)');
const titleAt = async (...place) => (await pointAt(...place)).split(' | ')[0];

async function back(page) {
    await page.evaluate(
        () =>
            new Promise((done) => {
                addEventListener('popstate', () => done(), { once: true });
                history.back();
            }),
    );
    await nextFrame(page);
}

async function turnWheel(page, options, times = 3) {
    await page.$eval(
        '.canvas',
        (area, turn, count) => {
            for (let done = 0; done < count; done++)
                area.dispatchEvent(new WheelEvent('wheel', { clientX: 300, ...turn }));
        },
        options,
        times,
    );
}

/** The middle of a cell of the heat map of `stalling`, which has 12 columns of 50. */
async function cellAt(page, seconds) {
    const { x, y, width, height } = await boxOf(page, '.heat');
    const [left, top] = [64, 18];
    return [
        x + left + ((Math.floor(seconds) + 0.5) / 12) * (width - left),
        y + top + ((seconds % 1) + 0.01) * (height - top),
    ];
}

/** Its colour, by name. */
async function colorOfCell(page, seconds) {
    const [red, green, blue] = await page.$eval(
        '.heat canvas',
        (canvas, [x, y]) => {
            const { left, top } = canvas.getBoundingClientRect();
            return [...canvas.getContext('2d').getImageData(x - left, y - top, 1, 1).data];
        },
        await cellAt(page, seconds),
    );
    return red - green < 40 ? 'grey' : blue > red ? 'purple' : 'red';
}

inEachBrowser((session) => {
    const using = visitorOf(session);

    it('takes no step for a pan of the whole graph', () =>
        using(report, async (page) => {
            for (const key of 'dad') {
                await page.keyboard.press(key);
                await nextFrame(page);
                assert.doesNotMatch(await hashOf(page), /zoom/);
            }
        }));

    it('speaks of files when it shows a size list', () =>
        using(reportOf('900\tlib/big.so\n100\tlib/small.so\n', '--from=du-ab'), async (page) => {
            for (const view of ['summary', 'flame', 'calls', 'functions', 'treemap']) {
                await goTo(page, view, '?q=big');
                const text = await page.evaluate(
                    () => document.body.innerText + document.querySelector('[type=search]').placeholder,
                );
                assert.doesNotMatch(text, /function|call/i);
                assert.match(text, /Folders\s+Files[^]*1 file, 90\.0%/);
            }
        }));

    it("shows both sides of a comparison's frame on a phone", () =>
        using(
            diffReportOf('main;a 400\n', 'main;a 1900\n'),
            async (page) => {
                await goTo(page, 'functions');
                const words = await boxOf(page, '.words');
                for (const side of [0, 1]) {
                    const { width, right, bottom } = await boxOf(page, '.words .figure', side);
                    assert.ok(width > 0 && right <= words.right && bottom <= words.bottom + 1);
                }
            },
            { width: 390 },
        ));

    it('reshapes from a frame or a row, by menu and by key, with a trail and a command', () =>
        using(report, async (page) => {
            assert.equal(await titleAt(page, 0.1, -2), 'main');
            await page.mouse.down({ button: 'right' });
            await page.mouse.up({ button: 'right' });
            await page.click('.menu[open] ::-p-text(Hide it)');
            await becomes(() => trailOf(page), ['Hide', 'main']);
            await becomes(() => titleAt(page, 0.9, -2), 'render');
            await page.keyboard.press('D');
            await page.keyboard.press('R');
            await page.click('[href="#functions"]');
            assert.deepEqual(await names(page), ['lex', 'work', 'parse']);
            await page.click('tbody tr:nth-child(2)');
            await page.keyboard.press('m');
            await page.keyboard.press('f');
            await becomes(() => names(page), ['lex', 'work']);
            assert.equal(
                (await trailOf(page)).join(' '),
                'Hide main Drop render Fold recursion Focus work',
            );
            assert.deepEqual(await texts(page, '.trail > .muted, .command code'), [
                '100 ms, 50.0% of the profile',
                "flamesvg report.html --focus '^work$' --ignore '^render$' --hide '^main$' " +
                    '--fold recursion -o reshaped.html',
            ]);
            await page.click('.trail li:nth-child(4) button');
            await page.click('.trail li:nth-child(2) button');
            assert.deepEqual(await names(page), 'lex draw work parse each map render'.split(' '));
        }));

    it('keeps a hostile name as text in the menu, the trail and the command', () =>
        using(reportOf(timedProfile({ ui: [[`a>>${HOSTILE}`, 1]] })), async (page) => {
            await pointAt(page, 0.5, -3);
            await page.keyboard.press('m');
            assert.deepEqual(await texts(page, '.menu p'), [HOSTILE]);
            await page.keyboard.press('Enter');
            await becomes(() => trailOf(page), ['Focus', HOSTILE]);
            assert.equal(
                await page.evaluate(() => window.ran ?? document.querySelector('img')),
                null,
            );
        }));

    it('selects a range on the heat map, compares it with the rest, and lights up a search', () =>
        using(reportOf(stalling), async (page) => {
            await goTo(page, 'heatmap');
            const colors = async () => [
                await colorOfCell(page, 2.04),
                await colorOfCell(page, 2.5),
                await colorOfCell(page, 5.5),
            ];
            await becomes(colors, ['red', 'grey', 'red']);
            await page.type('.finder input', 'compact');
            await becomes(colors, ['grey', 'grey', 'purple']);
            await page.keyboard.press('Escape');

            await page.mouse.move(...(await cellAt(page, 5.2)));
            await page.mouse.down();
            await page.mouse.move(...(await cellAt(page, 6.38)), { steps: 2 });
            await page.mouse.up();
            await becomes(() => trailOf(page), ['Range', '5.2 – 6.4 s']);
            assert.match((await texts(page, '.command code'))[0], / --range 5.2s..6.4s /);
            assert.match(await pointAt(page, 0.5, -3), /^compact .* 1.20 s/);
            await page.click('.range ::-p-text(Compare)');
            await page.click('[href="#functions"]');
            assert.equal((await names(page))[0], 'compact');
            assert.equal((await texts(page, '.grid tbody td'))[0], '+1.17 s +3500.0%');
        }));

    it('goes Back through a search, a wheel zoom, a pan and a minimap drag, one step each', () =>
        using(report, async (page) => {
            const places = [await hashOf(page)];
            for (const step of [
                () => page.type('.finder input', 'lex'),
                () => turnWheel(page, { deltaY: -30, ctrlKey: true }),
                () => drag(page, '.canvas', 0.6, 0.4),
                () => drag(page, '.minimap', 0.8, 0.95),
            ]) {
                await step();
                await new Promise((done) => setTimeout(done, 300));
                places.push(await hashOf(page));
            }
            assert.equal(new Set(places).size, 5);
            assert.equal(await titleAt(page, 0.01, -2), 'work');
            for (const place of places.slice(0, -1).reverse()) {
                await back(page);
                assert.equal(await hashOf(page), place);
            }
            assert.equal(await page.$eval('.finder input', (input) => input.value), '');
            assert.deepEqual(
                [await titleAt(page, 0.01, -2), await titleAt(page, 0.99, -2)],
                ['main', 'work'],
            );
        }));

    it('opens a deep graph on its work, and a link at the same height', () =>
        using(deep, async (page) => {
            const { height } = await boxOf(page, '.canvas');
            const last = Math.floor((height - 22) / 20) - 0.5;
            assert.match(await titleAt(page, 0.1, last), /^(alpha|run)$/);
            await turnWheel(page, { deltaY: -100 });
            await becomes(async () => /top=/.test(await hashOf(page)), true);
            await new Promise((done) => setTimeout(done, 300));
            const [hash, seen] = [await hashOf(page), await titleAt(page, 0.1, 3)];
            await page.click('.to-root');
            await becomes(() => titleAt(page, 0.1, 3), 'load2');
            await goTo(page, 'flame', hash.slice('#flame'.length));
            assert.match(seen, /^load\d\d$/);
            assert.equal(await titleAt(page, 0.1, 3), seen);
        }));

    it('keeps Before and After to one scale when either is zoomed, in a link too', () =>
        using(diffReportOf('a;big 700\na;b 100\n', 'a;big 500\na;b 200\n'), async (page) => {
            const seen = async () => [
                await titleAt(page, 0.4, -3, 0),
                await titleAt(page, 0.6, -3, 0),
                await titleAt(page, 0.05, -3, 1),
                await titleAt(page, 0.95, -3, 1),
            ];
            await goTo(page, 'sides');
            await pointAt(page, 0.7, -3, 1);
            await page.mouse.down();
            await page.mouse.up();
            await becomes(seen, ['big', 'b', 'b', 'b']);
            const hash = await hashOf(page);
            await back(page);
            await becomes(seen, ['big', 'big', 'big', '']);
            await goTo(page, 'sides', hash.slice('#sides'.length));
            await becomes(seen, ['big', 'b', 'b', 'b']);
        }));

    it('says what each figure of a comparison is of', () =>
        using(diffReportOf('a;b 300\na;c 100\n', 'a;b 900\na;c 100\n'), async (page) => {
            await goTo(page, 'treemap', '?focus=b');
            assert.deepEqual(await texts(page, '.trail > .muted, .legends small'), [
                '75.0% of before and 90.0% of after remain',
                'Change in self weight',
            ]);
        }));

    it('shows the function that a link asks for despite a search, and says why a panel is empty', () =>
        using(report, async (page) => {
            await goTo(page, 'summary', '?q=nothing');
            await page.click('.cards ::-p-text(draw)');
            await becomes(() => texts(page, '[aria-selected=true] .name span'), ['draw']);
            assert.deepEqual(await texts(page, '.sandwich .empty'), [
                '',
                'All its weight is its own, so it has no callees.',
            ]);
            await goTo(page, 'functions', '?q=nothing');
            assert.deepEqual(await texts(page, '.grid .empty'), ['No function matches “nothing”.']);
            await goTo(page, 'calls', '?where.thread=worker&focus=draw');
            assert.match((await texts(page, '.cover'))[0], /in stacks through draw/);
        }));
});
