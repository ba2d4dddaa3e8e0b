// Draws pictures, and reads back what is in them.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';

import { scratchDir, seededRandom, succeed } from './program.js';

export const draw = (input, ...args) => succeed(args, { input });

export function drawDiff(before, after, ...args) {
    const file = path.join(scratchDir(), 'before');
    writeFileSync(file, before);
    return succeed(['diff', file, '-', ...args], { input: after });
}

// Runs another program, which must succeed, and gives its output.
export function runTool(command, args, options) {
    const result = spawnSync(command, args, { maxBuffer: Infinity, ...options });
    assert.equal(result.status, 0, `${command}: ${result.error ?? result.stderr}`);
    return result.stdout;
}

export const assertWellFormed = (svg) => runTool('xmllint', ['--noout', '-'], { input: svg });

const entities = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'", '#10': '\n' };

// The tooltip, name and fill of each frame or cell, in the file's order.
export function framesOf(svg) {
    const frames = svg.matchAll(/<rect[^>]* fill="(#\w+)"[^>]*><title>([^<]*)</g);
    return [...frames].map(([, fill, text]) => {
        const tooltip = text.replace(/&([#\w]+);/g, (entity, name) => entities[name] ?? entity);
        return { tooltip, fill, name: tooltip.replace(/ \([^(]*$/, '') };
    });
}

export const tooltipsOf = (svg) => framesOf(svg).map(({ tooltip }) => tooltip);

// In a page, the box of the frame that is shown under this name, or undefined.
export function frameBox(page, name, within = 'svg') {
    return page.evaluate(
        (prefix, selector) =>
            [...document.querySelector(selector).querySelectorAll('rect')]
                .filter((rect) => rect.textContent.startsWith(prefix))
                .filter((rect) => {
                    while (rect && getComputedStyle(rect).display !== 'none')
                        rect = rect.parentElement;
                    return !rect;
                })
                .map((rect) => rect.getBoundingClientRect().toJSON())[0],
        `${name} (`,
        within,
    );
}

// A real click, near the top of the frame, where a treemap's cell has its header.
export async function clickFrame(page, name, within) {
    const box = await frameBox(page, name, within);
    await page.mouse.click(box.x + box.width / 2, box.y + 7);
}

// In a page, each label that can be seen: its text, how wide that is, and the room that it has.
export function shownLabels(page) {
    return page.evaluate(() => {
        const labels = [];
        for (const line of document.querySelectorAll('svg svg foreignObject *')) {
            if (!/^(h:)?[lm]$/.test(line.localName)) continue;
            const range = document.createRange();
            range.selectNodeContents(line);
            const text = range.getBoundingClientRect();
            let room = Infinity;
            let isShown = text.width > 0;
            for (let part = line; part.localName !== 'foreignObject'; part = part.parentNode) {
                const box = part.getBoundingClientRect();
                isShown &&= box.width > 1 && text.top < box.bottom - 4;
                room = Math.min(room, box.width);
            }
            if (isShown) labels.push({ text: line.textContent, width: text.width, room });
        }
        return labels;
    });
}

export const toolbarText = (page, within = 'svg') =>
    page.evaluate((svg) => document.querySelector(`${svg} .fgq`).textContent, within);

export async function pressControl(page, key) {
    await page.keyboard.down('Control');
    await page.keyboard.press(key);
    await page.keyboard.up('Control');
}

export const small = 'main;parse 1234\nmain;draw_[k] 8000\nmain 766\n';
export const layouts = ['flame', 'icicle', 'treemap'];

export function randomStacks(count, seed = 1) {
    const random = seededRandom(seed);
    const pick = (limit) => Math.floor(random() ** 2 * limit);
    const stack = () => Array.from({ length: 1 + pick(12) }, () => `pkg/Type${pick(6)}.call`);
    return Array.from({ length: count }, () => `${stack().join(';')} ${1 + pick(50)}\n`).join('');
}
