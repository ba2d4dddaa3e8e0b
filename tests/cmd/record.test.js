import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { before, describe, it } from 'node:test';
import { setTimeout } from 'node:timers/promises';

import { cannotRecord, compile, folder, source } from '../support/perf.js';
import { flamesvg, program, refuse, scratchDir, succeed } from '../support/program.js';

const kiln = `${folder}/kiln`;
const read = (...path) => readFileSync(path.join('/'), 'utf8');

// An empty folder that is also TMPDIR, so that whatever is left behind shows.
function place() {
    const cwd = scratchDir();
    return { cwd, env: { ...process.env, TMPDIR: cwd } };
}

function withPerfThat(script) {
    const bin = scratchDir();
    writeFileSync(`${bin}/perf`, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return { cwd: scratchDir(), env: { PATH: `${bin}:${process.env.PATH}` } };
}

it('says what is wrong before anything runs', () => {
    const at = withPerfThat('touch ran');
    writeFileSync(`${at.cwd}/words.txt`, 'kept');
    for (const [args, message] of [
        [[], /either a command.* or --pid/],
        [['--pid', '1', 'true'], /either a command/],
        [['--pid', '99999999'], /no process 99999999/],
        [['--pid', '1', '--runs', '2'], /needs a --duration/],
        [['--off-cpu', '-F', '99', 'true'], /no effect/],
        [['./absent'], /cannot run \.\/absent/],
        [['-o', 'absent/cpu.svg', 'true'], /cannot write absent\/cpu\.svg/],
        [['-o', 'cpu.png', 'true'], /does not write png/],
        [['-o', 'words.txt', 'sort', 'words.txt'], /would overwrite words\.txt/],
        [['--runs', '2', '-o', '.', 'true'], /holds words\.txt, which diff would take for a run/],
    ])
        refuse(['record', ...args], message, at);
    assert.deepEqual(readdirSync(at.cwd), ['words.txt']);
});

it('replaces nothing in a folder of runs but its own', () => {
    for (const [name, content, command, message] of [
        ['run-1.txt', 'a log', [], /holds run-1\.txt/],
        ['run-01.json', '{}', [], /holds run-01\.json/],
        ['run-1.pb.gz', 'a profile', [], /holds run-1\.pb\.gz/],
        ['run-01.pb.gz', 'SQLite format 3', [], /which is a database/],
        ['run-01.pb.gz', 'a profile', ['run-01.pb.gz'], /which this command reads/],
    ]) {
        const at = withPerfThat('touch ran');
        writeFileSync(`${at.cwd}/${name}`, content);
        refuse(['record', '--runs', '2', '-o', '.', 'true', ...command], message, at);
        assert.deepEqual([readdirSync(at.cwd), read(at.cwd, name)], [[name], content]);
    }
});

it('says what to install or set', () => {
    refuse(['record', '/bin/true'], /install linux-perf \(Debian\)/, { env: { PATH: '/absent' } });
    refuse(
        ['record', 'true'],
        /may not record.*(sysctl kernel\.perf_event_paranoid=2|--cap-add PERFMON)/,
        withPerfThat('echo "Consider adjusting /proc/sys/kernel/perf_event_paranoid" >&2; exit 255'),
    );
    refuse(
        ['record', 'true'],
        /it says: WARNING: perf not found for kernel 6\.8 You may need linux-tools-6\.8\n$/,
        withPerfThat('echo "WARNING: perf not found for kernel 6.8\n\n  You may need linux-tools-6.8"; exit 2'),
    );
});

it('tells a failure of perf from one of the command', () => {
    const at = withPerfThat('case "$*" in *--quiet*) exit 255 ;; esac');
    refuse(['record', 'true'], /perf did not finish its recording/, at);
});

describe('with perf', { skip: cannotRecord() }, () => {
    before(() => compile('kiln.c', 'kiln'));

    it('draws flamegraph.svg, and passes arguments, input and output through', () => {
        const at = place();
        const script = `${kiln}; cat; echo "$1" >&2`;
        const result = flamesvg(['record', 'sh', '-c', script, 'sh', '-o'], { ...at, input: 'clay' });
        assert.deepEqual([result.status, result.stdout], [0, 'clay']);
        assert.match(result.stderr, /^-o\n.*flamesvg: wrote flamegraph\.svg\n$/s);
        assert.deepEqual(readdirSync(at.cwd), ['flamegraph.svg']);
        assert.match(succeed(['flamegraph.svg', '--format', 'folded'], at), /main;fire;stir/);
    });

    it("keeps the command's output out of a result on standard output", () => {
        const result = flamesvg(['record', '--format=json', 'sh', '-c', `echo clay; ${kiln}`]);
        assert.equal(JSON.parse(result.stdout).kind, 'profile');
        assert.match(result.stderr, /^clay\n/);
    });

    it('takes filters and formats, and a perf without zstd', () => {
        const at = withPerfThat(
            `case " $* " in *" -z "*) exit 129 ;; esac; PATH='${process.env.PATH}' exec perf "$@"`,
        );
        const stacks = succeed(['record', '--format=folded', '--base=glaze', '--', kiln], at);
        assert.match(stacks, /^(glaze.* \d+\n)+$/);
    });

    it('leaves the kernel out where only that is refused', () => {
        const at = withPerfThat(
            `case "$*" in *--user-callchains*) PATH='${process.env.PATH}' exec perf "$@" ;; esac
            echo "Consider adjusting /proc/sys/kernel/perf_event_paranoid" >&2; exit 255`,
        );
        assert.match(succeed(['record', '--format=folded', kiln], at), /main;fire;stir/);
    });

    it('keeps the recording when a filter leaves nothing or is wrong', () => {
        for (const pattern of ['absent', '(*']) {
            const at = place();
            const { status, stderr } = flamesvg(['record', '--focus', pattern, kiln], at);
            const [kept, ...others] = readdirSync(at.cwd);
            assert.deepEqual([status, others], [2, []]);
            assert.ok(stderr.includes(`kept in ${kept}`), stderr);
            assert.match(succeed([kept, '--format', 'folded'], at), /main;fire;stir/);
        }
    });

    it('draws a command that fails, and reports it', () => {
        for (const [end, message] of [
            ['exit 3', /sh exited with status 3/],
            ['kill -PIPE $$', /sh was ended by signal 13/],
        ]) {
            const at = place();
            refuse(['record', 'sh', '-c', `${kiln}; ${end}`], message, at);
            assert.match(read(at.cwd, 'flamegraph.svg'), /fire/);
        }
    });

    for (const [event, signal] of [
        ['Ctrl-C', 'SIGINT'],
        ['a lost terminal', 'SIGHUP'],
    ]) {
        it(`draws on ${event}`, async () => {
            const at = place();
            const loop = `while :; do ${kiln}; echo; done`;
            const child = spawn(program, ['record', 'sh', '-c', loop], { ...at, detached: true });
            await once(child.stdout, 'data');
            process.kill(-child.pid, signal);
            assert.deepEqual(await once(child, 'exit'), [0, null]);
            assert.deepEqual(readdirSync(at.cwd), ['flamegraph.svg']);
            assert.match(read(at.cwd, 'flamegraph.svg'), /fire/);
        });
    }

    it('records a running process for a while, and leaves it running', async (t) => {
        const child = spawn(kiln, ['', '1000000']);
        t.after(() => child.kill());
        const args = ['record', `--pid=${child.pid}`, '--duration=0.4', '--format=folded'];
        assert.match(succeed(args), /main;fire;stir/);
        await setTimeout(10);
        assert.deepEqual([child.exitCode, child.signalCode], [null, null]);
    });

    it('writes runs that diff compares, in place of earlier ones', () => {
        const at = place();
        mkdirSync(`${at.cwd}/before`);
        writeFileSync(`${at.cwd}/before/run-09.pb.gz`, 'stale');
        refuse(['record', '--runs=3', '-o', 'before', 'false'], /status 1; no run was written/, at);
        assert.deepEqual(readdirSync(`${at.cwd}/before`), ['run-09.pb.gz']);

        succeed(['record', '--runs=3', '-o', 'before', kiln, '', '20'], at);
        succeed(['record', '--runs=3', '-o', 'after/', kiln, '', '400'], at);
        assert.deepEqual(
            readdirSync(`${at.cwd}/before`),
            [1, 2, 3].map((run) => `run-0${run}.pb.gz`),
        );
        const answer = JSON.parse(succeed(['diff', 'before', 'after', '--format=json'], at));
        assert.deepEqual([answer.runs, answer.verdict], [{ before: 3, after: 3 }, 'regressed']);
    });

    it('times waits', { skip: cannotRecord('-e', 'cpu-clock:k') }, () => {
        const answer = JSON.parse(succeed(['record', '--off-cpu', '--format=json', kiln, 'stalls']));
        assert.equal(answer.metric, 'off-cpu');
        assert.ok(answer.functions.find(({ name }) => name === 'clock_nanosleep').total >= 3e8);
    });

    it('has Node.js name its functions, and removes the map', () => {
        const at = place();
        const args = ['record', '--format=json', '--top=999', process.execPath, source('ledger.js')];
        const { stdout, stderr } = flamesvg(args, at);
        assert.doesNotMatch(stderr, /MemoryChunk|heap-capacity/); // V8's log
        const { functions, labels } = JSON.parse(stdout);
        assert.ok(functions.some(({ name }) => name.startsWith('JS:balance')));
        assert.ok(!existsSync(`/tmp/perf-${Object.keys(labels.process)[0]}.map`));
        assert.deepEqual(readdirSync(at.cwd), []);
    });
});
