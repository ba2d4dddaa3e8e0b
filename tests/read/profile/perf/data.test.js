// perf.data that is written here, for what this machine's perf cannot record. A JIT's map names the
// addresses: function `a` is at 0xa00, `b` at 0xb00, and so on.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';
import { gzipSync } from 'node:zlib';

import { DEFERRED, FIELDS, KERNEL, perfData, USER } from '../../../support/perf-data.js';
import {
    fixture,
    flamesvg,
    program,
    refuse,
    scratchDir,
    seededRandom,
    succeed,
} from '../../../support/program.js';

const symbols = scratchDir();
const [a, b, c, d] = [0xa10, 0xb10, 0xc10, 0xd10];
writeFileSync(path.join(symbols, 'perf-7.map'), [...'abcd'].map((f) => `${f}00 100 ${f}\n`).join(''));
writeFileSync(path.join(symbols, 'kallsyms'), '1000 T enter\n2000 T copy\n3000 T _etext\n');

const ARGS = ['--format', 'folded', '--symbols', symbols];
const stacks = (input, args = []) => succeed([...ARGS, ...args], { input }).trimEnd().split('\n');
const start = (data) => [data.name({}, 'app'), data.map({}, 0, 0x1000, '//anon')];
const data = perfData();
const recording = (records, facts) => data.file([start(data), records], facts);

function save(bytes) {
    const file = path.join(scratchDir(), 'perf.data');
    writeFileSync(file, bytes);
    return file;
}

for (const isBigEndian of [false, true]) {
    for (const form of ['file', 'pipe']) {
        it(`call chains in a ${form} of a ${isBigEndian ? 'big' : 'little'}-endian machine`, () => {
            const other = perfData({ isBigEndian });
            const records = [
                other.sample({}, [USER, b, a], { period: 5 }),
                other.sample({}, [KERNEL, 0x2010, 0x1010, USER, c, a], { period: 7 }),
                other.sample({}, [USER, d], { event: 2, period: 9 }),
            ];
            const input = other[form]([start(other), records], {
                events: [{ name: 'cpu/cycles/P' }, { name: 'page-faults' }],
                architecture: isBigEndian ? 's390x' : 'aarch64',
            });
            assert.deepEqual(stacks(input, ['--all']), [
                'app;a_[j];b_[j] 5',
                'app;a_[j];c_[j];enter_[k];copy_[k] 7',
            ]);
            assert.deepEqual(stacks(input, ['--metric', 'page-faults', '--tid']), ['app-7/7;d 9']);
        });
    }
}

it('a call at the very end of a function is that function’s', () => {
    assert.deepEqual(stacks(recording(data.sample({}, [USER, 0xc00, 0xb00]))), ['app;a;c 1']);
});

it('records take effect in order of time, across a round', () => {
    const input = recording([
        data.sample({ time: 10 }, [USER, a]),
        data.sample({ time: 30 }, [USER, b, a]),
        data.round,
        data.map({ time: 20 }, 0xb00, 0x100, '/gone/libb.so'),
        data.name({ time: 20 }, 'renamed'),
        data.round,
    ]);
    assert.deepEqual(stacks(input), ['app;a 1', 'renamed;a;[libb.so] 1']);
});

it('a child has what its parent had mapped, and no more', () => {
    const child = { pid: 8 };
    const input = recording([
        data.fork({ ...child, time: 2 }),
        data.map({ time: 3 }, 0xa00, 0x100, '/parent.so'),
        data.map({ ...child, time: 3 }, 0xb00, 0x100, '/child.so'),
        data.exit({ ...child, time: 4 }),
        data.sample({ time: 5 }, [USER, c, b, a]),
        data.sample({ ...child, time: 5 }, [USER, c, b, a]),
        data.sample({ pid: 9, time: 5 }, [USER, a]),
        data.sample({ pid: 0, time: 5 }, [KERNEL, 0x1010]),
    ]);
    assert.deepEqual(stacks(input, ['--pid']), [
        ':9-9;[unknown] 1',
        'app-7;[parent.so];b;c 1',
        'app-8;a;[child.so];c 1',
        'swapper-0;enter 1',
    ]);
});

it('each address is in the last mapping that covers it', () => {
    const random = seededRandom(3);
    const below = (limit) => Math.floor(random() * limit);
    const pages = Array(64).fill('unknown');
    const [records, sums] = [[data.name({}, 'app')], new Map()];
    for (let time = 1; time < 2000; time++) {
        const [first, size, page] = [below(60), 1 + below(5), below(64)];
        if (below(4) === 0) {
            records.push(data.map({ time }, 16 * first, 16 * size, `/m${time}`));
            pages.fill(`m${time}`, first, first + size);
        }
        records.push(data.sample({ time }, [USER, 16 * page + below(16)]));
        sums.set(pages[page], 1 + (sums.get(pages[page]) ?? 0));
    }
    assert.deepEqual(
        stacks(data.file(records)).sort(),
        [...sums].map(([name, sum]) => `app;[${name}] ${sum}`).sort(),
    );
});

it('a deferred call chain is joined to its samples', () => {
    const input = recording([
        data.sample({ time: 1 }, [KERNEL, 0x1010, DEFERRED, 99]),
        data.sample({ time: 2 }, [KERNEL, 0x2010, 0x1010, DEFERRED, 99]),
        data.deferred({ time: 3 }, 99, [b, a]),
    ]);
    assert.deepEqual(stacks(input), ['app;a;b;enter 1', 'app;a;b;enter;copy 1']);
});

it('a group’s members weigh what their counters gained', () => {
    const counts = (...values) => [2, values[0], 1, values[1], 2].map(data.u64);
    const group = { fields: FIELDS.READ, readFormat: 12 };
    const input = recording(
        [
            data.sample({ time: 1 }, [USER, a], { counts: counts(100, 7) }),
            data.sample({ time: 2 }, [USER, b], { counts: counts(250, 7) }),
            data.sample({ time: 3 }, [USER, c], { counts: counts(300, 9) }),
        ],
        { events: ['cycles', 'instructions'].map((name) => ({ name, ...group })) },
    );
    assert.deepEqual(stacks(input), ['app;a 100', 'app;b 150', 'app;c 50']);
    assert.deepEqual(stacks(input, ['--metric', 'instructions']), ['app;a 7', 'app;c 2']);
});

it('off-CPU time comes from switches, and from both forms of perf’s --off-cpu', () => {
    const offCpu = (records, event) =>
        stacks(recording(records, { events: [event] }), ['--metric', 'off-cpu']);
    const switches = [
        data.sample({ time: 100 }, [USER, b, a]),
        data.switchOut({ time: 100 }),
        data.switchIn({ time: 400 }),
    ];
    assert.deepEqual(offCpu(switches, { name: 'context-switches' }), ['app;a;b 300']);

    const sum = data.sample({ time: -(2 ** 32) }, [USER, b, a], { period: 300 });
    assert.deepEqual(offCpu([data.exit({ time: 5 }), sum], { name: 'offcpu-time' }), ['app;a;b 300']);

    const wait = data.join([7, 7].map(data.u32), data.u64(300), data.chainOf([USER, b, a]), data.u32(0));
    const sent = data.sample({ pid: 0 }, [KERNEL, 0x1010], { rest: [data.u32(wait.length), wait] });
    assert.deepEqual(offCpu(sent, { name: 'offcpu-time', fields: FIELDS.RAW }), ['app;a;b 300']);
});

it('a chain as long as the kernel allows is truncated, unless another is longer', () => {
    const chain = (depth) => data.sample({}, [USER, ...Array(depth).fill(a)]);
    const roots = (records) => stacks(recording(records)).map((line) => line.split(';')[1]);
    assert.deepEqual(roots([chain(126), chain(127)]), ['[truncated]', 'a']);
    assert.deepEqual(roots([chain(127), chain(128)]), ['a', 'a']);
});

it('a recording that names no host gets no names from this one', () => {
    const text = 0xffffffff81000000n;
    const kernel = data.map({ pid: -1 }, text, 0x1234567, '[kernel.kallsyms]_text', text);
    kernel.writeUInt16LE(1, 4); // in the kernel's mode
    const records = [
        kernel,
        data.map({}, 0x10000000, 0x10000000, process.execPath),
        data.sample({}, [KERNEL, text + 0x300000n, USER, 0x11000000]),
    ];
    const namesWith = (host) => succeed(['--format=folded'], { input: data.pipe(records, { host }) });
    assert.equal(namesWith(''), namesWith('elsewhere'));
    assert.match(namesWith(''), /;\[\w+\];\[\[kernel\.kallsyms\]\] 1/);
});

it('lost events and missing modules are reported', () => {
    const { stderr } = flamesvg(ARGS, {
        input: recording([
            data.lost(9000),
            data.record(13, 0, [9000, 0, 0, 1].map(data.u64)),
            data.map({}, 0xb00, 0x100, '/gone/libb.so'),
            data.sample({}, [USER, b, a, b]),
            data.sample({}, [USER, a], { period: 3 }),
        ]),
    });
    assert.match(stderr, /lost 9,000 events/);
    assert.match(stderr, /libb\.so \(in 25\.0% of samples\) was not found: put it under --symbols/);
});

it('what only perf decodes is refused with its command', () => {
    const sample = data.sample({}, [USER, a]);
    const dwarf = { name: 'cycles', fields: FIELDS.REGISTERS_AND_STACK, registers: 0xff0fff };
    const lbr = { name: 'cycles', fields: FIELDS.BRANCHES, branches: 1 << 11 };
    for (const [what, input] of [
        ['a processor trace', recording(data.record(70, 0, data.u64(1)))],
        ['LBR call stacks', recording(sample, { events: [lbr] })],
        ['DWARF stacks', recording(sample, { events: [dwarf], architecture: 'aarch64' })],
    ])
        refuse([save(input)], new RegExp(`${what}.*\`perf script .*-i FILE \\| flamesvg`));
});

const three = [a, b, c].map((address) => data.sample({}, [USER, address]));

it('a recording is read up to a cut', () => {
    const whole = recording(three);
    const end = whole.indexOf(three[2]) + 20;
    const killed = Buffer.from(whole.subarray(0, end)).fill(0, 48, 56);
    const piped = data.pipe([start(data), three]).subarray(0, -1);
    for (const input of [whole.subarray(0, end), killed, piped]) {
        const { stdout, stderr } = flamesvg(ARGS, { input });
        assert.equal(stdout, 'app;a 1\napp;b 1\n');
        assert.match(stderr, /cut off/);
        refuse([...ARGS, '--strict'], /cut off/, { input });
    }
});

it('damage is located', () => {
    for (const [offset, byte, message] of [
        [6, 4, 'the recording is damaged: a record is shorter'],
        [8, 5, 'a sample is of no event'],
        [48, 99, 'a record of type 9 is damaged'],
    ]) {
        const input = recording(three, { events: [{ name: 'cycles' }, { name: 'faults' }] });
        const at = input.indexOf(three[1]);
        input[at + offset] = byte;
        refuse(ARGS, new RegExp(`at byte ${at}: ${message}`), { input });
    }
});

it('a large recording adds up, however it arrives', () => {
    const random = seededRandom(1);
    const below = (limit) => Math.floor(random() * limit);
    const [records, sums] = [[], new Map()];
    // Three processors' buffers in each round, while the thread is renamed again and again.
    for (let round = 0, time = 1, name = 'app'; round < 20; round++) {
        const buffers = [[], [], []];
        for (let i = 0; i < 600; i++, time++) {
            if (below(50) === 0) buffers[below(3)].push(data.name({ time: time++ }, (name = `t${below(5)}`)));
            const frames = Array.from({ length: 1 + below(30) }, () => below(4));
            const chain = frames.map((frame) => [a, b, c, d][frame] + below(9)).reverse();
            buffers[below(3)].push(data.sample({ time }, [USER, ...chain], { period: 1 + i }));
            const stack = [name, ...frames.map((frame) => 'abcd'[frame])].join(';');
            sums.set(stack, (sums.get(stack) ?? 0) + 1 + i);
        }
        records.push(buffers, data.round);
    }
    const expected = [...sums].map((sum) => sum.join(' ')).sort();
    const input = recording(records);
    const file = save(input);
    const temporary = scratchDir();

    // One zstd stream, in records that end anywhere.
    const packed = execFileSync('zstd', ['-1'], { input: data.join(records), maxBuffer: Infinity });
    const pieces = [];
    for (let at = 0; at < packed.length; at += 9001) {
        const piece = packed.subarray(at, at + 9001);
        pieces.push(
            at % 2 ? data.record(81, 0, piece) : data.record(83, 0, data.u64(piece.length), data.text(piece)),
        );
    }
    const outputs = [
        ...['1', '3'].map((jobs) => succeed([...ARGS, '--jobs', jobs, file])),
        ...[input, gzipSync(input, { level: 1 }), data.pipe([start(data), records]), recording(pieces)].map(
            (bytes) => succeed(ARGS, { input: bytes, env: { TMPDIR: temporary } }),
        ),
        `${spawnSync('sh', ['-c', `"$0" "$@" <'${file}'`, program, ...ARGS]).stdout}`,
    ];
    assert.deepEqual(outputs[0].trimEnd().split('\n').sort(), expected);
    outputs.forEach((output, i) => assert.ok(output === outputs[0], `way ${i}`));
    assert.deepEqual(readdirSync(temporary), []);
});

// The threads' figures are those of `perf report`, and the stacks those that bare.c makes.
it('recordings of a real perf are read and unwound', () => {
    const read = (name) =>
        succeed([
            fixture(`profiles/perf-data/${name}`),
            ...['--format', 'folded', '--symbols', fixture('programs/bare')],
        ]);
    assert.equal(
        read('dwarf-zstd-pipe.data'),
        `bare;_start;run;fire;glaze;stir ${2 * 2004008}\nbare;_start;run;fire;stir ${5 * 2004008}\n` +
            `stoker;_start;run;glaze;stir ${2 * 2004008}\n`,
    );
    // A leaf keeps no frame pointer, so its caller is missing.
    assert.equal(
        read('family.data'),
        `bare;_start;run;fire;stir ${5 * 2004008}\nbare;_start;run;glaze;stir ${2 * 2004008}\n` +
            'stoker;_start;glaze;stir 2004008\n',
    );
});

it('the folder of `perf record --threads` is refused with a command', () => {
    for (const name of ['perf.data', 'before.data']) {
        const folder = `${scratchDir()}/${name}`;
        mkdirSync(folder);
        refuse([folder], /run `perf script -i FOLDER/);
    }
});
