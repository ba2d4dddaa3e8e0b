// @ts-check
// Awkward inputs at a size and at a tenth of it. Work that is in proportion grows about tenfold.
// SIZE sets the larger size, and ONLY a pattern for the "shape: command" rows to run.

import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';

import { formats } from '../../tests/support/every-format.js';
import { message } from '../../tests/support/pprof.js';
import { programOf, tarOf, zipOf } from '../containers.js';
import { compare, dataDir, flamesvg, printTable, shell } from '../measure.js';

const SIZE = Number(process.env.SIZE ?? 1_000_000);
const ONLY = new RegExp(process.env.ONLY ?? '');
/** Halfway, in orders of magnitude, between linear and quadratic. */
const SUSPECT_GROWTH = 30;
/** Shorter times are mostly noise. */
const LEAST_SECONDS = 0.005;
const MOST_SECONDS = Math.ceil(5 + SIZE / 20_000);

/**
 * @template T
 * @param {number} count
 * @param {(i: number) => T} make
 */
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
/** @param {string[]} frames @param {string} [thread] */
const stack = (frames, thread) => ({ frames: ['main', ...frames], count: 1, thread });

/** Every frame of one deep stack has weight of its own. @param {number} depth @param {(i: number) => string} nameAt */
const staircase = (depth, nameAt) =>
    JSON.stringify({
        nodes: times(depth, (i) => ({
            id: i + 1,
            callFrame: { functionName: i ? nameAt(i) : 'main', url: '' },
            children: i + 1 < depth ? [i + 2] : [],
        })),
        startTime: 0,
        endTime: depth + 1,
        samples: times(depth, (i) => i + 1),
        timeDeltas: times(depth, () => 1),
    });

/** The same in Firefox's format, where callers have lines too. @param {number} depth */
const linedStaircase = (depth) =>
    JSON.stringify({
        meta: { interval: 1, preprocessedProfileVersion: 48 },
        threads: [
            {
                samples: { stack: times(depth, (i) => i), time: times(depth, (i) => i) },
                stackTable: {
                    frame: times(depth, (i) => i),
                    prefix: times(depth, (i) => (i ? i - 1 : null)),
                },
                frameTable: { func: times(depth, (i) => i % 3), line: times(depth, (i) => i + 1) },
                funcTable: {
                    name: [0, 1, 2],
                    isJS: [true, true, true],
                    fileName: [3, 3, 3],
                    lineNumber: [1, 2, 3],
                    columnNumber: [99, 99, 99],
                },
                stringArray: ['f0', 'f1', 'f2', 'app.js'],
            },
        ],
    });

/** One function in pprof, with more strings after its name. @param {object} fields @param {string[]} strings */
const pprofWith = (fields, strings) =>
    message({
        ...fields,
        4: message({ 1: 1, 4: message({ 1: 1 }) }),
        5: message({ 1: 1, 2: 1 }),
        6: ['', 'main', ...strings],
    });

const OUTPUTS = ['svg', 'html', 'text', 'json'].map((format) => `--format ${format} in`);
/** These spell out every stack, so their size is the square of a staircase's. */
const SPELLED_OUT = [
    ...['folded', 'pprof', 'speedscope'].map((format) => `--format ${format} in`),
    '--reverse in',
];
const VIEWS = [
    ...OUTPUTS,
    ...[
        '--layout treemap',
        '--order weight',
        '--flamechart',
        '--minwidth 0',
        '--max-bytes 60kB',
        '--colors package',
        '--cp',
        '--focus 1',
        '--focus "main|absent" --ignore mian',
        '--hide 1',
        '--base main',
        '--sandwich 1',
        '--fold recursion',
        '--fold passthrough',
        '--fold dependencies --app main',
    ].map((options) => `${options} in`),
    ...['svg', 'html', 'text', 'json'].map((format) => `diff --format ${format} in other`),
    'diff -n -s --fail-above 1000 --layout treemap in other',
    'diff --format md --sort total in in in --vs other other other',
    'history add db in other',
];
const ALL = [...VIEWS, ...SPELLED_OUT];
const LABELLED = [
    ...OUTPUTS,
    '--format speedscope in',
    '--format pprof in',
    'in other',
    'diff in other',
    'history add db in other',
];
const SIZE_VIEWS = [
    ...OUTPUTS.map((command) => `size ${command}`),
    'size in --baseline other --format html',
    'size in --baseline other --format md',
    'size in --baseline other --format json',
    'size in --budget "module:*<=1GB"',
];

/**
 * `make` gets the size, and a mark for names that differ in the other side of a comparison.
 * @type {Record<string, {make: (size: number, mark: string) => string | Buffer, commands: string[]}>}
 */
const shapes = {
    'one deep stack': {
        make: (size, mark) => formats.folded([stack(times(size - 1, (i) => `f${mark}${i}`))]),
        commands: ALL,
    },
    'callbacks that an edit shifted': {
        make: (size, mark) =>
            formats.folded(
                times(size / 4, (i) => {
                    const line = i + (mark.charCodeAt(0) || 0);
                    return stack([`JS:f${i >> 6} /a.js:${line - (i % 64)}:1`, `JS: /a.js:${line + 1}:9`]);
                }),
            ),
        commands: ['diff in other', 'diff --format text in other'],
    },
    'a staircase': {
        make: (size, mark) => staircase(size / 2, (i) => `f${mark}${i}`),
        commands: [...VIEWS, '--layout heatmap in'],
    },
    'a recursive staircase': {
        make: (size) => staircase(size / 2, (i) => `f${i % 3}`),
        commands: VIEWS,
    },
    'a staircase with a line at every step': {
        make: (size) => linedStaircase(size / 4),
        commands: [
            ...['text', 'json', 'html'].map((format) => `--annotate . --format ${format} in`),
            '--annotate . --fold recursion in',
            '--annotate . --base f1 in',
            '--source . in',
            '--symbols . in',
        ],
    },
    siblings: {
        make: (size, mark) => formats.folded(times(size, (i) => stack([`f${mark}${i}`]))),
        commands: ALL,
    },
    'pstats, one circle of calls': {
        make: (size) => formats.pstats([stack([...times(size / 10, (i) => `f${i}`), 'f0'])]),
        commands: ['--format text in'],
    },
    'goroutines, after a log': {
        make: (size) =>
            '2026-01-02T10:00:00Z GET /cart 200\n'.repeat(size) +
            formats.goroutines([stack([])], 'a.go'),
        commands: ['--format text in'],
    },
    'long names': {
        make: (size, mark) =>
            formats.folded(
                ['a::', 'b.', 'c/', '<d', '(e', '0x1', '$$', '->', 'é`'].map((part, i) =>
                    stack([`${part.repeat(size / 2)}${mark}${i}`]),
                ),
            ),
        commands: ALL,
    },
    'colliding prefixes': {
        make: (size, mark) =>
            formats.folded(
                times(size / 10, (i) =>
                    stack([`${'shop::'.repeat(40)}lambda 0x${mark}${i}`, 'leaf']),
                ),
            ),
        commands: ALL,
    },
    'one name in many files': {
        make: (size, mark) =>
            formats
                .perf(
                    times(size / 10, (i) => stack([`f1+0x1 (/${mark}${i}/lib.so)\n\t1 g1`])),
                    'app',
                )
                .replaceAll(' \t1', '\n\t1'),
        commands: ALL,
    },
    threads: {
        make: (size, mark) =>
            formats.speedscope(
                times(size / 10, (i) => stack(['f'], `t${mark}${i}`)),
                '',
            ),
        commands: [
            ...LABELLED,
            '--flamechart in',
            '--group-by thread in',
            '--where "thread=~1" in',
        ],
    },
    'label keys': {
        make: (size, mark) =>
            pprofWith(
                {
                    1: message({ 1: 1 }),
                    2: times(size / 10, (i) =>
                        message({ 1: 1, 2: 1, 3: message({ 1: i + 2, 2: 1 }) }),
                    ),
                },
                times(size / 10, (i) => `k${mark}${i}`),
            ),
        commands: LABELLED,
    },
    'labels on one sample': {
        make: (size, mark) =>
            pprofWith(
                {
                    1: message({ 1: 1 }),
                    2: message({
                        1: 1,
                        2: 1,
                        3: times(size / 10, (i) => message({ 1: i + 2, 2: 1 })),
                    }),
                },
                times(size / 10, (i) => `k${mark}${i}`),
            ),
        commands: LABELLED,
    },
    'perf events': {
        // 1,000 names over 20,000 samples at the default size.
        make: (size) =>
            times(size / 50, (i) => {
                const header = `app 7 ${i + 1}.000000: 1 probe:e${i % (size / 1000)}:`;
                return `${header}\n\t1f f${i} (/app)\n\t2f main (/app)\n\n`;
            }).join(''),
        commands: [...LABELLED, '--metric probe:e99 in'],
    },
    metrics: {
        make: (size) =>
            pprofWith(
                {
                    1: times(size / 10, (i) => message({ 1: i + 2 })),
                    2: message({ 1: 1, 2: times(size / 10, () => 1) }),
                },
                times(size / 10, (i) => `m${i}`),
            ),
        commands: LABELLED,
    },
    modules: {
        make: (size, mark) =>
            JSON.stringify({
                modules: times(size / 10, (i) => ({
                    name: `${mark}${i}.js`,
                    raw: 9,
                    routes: [`r${i}`, 'all'],
                    sources: [
                        { name: 'shared.js', raw: 1 },
                        { name: `s${i}`, raw: 2 },
                    ],
                })),
            }),
        commands: SIZE_VIEWS,
    },
    'copies of a package': {
        make: (size, mark) =>
            JSON.stringify({
                modules: [
                    {
                        name: 'a.js',
                        raw: size,
                        sources: times(size / 10, (i) => ({
                            name: `${mark}${i}/node_modules/p/a.js`,
                            raw: 1,
                        })),
                    },
                ],
            }),
        commands: SIZE_VIEWS,
    },
    'files in a tar': {
        make: (size, mark) => tarOf(times(size / 10, (i) => `d${i % 100}/${mark}${i}`)),
        commands: SIZE_VIEWS,
    },
    'files in a zip': {
        make: (size, mark) => zipOf(times(size / 10, (i) => `d${i % 100}/${mark}${i}`)),
        commands: SIZE_VIEWS,
    },
    'source files of a program': {
        make: (size, mark) => programOf(times(size / 10, (i) => `d${i % 100}/${mark}${i}.c`)),
        commands: SIZE_VIEWS.map((command) => `${command} --by file`),
    },
    'a deep path': {
        make: (size, mark) =>
            JSON.stringify({
                modules: [
                    {
                        name: 'a.js',
                        raw: 9,
                        sources: [{ name: `${'a/'.repeat(size / 2)}${mark}`, raw: 1 }],
                    },
                ],
            }),
        commands: SIZE_VIEWS,
    },
};

const INDENTED_OR_NESTED = ['ghc', 'instruments', 'sample', 'vtune', 'heapprofile', 'ghc-json'];
for (const [format, write] of Object.entries(formats)) {
    const commands = [`--from ${format} --format text in`];
    shapes[`${format}, wide`] = {
        make: (size) =>
            write(
                times(size / 10, (i) => stack([`f${i}`], `t${i}`)),
                'app',
            ),
        commands,
    };
    if (INDENTED_OR_NESTED.includes(format)) continue;
    shapes[`${format}, deep`] = {
        make: (size) => write([stack(times(size / 10, (i) => `f${i}`))], 'app'),
        commands,
    };
}

/** User time is steady on a busy machine, where wall time is not. @param {string} command */
function measure(command) {
    for (const left of ['db', 'palette.map']) rmSync(path.join(dataDir, left), { force: true });
    const script = `ulimit -t ${MOST_SECONDS} -v 8000000; TIMEFORMAT=%3U; time ../stopwatch figures.txt "$0"`;
    const { status, stderr } = spawnSync(
        'bash',
        ['-c', script, `'${flamesvg}' ${command} -q >/dev/null`],
        { cwd: dataDir, encoding: 'utf8' },
    );
    const messages = stderr.trim().split('\n');
    const kilobytes = Number(readFileSync(path.join(dataDir, 'figures.txt'), 'utf8').split(' ')[1]);
    return {
        seconds: Number(messages.at(-1)),
        megabytes: kilobytes / 1000,
        failure: status === 0 ? '' : messages[0].slice(0, 80),
    };
}

/** @param {string} title @param {typeof shapes[string]} shape */
function rowsOf(title, { make, commands }) {
    const wanted = commands.filter((command) => ONLY.test(`${title}: ${command}`));
    if (wanted.length === 0) return [];
    const [small, large] = [SIZE / 10, SIZE].map((size) => {
        writeFileSync(path.join(dataDir, 'in'), make(size, ''));
        if (wanted.some((command) => command.includes('other')))
            writeFileSync(path.join(dataDir, 'other'), make(size, 'a'));
        return wanted.map(measure);
    });
    return wanted.map((command, i) => {
        const growth = [
            large[i].seconds / Math.max(small[i].seconds, LEAST_SECONDS),
            large[i].megabytes / small[i].megabytes,
        ];
        const remark =
            large[i].failure || (Math.max(...growth) > SUSPECT_GROWTH ? 'OUT OF PROPORTION' : '');
        return [
            command,
            `${large[i].seconds.toFixed(2)} s`,
            `${large[i].megabytes.toFixed(0)} MB`,
            ...growth.map((ratio) => `${ratio.toFixed(1)}x`),
            remark,
        ];
    });
}

/** Of its 3,000 stacks, a third end in new names. @param {number} commit */
const profileAt = (commit) =>
    formats.folded(
        times(3000, (i) => {
            const callers = times(12, (depth) => `layer${depth}_${i % (depth * depth + 2)}`);
            return stack([...callers, `f${i}`, ...(i % 3 ? [] : [`new${commit}_${i % 90}`, 'g'])]);
        }),
    );

/** These should not grow with the database at all, but for the last. */
function measureHistory() {
    const sizes = [SIZE / 10_000, SIZE / 1000];
    for (let commit = 0; commit <= sizes[1]; commit++) {
        if (commit === 0) shell('rm -f commits.db');
        if (sizes.includes(commit)) shell(`cp commits.db commits-${commit}.db`);
        writeFileSync(path.join(dataDir, 'in'), profileAt(commit));
        shell(`flamesvg history add commits.db in --tag commit=c${commit}`);
    }
    for (const [title, command] of Object.entries({
        'an add (at least 0.50x)': 'add DB in --tag commit=later$$',
        'a query of one commit (at least 0.50x)': 'query DB --where commit=c9 -o ours.svg',
        'changes by commit (about 0.10x)': 'query DB --where "commit=~^c" -o ours.md',
    }))
        compare(
            `Scaling: history, ${title}`,
            sizes.map((size) => ({
                name: `${size} commits`,
                command: `flamesvg history ${command.replace('DB', `commits-${size}.db`)}`,
            })),
        );
}

export function run() {
    const heading = ['', 'user time', 'memory', 'growth in time', 'in memory', ''];
    /** @type {string[][]} */
    const readers = [];
    for (const [title, shape] of Object.entries(shapes)) {
        const rows = rowsOf(title, shape);
        if (shape.commands.length === 1)
            readers.push(...rows.map((row) => [title, ...row.slice(1)]));
        else if (rows.length > 0) printTable(`Scaling: ${title}`, [heading, ...rows]);
    }
    if (readers.length > 0) printTable('Scaling: readers', [heading, ...readers]);
    if (ONLY.test('history: commits')) measureHistory();
}
