// Go's text, heaptrack, Memray, async-profiler, backtraces and BCC.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';

import { formats } from '../../support/every-format.js';
import { fixture, flamesvg, refuse, seededRandom, succeed } from '../../support/program.js';

const saved = (name) => readFileSync(fixture(`profiles/${name}`), 'utf8');
const folded = (input, ...args) => succeed(['--format', 'folded', ...args], { input });
const warnings = (input) => flamesvg(['--format', 'folded'], { input }).stderr;
const summary = (input, ...args) => JSON.parse(succeed(['--format', 'json', ...args], { input }));
const lines = (...items) => `${items.join('\n')}\n`;

describe("Go's text profiles", () => {
    it('counts goroutines, under their labels', () => {
        const input = saved('go-text/goroutine.txt');
        assert.equal(summary(input).total, 6);
        assert.equal(folded(input, '--where', 'shelf=top'), 'main.(*Kiln[...]).watch 1\n');
        assert.match(warnings(input.slice(0, input.lastIndexOf('\n1 @') + 1)), /cut off/);
    });

    it('scales a heap as `go tool pprof` does', () => {
        const input = saved('go-text/heap.txt');
        assert.equal(folded(input), 'main.main;main.load 539797\nmain.main;main.stack 526338\n');
        assert.equal(summary(input, '--metric', 'alloc_objects').total, 17 + 514);
    });

    it("applies a mutex profile's period only if Go has not", () => {
        const mutex = (count, cycles = 4000) =>
            `--- mutex:\ncycles/second=2000000000\nsampling period=5\n${cycles} ${count} @ 0x1\n#\t0x1\tf+0x1\ta.go:1\n`;
        assert.equal(folded(mutex(10)), 'f 2000\n');
        assert.equal(folded(mutex(2)), 'f 10000\n');
        assert.equal(folded(mutex(10, 4002)), 'f 10005\n');
        // The binary profile of the same moment.
        assert.equal(summary(saved('go-text/mutex.txt')).total, 199263202);
    });

    it('are found in a log', () => {
        const logLine = '2026-01-02T10:00:00Z GET /cart # 12 from kim @ home 200\n';
        for (const kind of ['goroutine', 'heap', 'mutex']) {
            const text = saved(`go-text/${kind}.txt`);
            const prefixed = text.replace(/^(?=.|\n)/gm, 'Jan 02 10:00:00 host kiln[7]: ');
            for (const input of [
                `${logLine}2026/01/02 10:00:01 ${text}${logLine}`,
                prefixed.replaceAll('\t', '        '),
                prefixed.replaceAll('\n', `\n${logLine}`),
                logLine.repeat(30_000) + text,
            ]) {
                const result = flamesvg(['--format', 'folded'], { input });
                assert.deepEqual([result.stdout, result.stderr], [folded(text), ''], kind);
            }
        }
        refuse([], /not a profile/, { input: `${logLine}heap profile: total 3\nat 2 @ 0x1 up\n` });
    });

    it('refuses two kinds in one file', () => {
        refuse([], /another kind/, {
            input: saved('go-text/goroutine.txt') + saved('go-text/heap.txt'),
        });
    });
});

describe('goroutine dumps', () => {
    const dump = lines(
        'goroutine 0 gp=0x5 m=0 mp=0x6 [idle]:',
        'runtime.futex()',
        '\t/go/sys.s:5 +0x21 fp=0x1 sp=0x2 pc=0x3',
        '',
        'goroutine 1 [running]:',
        'panic({0x4a, 0x4b})',
        '\t/go/panic.go:7 +0x1',
        'main.main()',
        '\t/src/kiln.go:9 +0x1d',
        '',
        'goroutine 18 [chan receive, 5 minutes, locked to thread]:',
        'main.(*Kiln).watch(...)',
        '\t/src/kiln.go:31',
        'runtime.goexit({})',
        '\t/go/asm.s:1 +0x1',
        'created by main.main in goroutine 1',
        '\t/src/kiln.go:12 +0x7a',
    );
    const stacks = 'main.(*Kiln).watch 1\nmain.main;panic 1\n';
    const logLine = '2026-01-02T10:00:00Z GET /cart 200\n';

    it('have the state, the wait and the creator as labels', () => {
        assert.equal(folded(dump), stacks);
        for (const label of ['state=chan receive', 'wait=5 minutes', 'creator=main.main'])
            assert.equal(folded(dump, '--where', label), 'main.(*Kiln).watch 1\n');
        assert.equal(summary(saved('goroutines/kiln.txt')).total, 6);
    });

    it('are found in a log', () => {
        const prefixed = dump.replace(/^(?=.|\n)/gm, 'Jan 02 10:00:00 host kiln[7]: ');
        assert.equal(folded(prefixed), stacks);
        assert.equal(folded(prefixed.replaceAll('\t', '#011')), stacks);
        assert.equal(folded(prefixed.replaceAll('\t', '        ')), stacks);
        assert.equal(folded(dump.replace('main.main()', `${logLine}$&`)), stacks);
        for (const count of [3, 7020, 7489, 30_000])
            assert.equal(folded(logLine.repeat(count) + dump + logLine), stacks, `${count}`);
    });

    it('are told apart when there are several', () => {
        const input = dump + dump.replace('goroutine 1 ', 'goroutine 44 ');
        assert.match(warnings(input), /2 dumps/);
        assert.equal(folded(input, '--where', 'dump=2'), stacks);
    });
});

describe('heaptrack', () => {
    const input = saved('heaptrack/oven.txt');

    it('has the figures of heaptrack_print', () => {
        assert.equal(
            folded(input),
            lines('main;[libstdc++.so.6] 32', 'main;keep_forever 16', 'main;load;stack 512'),
        );
        assert.equal(
            folded(input, '--metric', 'leaked'),
            lines('main;[libstdc++.so.6] 64', 'main;load;stack 256'),
        );
        assert.equal(summary(input, '--metric', 'allocations').total, 6);
        assert.equal(summary(input, '--metric', 'temporary').total, 2);
    });

    it('shows the moment of the peak, whatever the order of events', () => {
        const random = seededRandom(3);
        for (let round = 0; round < 10; round++) {
            const live = [0, 0, 0, 0];
            const bytes = () => live.map((count, kind) => count * (kind + 1));
            const sum = (amounts) => amounts.reduce((a, b) => a + b);
            let peak = bytes();
            const events = Array.from({ length: 200 }, () => {
                const kind = Math.floor(random() * 4);
                const frees = live[kind] > 0 && random() < 0.55;
                live[kind] += frees ? -1 : 1;
                if (sum(bytes()) > sum(peak)) peak = bytes();
                return `${frees ? '-' : '+'} ${kind}`;
            });
            const kinds = live.map(
                (_, i) => `s 2 f${i}\ni 1 0 ${i + 1}\nt ${i + 1} 0\na ${i + 1} ${i + 1}`,
            );
            assert.equal(
                folded(lines('v 10500 3', 'X a', ...kinds, ...events, '# ips: 4')),
                peak.map((size, i) => (size ? `f${i} ${size}\n` : '')).join(''),
            );
        }
    });

    it('says what is wrong with a file', () => {
        assert.match(warnings(input.slice(0, input.indexOf('- 0') + 2)), /has no end/);
        refuse([], /heaptrack_interpret/, { input: 'v 10500 3\nx 4 oven\nX oven\n' });
        refuse([], /versions 1 to 3/, { input: input.replace('10500 3', '20000 4') });
        refuse([], /kind of allocation/, { input: input.replace('+ 1', '+ 9') });
    });
});

it("Memray's CSV has stacks and threads", () => {
    const input = saved('memray/kiln.csv');
    assert.equal(folded(`${input.replace('3000', '"3,000"')}Total,4,3512,8,,\n`), folded(input));
    assert.equal(folded(input), '<module>;glaze 512\n<module>;load 3000\n');
    assert.equal(
        folded(input, '--metric', 'allocations', '--where', 'tid=7', '--lines'),
        '<module>:9;load:3 3\n',
    );
});

describe('async-profiler', () => {
    const page = saved('async-profiler-html/kiln.html');
    const oldPage = (setting, ...frames) =>
        lines(
            '<!DOCTYPE html>',
            '<h1>Lock profile (ns)</h1>',
            '<a>async-profiler</a><script>',
            'function f() {}',
            setting,
            ...frames,
            '</script>',
        );
    const leafFirst = [
        "f(0,0,9,3,'all')",
        "f(1,0,9,3,'[pool tid=7]')",
        "f(2,0,4,1,'a/B.x')",
        "f(3,0,4,1,'run')",
        "f(2,4,5,1,'y',1,0,0)",
        "f(3,4,5,1,'run')",
    ];

    it('reads a page with a pool of names', () => {
        assert.equal(
            folded(page),
            lines(
                'shop.Kiln.main 1',
                "shop.Kiln.main;shop.Oven.cool;it's 3",
                'shop.Kiln.main;shop.Oven.heat 6',
            ),
        );
    });

    it("reads version 1's SVG", () => {
        const input = formats.svg([{ frames: ['main'], count: 4 }]).replace('100%', '100.00%');
        assert.equal(folded(input), 'main 4\n');
    });

    it('says when a page is a comparison', () => {
        assert.equal(warnings(page), '');
        assert.match(warnings(page.replace('/*maxdiff:*/-1', '4')), /is a comparison/);
    });

    it('turns reversed stacks round, and takes the unit from the title', () => {
        for (const setting of ['var reverse = true;', 'let inverted = true;'])
            assert.equal(
                folded(oldPage(setting, ...leafFirst)),
                'pool;run;a.B.x 4\npool;run;y 5\n',
            );
        assert.equal(folded(page.replace('inverted = false', 'inverted = true')), folded(page));
        assert.equal(summary(oldPage('', ...leafFirst)).unit, 'nanoseconds');
    });

    it('refuses a page that is cut or does not add up', () => {
        refuse([], /cut off/, { input: page.replace('</script>', '') });
        refuse([], /wider/, { input: page.replace('3,6,', '3,8,') });
        refuse([], /number of a name/, { input: page.replace('u(11)', 'u(99)') });
    });

    it('keeps the samples whose stacks the text leaves out', () => {
        const input = saved('async-profiler-text/kiln.txt');
        assert.equal(
            folded(input),
            lines(
                '[callers left out] 1',
                '[callers left out];Oven.heat 2',
                'main;Kiln$$Lambda$1.run;Oven.heat 6',
                'main;Oven.cool;vfs_read 3',
            ),
        );
        assert.match(warnings(input), /3 of 12 samples lack their callers/);
        assert.equal(summary(input, '--metric', 'time').total, 120e6);
    });
});

describe('backtraces', () => {
    const gdb = saved('backtraces/gdb.txt');

    it("reads gdb's, with threads and lines", () => {
        assert.equal(
            folded(gdb),
            lines(
                '[libstdc++.so.6];Oven::idle;pthread_cond_wait 1',
                'main;<signal handler called>;fire 1',
            ),
        );
        assert.equal(
            folded(gdb, '--where', 'thread=stoker', '--lines'),
            '[libstdc++.so.6];Oven::idle:17;pthread_cond_wait 1\n',
        );
    });

    it('reads a session in a terminal', () => {
        const coloured = gdb.replace(/0x\w+|fire|oven\.cpp/g, '\x1b[33m$&\x1b[m');
        assert.equal(
            folded(`${coloured}(gdb) frame 1\n#1  <signal handler called>\n`),
            folded(gdb),
        );
        assert.match(warnings(gdb.replace('#1  <signal handler called>\n', '')), /frame before/);
    });

    it('does not count the frame that gdb shows on opening a core dump', () => {
        const opening = "Core was generated by `./oven'.\n#0  fire (heat=3) at oven.cpp:12\n";
        assert.equal(folded(opening + gdb), folded(gdb));
        assert.equal(
            folded(`${opening}#0  fire () at a.c:1\n#1  0x1f in main () at a.c:2\n`),
            'main;fire 1\n',
        );
    });

    it("reads eu-stack's and coredumpctl's", () => {
        assert.equal(
            folded(saved('backtraces/eu-stack.txt'), '--lines'),
            'main;[libkiln.so];sleep:55 1\n',
        );
        const input = lines(
            '   Stack trace of thread 412:',
            '   #0  0x00007f00c1 _Z4firei (oven + 0x11d0)',
            '   #1  0x00007f00c9 n/a (libc.so.6 + 0x2724a)',
        );
        assert.equal(folded(input), '[libc.so.6];fire 1\n');
    });
});

describe('BCC', () => {
    it("takes the unit from the tool's first line", () => {
        const input = saved('bcc/offcputime.txt');
        assert.equal(
            folded(input),
            lines(
                'kiln stoker;fire;[Missed Kernel Stack] 17',
                'oven;main;cool;do_nanosleep;schedule 4001233',
            ),
        );
        assert.equal(summary(input).unit, 'microseconds');
    });

    it('knows offcputime by the scheduler when it has no first line', () => {
        const input = lines(
            '    schedule',
            '    main',
            '    -                oven (7)',
            '        90',
        );
        assert.equal(summary(input).unit, 'microseconds');
        assert.equal(summary(input.replace('schedule', 'fire')).unit, 'samples');
    });

    it('reads stackcount, with addresses and offsets', () => {
        const input = lines(
            'Tracing 1 functions for "fire"... Hit Ctrl-C to end.',
            '^C',
            '  55d0a1           fire+0x1',
            "  b'main'",
            '    oven [412]',
            '    5',
            '',
            'Detaching...',
        );
        assert.equal(folded(input), 'oven;main;fire 5\n');
        assert.equal(summary(input).unit, 'calls');
    });

    it("takes memleak's last report", () => {
        const report = (bytes) =>
            lines(
                '[11:16:33] Top 2 stacks with outstanding allocations:',
                `\t${bytes} bytes in 5 allocations from stack`,
                '\t\t0x000055d0a1\tgrab+0x6d [oven]',
                '\t\t[unknown] [libc.so.6]',
            );
        assert.equal(folded(report(80) + report(160)), '[libc.so.6];grab 160\n');
    });

    it('leaves its folded stacks to their own reader', () => {
        assert.equal(
            folded('Tracing 1 functions for "fire"... Hit Ctrl-C to end.\nmain;fire 5\n'),
            'main;fire 5\n',
        );
    });
});

it('each is known by its content, however it was saved', () => {
    const stacks = [{ frames: ['main', 'fire'], count: 1 }];
    for (const format of [
        'go-text',
        'goroutines',
        'heaptrack',
        'memray',
        'async-profiler-text',
        'async-profiler-html',
        'backtraces',
        'bcc',
    ]) {
        const input = formats[format](stacks, 'kiln');
        const clean = folded(input, '--from', format);
        assert.match(clean, /main;fire 1\n$/, format);
        assert.equal(folded(`\ufeff\r\n${input.replaceAll('\n', '\r\n')}\r\n`), clean, format);
    }
});
