// What the details line and a search say, and how the address keeps them.

import assert from 'node:assert/strict';
import { it } from 'node:test';

import { eventually, inEachBrowser } from '../support/browser.js';
import {
    clickFrame,
    draw,
    drawDiff,
    frameBox,
    pressControl,
    toolbarText,
} from '../support/pictures.js';

const column = 'main;outer;middle;inner;leaf 40\nmain;other;middle 10\nmain;rest 50\n';

async function copiedName(page) {
    await page.evaluate(() =>
        document.addEventListener('copy', ({ target }) => (window.copied = target.value)),
    );
    await pressControl(page, 'c');
    return page.evaluate(() => window.copied);
}

const state = (page) =>
    page.evaluate(() => ({
        text: document.querySelector('input').value,
        ignoresCase: document.querySelector('button').getAttribute('aria-pressed') === 'true',
        marked: document.querySelectorAll('.fgm').length,
        query: location.search,
    }));

inEachBrowser((session) => {
    let count = 0;
    const open = (svg, text = '') =>
        session.open(session.server.add(`${count++}.svg`, svg) + (text && `?s=${encodeURIComponent(text)}`));
    const shareOf = async (svg, text) => /Matched: (.*?) ?Aa/.exec(await toolbarText(await open(svg, text)))[1];

    it('a click in a column of equal frames names, and copies, the one clicked', async () => {
        const page = await open(draw(column));
        await clickFrame(page, 'inner');
        await eventually(async () => (await frameBox(page, 'inner')).width > 1000);
        assert.match(await toolbarText(page), /^Function: inner \(40 samples, 40.00%\)/);
        assert.equal(await copiedName(page), 'inner');
    });

    for (const layout of ['flame', 'treemap']) {
        it(`a step in a ${layout} names its match, and the pointer leaves the counter alone`, async () => {
            const page = await open(draw(column, '--layout', layout), '^middle');
            await page.mouse.move(600, 120);
            await pressControl(page, 'f');
            await page.keyboard.press('End');
            const figures = [];
            for (const step of [1, 2]) {
                await page.keyboard.press('Enter');
                await page.evaluate(() => new Promise((done) => setTimeout(done, 150)));
                const text = await toolbarText(page);
                assert.match(text, new RegExp(`^Function: middle .*Matched: 50.0% ${step} of 2`));
                figures.push(/\((\d+) samples/.exec(text)[1]);
                assert.equal(await copiedName(page), 'middle');
                await eventually(() => page.evaluate(() => document.querySelectorAll('input').length === 1));
            }
            assert.deepEqual(figures.sort(), ['10', '40']);
            const { x, y } = await frameBox(page, 'all').then((box) => box ?? { x: 400, y: 300 });
            await page.mouse.move(x + 30, y + 5);
            assert.match(await toolbarText(page), /2 of 2/);
            assert.deepEqual(page.errors, []);
        });
    }

    it("a treemap's shared header stands for its innermost function", async () => {
        const page = await open(draw(`${column}main;outer;middle;inner;twig 30\n`, '--layout', 'treemap'));
        const { x, y } = await frameBox(page, 'outer');
        await page.mouse.move(x + 20, y + 7);
        assert.match(await toolbarText(page), /^Function: inner \(70 samples.* in outer › middle/);
        assert.equal(await copiedName(page), 'inner');
    });

    it('a treemap outlines the closed cell that holds a match', async () => {
        const svg = draw('main;big 10000\nmain;small;a;needle 20\nmain;small;b 20\n', '--layout', 'treemap');
        const page = await open(svg, 'needle');
        const marked = await page.evaluate(() =>
            [...document.querySelectorAll('.fgv>:first-child :is(.fgi,.fgm)')].map(
                (rect) => `${rect.classList} ${rect.textContent.split(' ')[0]}`,
            ),
        );
        assert.deepEqual(marked, ['fgi small']);
    });

    it("a sandwich's share is given for its callers too, and a zoom marks the other half", async () => {
        const svg = draw('web;log;write 69\ncron;log;format 31\nidle 100\n', '--sandwich', '^log$');
        assert.equal(await shareOf(svg, 'web'), '69.0% in callers');
        assert.equal(await shareOf(svg, 'web|format'), '69.0% in callers; 31.0% in callees');
        assert.equal(await shareOf(svg, 'log'), '100.0%');

        const page = await open(svg);
        const marked = () =>
            page.evaluate(() =>
                [...document.querySelectorAll('.fgs')].map(
                    (half) =>
                        getComputedStyle(half.querySelector('tspan')).display !== 'none' &&
                        getComputedStyle(half.querySelector('rect')).fillOpacity < 0.5,
                ),
            );
        assert.deepEqual(await marked(), [false, false]);
        for (const [name, want] of [
            ['cron', 'true,false'],
            ['format', 'false,true'],
            ['log', 'false,false'],
        ]) {
            await clickFrame(page, name);
            await eventually(async () => `${await marked()}` === want);
        }
    });

    it("a comparison's share says which side it is of", async () => {
        for (const layout of ['flame', 'treemap']) {
            const svg = drawDiff('a;x 100\nb 300\n', 'a;x 400\nb 100\n', '--layout', layout);
            assert.equal(await shareOf(svg, 'x'), '25.0% of before, 80.0% of after');
        }
        assert.equal(await shareOf(draw('x 1 4\nb 3 1\n'), 'x'), '80.0% of after');
    });

    it('a pasted name needs no escaping', async () => {
        const svg = draw('sort[go.shape.uint32] 1\n(*Conn).Read 2\nf(int)_[k] 3\nmain 4\n');
        assert.equal(await shareOf(svg, 'sort[go.shape.uint32]'), '10.0%');
        assert.equal(await shareOf(svg, '(*Conn).Read'), '20.0%');
        assert.equal(await shareOf(svg, 'f(int)'), '30.0%');
    });

    it('the address holds zoom, search and letter case, through Back, Forward and a link', async () => {
        const page = await open(draw(column));
        await pressControl(page, 'f');
        await page.keyboard.type('rest');
        const first = { text: 'rest', ignoresCase: false, marked: 1, query: '?s=rest' };
        await clickFrame(page, 'other');
        await eventually(async () => (await frameBox(page, 'other')).width > 1000);
        await pressControl(page, 'f');
        await page.keyboard.type('MIDDLE');
        await pressControl(page, 'i');
        const second = { text: 'MIDDLE', ignoresCase: true, marked: 2, query: '?s=MIDDLE&i=1' };
        assert.deepEqual(await state(page), second);
        for (const [way, want] of [
            [-1, first],
            [1, second],
        ]) {
            await page.evaluate((steps) => history.go(steps), way);
            await eventually(async () => (await state(page)).text === want.text);
            assert.deepEqual(await state(page), want);
        }
        const copy = await session.open(await page.evaluate(() => location.href));
        assert.deepEqual(await state(copy), second);
        assert.ok((await frameBox(copy, 'other')).width > 1000);
    });

    it("on a page, the address holds each picture's own search", async () => {
        const html = ['One', 'Two']
            .map((id) => `<div id="${id}">${draw(column, '--fragment', '--title', id)}</div>`)
            .join('');
        const page = await session.open(`${session.server.add('two.html', html)}?s=kept`);
        await page.type('#Two input', 'rest');
        const copy = await session.open(await page.evaluate(() => location.href));
        assert.match(copy.url(), /\?s=kept&/);
        assert.doesNotMatch(await toolbarText(copy, '#One'), /Matched/);
        assert.match(await toolbarText(copy, '#Two'), /Matched: 50.0%/);
    });
});
