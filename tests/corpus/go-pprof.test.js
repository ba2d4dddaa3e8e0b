// What we write, as read by pprof itself. Needs `go` on PATH.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { test } from 'node:test';

import { corpusPath, scratchDir, succeed } from '../support/program.js';
import { blocksOf } from './checks.js';

const goPprof = (...args) =>
    execFileSync('go', ['tool', 'pprof', '-symbolize=none', ...args], {
        encoding: 'utf8',
        stdio: 'pipe',
    });

// {NAME: {self, total}}, in units small enough to be whole.
function top(args, unit) {
    const report = goPprof('-top', '-nodefraction=0', '-nodecount=99999', `-unit=${unit}`, ...args);
    const rows = report.matchAll(/^ *(-?\d+)\S* +\S+% +\S+% +(-?\d+)\S* +\S+% +(.*)$/gm);
    return Object.fromEntries(
        [...rows].map(([, self, total, name]) => [
            name.replace(/ \((partial-)?inline\)$/, ''),
            { self: Number(self), total: Number(total) },
        ]),
    );
}

function write(args) {
    const file = path.join(scratchDir(), 'out.pb.gz');
    succeed([...args, '--format', 'pprof', '-o', file]);
    return file;
}

const [before, after] = ['before', 'after'].map((name) =>
    corpusPath(`profiles/diff/rides-${name}.pb.gz`),
);

test('a merge is what pprof makes of the same files', () => {
    const merged = write([before, after]);
    assert.ok('main.checkAvailability' in top([merged], 'ns'));
    for (const args of [[], ['-sample_index=samples'], ['-tagfocus=region=eu-north']])
        assert.deepEqual(top([...args, merged], 'ns'), top([...args, before, after], 'ns'));
});

test('a heap profile keeps its sample types and numeric labels', () => {
    const heap = corpusPath('profiles/pprof/rides-heap.pb.gz');
    const copy = write([heap]);
    for (const args of [[], ['-sample_index=alloc_space'], ['-tagfocus=bytes=1kb:']])
        assert.deepEqual(top([...args, copy], 'b'), top([...args, heap], 'b'));
});

test('a comparison is what pprof gets by subtracting', () => {
    assert.deepEqual(
        top([write(['diff', before, after])], 'ns'),
        top([`-base=${before}`, after], 'ns'),
    );
});

test("another format's profile shows its profiler's numbers", () => {
    const input = 'profiles/perf/dispatch.perf.txt';
    const functions = top(['-sample_index=samples', write([corpusPath(input)])], 'count');
    for (const { name, self, total } of blocksOf(`${input}.expected.json`)[0].top_self)
        assert.deepEqual(functions[name], { self, total }, name);
});

test('a rewritten profile is no different from its original, line by line', () => {
    for (const name of ['faults/profiles/pprof-write.pb.gz', 'profiles/pprof/rides-heap.pb.gz']) {
        const original = corpusPath(name);
        const copy = write([original]);
        assert.deepEqual(top(['-lines', `-diff_base=${original}`, copy], 'minimum'), {});
        for (const args of [['-lines'], ['-noinlines']])
            assert.deepEqual(top([...args, copy], 'ns'), top([...args, original], 'ns'));
    }
});

test('a rewritten profile keeps its lines, its period and the units of its labels', () => {
    const original = corpusPath('faults/profiles/pprof-write.pb.gz');
    const copy = write([original]);
    const period = (file) => goPprof('-raw', file).match(/^Period.*/gm);
    assert.match(goPprof('-top', '-lines', copy), /kiln\.go:33[^]*kiln\.go:37|:37[^]*:33/);
    assert.deepEqual(period(copy), period(original));
    const labels = (file) => goPprof('-raw', file).match(/wait:.*/g).sort();
    assert.deepEqual(labels(copy), labels(original));
    assert.match(goPprof('-top', '-lines', '-tagfocus=wait=100ms:', copy), /kiln\.go:33/);
});

test('--annotate gives what pprof has for each line', () => {
    const { functions } = JSON.parse(succeed([after, '--annotate', '.', '--format', 'json']));
    const ours = functions.flatMap(({ name, file, lines }) =>
        lines.map(({ line, self, total }) => [`${name} ${file}:${line}`, { self, total }]),
    );
    assert.ok(ours.length > 20);
    assert.deepEqual(Object.fromEntries(ours), top(['-lines', after], 'ns'));
});
