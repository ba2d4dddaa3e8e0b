// @ts-check
// The HTML report: the cost of writing it, and how it behaves in Chromium beside speedscope.

import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

import { launch, serve } from '../../tests/support/browser.js';
import { realCpuprofile } from '../cpuprofile.js';
import { compare, dataDir, makeInput, median, printTable, shell } from '../measure.js';

/** @import { Browser, Page } from 'puppeteer-core' */

const LOADS = 3;
const STEPS = 100;
const RESHAPINGS = 3;
const VIEWPORT = { width: 1600, height: 900 };
const PATIENCE = { timeout: 600_000 };

const OUR_GRAPH = `document.querySelector('.canvas canvas')?.style.width`;
// speedscope puts the profile's name in the title when it shows it.
const THEIR_GRAPH = `document.title.endsWith(' - speedscope')`;

/** @param {string} file */
const sizeOf = (file) => statSync(path.resolve(dataDir, file)).size;
/** @param {number} time */
const inMilliseconds = (time) => `${time.toFixed(time < 100 ? 1 : 0)} ms`;

/**
 * Gives the page's clock at the frame after the one in which `condition` holds.
 * @param {Page} page
 * @param {string} condition
 * @returns {Promise<number>}
 */
async function timeWhen(page, condition) {
    await page.waitForFunction(condition, PATIENCE);
    return page.evaluate(
        () => new Promise((resolve) => requestAnimationFrame(() => resolve(performance.now()))),
    );
}

/** @param {Browser} browser @param {string} url @param {string} condition */
async function open(browser, url, condition) {
    const page = await browser.newPage();
    await page.setViewport(VIEWPORT);
    await page.goto(url, { waitUntil: 'domcontentloaded', ...PATIENCE });
    return { page, time: await timeWhen(page, condition) };
}

/** @param {Browser} browser @param {string} url @param {string} condition */
async function timeFirstGraph(browser, url, condition) {
    const times = [];
    while (times.length < LOADS) {
        const { page, time } = await open(browser, url, condition);
        times.push(time);
        await page.close();
    }
    return median(times);
}

/**
 * Runs in the page: zooms in, pans and zooms out by the wheel. A step lasts from the start of its
 * frame until its pixels can be read back, since a canvas puts drawing off until then.
 * @param {number} count
 */
async function timeSteps(count) {
    const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector('.canvas canvas'));
    const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));
    const times = [];
    for (const turn of [
        { deltaY: -20, ctrlKey: true },
        { deltaX: 60 },
        { deltaY: 20, ctrlKey: true },
    ]) {
        for (let step = 0; step < count; step++) {
            let began = 0;
            requestAnimationFrame(() => (began = performance.now()));
            canvas.dispatchEvent(new WheelEvent('wheel', { ...turn, clientX: 500, bubbles: true }));
            await frame();
            canvas.getContext('2d')?.getImageData(0, 0, 1, 1);
            times.push(performance.now() - began);
        }
    }
    return times.sort((a, b) => a - b);
}

/** @param {Page} page @param {string} hash */
async function timeView(page, hash) {
    const began = await page.evaluate((next) => {
        const now = performance.now();
        location.hash = next;
        return now;
    }, hash);
    const isOpen = `document.querySelector('[aria-current=page]').hash === '${hash.split('?')[0]}'`;
    return (await timeWhen(page, isOpen)) - began;
}

/**
 * Runs in the page: takes a step, until the graph's pixels can be read back.
 * @param {string} hash
 */
async function timeReshaping(hash) {
    const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector('.canvas canvas'));
    const began = performance.now();
    location.hash = hash;
    await new Promise((resolve) => requestAnimationFrame(resolve));
    canvas.getContext('2d')?.getImageData(0, 0, 1, 1);
    return performance.now() - began;
}

/** Each step is on the hottest functions, and adds to those before it. @param {Page} page @param {string} title */
async function reshape(page, title) {
    await timeView(page, '#functions');
    const [first, second, third] = await page.$$eval('.grid td.name > span', (cells) =>
        cells.map((cell) => encodeURIComponent(cell.textContent ?? '')),
    );
    const steps = [`hide=${first}`, 'fold=recursion', `ignore=${second}`, `focus=${third}`];
    /** @type {number[][]} */
    const times = steps.map(() => []);
    for (let round = 0; round < RESHAPINGS; round++) {
        await timeView(page, '#flame');
        for (const [at, taken] of times.entries())
            taken.push(
                await page.evaluate(timeReshaping, `#flame?${steps.slice(0, at + 1).join('&')}`),
            );
    }
    const rows = times.map((taken, at) => [
        ['hide', 'then fold recursion', 'then drop', 'then focus'][at],
        inMilliseconds(median(taken)),
        inMilliseconds(Math.max(...taken)),
    ]);
    printTable(title, [['', 'median', 'slowest'], ...rows]);
}

/** @param {Browser} browser @param {string} url @param {string} title @param {string[]} views */
async function explore(browser, url, title, views) {
    const { page, time } = await open(browser, url, OUR_GRAPH);
    const rows = [['', 'to open', 'median step', '99th percentile', 'slowest']];
    for (const view of views) {
        const opening = view === '#flame' ? time : await timeView(page, view);
        const isGraph = /^#(flame|time|heatmap)/.test(view);
        const steps = isGraph ? await page.evaluate(timeSteps, STEPS) : [];
        const at = (/** @type {number} */ share) =>
            isGraph ? inMilliseconds(steps[Math.floor(share * (steps.length - 1))]) : '';
        rows.push([view, inMilliseconds(opening), at(0.5), at(0.99), at(1)]);
    }
    printTable(title, rows);
    await reshape(page, 'Reshaping it');
    await page.close();
}

/** @param {Browser} browser @param {Awaited<ReturnType<typeof serve>>} server */
async function besideSpeedscope(browser, server) {
    const profile = realCpuprofile();
    compare(`A real cpuprofile of ${(sizeOf(profile) / 1e6).toFixed(0)} MB`, [
        { name: 'SVG', command: `flamesvg '${profile}' -o report.svg` },
        { name: 'report', command: `flamesvg '${profile}' -o report.html` },
    ]);
    const share = (100 * sizeOf('report.html')) / sizeOf(profile);
    console.log(`  the report is ${share.toFixed(1)}% of the input's size`);

    const data = server.addFolder(dataDir);
    const manifest = createRequire(import.meta.url).resolve('speedscope/package.json');
    const viewer = server.addFolder(path.join(path.dirname(manifest), 'dist/release'));
    const theirUrl = `${viewer}#profileURL=${encodeURIComponent(data + path.basename(profile))}`;
    const theirs = await timeFirstGraph(browser, theirUrl, THEIR_GRAPH);
    const ours = await timeFirstGraph(browser, `${data}report.html`, OUR_GRAPH);
    printTable('Its first graph in Chromium', [
        ['', 'time', 'speed'],
        ['speedscope', inMilliseconds(theirs), '1.00x'],
        ['report', inMilliseconds(ours), `${(theirs / ours).toFixed(2)}x`],
    ]);
    return data;
}

export async function run() {
    const views = [
        '#flame',
        '#time',
        '#flame?direction=bottom-up',
        '#calls',
        '#functions',
        '#treemap',
    ];
    const server = await serve();
    const browser = await launch('chromium');
    try {
        const data = await besideSpeedscope(browser, server);
        await explore(browser, `${data}report.html`, 'Panning and zooming it', [
            ...views,
            '#heatmap',
        ]);
        shell(`flamesvg '${makeInput('raw.folded', 'workload raw 200')}' -o large.html`);
        const title = `200 MB of folded stacks: a report of ${(sizeOf('large.html') / 1e6).toFixed(1)} MB`;
        await explore(browser, `${data}large.html`, title, views);
    } finally {
        await browser.close();
        await server.close();
    }
}
