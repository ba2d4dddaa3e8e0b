import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';

import { eventually, inEachBrowser, policies } from '../support/browser.js';
import { clickFrame, draw, frameBox, pressControl, shownLabels, toolbarText } from '../support/pictures.js';
import { scratchDir } from '../support/program.js';

const decoder = 'io/netty/handler/codec/http/HttpObjectDecoder.decode';
const stacks = `main;parse;lex 100
main;parse;lex;parse_number 95
main;parse;lex;${decoder} 5
main;Render 500
main;idle 300
`;

// Dark too, since Firefox must be started anew for each combination.
const noScript = { scripts: false, dark: true };

const widthOf = async (page, name) => (await frameBox(page, name))?.width ?? 0;

async function reachesWidth(page, name, width) {
    await eventually(async () => Math.abs((await widthOf(page, name)) - width) <= 2);
}

const labelWidths = async (page) =>
    Object.fromEntries((await shownLabels(page)).map(({ text, width }) => [text, width]));

// How many pixels of a frame are as dark as its label, in a screenshot.
async function inkIn(page, name) {
    const { x, y, width } = await frameBox(page, name);
    const png = await page.screenshot({ clip: { x, y, width, height: 15 }, encoding: 'base64' });
    return page.evaluate(async (base64) => {
        const image = await createImageBitmap(
            new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]),
        );
        const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
        context.drawImage(image, 0, 0);
        const { data } = context.getImageData(0, 0, image.width, image.height);
        return data.filter((value, i) => i % 4 === 0 && value < 120).length;
    }, png);
}

const matchCount = (page) => page.evaluate(() => document.querySelectorAll('.fgm').length);

inEachBrowser((session) => {
    const modes = {
        'with scripts on': {},
        'with scripts off': noScript,
        "under GitHub's policy": { policy: policies.github },
    };
    for (const [mode, options] of Object.entries(modes)) {
        it(`a click zooms, Back undoes it and a link opens zoomed, ${mode}`, async () => {
            const page = await session.show('a.svg', draw(stacks), options);
            await reachesWidth(page, 'parse', 236);
            const before = await labelWidths(page);
            await clickFrame(page, 'parse');
            await reachesWidth(page, 'parse', 1180);
            await reachesWidth(page, 'parse_number', 560);
            await reachesWidth(page, 'main', 1180);
            assert.equal(await widthOf(page, 'idle'), 0);
            const after = await labelWidths(page);
            for (const name of ['main', 'parse', 'parse_number']) {
                assert.ok(Math.abs(after[name] - before[name]) < 2, `${name} keeps its size`);
            }

            const link = await page.evaluate(() => location.href);
            await page.evaluate(() => history.back());
            await reachesWidth(page, 'parse', 236);
            await reachesWidth(await session.open(link, options), 'parse', 1180);
        });

        it(`a picture of thousands of frames shows and zooms, ${mode}`, async () => {
            const slivers = Array.from({ length: 1000 }, (_, i) => `main;many;a${i};b;c;d;e 1\n`);
            const page = await session.show('a.svg', draw(stacks + slivers.join('')), options);
            await reachesWidth(page, 'parse', 118);
            await clickFrame(page, 'parse');
            await reachesWidth(page, 'parse_number', 560);
        });

        it(`a click drills into a treemap and Back undoes it, ${mode}`, async () => {
            const page = await session.show('a.svg', draw(stacks, '--layout', 'treemap'), options);
            const width = await widthOf(page, 'parse_number');
            await clickFrame(page, 'parse');
            await reachesWidth(page, 'lex', 1180);
            assert.equal(await widthOf(page, 'idle'), 0);
            const labels = await labelWidths(page);
            assert.ok('parse_number' in labels && '95 samples' in labels);
            await page.evaluate(() => history.back());
            await reachesWidth(page, 'parse_number', width);
        });

        it(`a treemap's trail leads back up, ${mode}`, async () => {
            const page = await session.show('a.svg', draw(stacks, '--layout', 'treemap'), options);
            const width = await widthOf(page, 'idle');
            await clickFrame(page, 'parse');
            await reachesWidth(page, 'idle', 0);
            const [x, y] = await page.evaluate(() => {
                const link = document.querySelector(':target~.fgc a');
                const box = link.getBoundingClientRect();
                return [box.x + box.width / 2, box.y + box.height / 2];
            });
            await page.mouse.click(x, y);
            await reachesWidth(page, 'idle', width);
        });
    }

    it('labels are painted, before and after a zoom', async () => {
        const page = await session.show('a.svg', draw(stacks));
        assert.ok((await inkIn(page, 'parse_number')) > 50);
        await clickFrame(page, 'lex');
        await reachesWidth(page, 'lex', 1180);
        for (const name of ['main', 'parse_number', decoder])
            assert.ok((await inkIn(page, name)) > 20, name);
    });

    it('a label appears, and then grows, as zooms make room for it', async () => {
        const page = await session.show('a.svg', draw(stacks), noScript);
        const label = async () =>
            Object.keys(await labelWidths(page)).find((text) => /decode/.test(text));
        assert.equal(await label(), undefined);
        await clickFrame(page, 'lex');
        assert.equal(await eventually(label), 'decode');
        await clickFrame(page, decoder);
        await eventually(async () => (await label()) === 'HttpObjectDecoder.decode');
        await clickFrame(page, 'all');
        await reachesWidth(page, 'parse', 236);
    });

    it('a picture follows the window, and zooms from the keyboard', async () => {
        const page = await session.show('a.svg', draw(stacks), { ...noScript, width: 600 });
        await reachesWidth(page, 'Render', 295);
        for (const key of ['Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
        await reachesWidth(page, 'Render', 590);
    });

    it('zoom is exact ten thousand times over, and at the top of a deep stack', async () => {
        let stack = 'f';
        const steps = Array.from({ length: 300 }, (_, i) => `${(stack += `;f${i}`)};side${i} 33\n`);
        const svg = draw(
            `${steps.join('')}${stack};tip 1\na 99\n`,
            '--minwidth',
            '0',
            '-i',
            '--height',
            '2',
        );
        const page = await session.show('a.svg', svg, noScript);
        for (const name of ['side20', 'tip']) {
            await page.evaluate((prefix) => {
                const title = [...document.querySelectorAll('title')].find((each) =>
                    each.textContent.startsWith(prefix),
                );
                location.hash = title.closest('a').getAttribute('href');
            }, `${name} (`);
            await reachesWidth(page, name, 1180);
            assert.ok(Math.abs((await frameBox(page, name)).x - 10) <= 2);
            assert.equal((await widthOf(page, 'f40')) > 0, name === 'tip');
        }
    });

    it("under Jenkins' policy the picture is right, and zooms with --css", async () => {
        const plain = await session.show('a.svg', draw(stacks), { policy: policies.jenkins });
        await reachesWidth(plain, 'parse', 236);
        assert.ok((await inkIn(plain, 'Render')) > 20);

        const folder = scratchDir();
        for (const [layout, child] of [
            ['flame', 'parse'],
            ['treemap', 'lex'],
        ]) {
            draw(stacks, '--layout', layout, '-o', path.join(folder, 'a.svg'), '--css', 'a b.css');
            const url = session.server.addFolder(folder, { policy: policies.jenkins });
            const page = await session.open(`${url}a.svg`);
            await clickFrame(page, 'parse');
            await reachesWidth(page, child, 1180);
        }
    });

    for (const layout of ['flame', 'treemap']) {
        it(`search in a ${layout} counts nested matches once, and can ignore case`, async () => {
            const url = session.server.add(`${layout}.svg`, draw(stacks, '--layout', layout));
            const page = await session.open(`${url}?s=^(parse|render)`);
            assert.match(await toolbarText(page), /Matched: 20.0%/);
            await pressControl(page, 'i');
            assert.match(await toolbarText(page), /Matched: 70.0%/);
            await pressControl(page, 'f');
            await page.keyboard.type('number$');
            assert.match(await toolbarText(page), /Matched: 9.5%/);
            assert.equal(await page.evaluate(() => location.search), '?s=number%24&i=1');
            await page.keyboard.press('Enter');
            assert.match(await toolbarText(page), /parse_number \(95.*1 of 1/);
            await page.keyboard.press('Escape');
            assert.equal(await matchCount(page), 0);
            assert.deepEqual(page.errors, []);
        });
    }

    it('search says "at least" when frames were left out, and Enter zooms to each match', async () => {
        const url = session.server.add('narrow.svg', draw(stacks, '--minwidth', '1%'));
        const page = await session.open(`${url}?s=idle|lex`);
        assert.match(await toolbarText(page), /Matched: at least 50.0%/);
        assert.equal(await matchCount(page), 2);
        await pressControl(page, 'f');
        for (const name of ['idle', 'lex']) {
            await page.keyboard.press('Enter');
            await reachesWidth(page, name, 1180);
        }
    });

    it('pointing at a frame fills the details line, and Ctrl-C copies its name', async () => {
        const page = await session.show('a.svg', draw(stacks, '--nametype', 'Step:'));
        const box = await frameBox(page, 'lex');
        await page.mouse.move(box.x + 10, box.y + 7);
        assert.match(await toolbarText(page), /Step: lex \(200 samples, 20.00%\)/);
        await pressControl(page, 'c');
        await pressControl(page, 'f');
        await pressControl(page, 'v');
        await eventually(() =>
            page.evaluate(() => document.querySelector('input').value === 'lex'),
        );
    });

    it('a linked frame zooms on Ctrl-click, and follows its link on a click', async () => {
        const folder = scratchDir();
        writeFileSync(path.join(folder, 'links'), 'idle\thref=idle.html\n');
        writeFileSync(path.join(folder, 'idle.html'), '<title>idle</title>');
        draw(stacks, '--nameattr', path.join(folder, 'links'), '-o', path.join(folder, 'a.svg'));
        const page = await session.open(`${session.server.addFolder(folder)}a.svg`);
        await page.keyboard.down('Control');
        await clickFrame(page, 'idle');
        await page.keyboard.up('Control');
        await reachesWidth(page, 'idle', 1180);
        await clickFrame(page, 'idle');
        await eventually(() => page.url().endsWith('idle.html'));
    });

    it('dark mode needs no script, and --theme light overrides it', async () => {
        const paper = async (...args) => {
            const page = await session.show('a.svg', draw(stacks, ...args), noScript);
            return page.evaluate(() =>
                Number(/\d+/.exec(getComputedStyle(document.querySelector('rect')).fill)),
            );
        };
        assert.ok((await paper()) < 40);
        assert.ok((await paper('--theme', 'light')) > 240);
    });
});
