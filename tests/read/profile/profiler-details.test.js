// What the text and table readers keep besides stacks: units, metrics, labels, files and times.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { fixture, succeed } from '../../support/program.js';

const summary = (file, ...args) =>
    JSON.parse(succeed([fixture(`profiles/${file}`), '--format', 'json', ...args]));

const TOTALS = [
    ['jstack/kiln.txt', [], '2 samples'],
    ['jstack/kiln.txt', ['--where', 'state=BLOCKED'], '1 samples'],
    ['jstack/kiln.txt', ['--group-by', 'state'], '3 samples'],
    ['jstack/kiln.txt', ['--range', '0.5s..'], '1 samples'],
    ['dtrace/kiln.txt', [], '9 samples'],
    ['bpftrace/kiln.txt', [], '9 samples'],
    ['bpftrace/kiln.txt', ['--metric', 'wait_us'], '1500 microseconds'],
    ['xctrace/kiln.xml', [], '4000000 nanoseconds'],
    ['xctrace/kiln.xml', ['--metric', 'samples'], '3 samples'],
    ['xctrace/kiln.xml', ['--range', '2.5ms..'], '1000000 nanoseconds'],
    ['instruments/kiln.txt', [], '1500 milliseconds'],
    ['sample/kiln.txt', [], '20 samples'],
    ['sample/kiln.txt', ['--where', 'state=running', '--metric', 'time'], '20000000 nanoseconds'],
    ['ghc/kiln.prof', [], '40000 microseconds'],
    ['ghc/kiln.prof', ['--metric', 'samples'], '40 samples'],
    ['ghc/kiln.prof', ['--metric', 'entries'], '13 entries'],
    ['ghc-json/kiln.prof', ['--bytes'], '2000000 bytes'],
    ['vtune/kiln.csv', [], '1.501429 seconds'],
    ['visual-studio/kiln.csv', [], '1500 samples'],
];

for (const [file, args, expected] of TOTALS)
    test(`${[file, ...args].join(' ')} adds up to ${expected}`, () => {
        const { total, unit } = summary(file, ...args);
        assert.equal(`${total} ${unit}`, expected);
    });

const CALLGRIND_EVENTS = [
    ['creator: xdebug 3.2.0\nevents: Time_(10ns)', '30 nanoseconds'],
    ['creator: xdebug 2.9.8\nevents: Time Memory', '3 microseconds'],
    ['events: Time', '3 events'],
    ['event: curB : currently allocated Bytes\nevents: curB', '3 bytes'],
    ['event: totBk : total allocated Blocks\nevents: totBk', '3 blocks'],
    ['event: sysTime : sysTime (elapsed us)\nevents: sysTime', '3 microseconds'],
    ['event: sysCpuTime : sysCpuTime (system cpu ns)\nevents: sysCpuTime', '3 nanoseconds'],
    ['event: L1h : L1 cache hits\nevents: L1h', '3 events'],
    ['events: cpu(ms)', '3 milliseconds'],
    ['events: inuse_space(kB)', '3072 bytes'],
    ['events: wall_time', '3 microseconds'],
    ['events: Instructions', '3 instructions'],
];

for (const [header, expected] of CALLGRIND_EVENTS)
    test(`after ${JSON.stringify(header)}, a callgrind cost of 3 is ${expected}`, () => {
        const input = `${header}\nfn=fire\n1 3\n`;
        const { total, unit } = JSON.parse(succeed(['--format', 'json'], { input }));
        assert.equal(`${total} ${unit}`, expected);
    });

const LABELS = [
    ['jstack/kiln.txt', { state: { RUNNABLE: 2 }, thread: { main: 2 }, tid: { 1: 2 } }],
    [
        'xctrace/kiln.xml',
        {
            process: { 'kiln (77)': 4e6 },
            state: { Running: 4e6 },
            thread: { 'Main Thread 0x2a': 4e6 },
        },
    ],
    [
        'instruments/kiln.txt',
        { process: { 'kiln (77)': 1500 }, thread: { 'Main Thread  0x2a': 1500 } },
    ],
    ['visual-studio/kiln.csv', { process: { 'Kiln.exe': 1500 } }],
];

for (const [file, labels] of LABELS)
    test(`${file} keeps its labels`, () => assert.deepEqual(summary(file).labels, labels));

const SOURCES = [
    ['jstack/kiln.txt', 'demo.Kiln.glaze:40', 'Kiln.java'],
    ['xctrace/kiln.xml', 'glaze(Pot&):7', 'src/kiln.cpp'],
    ['sample/kiln.txt', 'kiln`glaze:7', 'kiln.c'],
    ['ghc/kiln.prof', 'Kiln.glaze:14', 'src/Kiln.hs'],
    ['ghc-json/kiln.prof', 'Main.main:6', 'app/Main.hs'],
];

for (const [file, name, source] of SOURCES)
    test(`${file} keeps files and lines`, () => {
        const { functions } = summary(file, '--lines');
        assert.equal(functions.find((row) => row.name === name)?.file, source);
    });

test('exports in seconds, milliseconds and nanoseconds merge', () => {
    const others = ['instruments/kiln.txt', 'xctrace/kiln.xml'].map((file) =>
        fixture(`profiles/${file}`),
    );
    const { total, unit } = summary('vtune/kiln.csv', ...others);
    const perSecond = { seconds: 1, milliseconds: 1e3, nanoseconds: 1e9 }[unit];
    assert.equal(Math.round((total / perSecond) * 1e6), 1_501_429 + 1_500_000 + 4000);
});
