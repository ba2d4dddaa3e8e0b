import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { gunzipSync, gzipSync } from 'node:zlib';

import { field, message, pprof } from '../../support/pprof.js';
import {
    fixture,
    flamesvg,
    refuse,
    scratchDir,
    seededRandom,
    succeed,
} from '../../support/program.js';

const CPU = ['samples/count', 'cpu/nanoseconds'];
const folded = (input, ...args) => succeed(['--format', 'folded', ...args], { input });
const json = (input, ...args) => JSON.parse(succeed(['--format', 'json', ...args], { input }));

function written(args, input) {
    const result = flamesvg(['--format', 'pprof', ...args], { input });
    assert.equal(result.status, 0, result.stderr);
    return result.bytes;
}

describe('reading pprof', () => {
    const samples = [
        { stack: 'main;sum+square', values: [2, 20], labels: { region: 'eu', bytes: 64 } },
        { stack: 'main;sum+square', values: [1, 10], labels: { region: 'us' } },
        { stack: '', values: [4, 40] },
    ];
    const cpu = pprof({ types: CPU, samples });

    it('shows the last sample type, with inlined calls as frames, gzipped or not', () => {
        assert.equal(folded(cpu), ' 40\nmain;sum;square 30\n');
        assert.equal(folded(gzipSync(cpu)), folded(cpu));
    });

    it('shows the default sample type, or the one asked for', () => {
        const want = ' 4\nmain;sum;square 3\n';
        assert.equal(folded(pprof({ types: CPU, samples, defaultType: 'samples' })), want);
        assert.equal(folded(cpu, '--metric', 'samples'), want);
        refuse(['--metric', 'wall'], /samples, cpu/, { input: cpu });
    });

    it('keeps labels, files and, when asked, lines', () => {
        const { labels, functions } = json(cpu);
        assert.deepEqual(labels, { region: { eu: 20, us: 10 }, bytes: { 64: 20 } });
        assert.equal(functions.find(({ name }) => name === 'square').file, 'app.go');
        assert.equal(
            folded(cpu, '--lines', '--where', 'region=us'),
            'main:12;sum:12;square:12 10\n',
        );
    });

    it('names units', () => {
        const unitOf = (type) =>
            json(pprof({ types: [type], samples: [{ stack: 'a', values: [1] }] })).unit;
        assert.deepEqual(
            [
                'samples/count',
                'alloc_objects/count',
                'contentions/count',
                'wall/ms',
                'space/byte',
            ].map(unitOf),
            ['samples', 'objects', 'contentions', 'milliseconds', 'bytes'],
        );
    });

    it('works out samples from the period where there are only times', () => {
        const input = pprof({
            types: ['wall/nanoseconds'],
            period: 10,
            samples: [{ stack: 'a', values: [30] }],
        });
        assert.equal(folded(input, '--metric', 'samples'), 'a 3\n');
    });

    it('takes negative values for the earlier side of a comparison', () => {
        const delta = [
            { stack: 'main;old', values: [-1, -10] },
            { stack: 'main;new', values: [3, 30] },
        ];
        assert.equal(
            folded(pprof({ types: CPU, samples: delta })),
            'main;new 0 30\nmain;old 10 0\n',
        );
    });

    it('compares sides only in a metric that has negative values', () => {
        const input = pprof({
            types: ['alloc_space/bytes', 'inuse_space/bytes'],
            samples: [
                { stack: 'a', values: [8, -4] },
                { stack: 'b', values: [0, -2] },
            ],
        });
        assert.equal(json(input, '--metric', 'alloc_space').total, 8);
        assert.equal(folded(input), 'a 4 0\nb 2 0\n');
        assert.equal(
            folded(written(['--metric', 'alloc_space'], input), '--metric', 'inuse_space'),
            folded(input),
        );
    });

    it('drops the frames that the file says to, with their callees', () => {
        const stacks = [
            'main;malloc;mmap',
            'main;grow+malloc',
            'main;malloc_trim',
            'main;mallocx',
            'malloc;init',
        ];
        const input = pprof({
            types: CPU,
            drop: 'malloc|malloc_.*',
            keep: 'malloc_trim',
            samples: stacks.map((stack) => ({ stack, values: [1, 1] })),
        });
        assert.equal(
            folded(input),
            'main 1\nmain;grow 1\nmain;malloc_trim 1\nmain;mallocx 1\nmalloc;init 1\n',
        );
    });

    it('names bare addresses after their binary, and says how to get names', () => {
        const input = pprof({ types: CPU, samples: [{ stack: 'main;@', values: [1, 10] }] });
        const result = flamesvg(['--format', 'folded'], { input });
        assert.equal(result.stdout, 'main;[app] 10\n');
        assert.match(result.stderr, /go tool pprof -proto/);
    });

    for (const linking of ['-pie', '-no-pie'])
        it(`names the addresses of a ${linking} program from --symbols, if it is that build`, () => {
            const dir = scratchDir();
            const program = path.join(dir, 'kiln');
            const flags = ['-fPIE', linking, '-Wl,--build-id=0x0123456789abcdef'];
            execFileSync('cc', ['-xc', '-', '-o', program, ...flags], {
                input: 'int fire(int n) { return n * 3; } int main(void) { return fire(0); }',
            });
            const hex = (command, args, pattern) =>
                pattern
                    .exec(execFileSync(command, [...args, program]))
                    .slice(1)
                    .map((digits) => Number.parseInt(digits, 16));
            const [fire] = hex('nm', [], /(\w+) T fire/);
            const [offset, linkedAt] = hex('readelf', ['-lW'], /LOAD +(\w+) (\w+) .* R E/);
            const start = 0x7f0000001000;
            const recorded = (buildId) =>
                message({
                    1: message({ 1: 1 }),
                    2: message({ 1: 1, 2: 3 }),
                    3: message({ 1: 1, 2: start, 3: start + 0x1000, 4: offset, 5: 2, 6: 3 }),
                    4: message({ 1: 1, 2: 1, 3: start + fire - linkedAt + 2 }),
                    6: ['', 'samples', '/srv/kiln', buildId],
                });
            assert.equal(folded(recorded('0123456789abcdef'), '--symbols', dir), 'fire 3\n');
            const other = flamesvg(['--format', 'folded', '--symbols', dir], {
                input: recorded('fedcba9876543210'),
            });
            assert.equal(other.stdout, '[kiln] 3\n');
            assert.match(other.stderr, /kiln \(in 100.0% of samples\) was rebuilt/);
        });

    it('finds inlined calls and lines at the mapped path, by its build id', () => {
        const program = path.join(scratchDir(), 'kiln');
        const flags = ['-O1', '-g', '-no-pie', '-Wl,--build-id=0x0123456789abcdef'];
        execFileSync('cc', ['-xc', '-', '-o', program, ...flags], {
            input: `volatile int heat;
                static inline __attribute__((always_inline)) void stoke(void) { heat = 7; }
                __attribute__((noinline)) void fire(void) {
                    stoke();
                }
                int main(void) { fire(); }`,
        });
        const address = Number.parseInt(/(\w+) T fire/.exec(execFileSync('nm', [program]))[1], 16);
        const [, offset, start] = /LOAD +(\w+) (\w+) .* R E/.exec(execFileSync('readelf', ['-lW', program])).map(Number);
        const input = message({
            1: message({ 1: 1 }),
            2: message({ 1: 1, 2: 3 }),
            3: message({ 1: 1, 2: start, 3: start + 0x1000, 4: offset, 5: 2, 6: 3 }),
            4: message({ 1: 1, 2: 1, 3: address }),
            6: ['', 'samples', program, '0123456789abcdef'],
        });
        assert.equal(folded(input, '--lines'), 'fire:4;stoke:2 3\n');
    });

    it('locates a broken reference', () => {
        const cases = [
            [{ 1: 99, 2: [1, 1] }, /at byte \d+: no location has the id 99/],
            [{ 2: 1 }, /at byte \d+: expected 2 values in a sample, found 1/],
            [
                { 2: [1, 1], 3: message({ 1: 99 }) },
                /at byte \d+: expected a string index below \d+, found 99/,
            ],
        ];
        for (const [sample, error] of cases)
            refuse([], error, { input: Buffer.concat([cpu, field(2, message(sample))]) });
        refuse([], /at byte \d+: .* cut short/, { input: cpu.subarray(0, 40) });
        refuse([], /joined with cat/, { input: Buffer.concat([cpu, cpu]) });
    });
});

describe('writing pprof', () => {
    it('keeps every metric, label, file and module', () => {
        const inputs = {
            'pprof/cpu.pb.gz': ['samples', 'cpu'],
            'pprof/heap.pb': ['alloc_objects', 'alloc_space', 'inuse_objects', 'inuse_space'],
            'perf/two-events.txt': ['samples', 'page-faults', 'cpu-clock'],
            'callgrind/tiny.callgrind': ['Ir', 'Dw'],
        };
        for (const [name, metrics] of Object.entries(inputs)) {
            const file = fixture(`profiles/${name}`);
            const copy = written([file]);
            assert.equal(folded(copy), folded('', file), name);
            for (const metric of metrics)
                assert.deepEqual(
                    json(written([file, '--metric', metric])),
                    json('', '--metric', metric, file),
                );
        }
    });

    it('keeps fractions and both sides of a comparison', () => {
        for (const text of ['a 0.25\na;b 1.5\n', 'a 3 0\na;b 1 2\n'])
            assert.equal(folded(written([], text)), text);
        assert.equal(json(written([], 'a 0.25\n')).unit, 'samples');
    });

    it('gives the same bytes however merges are grouped and ordered', () => {
        const random = seededRandom(3);
        const pick = (...choices) => choices[Math.floor(random() * choices.length)];
        const folder = scratchDir();
        const save = (name, bytes) => {
            writeFileSync(path.join(folder, name), bytes);
            return path.join(folder, name);
        };
        const randomSample = () => ({
            stack: Array.from({ length: pick(0, 1, 3, 5) }, () => pick('a', 'b', 'c+d')).join(';'),
            values: [pick(0, 1, 2), pick(5, 70, 900)],
            labels: pick({}, { region: 'eu' }, { region: 'us', bytes: 16 }),
        });
        for (let round = 0; round < 5; round++) {
            const [a, b, c] = ['a', 'b', 'c'].map((name) =>
                save(
                    name,
                    pprof({ types: CPU, samples: Array.from({ length: 30 }, randomSample) }),
                ),
            );
            const merged = (...files) => gunzipSync(written(files));
            assert.deepEqual(merged(save('ab', merged(a, b)), c), merged(a, b, c));
            assert.deepEqual(merged(a, save('bc', merged(b, c))), merged(a, b, c));
            assert.deepEqual(merged(c, a, b), merged(a, b, c));
        }
    });
});
