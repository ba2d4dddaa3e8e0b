// Fails allocations in turn. A run must then do its whole job, or say why not and change no file.
// Each command gets TRIALS runs, spread over its allocations; a large TRIALS tries every one.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';
import { isDeepStrictEqual } from 'node:util';

import { fixture, program, root, scratchDir, seededRandom } from '../support/program.js';
import { saved, stalling } from '../support/reports.js';

const TRIALS = Number(process.env.TRIALS ?? 16);

const allocator = path.join(scratchDir(), 'scarce_memory.so');
execFileSync('cc', [
    '-shared',
    '-fPIC',
    '-D_GNU_SOURCE',
    '-o',
    allocator,
    path.join(root, 'tests/preload/scarce_memory.c'),
]);

const profile = fixture('profiles/perf/two-events.txt');
const bursty = saved('stalling.cpuprofile', stalling);
const orders = path.join(root, 'examples/orders');
const compared = ['before', 'after'].map((side) => fixture(`pictures/${side}.folded`));
const site = ['dist', 'meta.json'].map((part) => fixture(`bundles/esbuild/${part}`));
const startingFiles = { out: 'old', 'v1.db': readFileSync(fixture('history/v1.db')) };
const to = (format) => ['--format', format, '-o', 'out'];

const commands = [
    ...readdirSync(fixture('profiles')).map((format) => {
        const folder = fixture(`profiles/${format}`);
        return [
            `reading ${format}`,
            [path.join(folder, readdirSync(folder).sort()[0]), ...to('folded')],
        ];
    }),
    ...['svg', 'html', 'text', 'md', 'json', 'pprof', 'speedscope'].map((format) => [
        `writing ${format}`,
        [profile, ...to(format)],
    ]),
    ...['md', 'html'].map((format) => [
        `source in ${format}`,
        [path.join(orders, 'slow.pb.gz'), '--source', orders, '--fold=recursion', ...to(format)],
    ]),
    ['a heat map', [bursty, '--layout', 'heatmap', ...to('svg')]],
    ['finding bursts', [bursty, ...to('text')]],
    [
        'a treemap',
        [
            profile,
            '--layout',
            'treemap',
            '--colors',
            'package',
            '--max-bytes',
            '20kB',
            ...to('svg'),
        ],
    ],
    [
        'filters',
        [
            profile,
            '--focus',
            'a',
            '--hide',
            'z',
            '--fold',
            'recursion',
            '--range',
            '0s..',
            '--reverse',
            ...to('svg'),
        ],
    ],
    ['side files', [profile, '--cp', '--css', 'out.css', ...to('svg')]],
    ['a sandwich', [profile, '--sandwich', 'a', ...to('svg')]],
    ...['svg', 'html', 'text'].map((format) => [
        `diff as ${format}`,
        ['diff', ...compared, ...to(format)],
    ]),
    ...['svg', 'html', 'text', 'json'].map((format) => [
        `size as ${format}`,
        ['size', ...site, ...to(format)],
    ]),
    [
        'size of a baseline',
        [
            'size',
            ...site,
            '--baseline',
            fixture('bundles/baseline-schema-1.json'),
            '--budget',
            'total<=1MB',
            ...to('md'),
        ],
    ],
    ['size by webpack', ['size', fixture('bundles/webpack/stats.json'), ...to('json')]],
    [
        'size with brotli',
        ['size', fixture('bundles/vite/dist/.vite/manifest.json'), '--brotli', ...to('json')],
    ],
    ...['sensor-powerpc.o', 'parts.a', 'shapes.wasm', 'tiny-go.elf'].map((name) => [
        `size of ${name}`,
        ['size', fixture(`binaries/${name}`), ...to('json')],
    ]),
    [
        'size with a linker map',
        ['size', ...['elf', 'map'].map((end) => fixture(`binaries/board-x86-64.${end}`)), '--metric=flash', ...to('json')],
    ],
    // No tar: libarchive ends the program itself when it runs out of memory.
    ['size of a zip', ['size', fixture('archives/kiln.zip'), ...to('json')]],
    ['size of plain files', ['size', fixture('pictures'), ...to('json')]],
    ['history add', ['history', 'add', 'v1.db', '--series', 'new', '--at', '2025-01-01', profile]],
    ['history query', ['history', 'query', 'v1.db', '--series', 'cpu', ...to('html')]],
    ['history list', ['history', 'list', 'v1.db']],
];

const cwd = scratchDir();

// SQLite may leave a journal for the next user to roll back, so a database is judged by its rows.
function contents() {
    const database = path.join(cwd, 'v1.db');
    const isUntouched = readFileSync(database).equals(startingFiles['v1.db']);
    const rows = isUntouched ? null : execFileSync('sqlite3', [database, '.dump']).toString();
    const isRestored = readFileSync(database).equals(startingFiles['v1.db']);
    const others = readdirSync(cwd).filter((name) => !name.startsWith('v1.db'));
    return {
        rows: isRestored ? null : rows,
        ...Object.fromEntries(
            others.map((name) => [name, readFileSync(path.join(cwd, name), 'latin1')]),
        ),
    };
}

function run(args, failure) {
    rmSync(cwd, { recursive: true });
    mkdirSync(cwd);
    for (const [name, content] of Object.entries(startingFiles))
        writeFileSync(path.join(cwd, name), content);
    const result = spawnSync(program, args, {
        cwd,
        env: { LD_PRELOAD: allocator, ...failure },
        encoding: 'utf8',
        timeout: 20_000,
    });
    return {
        status: result.signal ?? result.status,
        stderr: result.stderr,
        made: { stdout: result.stdout, ...contents() },
    };
}

for (const [name, args] of commands) {
    it(name, () => {
        const whole = run(args);
        assert.equal(whole.status, 0, whole.stderr);
        const allocations = Number(/allocations: (\d+)/.exec(whole.stderr)[1]);
        const step = Math.max(allocations / TRIALS, 1);
        const random = seededRandom(allocations);
        const faults = [];
        let refusals = 0;
        for (let trial = 0; trial * step < allocations; trial++) {
            const failure = {
                FAIL_AT: 1 + Math.floor((trial + random()) * step),
                ...(random() < 0.3 && { KEEP_FAILING: 1 }),
            };
            const { status, stderr, made } = run(args, failure);
            // glibc itself ends a program that has no room for a loaded library's thread-local data.
            const isRefused =
                (status === 2 && /memory/i.test(stderr)) ||
                (status === 127 && /memory for thread-local data/.test(stderr));
            const expected = isRefused ? { stdout: '', rows: null, out: 'old' } : whole.made;
            refusals += isRefused;
            if (!(isRefused || status === 0) || !isDeepStrictEqual(made, expected)) {
                faults.push(
                    `${JSON.stringify(failure)}: status ${status}: ${stderr.slice(0, 300)}`,
                );
            }
        }
        assert.deepEqual(faults, []);
        assert.ok(refusals > 0);
    });
}
