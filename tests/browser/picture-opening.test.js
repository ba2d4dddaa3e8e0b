// Where a picture opens, and what stays in reach while it scrolls.

import assert from 'node:assert/strict';
import { it } from 'node:test';

import { eventually, inEachBrowser, policies } from '../support/browser.js';
import { clickFrame, draw, frameBox, shownLabels } from '../support/pictures.js';

const tower = Array.from({ length: 150 }, (_, i) => `f${i}`);
const stacks = `main;${tower.join(';')} 10\nmain;${tower.slice(0, 70).join(';')};mid 10\nmain;low 980\n`;
const HEIGHT = 500;
const noScript = { scripts: false, dark: true };

const linkTo = (svg, name) =>
    new RegExp(`<a href="(#[^"]+)"><svg[^>]*><rect[^>]*><title>${name} \\(`).exec(svg)[1];
const boxOf = (page, selector) =>
    page.evaluate((css) => document.querySelector(css).getBoundingClientRect().toJSON(), selector);
const isInView = (box) => box !== undefined && box.top >= 0 && box.bottom <= HEIGHT;
const comesIntoView = (page, name, within) =>
    eventually(async () => isInView(await frameBox(page, name, within)));

inEachBrowser((session) => {
    const open = (name, text, hash, options) =>
        session.open(session.server.add(name, text, options) + hash, { height: HEIGHT, ...options });
    const modes = {
        'with scripts on': {},
        'with scripts off': noScript,
        "under GitHub's policy": { policy: policies.github },
    };

    for (const [mode, options] of Object.entries(modes)) {
        it(`a tall graph opens on its base, and a click does not move it, ${mode}`, async () => {
            const page = await open('tall.svg', draw(stacks), '', options);
            await comesIntoView(page, 'all');
            assert.ok((await shownLabels(page)).some(({ text }) => text === 'all: 1,000 samples'));
            const { top } = await frameBox(page, 'f20');
            await clickFrame(page, 'f20');
            await eventually(async () => (await frameBox(page, 'f20')).width > 1000);
            assert.equal((await frameBox(page, 'f20')).top, top);
        });

        it(`a link opens on its frame, ${mode}`, async () => {
            const svg = draw(stacks);
            await comesIntoView(await open('link.svg', svg, linkTo(svg, 'mid'), options), 'mid');
        });

        if (options.policy) continue;
        it(`a link to a later picture of a page scrolls to it, ${mode}`, async () => {
            const svgs = [[], ['--title', 'Two'], ['--layout', 'treemap', '--image-height', '200']].map(
                (args) => draw(stacks, '--fragment', ...args),
            );
            const html = `<!doctype html>${svgs.map((svg, i) => `<div id="p${i}">${svg}</div>`).join('')}`;
            await comesIntoView(await open('a.html', html, linkTo(svgs[1], 'mid'), options), 'mid', '#p1');
            const page = await open('b.html', html, linkTo(svgs[2], 'main'), options);
            await eventually(async () => (await boxOf(page, '#p2')).top < HEIGHT - 100);
        });
    }

    it('an icicle opens on its root, and a sandwich on its middle', async () => {
        await comesIntoView(await open('icicle.svg', draw(stacks, '-i'), ''), 'all');
        await comesIntoView(await open('middle.svg', draw(stacks, '--sandwich', '^f69$'), ''), 'f69');
    });

    it('stays where it opened, and where it is scrolled to', async () => {
        const settled = (page) =>
            page.evaluate(async () => {
                for (let i = 0; i < 10; i++) await new Promise(requestAnimationFrame);
                return scrollY;
            });
        for (const args of [['--sandwich', '^f120$'], ['--inverted'], []]) {
            const page = await open('still.svg', draw(stacks, ...args), '');
            await settled(page);
            assert.ok(isInView(await frameBox(page, args.length > 1 ? 'f120' : 'all')), `${args}`);
            for (const y of [0, 200, 600]) {
                await page.evaluate((top) => scrollTo(0, top), y);
                assert.equal(await settled(page), y, `${args}`);
            }
        }
    });

    it('the total, the reset control and the toolbar follow the window', async () => {
        const svg = draw(stacks);
        // Only Chromium's CSS can follow a scroll.
        for (const options of session.name === 'chromium' ? [{}, noScript] : [{}]) {
            const page = await open('follow.svg', svg, linkTo(svg, 'mid'), options);
            await comesIntoView(page, 'mid');
            for (const part of ['.fgx span', '.fgr', ...(options === noScript ? [] : ['.fgq'])])
                await eventually(async () => isInView(await boxOf(page, part)));
            const { x, y } = await boxOf(page, '.fgr');
            await page.mouse.click(x + 10, y + 6);
            await eventually(() => frameBox(page, 'low'));
        }
    });

    it('in an element that scrolls, the toolbar keeps to its foot and leaves the base free', async () => {
        const pane = `<main style="height:300px;overflow:auto">${draw(stacks, '--fragment')}</main>`;
        const page = await open('pane.html', `<!doctype html>${pane}`, '');
        const { bottom } = await boxOf(page, 'main');
        for (const top of [700, 9999]) {
            await page.evaluate((y) => document.querySelector('main').scrollTo(0, y), top);
            await eventually(async () => Math.abs((await boxOf(page, '.fgq')).bottom - bottom) < 6);
        }
        assert.ok((await frameBox(page, 'all')).bottom <= (await boxOf(page, '.fgq')).top);
    });

    it('an object in a narrow column shows its root', async () => {
        session.server.add('object.svg', draw(stacks));
        const html = '<!doctype html><div style="width:760px"><object data="object.svg" width="100%">';
        for (const options of [{}, noScript]) {
            const page = await open('object.html', html, '', options);
            const measure = () =>
                page.evaluate(() => {
                    const object = document.querySelector('object');
                    const { top, bottom } =
                        object.contentDocument.querySelector('.fgp rect').getBoundingClientRect();
                    return { top, bottom, height: object.clientHeight, scrolled: scrollY };
                });
            // Only the script can ask for the whole height; without it, the top is cut.
            const least = options === noScript ? 0 : 152 * 16;
            await eventually(async () => {
                const { top, bottom, height } = await measure();
                return top >= least && bottom <= height;
            });
            assert.equal((await measure()).scrolled, 0);
        }
    });
});
