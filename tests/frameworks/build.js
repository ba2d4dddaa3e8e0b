// Installs and builds an app, serves it, and records what Chromium fetches for each of its routes.
// The result is kept, and used again until the app changes.

import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';

import { eventually, launch } from '../support/browser.js';
import { root } from '../support/program.js';

const workplace = path.resolve(root, process.env.FLAMESVG_APPS ?? 'build/frameworks');

const environment = (dir, more) => ({
    ...process.env,
    PATH: `${path.join(dir, 'node_modules/.bin')}${path.delimiter}${process.env.PATH}`,
    NEXT_TELEMETRY_DISABLED: '1',
    NUXT_TELEMETRY_DISABLED: '1',
    ASTRO_TELEMETRY_DISABLED: '1',
    ASTRO_DISABLE_UPDATE_CHECK: 'true',
    ...more,
});

function run(dir, command) {
    const result = spawnSync(command, { cwd: dir, env: environment(dir), shell: true });
    if (result.status !== 0) throw new Error(`${command}: ${result.stdout}${result.stderr}`);
}

function writeFiles(dir, files) {
    mkdirSync(dir, { recursive: true });
    for (const name of readdirSync(dir)) {
        if (name !== 'node_modules' && name !== 'package-lock.json')
            rmSync(path.join(dir, name), { recursive: true });
    }
    for (const [name, text] of Object.entries(files)) {
        mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
        writeFileSync(path.join(dir, name), text);
    }
}

async function freePort() {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    const { port } = server.address();
    await once(server.close(), 'close');
    return String(port);
}

// The paths of the scripts and stylesheets of a cold load, without what is fetched for later.
async function coldLoad(browser, url) {
    const context = await browser.createBrowserContext();
    const page = await context.newPage();
    const files = new Set();
    page.on('response', (response) => {
        const isCode = ['script', 'stylesheet'].includes(response.request().resourceType());
        if (isCode && response.ok()) files.add(decodeURI(new URL(response.url()).pathname));
    });
    await page.goto(url, { waitUntil: 'networkidle0', timeout: 120_000 });
    await page.evaluate(() => new Promise((resolve) => requestIdleCallback(resolve)));
    await page.waitForNetworkIdle({ idleTime: 1000 });
    await context.close();
    return [...files].sort();
}

async function visitRoutes(app, dir) {
    const PORT = await freePort();
    const env = environment(dir, { PORT, HOST: '127.0.0.1' });
    const server = spawn(`exec ${app.start}`, { cwd: dir, env, shell: true, stdio: 'ignore' });
    const browser = await launch('chromium');
    try {
        const origin = `http://127.0.0.1:${PORT}`;
        await eventually(() => fetch(origin).catch(() => false), { timeout: 120_000 });
        const fetched = {};
        for (const [name, url] of Object.entries(app.routes))
            fetched[name] = await coldLoad(browser, origin + url);
        return fetched;
    } finally {
        server.kill();
        await browser.close();
    }
}

export async function buildAndVisit(app) {
    const dir = path.join(workplace, app.name);
    const record = path.join(dir, 'fetched.txt');
    const key = createHash('sha256').update(JSON.stringify(app)).digest('hex');
    const kept = existsSync(record) ? JSON.parse(readFileSync(record, 'utf8')) : {};
    if (kept.key === key) return { dir, fetched: kept.fetched };
    const manifest = { private: true, type: app.hasNoModuleType ? undefined : 'module', dependencies: app.dependencies };
    writeFiles(dir, { 'package.json': JSON.stringify(manifest), ...app.files });
    run(dir, 'npm install --no-audit --no-fund --legacy-peer-deps');
    run(dir, app.build);
    const fetched = await visitRoutes(app, dir);
    writeFileSync(record, JSON.stringify({ key, fetched }, null, 1));
    return { dir, fetched };
}
