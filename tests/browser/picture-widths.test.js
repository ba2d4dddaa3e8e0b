// Pictures in windows much narrower or wider than they were drawn for.

import assert from 'node:assert/strict';
import { it } from 'node:test';

import { eventually, inEachBrowser } from '../support/browser.js';
import { clickFrame, draw, drawDiff, frameBox, shownLabels } from '../support/pictures.js';

const decoder = 'io/netty/handler/codec/http/HttpObjectDecoder.decodeTheNextRequest';
const stacks = (more) =>
    `main;${decoder} ${2000000 + more}\nmain;render_the_whole_page_again 1500000\nmain;idle 6500000\n`;
const PHONE = { width: 390, height: 700 };
const noScript = { scripts: false, dark: true };

// The boxes of the text in each element, and whether all of that text can be seen.
const textBoxes = (page, selector) =>
    page.evaluate(
        (css) =>
            [...document.querySelectorAll(css)].map((element) => {
                const range = document.createRange();
                range.selectNodeContents(element);
                const { left, right, top, bottom } = range.getBoundingClientRect();
                const clip = element.closest('foreignObject').getBoundingClientRect();
                const isWhole =
                    left >= 0 &&
                    right <= Math.min(clip.right, element.getBoundingClientRect().right) + 1 &&
                    bottom <= Math.min(clip.bottom + 1, innerHeight);
                return { text: element.textContent, left, right, top, bottom, isWhole };
            }),
        selector,
    );

async function assertWhole(page, selector, count) {
    const boxes = await textBoxes(page, selector);
    assert.equal(boxes.length, count, selector);
    for (const box of boxes) assert.ok(box.isWhole, JSON.stringify(box));
    return boxes;
}

inEachBrowser((session) => {
    const diff = drawDiff(stacks(0), stacks(999999), '--title', 'Checkout, before and after the new cache');

    for (const [mode, options] of Object.entries({ on: {}, off: noScript })) {
        it(`at 390 px the totals, reset control and legend are whole, with scripts ${mode}`, async () => {
            const page = await session.show('a.svg', diff, { ...PHONE, ...options });
            await clickFrame(page, 'idle');
            await eventually(async () => (await frameBox(page, 'idle')).width > 350);
            const [totals, reset] = await assertWhole(page, '.fgx>span,.fgr', 2);
            assert.ok(totals.right <= reset.left || totals.bottom <= reset.top + 1);
            const steps = await assertWhole(page, '.fge span', 9);
            assert.ok(steps[8].bottom <= (await frameBox(page, 'idle')).top);
        });

        it(`at 390 px a treemap's trail keeps its figures, with scripts ${mode}`, async () => {
            let stack = 'main';
            const steps = [1, 2, 3, 4, 5, 6, 7].map((i) => `${(stack += `;${decoder}${i}`)} 1000\n`);
            const svg = draw(steps.join(''), '--layout', 'treemap');
            const [, last] = [...svg.matchAll(/<path id="(\w+)"/g)].at(-2);
            const page = await session.open(`${session.server.add('trail.svg', svg)}#${last}`, {
                ...PHONE,
                ...options,
            });
            const [amount] = await assertWhole(page, ':target~.fgc span', 1);
            assert.match(amount.text, /^\d,000 samples$/);
            assert.equal((await textBoxes(page, ':target~.fgc a')).length, 6);
        });
    }

    it('labels use the room that they have, and no number is cut, without a script', async () => {
        const labelsAt = async (width, ...args) =>
            shownLabels(await session.show('a.svg', draw(stacks(0), ...args), { ...noScript, width }));
        for (const [width, want] of [
            [390, 'decodeTheNextRequest'],
            [1400, 'HttpObjectDecoder.decodeTheNextRequest'],
            [2560, decoder],
        ]) {
            const labels = await labelsAt(width);
            assert.deepEqual(labels.map(({ text }) => text).filter((text) => /decode/.test(text)), [want]);
        }
        const figures = (await labelsAt(250, '--layout', 'treemap')).filter(({ text }) => /\d/.test(text));
        assert.ok(figures.length > 1);
        for (const { text, width, room } of figures) assert.ok(width <= room + 0.5, text);
    });

    it("at 390 px a frame's figures are whole, and the toolbar covers no frame", async () => {
        const page = await session.show('a.svg', diff, PHONE);
        await clickFrame(page, decoder);
        await eventually(async () => (await textBoxes(page, '.fgg>:nth-child(2)'))[0].isWhole);
        const [figures] = await textBoxes(page, '.fgg>:nth-child(2)');
        assert.match(figures.text, /before 2,000,000 samples, after 2,999,999 samples/);
        const top = () => page.evaluate(() => document.querySelector('.fgq').getBoundingClientRect().top);
        await eventually(async () => (await frameBox(page, 'all')).bottom <= (await top()));
    });

    // Firefox cannot be made to act as a phone from outside.
    if (session.name !== 'chromium') return;
    it('a phone lays the file out at its own width, and a tap shows the figures', async () => {
        const page = await session.open('about:blank');
        await page.setViewport({ ...PHONE, isMobile: true, hasTouch: true });
        await page.goto(session.server.add('phone.svg', draw(stacks(0))));
        assert.deepEqual(await page.evaluate(() => [innerWidth, visualViewport.scale]), [390, 1]);
        const { x, y } = await frameBox(page, 'idle');
        await page.touchscreen.tap(x + 50, y + 7);
        await eventually(async () => (await frameBox(page, 'idle')).width > 350);
        const [figures] = await assertWhole(page, '.fgg>:nth-child(2)', 1);
        assert.equal(figures.text, '(6,500,000 samples, 65.00%)');
    });
});
