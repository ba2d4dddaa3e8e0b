import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { flamesvg, refuse, scratchDir, succeed } from '../support/program.js';

const bytes = (text) => Buffer.from(text.padEnd(300, '\0'), 'latin1');

const FILES = [
    ['.nettrace', bytes('Nettrace\x14'), /dotnet-trace convert/],
    ['.etl', bytes(`${'\0\0\x01\0'.padEnd(72, '\0')}\x02\0\x02\xc0`), /Windows event trace/],
    ['hprof', bytes('JAVA PROFILE 1.0.2'), /heap dump.*--metric alloc/],
    ['Perfetto', Buffer.from('\n\x04@\x01P\x01'.repeat(5)), /Perfetto.*traceconv/],
    ['a Go trace', bytes('go 1.22 trace'), /go tool trace/],
    ["rbspy's raw data", gzipSync('rbspy02\n{"sample_rate":100}\n'), /rbspy report/],
    ['zip', bytes('PK\x03\x04'), /unzip -p/],
    [
        'a zipped Instruments trace',
        bytes(`${'PK\x03\x04'.padEnd(30, '\0')}shop.trace/`),
        /`unzip FILE`, then `xctrace export/,
    ],
    [
        'a tar of what looks like stacks',
        bytes(`${'a.txt'.padEnd(257, '\0')}ustar\0\n  a\`f+0x1\n  5\n`),
        /tar -xOf.*flamesvg size/,
    ],
    ['OTLP', bytes('\x0a\x04\x0a\x00\x12\x00\x12\x06\x0a\x00\x12\x00\x2a\x00'), /OpenTelemetry/],
    ['OTLP as JSON', '{"resourceProfiles":[],"dictionary":{}}', /OpenTelemetry/],
    ['XHProf', 'a:2:{s:13:"main()==>fire";a:2:{s:2:"ct";i:1;s:2:"wt";i:5;}}', /XHProf/],
    ['XHProf as JSON', '{"main()==>fire":{"ct":1,"wt":5},"main()":{"ct":1,"wt":9}}', /XHProf/],
    [
        'JS Self-Profiling',
        '{"frames":[{"name":"f"}],"resources":[],"samples":[{"stackId":0,"timestamp":1}],"stacks":[{"frameId":0}]}',
        /Self-Profiling.*jq -r/,
    ],
    ["async-profiler's tree", '<!DOCTYPE html>\n<title>Tree view</title>', /call tree/],
    [
        "BCC's offwaketime",
        '    waker:           oven 7\n    wake\n    --               --\n    main\n    target:          kiln 8\n        5\n',
        /run it with -f/,
    ],
    ['xz', bytes('\xfd7zXZ'), /xz -dc/],
    ['bzip2', bytes('BZh91AY&SY'), /bzip2 -dc/],
    ['tar', bytes(`${'cpu.folded'.padEnd(257, '\0')}ustar`), /tar -xOf/],
    ['ELF', bytes('\x7fELF\x02\x01\x01'), /flamesvg size FILE/],
    ['a core dump', bytes(`${'\x7fELF'.padEnd(16, '\0')}\x04`), /core dump/],
    ['WebAssembly', bytes('\0asm\x01'), /flamesvg size FILE/],
    ['PNG', bytes('\x89PNG\r\n\x1a\n'), /an image/],
    ['UTF-16 with no mark', Buffer.from('main;parse 42\n', 'utf16le'), /iconv -f UTF-16LE/],
    ['a page', '<!DOCTYPE html>\n<title>Sign in</title>', /HTML page/],
    ['an Instruments table of contents', '<?xml version="1.0"?>\n<trace-toc/>', /xctrace export/],
    ['other XML', '<?xml version="1.0"?>\n<project/>', /this is XML/],
    ['a heap snapshot', '{"snapshot":{"meta":{}},"nodes":[0,1]}', /node --heap-prof/],
    ['a source map', '{"version":3,"sources":["a.js"],"mappings":"AAAA"}', /source map/],
    ['an esbuild metafile', '{"inputs":{},"outputs":{}}', /bundler.*flamesvg size/],
    ['other JSON', '{\n  "name": "shop",\n  "port": 80\n}\n', /this is JSON, but/],
    ['a Java heapz profile', '--- heapz 1 ---\nformat = java\n', /pprof -proto/],
    ['a streamed Android trace', bytes('SLOW\xf3\0'), /Android method trace/],
    ["VTune's text report", 'Function Stack  CPU Time:Self\n main  0.5s\n', /-format csv/],
    ["VTune's hotspots", 'Function\tCPU Time\tCPU Time:Spin Time\nmain\t1.5\t0.0\n', /top-down/],
    [
        'Massif, whose tree resembles perf samples,',
        'desc: (none)\ncmd: ./shop\ntime_unit: i\nsnapshot=0\nheap_tree=detailed\n' +
            'n1: 1048576 (heap allocation functions) malloc/new/new[], --alloc-fns, etc.\n' +
            ' n1: 1048576 0x10924B: stock (shop.c:11)\n  n0: 1048576 0x1092CF: main (shop.c:13)\n',
        /Massif/,
    ],
    [
        'perf report --header',
        '# ========\n# captured on    : Fri Jan  2 2026\n# ========\n#\n' +
            "# Samples: 582  of event 'cpu-clock'\n# Event count (approx.): 145500000\n#\n" +
            '    61.34%    61.34%  shop     shop     [.] stock\n',
        /`perf report`/,
    ],
    ['ftrace', '# tracer: nop\n#\n   shop-7   [000]  4.250000: sched_switch: a=1\n', /ftrace log/],
    [
        "V8's log, which resembles a CSV of sizes,",
        'v8-version,11,3,244,8,-node.38,0\nv8-platform,linux,linux\nnew,CodeRange,0x7f10,0\n',
        /node --cpu-prof/,
    ],
    ["V8's log as JSON", '{"code":[{"name":"node","type":"SHARED_LIB"}]}', /node --cpu-prof/],
    ["perf's JSON", '{"linux-perf-json-version":1}', /perf script/],
    ["gperftools' heap", 'heap profile:  2:  672 [ 8: 900] @ heapprofile\n', /gperftools/],
    ["Memray's LZ4", bytes('\x04"M\x18@@\xc0\xd77\0\0\xf9\x05memray'), /memray transform csv/],
    ['other LZ4', bytes('\x04"M\x18@@\xc0\xd77\0\0\xf9\x05main;f'), /lz4 -dc/],
    ['MOJO', bytes('MOJ\x03\x01austin\x003.7.0'), /mojo2austin/],
    ['austin --full', '# austin: 3.7.0\n# mode: full\n\nP7;T0:7 1066,0,0\n', /without --full/],
    ['jfr print', 'jdk.ExecutionSample {\n  startTime = 12:20:46.081\n', /\.jfr file itself/],
    [
        "Xdebug's trace",
        'Version: 3.2.0\nFile format: 4\nTRACE START [2026-01-02]\n1\t0\t0\t0.5\t394824\t{main}\n',
        /xdebug\.mode=profile/,
    ],
    ['a JSON thread dump', '{"threadDump":{}}', /without -format=json/],
    [
        "cProfile's table",
        '  4 function calls in 0.5 seconds\n\n   ncalls  tottime  percall  cumtime  percall\n',
        /cProfile's table/,
    ],
];

for (const [name, input, advice] of FILES)
    test(`${name} gets advice`, () => refuse([], advice, { input }));

for (const [name, advice] of [
    ['shop.trace', /xctrace export --input/],
    ['r000hs', /vtune -report top-down/],
])
    test(`the folder ${name} gets advice`, () => {
        const folder = path.join(scratchDir(), name);
        mkdirSync(folder);
        refuse([folder], advice);
    });

test('the command for a javacore works', () => {
    const input = `0SECTION       TITLE subcomponent dump routine
NULL           ===============================
3XMTHREADINFO      "main" J9VMThread:0x01, omrthread_t:0x02, java/lang/Thread:0x03, state:R, prio=5
3XMTHREADINFO3           Java callstack:
4XESTACKTRACE                at org/demo/Oven.heat(Oven.java:9(Compiled Code))
4XESTACKTRACE                at org/demo/Main.main(Main.java:3)
3XMTHREADINFO      "idle" J9VMThread:0x04, omrthread_t:0x05, java/lang/Thread:0x06, state:CW, prio=5
4XESTACKTRACE                at java/lang/Object.wait(Native Method)
`;
    const [, command] = flamesvg([], { input }).stderr.match(/javacore; run `(.*) FILE \|/);
    assert.equal(
        succeed(['--format', 'folded'], { input: execSync(command, { input }) }),
        'main;org.demo.Main.main;org.demo.Oven.heat 1\n',
    );
});

test('folded stacks that start like something else are still read', () => {
    for (const root of [
        '[unknown]',
        '[[kernel]]',
        '{closure}',
        '<module>',
        '<html>',
        'GIF8',
        'hdrb',
        'goroutine 1 [running]:',
        'Flat profile:',
        'heap_v2/x',
    ]) {
        const input = `${root};main 3\n`;
        assert.equal(succeed(['--format', 'folded'], { input }), input);
    }
});

const repeated = (line) => Array.from({ length: 12 }, (_, i) => `${line(i + 10)}\n`).join('');

for (const [name, input, kind] of [
    ['a log', repeated((i) => `2026-01-02T10:00:${i}Z GET /cart 200`), /a log/],
    ['syslog', repeated((i) => `Jan  2 10:00:${i} kiln cron[7]: a;b exit 1`), /a log/],
    ['a log without times', repeated((i) => `INFO request done status 2${i}`), /plain text/],
    ['a coloured log', repeated((i) => `\x1b[0;32mINFO\x1b[0m took this long ${i}`), /plain text/],
    ['strace', repeated((i) => `read(3, "a;b", 64) = ${i}`), /system calls/],
    ['a Go benchmark', repeated((i) => `BenchmarkF${i}-8  \t 1000\t 12 ns/op`), /benchmark/],
    ['a table of latencies', `endpoint ms\n${repeated((i) => `cart${i} 1.${i}`)}`, /table/],
    ['aligned columns', repeated((i) => `fire${i}   120   ${i}`), /table of numbers/],
    ['pairs of numbers', repeated((i) => `${i} 0.${i}`), /table of numbers/],
    ['percentiles', 'min 2\np50 12.5\np90 40\np99.9 133\n', /table of numbers/],
    ['a time series', repeated((i) => `17000000${i} ${i}`), /table of numbers/],
    ["Prometheus's metrics", '# TYPE go_threads gauge\ngo_threads 12\n', /seems to be/],
    ['labelled metrics', repeated((i) => `requests{code="2${i}"} ${i}`), /seems to be/],
    ["InfluxDB's lines", repeated((i) => `cpu,host=a idle=${i} 17000000${i}`), /seems to be/],
    ['a header file', repeated((i) => `#define LIMIT_${i} ${i}`), /seems to be/],
    ['settings', repeated((i) => `limit${i}: ${i}`), /seems to be/],
    ['nm', repeated((i) => `00000000000040${i} T fire${i}`), /list of symbols/],
    ['a PHP trace', 'Stack trace:\n#0  /srv/a.php(3): fire()\n#1  {main}\n', /plain text/],
    [
        'a sanitizer',
        '==7==ERROR: x\n    #0 0x4f1 in fire a.c:3\n    #1 0x4f9 in main a.c:9\n',
        /plain text/,
    ],
    [
        'talk of goroutines',
        repeated((i) => `goroutine ${i} [worker]:\nstarted (late)`),
        /plain text/,
    ],
    ['a long log', '2026-01-02T10:00:00Z GET /cart 200\n'.repeat(30_000), /a log/],
    ['prose', 'The kiln was fired in 1998\nand again in the year 2004\n', /plain text/],
])
    test(`${name} is no profile`, () => {
        refuse([], kind, { input });
        refuse([], /--from/, { input });
    });

test('flat folded stacks are read', () => {
    for (const name of [
        'main',
        'operator new',
        'unsigned long shop::price(Item const&, int) const',
        'fire (kiln.py:12)',
        'block (2 levels) in <main> - app.rb:3',
        'Kiln#heat=',
        'Kiln#===',
        'String#=~',
        'Kiln::operator+=(int)',
        'RegExp:a=bc',
        'p1',
        '0x7f00c0de',
        '[unknown]',
    ]) {
        const input = `${name} 3\n`;
        assert.equal(succeed(['--format', 'folded'], { input }), input);
    }
});
