// Reading and driving a report with scripts on.

import assert from 'node:assert/strict';

import { eventually } from './browser.js';

const ROW_HEIGHT = 20;
const AXIS_HEIGHT = 22;

export const texts = (page, selector) =>
    page.evaluate(
        (all) =>
            [...document.querySelectorAll(all)].map((each) =>
                each.textContent.replace(/\s+/g, ' ').trim(),
            ),
        selector,
    );
export const names = (page) => texts(page, '.grid td.name > :is(span, mark):not(.twisty)');
export const boxOf = (page, selector, index = 0) =>
    page.evaluate(
        (all, at) => document.querySelectorAll(all)[at].getBoundingClientRect().toJSON(),
        selector,
        index,
    );
export const hashOf = (page) => page.evaluate(() => decodeURIComponent(location.hash));

export async function becomes(read, want) {
    const holds = async () => `${await read()}` === `${want}`;
    await eventually(holds).catch(async () => assert.equal(`${await read()}`, `${want}`));
}

export async function goTo(page, view, query = '') {
    await page.evaluate((hash) => void (location.hash = hash), `#${view}${query}`);
    await page.waitForSelector(`[aria-current=page][href="#${view}"]`);
    await nextFrame(page);
}

/** Points at a share of a graph's width, some rows from its top or, if negative, its bottom. */
export async function pointAt(page, across, row, graph = 0) {
    const box = await boxOf(page, '.canvas', graph);
    const y =
        row < 0 ? box.height + (row + 0.5) * ROW_HEIGHT : AXIS_HEIGHT + (row + 0.5) * ROW_HEIGHT;
    await page.mouse.move(box.x + across * box.width + 1, box.y + y);
    await page.mouse.move(box.x + across * box.width, box.y + y);
    return (await texts(page, '.tooltip:not([hidden]) :is(.title, .place, b)')).join(' | ');
}

export async function drag(page, selector, from, to) {
    const { x, y, width } = await boxOf(page, selector);
    await page.mouse.move(x + from * width, y + 10);
    await page.mouse.down();
    await page.mouse.move(x + to * width, y + 10, { steps: 2 });
    await page.mouse.up();
}

export const nextFrame = (page) =>
    page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

/** Gives `using(html, visit, options)`, which checks that a visit fails at nothing and fetches nothing. */
export function visitorOf(session) {
    return async (html, visit, options) => {
        const requests = session.server.requests.length;
        const page = await session.show('report.html', html, options);
        await page.waitForSelector('.app');
        await nextFrame(page);
        await visit(page);
        assert.deepEqual(page.errors, []);
        assert.equal(session.server.requests.length, requests + 1);
        await page.close();
    };
}
