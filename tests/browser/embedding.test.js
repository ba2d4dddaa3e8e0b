// Pictures on a site that MkDocs builds, and in a PDF.

import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { it } from 'node:test';

import { eventually, inEachBrowser } from '../support/browser.js';
import { clickFrame, draw, frameBox, runTool } from '../support/pictures.js';
import { scratchDir } from '../support/program.js';

const stacks = 'main;__parse__;*lex* 200\nmain;[draw](x) 800\n';
const nested = 'main;bake;fire;glow 10\nmain;bake;fire;heat 20\nmain;bake;glaze 30\nmain;pack 30\n';
const fragments = [
    ['--title', 'One'],
    ['--title', 'Two'],
    ['--layout', 'treemap', '--image-height', '200'],
].map((args) => draw(stacks, '--fragment', ...args));

function buildSite() {
    const cwd = scratchDir();
    const write = (name, text) => writeFileSync(path.join(cwd, name), text);
    mkdirSync(path.join(cwd, 'docs'));
    // Without highlighting, the theme asks for nothing from another host.
    write(
        'mkdocs.yml',
        'site_name: Pictures\nplugins: []\ntheme: {name: mkdocs, highlightjs: false}\n',
    );
    write('docs/cpu.svg', draw(stacks));
    write(
        'docs/index.md',
        `# Inline\n\n${fragments.map((svg, i) => `<div id="picture${i}">\n${svg}</div>\n\n`).join('')}`,
    );
    write(
        'docs/files.md',
        '# Files\n\n![CPU](cpu.svg)\n\n<object data="../cpu.svg" width="100%"></object>\n',
    );
    runTool('mkdocs', ['build', '--quiet'], { cwd });
    return path.join(cwd, 'site');
}

const site = buildSite();

it('fragments share no id, and every rule of theirs is confined to one', () => {
    const ids = fragments.flatMap((svg) => [...svg.matchAll(/ id="(.*?)"/g)].map(([, id]) => id));
    assert.equal(new Set(ids).size, ids.length);
    for (const svg of fragments) {
        const [, root] = /^<svg [^>]*? id="(.*?)"/.exec(svg);
        const [, style] = /<style>(.*)<\/style>/s.exec(svg);
        for (const [, selectors] of style.replace(/@keyframes.*?}}/, '').matchAll(/[{}]\s*([^{}@]+){/g)) {
            for (const selector of selectors.replace(/:(is|where)\(.*?\)[ {:]?/g, '').split(',')) {
                assert.ok(selector.startsWith(`#${root}`), selector);
            }
        }
    }
});

it('rsvg-convert makes a PDF with the labels in their places, and no hidden ones', () => {
    const pdf = runTool('rsvg-convert', ['--format', 'pdf', '--dpi-x', '72', '--dpi-y', '72'], {
        input: draw('main;first 750\nmain;second 249\nmain;sliver 1\n'),
    });
    const words = runTool('pdftotext', ['-bbox', '-', '-'], { input: pdf }).toString();
    const left = (word) => Math.round(new RegExp(`xMin="([\\d.]+)".*>${word}<`).exec(words)?.[1]);
    assert.deepEqual(['main', 'first', 'second', 'sliver'].map(left), [14, 14, 899, NaN]);
});

inEachBrowser((session) => {
    const open = (page, options) =>
        session.open(session.server.addFolder(site) + page, { height: 1000, ...options });
    const widthIn = async (page, name, within) => (await frameBox(page, name, within))?.width;

    it('inline, each picture fits the column and zooms by itself', async () => {
        const page = await open('', { scripts: false });
        const column = await page.evaluate(() => document.querySelector('#picture0').clientWidth);
        const full = await widthIn(page, 'main', '#picture0');
        assert.ok(full < column && full > column * 0.97);
        await clickFrame(page, '*lex*', '#picture1');
        await eventually(async () => (await widthIn(page, '*lex*', '#picture1')) > full - 3);
        assert.ok((await widthIn(page, '*lex*', '#picture0')) < full / 4);
        await clickFrame(page, '__parse__', '#picture2');
        await eventually(async () => (await widthIn(page, '*lex*', '#picture2')) > full - 3);
    });

    it('inline, the callers of a zoomed frame fill the width too', async () => {
        const folder = scratchDir();
        const svg = draw(nested, '--fragment');
        writeFileSync(path.join(folder, 'index.html'), `<!doctype html><div>${svg}</div>`);
        const page = await session.open(session.server.addFolder(folder), { scripts: false });
        const full = await frameBox(page, 'main');
        await clickFrame(page, 'heat');
        await eventually(async () => (await widthIn(page, 'heat')) > full.width - 3);
        for (const name of ['fire', 'bake']) {
            const { left, right } = await frameBox(page, name);
            assert.ok(Math.abs(left - full.left) < 3 && Math.abs(right - full.right) < 3, name);
        }
    });

    it('inline, search stays within one picture, and axe finds nothing serious', async () => {
        const page = await open('');
        await page.type('#picture1 input', 'lex');
        const matches = await page.evaluate(() =>
            [...document.querySelectorAll('.fgm')].map((rect) => rect.closest('div').id),
        );
        assert.deepEqual(matches, ['picture1']);
        await page.evaluate(
            readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'),
        );
        const violations = await page.evaluate(async () => {
            const results = await window.axe.run('[id^=picture]');
            return results.violations
                .filter(({ impact }) => /serious|critical/.test(impact))
                .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
        });
        assert.deepEqual(violations, []);
    });

    it('as an image it is scaled to the column, and as an object it zooms', async () => {
        const page = await open('files/');
        const image = await page.evaluate(async () => {
            const img = document.querySelector('img');
            // Chromium lets a script read an image with HTML in it only from a data: address.
            img.src = `data:image/svg+xml,${encodeURIComponent(await (await fetch(img.src)).text())}`;
            await img.decode();
            const canvas = Object.assign(document.createElement('canvas'), {
                width: img.width,
                height: img.height,
            });
            const context = canvas.getContext('2d');
            context.drawImage(img, 0, 0, img.width, img.height);
            const row = (y) => [
                ...context.getImageData(img.width * 0.6, img.height * y, 1, 1).data,
            ];
            return {
                natural: img.naturalWidth,
                width: img.width,
                draw: row(0.46),
                above: row(0.34),
            };
        });
        assert.equal(image.natural, 1200);
        assert.ok(image.width < 1000);
        assert.ok(image.draw[2] < 160 && image.above[2] > 240, JSON.stringify(image));

        const lexBox = () =>
            page.evaluate(() => {
                const object = document.querySelector('object');
                const title = [...object.contentDocument.querySelectorAll('title')].find((each) =>
                    each.textContent.startsWith('*lex*'),
                );
                const { x, y, width } = title.parentNode.getBoundingClientRect();
                const outer = object.getBoundingClientRect();
                return { x: outer.x + x, y: outer.y + y, share: width / outer.width };
            });
        const { x, y, share } = await lexBox();
        assert.ok(share < 0.2);
        await page.mouse.click(x + 20, y + 7);
        await eventually(async () => (await lexBox()).share > 0.97);
    });
});
