// Programs are recorded here and now, and perf itself gives the right answers. The ways in which our
// stacks differ from `perf script`'s on purpose are in `comparable`, and in docs/perf.md.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { before, describe, it } from 'node:test';
import { setTimeout } from 'node:timers/promises';

import {
    cannotRecord,
    compile,
    folder,
    inFolder,
    lacks,
    perf,
    record,
    recordToPipe,
    run,
    source,
} from '../../../support/perf.js';
import { flamesvg, succeed } from '../../../support/program.js';

const CLOCK = ['-e', 'cpu-clock', '-F', '999'];
const DWARF = [...CLOCK, '--call-graph', 'dwarf', '-m', '128'];
const noDwarf = process.arch !== 'x64' && 'DWARF stacks are unwound on x86-64 only';

const answer = (file, ...args) =>
    JSON.parse(succeed([file, '--format', 'json', '--top', '9999', ...args], inFolder));
const folded = (file, ...args) =>
    succeed([file, '--format', 'folded', '--metric', 'samples', ...args], inFolder);
const total = (file, name, ...args) =>
    answer(file, ...args).functions.find((row) => row.name === name)?.total ?? 0;

const add = (sums, key, amount) => sums.set(key, (sums.get(key) ?? 0) + amount);
const sum = (sums) => [...sums.values()].reduce((a, b) => a + b, 0);

// Samples and periods by thread, for each event that has any.
function assertTotalsMatchReport(file) {
    const report = `${perf('report', '-i', file, '--stdio', '--no-children', '--no-group', '-g', 'none', '-t', '\t', '-F', 'sample,period,pid')}`;
    const blocks = report.split(/^# Samples: .* of events? '/m).slice(1);
    let compared = 0;
    for (const block of blocks) {
        const [samples, periods] = [new Map(), new Map()];
        for (const [, count, period, tid] of block.matchAll(/^ *(\d+) *\t *(\d+) *\t *(-?\d+):/gm)) {
            add(samples, tid, Number(count));
            add(periods, tid, Number(period));
        }
        if (samples.size === 0) continue;
        const only = ['--event-filter', block.slice(0, block.indexOf("'"))];
        assert.deepEqual(answer(file, ...only).labels.tid, Object.fromEntries(periods));
        assert.deepEqual(
            answer(file, ...only, '--metric', 'samples').labels.tid,
            Object.fromEntries(samples),
        );
        compared++;
    }
    assert.ok(compared > 0, report);
    return compared;
}

// The C library and the kernel give one function many names, and perf picks other ones than we do.
// So stacks are compared in the frames that match `own`, and in the number of the others.
function comparable(text, own) {
    const sums = new Map();
    for (const [, stack, count] of text.matchAll(/^(.*) (\d+)$/gm)) {
        const [thread, ...frames] = stack.split(/;(?! )/).filter((name) => name !== '[truncated]');
        const names = frames.map((name) => (own.test(name) ? name : '*'));
        add(sums, [thread, ...names].join(';'), Number(count));
    }
    return sums;
}

// perf's text goes through our reader of that, whose tests stand on stackcollapse-perf.pl's output.
// Its unwinder has succeeded where a stack starts at `root`.
function assertStacksMatchScript(file, own, root = '', inlining = '--no-inline') {
    writeFileSync(`${folder}/script.txt`, perf('script', '-i', file, inlining));
    const theirs = comparable(folded('script.txt'), own);
    const ours = comparable(folded(file, inlining), own);
    assert.equal(sum(ours), sum(theirs));
    const whole = new Map([...theirs].filter(([stack]) => stack.includes(root)));
    assert.ok(sum(whole) > sum(theirs) / 2);
    assert.deepEqual(
        [...whole].filter(([stack, count]) => !(ours.get(stack) >= count)),
        [],
    );
}

describe('recordings', { skip: cannotRecord() }, () => {
    const KILN = /^(main|fire|glaze|stoke|stir|\w+_spin|\w+_alarm|watch_clock|descend)$/;

    before(() => {
        compile('kiln.c', 'kiln');
        run('cp', 'kiln', 'twin');
        for (const name of ['first', 'second'])
            compile('plugin.c', `${name}.so`, '-shared', '-fPIC', `-DSPIN=${name}_spin`);
    });

    it('C: threads, a fork, an exec and replaced libraries', () => {
        const file = record(...CLOCK, '-g', './kiln', 'family');
        assertTotalsMatchReport(file);
        const stacks = folded(file);
        for (const stack of [/^kiln;.*first_spin/m, /^kiln;.*second_spin/m, /^twin;.*fire;stir/m])
            assert.match(stacks, stack);
        assert.match(stacks, /^kiln;.*glaze;stir/m);
        assert.match(stacks, /^stoker;.*stoke;fire;stir/m);
        assertStacksMatchScript(file, KILN);
    });

    it('C: through a signal and the vDSO', { skip: noDwarf }, () => {
        const file = record(...DWARF, './kiln', 'edges', '40');
        assertTotalsMatchReport(file);
        const stacks = folded(file);
        assert.match(stacks, /^kiln;_start;.*;main;sound_alarm;.*;on_alarm;glaze;stir \d+$/m);
        assert.match(stacks, /^kiln;_start;.*;main;watch_clock;\w*clock_gettime;.+ \d+$/m);
        assert.doesNotMatch(stacks, /truncated.*(on_alarm|watch_clock|vdso)/);
    });

    it('C: frame pointers name the return from a signal', () => {
        const file = record(...CLOCK, '-g', './kiln', 'edges', '40');
        const before = (stacks) => new Set(stacks.match(/[^;]+(?=;(on_alarm|glaze))/g));
        writeFileSync(`${folder}/script.txt`, perf('script', '-i', file));
        assert.ok(before(folded(file)).size > 0);
        assert.deepEqual(before(folded(file)), before(folded('script.txt')));
    });

    it('C: a stack deeper than its copy is marked', { skip: noDwarf }, () => {
        const file = record(...DWARF, './kiln', 'deep', '100');
        assert.match(folded(file), /^kiln;\[truncated\];descend;descend;.*;glaze;stir \d+$/m);
        assert.ok(answer(file).findings.some(({ kind }) => kind === 'truncated'));
    });

    it('C: lines', () => {
        const file = record(...CLOCK, '-g', './kiln');
        const text = readFileSync(source('kiln.c'), 'utf8');
        const line = text.slice(0, text.indexOf('the hot line')).split('\n').length;
        assert.match(folded(file, '--lines'), new RegExp(`;fire:\\d+;stir:${line} `));
        for (const option of ['--srcline', '--context'])
            assert.match(folded(file, option), new RegExp(`;stir:kiln\\.c:${line} `));
        assert.equal(folded(file, '--inline'), folded(file));
    });

    it('C++', { skip: noDwarf || lacks('c++') }, () => {
        run('c++', '-O1', '-g', source('ledger.cpp'), '-o', 'ledger-cpp');
        const file = record(...DWARF, './ledger-cpp', '40');
        assertTotalsMatchReport(file);
        assert.match(folded(file), /main;ledger::parse;.*;std::regex_search</);
        // GCC gives a template over a lambda no linkage name.
        assert.doesNotMatch(folded(file), /;(operator\(\)|\w+<[^;]*lambda)/);
        assertStacksMatchScript(file, /ledger::|^(_start|main)$/, ';_start;');
    });

    it('Rust', { skip: noDwarf || lacks('rustc') }, () => {
        run('rustc', '-Copt-level=1', '-g', source('ledger.rs'), '-o', 'ledger-rs');
        const file = record(...DWARF, './ledger-rs', '30');
        assertTotalsMatchReport(file);
        assert.match(folded(file), /ledger::main;.*;ledger::parse;.*to_uppercase/);
        assertStacksMatchScript(file, /^(ledger::\w+|_start)$/, ';_start;');
        assertStacksMatchScript(file, /^(ledger::.+|_start)$/, ';_start;', '--inline');
        assert.doesNotMatch(folded(file), /;cfree\b/);
    });

    it('Go', { skip: lacks('go') }, () => {
        run('go', 'build', '-ldflags=-B 0x0123456789abcdef0123456789abcdef', '-o', 'ledger-go', source('ledger.go'));
        const file = record(...CLOCK, '-g', './ledger-go');
        assertTotalsMatchReport(file);
        assert.match(folded(file), /runtime\.main;main\.main;main\.balance;sort\.Ints;sort\.Sort/);
        assertStacksMatchScript(file, /^(main|sort|fmt)\./);
    });

    const node = (flag) => [process.execPath, flag, '--logfile=/dev/null', '--no-logfile-per-isolate', source('ledger.js')];

    it('Node.js, with its map', (t) => {
        const file = record(...CLOCK, '-g', ...node('--perf-basic-prof'));
        const [pid] = Object.keys(answer(file).labels.process);
        t.after(() => rmSync(`/tmp/perf-${pid}.map`));
        assertTotalsMatchReport(file);
        assert.match(folded(file), /;JS:balance \S+ledger\.js:1:17;.*RegExp:\^\(\[a-z\]/);
        assertStacksMatchScript(file, /^(JS|RegExp):/);
    });

    it('Node.js, after perf inject --jit', () => {
        const raw = record(...CLOCK, '-g', '-k', 'mono', ...node('--perf-prof'));
        perf('inject', '--jit', '-i', raw, '-o', 'injected.data');
        assertTotalsMatchReport('injected.data');
        assert.ok(answer('injected.data').functions.some(({ name }) => name.startsWith('JS:balance')));
        assertStacksMatchScript('injected.data', /^(JS|RegExp):/);
    });

    for (const [name, events, ...options] of [
        ['several events', 2, '-e', 'page-faults,cpu-clock'],
        ['a group', 2, '-e', '{cpu-clock,page-faults}'],
        ['a group that its leader samples', 2, '-e', '{cpu-clock,page-faults}:S'],
        ['a fixed period and no call graphs', 1, '-e', 'cpu-clock', '-c', '500000'],
        ['compression', 1, ...CLOCK, '-g', '-z'],
        ['build ids in the mappings', 1, ...CLOCK, '-g', '--buildid-mmap'],
        ['the whole system', 1, ...CLOCK, '-g', '-a'],
    ]) {
        it(name, (t) => {
            let file;
            try {
                file = record('-B', ...options, './kiln');
            } catch {
                return t.skip(`perf may not record with ${options.join(' ')}`);
            }
            assert.equal(assertTotalsMatchReport(file), events);
            assert.match(answer(file).metric, /^cpu-clock/);
            assert.ok(total(file, 'stir') > 0);
        });
    }

    it('a pipe', () => {
        const input = recordToPipe(...CLOCK, '-g', './kiln');
        writeFileSync(`${folder}/piped.data`, input);
        assertTotalsMatchReport('piped.data');
        const stacks = succeed(['--format', 'folded', '--metric', 'samples'], { input });
        assert.equal(stacks, folded('piped.data'));
        assert.match(stacks, /main;fire;stir/);
    });

    it('a perf that is killed', async () => {
        const loop = 'while kill -0 $PPID; do ./kiln; done';
        const args = ['record', '--no-bpf-event', ...CLOCK, '-g', '-m', '4', '-o', 'killed.data'];
        const child = spawn('perf', [...args, 'sh', '-c', loop], { cwd: folder, stdio: 'ignore' });
        const size = () => statSync(`${folder}/killed.data`, { throwIfNoEntry: false })?.size ?? 0;
        while (size() < 20_000 && child.exitCode === null) await setTimeout(20);
        child.kill('SIGKILL');
        await once(child, 'exit');
        const { stdout, stderr } = flamesvg(['killed.data', '--format', 'folded'], inFolder);
        assert.match(stderr, /cut off/);
        assert.doesNotMatch(stderr, /not what runs here/);
        assert.match(stdout, /main;fire;stir/);
    });

    for (const [name, ...options] of [
        ['switch records', '-e', 'context-switches/period=1/', '--switch-events'],
        ['the tracepoint', '-e', 'sched:sched_switch', '-a'],
    ]) {
        it(`off-CPU time from ${name}`, (t) => {
            if (cannotRecord('-e', 'cpu-clock:k') || cannotRecord(...options))
                return t.skip('perf may not record the kernel');
            const file = record('-B', '-g', ...options, './kiln', 'stalls');
            const waits = ['--metric', 'off-cpu', '--where', 'thread=kiln'];
            const waited = answer(file, ...waits);
            assert.ok(total(file, 'clock_nanosleep', ...waits) >= 3e8);
            writeFileSync(`${folder}/script.txt`, perf('script', '-i', file, '--ns', '--show-switch-events'));
            assert.equal(answer('script.txt', ...waits).total, waited.total);
        });
    }

    for (const [name, ...options] of [['build ids'], ['no build ids', '-B']]) {
        it(`a program that was rebuilt gives no names, with ${name}`, () => {
            compile('kiln.c', 'rebuilt');
            const file = record(...CLOCK, '-g', ...options, './rebuilt');
            const kept = `${folder}/kept-${options.length}`;
            mkdirSync(kept);
            renameSync(`${folder}/rebuilt`, `${kept}/rebuilt`);
            compile('kiln.c', 'rebuilt', '-O0');
            const { stdout, stderr } = flamesvg([file, '--format', 'folded'], inFolder);
            assert.match(stderr, /rebuilt \(in [\d.]+% of samples\) was rebuilt after the recording/);
            assert.doesNotMatch(stdout, /fire|glaze/);
            assert.match(folded(file, '--symbols', kept), /main;fire;stir/);
        });
    }

    it('perf’s cache keeps the build that ran', () => {
        compile('kiln.c', 'cached');
        const file = record(...CLOCK, '-g', './cached');
        perf('buildid-cache', '--add', 'cached');
        rmSync(`${folder}/cached`);
        assert.match(folded(file), /main;fire;stir/);
    });
});
