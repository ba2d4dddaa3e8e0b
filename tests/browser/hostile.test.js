// Names that try to break out, sent through every reader into every output.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { TextDecoder } from 'node:util';

import { eventually, inEachBrowser } from '../support/browser.js';
import { formats } from '../support/every-format.js';
import { flamesvg, program, scratchDir, succeed } from '../support/program.js';
import { folderWith, mapped } from '../support/sizes.js';

// An attack that works sets `hacked`, asks our own server for a file, or adds an element or an
// attribute named `evil`. Each name starts with "zq", to show that it got through.
const INVALID = 'ⓧ';
const NAMES = [
    '<evil/><img src=evil onerror=hacked=1>',
    '</script><script>hacked=1</script><!--<script>',
    ']]></title></text></style></textarea>--><image href="evil"/>',
    '" evil="1" onload="hacked=1',
    "' evil='1' onload='hacked=1",
    '\\"-(hacked=1)-`${hacked=1}`-\\',
    '")}*{background:url(evil)}@import "evil"/*',
    '`![a](evil)``[b](evil)\\|<evil>\n# title\n',
    "'); DROP TABLE streams; --",
    '&lt;evil&gt;&#60;&evil;%s%n',
    '\x1b]0;evil\x07\x1b[8m\u009b2J\r\b\u202e\u2028\uffff',
    `${INVALID}<evil>`,
].map((attack) => `zq${attack}`);
const ALL = NAMES.join('');
const [SQL, TERMINAL] = [/DROP/, /8m/].map((sign) => NAMES.find((name) => sign.test(name)));

// JavaScript's strings cannot hold invalid UTF-8, so it goes in last, at the same length.
function damaged(content) {
    const bytes = Buffer.from(content);
    for (let at; (at = bytes.indexOf(INVALID)) >= 0;) bytes.set([0xff, 0xc0, 0xe2], at);
    return bytes;
}

const stacks = (weight) =>
    [...NAMES, '__proto__', 'constructor'].map((name, i) => ({
        frames: [`main${NAMES[i % 2]}`, name, `${name}/node_modules/${name}/a`],
        count: weight + i,
        thread: NAMES[i % NAMES.length],
    }));
const FILE = NAMES[0].replace('/', '') + TERMINAL;
const fileWith = (content) => path.join(folderWith({ [FILE]: damaged(content) }), FILE);

// XML with invalid UTF-8 is not well-formed, and is refused.
function profileIn(format, weight = 10) {
    const content = formats[format](stacks(weight), ALL);
    return fileWith(
        ['svg', 'xctrace'].includes(format) ? content.replaceAll(INVALID, '') : content,
    );
}

function history() {
    const database = path.join(scratchDir(), 'history.db');
    for (const [i, name] of NAMES.slice(0, -1).entries()) {
        const entry = ['--series', ALL, '--tag', `${SQL}=${name}`, '--at', `${1e9 + 3600 * i}`];
        succeed(['history', 'add', database, ...entry, profileIn('pprof', 10 + i)]);
    }
    return database;
}

const fileNames = NAMES.map((name) => `${name.replaceAll('/', '')}.js`);
const sources = NAMES.flatMap((name) => [
    `src/${name}.js`,
    `node_modules/${name.replaceAll('/', '')}/a.js`,
]);
const byName = (names, valueOf) =>
    Object.fromEntries(names.map((name, i) => [name, valueOf(name, i)]));
const jsonFile = (value) => fileWith(JSON.stringify(value));
const duOutput = () =>
    fileWith(sources.map((name) => `9\t${name.replace(/[\r\n]/g, '')}\n`).join(''));

function site(padding = '') {
    const { code, map } = mapped([sources.map((source) => [source, `f(${padding});`])]);
    const tags = fileNames
        .slice(1)
        .map((name) => `<script src="${encodeURIComponent(name)}"></script>`);
    const missing = `<script src="${encodeURIComponent(ALL)}.js"></script>`;
    return folderWith({
        ...byName(fileNames, () => code),
        ...byName(
            fileNames.map((name) => `${name}.map`),
            () => damaged(JSON.stringify(map)),
        ),
        ...byName(
            fileNames.map((name) => `${name}.html`),
            (_, i) => tags.slice(i).join('') + missing,
        ),
    });
}

const sizeInputs = {
    web: site,
    json: () =>
        jsonFile({
            modules: NAMES.map((name) => ({
                name,
                raw: 5000,
                routes: [name],
                sources: sources.map((source) => ({ name: source, raw: 9, imported_by: NAMES })),
            })),
        }),
    esbuild: () =>
        jsonFile({
            inputs: byName(sources, (_, i) => ({
                bytes: 9,
                imports: [{ path: sources.at(i - 1), kind: 'import-statement' }],
            })),
            outputs: byName(fileNames, (_, i) => ({
                bytes: 5000,
                entryPoint: sources[i],
                imports: [],
                inputs: byName(sources, () => ({ bytesInOutput: 9 })),
            })),
        }),
    webpack: () =>
        jsonFile({
            assetsByChunkName: {},
            assets: fileNames.map((name, id) => ({ name, size: 5000, chunks: [id] })),
            chunks: fileNames.map((name, id) => ({ id, files: [name], initial: true })),
            modules: sources.map((name, i) => ({
                name,
                size: 9,
                chunks: [i >> 1],
                issuerName: sources[0],
            })),
            entrypoints: byName(NAMES, (_, i) => ({
                chunks: [i],
                assets: [{ name: fileNames[i] }],
            })),
        }),
    vite() {
        const manifest = byName(NAMES, (src, i) => ({ file: fileNames[i], src, isEntry: true }));
        const folder = folderWith({
            ...byName(fileNames, (name) => name),
            '.vite/manifest.json': manifest,
        });
        return path.join(folder, '.vite/manifest.json');
    },
    // An assembler takes only tame names, so they are overwritten in what it makes.
    elf() {
        const file = path.join(scratchDir(), 'a.o');
        const tame = NAMES.map((name, i) => `s${i}_`.padEnd(Buffer.byteLength(name), 'x'));
        const input = tame
            .map(
                (name) =>
                    `.section .${name},"a"\n.type ${name},STT_OBJECT\n${name}: .zero 999\n.size ${name},999\n`,
            )
            .join('');
        execFileSync('cc', ['-xassembler', '-c', '-o', file, '-'], { input });
        const bytes = readFileSync(file);
        for (const [i, name] of tame.entries()) {
            for (let at; (at = bytes.indexOf(name)) >= 0;) bytes.write(NAMES[i], at);
        }
        return fileWith(bytes);
    },
    wasm() {
        const counted = (count, parts) => [(count & 127) | 128, count >> 7, ...parts.flat()];
        const sized = (bytes) => counted(bytes.length, [...bytes]);
        const each = (item) => counted(NAMES.length, NAMES.map(item));
        const text = (name) => sized(Buffer.from(name));
        const sections = [
            [1, sized([1, 0x60, 0, 0])],
            [3, sized(each(() => 0))],
            [10, sized(each(() => sized([0, ...Array(99).fill(1), 0x0b])))],
            [0, sized([...text('name'), 1, ...sized(each((name, i) => [i, ...text(name)]))])],
            [0, sized(text(ALL))],
        ];
        return fileWith([...Buffer.from('\0asm\x01\0\0\0'), ...sections.flat(2)]);
    },
    archive() {
        const file = path.join(scratchDir(), FILE);
        execFileSync('tar', ['-cf', file, '-C', sizeInputs.files(), '.']);
        return file;
    },
    files: () =>
        folderWith(
            byName(
                fileNames.map((name) => `${name}/${name}.txt`),
                () => 'text',
            ),
        ),
    sizes: () =>
        jsonFile({
            name: ALL,
            children: NAMES.map((name) => ({ name, children: [{ name, value: 9 }] })),
        }),
    'du-ab': duOutput,
    'du-ak': duOutput,
};

const VIEWS = ['svg', 'html', 'text', 'md', 'json'];
const EXPORTS = [...VIEWS, 'folded', 'speedscope', 'pprof'];
const given = (...options) => options.flatMap((option) => [`--${option}`, ALL]);
const reportHeadings = given('title', 'subtitle', 'countname');
const headings = [...reportHeadings, ...given('nametype', 'notes', 'fonttype')];

// Each gives the arguments of a command, and the formats to ask it for.
const cases = {
    ...byName(Object.keys(formats), (format) => () => [
        ['--from', format, profileIn(format)],
        EXPORTS,
    ]),
    report: () => [[fileWith(succeed(['--format', 'html', profileIn('pprof')]))], EXPORTS],
    'a list of sizes as a profile': () => [[sizeInputs.sizes()], EXPORTS],
    'a diff with a gate': () => [
        ['diff', '--fail-above', '1', profileIn('pprof'), profileIn('pprof', 99)],
        VIEWS,
    ],
    'a treemap by label': () => [
        ['--layout', 'treemap', '--group-by', 'thread', profileIn('pprof')],
        ['svg', 'html'],
    ],
    'a heat map': () => [
        ['--layout', 'heatmap', profileIn('gecko')],
        ['svg', 'html'],
    ],
    'a chart by package': () => [
        ['--flamechart', '--colors', 'package', profileIn('gecko')],
        ['svg', 'html'],
    ],
    'a sandwich': () => [['--sandwich', 'zq.*node_modules', profileIn('speedscope')], VIEWS],
    options: () => [[...headings, profileIn('folded')], ['svg']],
    "a report's options": () => [[...reportHeadings, profileIn('folded')], ['html']],
    'a fragment': () => [['--fragment', ...headings, profileIn('folded')], ['svg']],
    '--nameattr'() {
        const keys = ['title', 'class', 'id', 'target', 'href', 'g_extra', 'a_extra'];
        const attack = (name) => name.replace(/[\r\n]/g, '').replaceAll('evil=', 'onclick=');
        const lines = NAMES.map((name, i) =>
            [`f${i}`, ...keys.map((key) => `${key}=${attack(name)}`)].join('\t'),
        );
        const extra =
            'g\thref= JaVaScRiPt:hacked=1\tg_extra=onload="hacked=1" style="fill:url(evil)" filter="url(evil)"';
        const profile = fileWith(`g 1\n${NAMES.map((name, i) => `f${i} 1\n`).join('')}`);
        return [['--nameattr', fileWith([...lines, extra].join('\n')), profile], ['svg']];
    },
    history: () => [['history', 'query', history()], EXPORTS],
    'a history against its baseline': () => [
        ['history', 'query', history(), '--since', `${1e9 + 9000}`, '--baseline-since', `${1e9}`],
        VIEWS,
    ],
    ...Object.fromEntries(
        Object.entries(sizeInputs).map(([format, make]) => [
            `size: ${format}`,
            () => [['size', '--from', format, make()], VIEWS],
        ]),
    ),
    'size: a baseline and a budget': () => [
        ['size', site('1234'), '--baseline', site(), '--budget=module:*<=+1B', '--external=*'],
        VIEWS,
    ],
};

const strictly = (bytes) => new TextDecoder('utf-8', { fatal: true }).decode(bytes);

function assertSafeForTerminal(text) {
    // eslint-disable-next-line no-control-regex
    assert.doesNotMatch(text, /[\0-\x08\x0b-\x1f\x7f-\x9f\u202e\u2028]/);
}

const made = new Map();

// What a case writes, by format, as text. Its messages are checked on the way.
function outputsOf(name) {
    if (made.has(name)) return made.get(name);
    const [args, wanted] = cases[name]();
    const outputs = byName(wanted, (format) => {
        const { status, bytes, stderr } = flamesvg([...args, '--verbose', '--format', format]);
        assert.ok(status < 2, `${format}: ${stderr}`);
        assertSafeForTerminal(stderr);
        // Off a terminal these two keep names byte for byte, so they are read back instead.
        const isRaw = format === 'folded' || format === 'pprof';
        return isRaw ? succeed(['--format', 'json'], { input: bytes }) : strictly(bytes);
    });
    return made.set(name, outputs).get(name);
}

// `script` gives the command a terminal. Our own bold, dim and colours are taken out.
function inTerminal(args) {
    const command = [program, ...args]
        .map((word) => `'${word.replaceAll("'", "'\\''")}'`)
        .join(' ');
    const env = { ...process.env, SHELL: '/bin/sh', TERM: 'xterm', NO_COLOR: '' };
    const { stdout } = spawnSync('script', ['-qc', command, '/dev/null'], {
        env,
        maxBuffer: Infinity,
    });
    // eslint-disable-next-line no-control-regex
    const colors = /\x1b\[([012]|3\d)?m/g;
    return strictly(stdout).replaceAll('\r\n', '\n').replace(colors, '');
}

describe('outside the browser', () => {
    it('every format that can be read has a case', () => {
        const listed = succeed(['--list-formats']).match(/^[a-z][\w-]*(?= {2})/gm);
        assert.deepEqual(
            listed.filter((format) => !(format in cases || format in sizeInputs)),
            [],
        );
    });

    for (const name of Object.keys(cases)) {
        it(name, () => {
            for (const [format, text] of Object.entries(outputsOf(name))) {
                assert.match(text, /zq/, format);
                if (format === 'svg')
                    execFileSync('xmllint', ['--noout', '-'], { input: text, stdio: 'pipe' });
                else if (!['html', 'text', 'md'].includes(format)) JSON.parse(text);
                if (format !== 'svg' && format !== 'html') assertSafeForTerminal(text);
            }
        });
    }

    it('no escape reaches a terminal, in a result or in an error', () => {
        const profile = profileIn('pprof');
        const database = history();
        for (const args of [
            ...['text', 'md', 'json', 'folded', 'speedscope', 'svg', 'html'].map((format) => [
                profile,
                '--format',
                format,
            ]),
            ['diff', profile, profileIn('pprof', 99), '--fail-above', '1', '--format', 'text'],
            ['size', site()],
            ['history', 'list', database],
            ['history', 'query', database, '--series', TERMINAL],
            ['history', 'prune', database, '--series', ALL, '--keep', '1d'],
            [profile, '--metric', TERMINAL],
            [profile, '--focus', 'zq.evil.8m'],
            [profile, '--where', `thread=${TERMINAL}!`],
            ['--strict', fileWith(`a 1\n${TERMINAL}\n`)],
            [`--${TERMINAL}`],
        ]) {
            const shown = inTerminal(args);
            assert.match(shown, /zq|removed/i, args.join(' '));
            assertSafeForTerminal(
                shown.replace(/[\u202e\u2028]/g, (sign) =>
                    /svg|html/.test(args.at(-1)) ? '' : sign,
                ),
            );
        }
    });

    it('the files written on the side are clean', () => {
        const cwd = scratchDir();
        const draw = () =>
            succeed([...headings, '--cp', '--css', 'a.css', '-o', 'a.svg', profileIn('pprof')], {
                cwd,
            });
        const read = (name) => readFileSync(path.join(cwd, name), 'latin1');
        draw();
        const palette = read('palette.map');
        draw();
        assert.equal(read('palette.map'), palette);
        assert.doesNotMatch(read('a.css'), /url\(evil|@import|</);
    });
});

// Every reader gives the scripts the same kind of data, so these stand for all in the slow part.
const EXPLORED = ['pprof', 'a diff with a gate', 'a chart by package', 'options', 'history'];

// Runs in the page. It also parses the page's source, since a report drops its script-free layer.
async function examine(source, explores) {
    const found = new Set();
    const inspect = (within = document) => {
        for (const element of within.querySelectorAll('*')) {
            const isForeign = /^(evil|img|image|parsererror)$/.test(element.localName);
            const hasAttack = [...element.attributes].some(
                ({ name, value }) =>
                    /^(on|evil)/.test(name) ||
                    (/href$/.test(name) && /^\s*(javascript:|evil$)/i.test(value)),
            );
            if (isForeign || hasAttack) found.add(element.outerHTML.slice(0, 200));
        }
    };
    const send = (element, type, fraction = 0.5, down = 0.5) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        const place = { clientX: x + width * fraction, clientY: y + height * down };
        element.dispatchEvent(
            new PointerEvent(type, { bubbles: true, cancelable: true, ...place }),
        );
    };
    inspect(new DOMParser().parseFromString(source, document.contentType));
    inspect();
    for (const rect of explores
        ? [...document.querySelectorAll('rect:has(> title)')].slice(0, 16)
        : []) {
        for (const type of ['pointerover', 'mouseover']) send(rect, type);
    }
    for (const tab of explores ? document.querySelectorAll('.scripted .tabs a') : []) {
        tab.click();
        for (const canvas of document.querySelectorAll('canvas')) {
            for (let i = 0.5; i < 10; i++) send(canvas, 'pointermove', i / 10, ((i * 3) % 10) / 10);
        }
        inspect();
        for (const row of [...document.querySelectorAll('.app [role=row], .app tr')].slice(1, 4))
            send(row, 'click');
        await new Promise(requestAnimationFrame);
        inspect();
    }
    inspect();
    return { found: [...found], hacked: window.hacked ?? false };
}

inEachBrowser(
    (session) => {
        let page;

        async function assertInert(file, text, explores = false) {
            const { requests } = session.server;
            page ??= await session.open('about:blank', { width: 800, height: 500 });
            requests.length = page.errors.length = 0;
            await page.goto(session.server.add(file, text));
            if (text.includes('<script id="'))
                await eventually(() => page.evaluate(() => !!document.querySelector('.app')));
            assert.deepEqual(
                await page.evaluate(examine, text, explores),
                { found: [], hacked: false },
                file,
            );
            assert.deepEqual(page.errors, [], file);
            assert.deepEqual(requests, [`/${file}`]);
        }

        for (const [i, name] of Object.keys(cases).entries()) {
            it(`nothing runs or loads: ${name}`, async () => {
                const { svg, html } = outputsOf(name);
                const explores = EXPLORED.includes(name);
                const file = name === 'a fragment' ? `${i}-inline.html` : `${i}.svg`;
                assert.ok(svg || html);
                if (svg) await assertInert(file, svg, explores);
                if (html) await assertInert(`${i}.html`, html, explores);
            });
        }

        it('nothing runs or loads: rendered Markdown', async () => {
            const input = Object.keys(cases)
                .map((name) => outputsOf(name).md ?? '')
                .join('\n');
            const html = execFileSync('markdown_py', ['-x', 'tables'], {
                input,
                maxBuffer: Infinity,
            });
            await assertInert('markdown.html', html.toString());
        });

        it('the attacks do work where nothing is escaped', async () => {
            await assert.rejects(assertInert('unescaped.html', ALL), assert.AssertionError);
            assert.equal(await page.evaluate(() => window.hacked), 1);
            assert.ok(session.server.requests.includes('/evil'));
        });
    },
    ['chromium'],
);
