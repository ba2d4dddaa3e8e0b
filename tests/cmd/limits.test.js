// Each limit is refused by name, in every kind of reader that can reach it, within 1 GB of address space.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { describe, it } from 'node:test';
import { gzipSync } from 'node:zlib';

import { formats, jsonFormats, lineFormats } from '../support/every-format.js';
import { fixture, program } from '../support/program.js';
import { folderWith } from '../support/sizes.js';

const MIB = 1 << 20;
const small = (format) => formats[format]([{ frames: ['a', 'b'], count: 1 }], 'x');

// Runs a shell script, in which `flamesvg` is the program under the cap.
function capped(script, options) {
    const define = 'flamesvg() (ulimit -v 1000000; exec "$0" "$@")';
    const result = spawnSync('sh', ['-c', `${define}; ${script}`, program], {
        maxBuffer: Infinity,
        ...options,
    });
    return { status: result.status, stdout: `${result.stdout}`, stderr: `${result.stderr}` };
}

function assertRefused(script, message, options) {
    const { status, stdout, stderr } = capped(script, options);
    assert.match(stderr, message);
    assert.deepEqual([status, stdout], [2, '']);
}

describe('1,000,000 frames in a stack', () => {
    const LIMIT = /limit of 1,000,000 frames/;
    const stack = (depth) => [{ frames: Array(depth).fill('f'), count: 1 }];

    // The folded readers check for themselves; the others stand for the one check after any reader.
    for (const format of ['folded', 'folded-diff', 'speedscope', 'stackprof', 'safari']) {
        it(format, () => {
            assertRefused(`flamesvg --from ${format}`, LIMIT, {
                input: formats[format](stack(1_000_001), 'x'),
            });
        });
    }

    it('a path in a list of sizes', () => {
        assertRefused('flamesvg --from du-ab', LIMIT, { input: `4\t${'a/'.repeat(1_000_001)}b\n` });
    });

    it('a stack with no end is refused before it fills the memory', () => {
        for (const [format, start, frame] of [
            ['perf', 'app 7 1.0: 1 cycles:', '\t1f f+0x1 (/app)'],
            ['dtrace', '', '  app`f+0x1'],
            ['bpftrace', '@cpu[', '    f+1'],
            ['jstack', '"main" #1\n   java.lang.Thread.State: RUNNABLE', '\tat a.f(A.java:1)'],
            [
                'xctrace',
                '<trace-query-result><node><schema name="time-profile"/><row><backtrace>',
                '<frame name="f"/>',
            ],
        ]) {
            const env = { ...process.env, start, frame };
            assertRefused(`(echo "$start"; yes "$frame") | flamesvg --from ${format}`, LIMIT, {
                env,
                timeout: 120_000,
            });
        }
    });

    it('the deepest stack allowed goes into every output', () => {
        const input = formats.folded(stack(1_000_000));
        for (const format of ['svg', 'html', 'text', 'folded', 'pprof', 'speedscope']) {
            const { status, stderr } = capped(`flamesvg --format ${format} >/dev/null`, { input });
            assert.equal(status, 0, `${format}: ${stderr}`);
        }
    });
});

describe('64 MiB in a line', () => {
    const LIMIT = /longer than the limit of 64 MiB/;
    const ENDLESS = "tr '\\0' a </dev/zero";

    for (const format of Object.keys(lineFormats)) {
        it(format, () => {
            const input = small(format).replace(/Total number in stack.*\n/, '');
            assertRefused(`(cat; ${ENDLESS}) | flamesvg --from ${format}`, LIMIT, { input });
        });
    }

    it('a list of sizes', () => {
        assertRefused(`(cat; ${ENDLESS}) | flamesvg size -`, LIMIT, { input: '4\t./a\n4\t.\n' });
    });

    it('a file that is read on several threads', () => {
        const cwd = folderWith({
            long: `${'a;b 1\n'.repeat(MIB)}${'a'.repeat(64 * MIB + 1)} 1\nb 1\n`,
        });
        assertRefused('flamesvg --jobs 8 long', /long:1048577: a line is longer than the limit/, {
            cwd,
        });
    });

    it('the files that options name', () => {
        const env = {
            ...process.env,
            profile: fixture('profiles/folded/small.folded'),
            site: fixture('bundles/vite/dist'),
        };
        assertRefused(`${ENDLESS} | flamesvg "$profile" --nameattr /dev/stdin`, LIMIT, { env });
        assertRefused(`${ENDLESS} | flamesvg size "$site" --budgets /dev/stdin`, LIMIT, { env });
    });

    it('a line of just that length is read', () => {
        const input = `${'a'.repeat(64 * MIB - 2)} 7\n`;
        assert.equal(capped('flamesvg --format folded | tail -c 4', { input }).stdout, 'a 7\n');
    });
});

describe('100,000 levels of JSON', () => {
    const LIMIT = /limit of 100,000 levels/;
    const nest = `{"unknown":${'['.repeat(100_000)}${']'.repeat(100_000)}`;

    for (const format of Object.keys(jsonFormats)) {
        it(format, () => {
            assertRefused(`flamesvg --from ${format}`, LIMIT, {
                input: small(format).replace('{', `${nest},`),
            });
        });
    }

    for (const format of ['heapprofile', 'ghc-json']) {
        it(`${format}, in its tree`, () => {
            const input = formats[format]([{ frames: Array(50_001).fill('f'), count: 1 }], 'x');
            assertRefused(`flamesvg --from ${format}`, LIMIT, { input });
        });
    }

    for (const format of ['json', 'esbuild', 'webpack', 'vite', 'sizes']) {
        it(`size: ${format}`, () => {
            const cwd = folderWith({ 'deep.json': `{"deep":${nest}}}` });
            assertRefused(`flamesvg size --from ${format} deep.json`, LIMIT, { cwd });
        });
    }

    it('a source map, which is then only a warning', () => {
        const { status, stderr } = capped('flamesvg size .', {
            cwd: folderWith({ 'a.js': 'f()', 'a.js.map': `${nest}}` }),
        });
        assert.match(stderr, LIMIT);
        assert.equal(status, 0);
    });
});

describe('1,000-fold expansion past the first GiB', () => {
    const LIMIT = /expands more than 1,000-fold/;
    const zstd = (input) => execFileSync('zstd', ['-c'], { input });

    // Both kinds of archive may be joined end to end. This one holds 4 GiB.
    function bomb(pack, start, filler) {
        const piece = pack(Buffer.alloc(16 * MIB, filler));
        return Buffer.concat([pack(start), ...Array(256).fill(piece)]);
    }

    it('gzip, in JSON', () => {
        assertRefused('flamesvg', LIMIT, { input: bomb(gzipSync, '{"traceEvents":[', ' ') });
    });

    // A format for each other way to read: in blocks, by line, through libxml2, whole, by chunk.
    for (const [format, start, filler] of [
        ['folded', 'a 1\n', `#${'a'.repeat(4094)}\n`],
        ['callgrind', small('callgrind'), `#${'a'.repeat(4094)}\n`],
        ['svg', small('svg').replace('</g></svg>', ''), `<a/>${'a'.repeat(4092)}`],
        ['pprof', small('pprof'), 'z'],
        ['jfr', small('jfr').fill(0xc0, 12, 13), '\0'], // a chunk of 3 GiB
    ]) {
        it(`zstd, in ${format}`, () => {
            assertRefused(`flamesvg --from ${format}`, LIMIT, { input: bomb(zstd, start, filler) });
        });
    }
});
