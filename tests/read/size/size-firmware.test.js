// Flash and RAM, against the linker's --print-memory-usage.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';

import { project, sizeUnder } from '../../support/native.js';
import { fixture, flamesvg, succeed } from '../../support/program.js';
import { weigh } from '../../support/sizes.js';

const source = readFileSync(fixture('binaries/board.c'), 'utf8');
const script = readFileSync(fixture('binaries/board.ld'), 'utf8');

function link(linkerScript, code = source) {
    const board = project({ 'board.c': code, 'board.ld': linkerScript });
    const usage = board.run(`cc -O1 -g -fno-pie -c board.c
        ld -T board.ld board.o -o board.elf -Map=layout.txt --print-memory-usage 2>/dev/null`);
    const used = { flash: 0, ram: 0 };
    for (const [, region, count, unit] of usage.matchAll(/(FLASH|RAM)\d?: +(\d+) (K?B)/g)) {
        used[region.toLowerCase()] += Number(count) * (unit === 'KB' ? 1024 : 1);
    }
    assert.ok(used.flash > 0 && used.ram > 0, usage);
    return { ...board, used };
}

const usageOf = ({ total: { flash, ram } }) => ({ flash, ram });

describe('firmware', () => {
    for (const [name, text] of [
        ['one flash and one RAM', script],
        ['flash at address 0', script.replace('0x08000000', '0')],
        ['code that runs from RAM', script.replace('*(.text*) } > FLASH', '*(.text*) } > RAM AT > FLASH')],
        ['room reserved in flash', script.replace('    .data', '    .settings (NOLOAD) : { . += 100; } > FLASH\n    .data')],
        [
            'a second RAM',
            script.replace('}\nENTRY', 'RAM2 (rw) : ORIGIN = 0x10000000, LENGTH = 8K }\nENTRY').replace('1K; } > RAM', '1K; } > RAM2'),
        ],
    ]) {
        it(`takes what the linker says, with ${name}`, () => {
            const { report, used } = link(text);
            assert.deepEqual(usageOf(report('board.elf', '--metric=flash')), used);
            assert.deepEqual(usageOf(report('board.elf', 'layout.txt', '--metric=ram')), used);
        });
    }

    it('needs the map for a gap before a round address, and says so', () => {
        const { at, report, used } = link(script.replace('.data :', '.data 0x20000000 :').replace('.stack (NOLOAD)', '.stack 0x20003000 (NOLOAD)'));
        assert.deepEqual(usageOf(report('board.elf', 'layout.txt', '--metric=ram')), used);
        assert.match(flamesvg(['size', at('board.elf'), '--metric=ram']).stderr, /unused bytes before \.stack.*map/);
    });

    it('counts initialised data in both', () => {
        const report = weigh([fixture('binaries/board-thumb.elf'), '--metric=ram']);
        const both = (...trail) => ['flash', 'ram'].map((metric) => sizeUnder(report, trail, metric));
        assert.deepEqual(both('.data', 'gains'), [100, 100]);
        assert.deepEqual(both('.bss', 'samples'), [0, 1200]);
        assert.deepEqual(both('.rodata', 'banner'), [77, 0]);
        assert.equal(report.largest[0].name, 'samples');
    });

    it('has budgets on sections in any metric, and says why one grew', () => {
        const [earlier, later] = [link(script), link(script, source.replace('samples[300]', 'samples[400]'))];
        succeed(['size', earlier.at('board.elf'), '--metric=flash', '-o', earlier.at('before.json')]);
        const judge = (...args) => flamesvg(['size', later.at('board.elf'), ...args]);
        for (const metric of ['raw', 'flash', 'ram']) {
            assert.equal(judge('--metric', metric, '--budget=section:.bss<=1600').status, 0);
            assert.equal(judge('--metric', metric, '--budget=section:.bss<=1599').status, 1);
        }
        const { status, stderr } = judge('--metric=ram', '--baseline', earlier.at('before.json'), '--budget=section:.bss<=+10%');
        assert.equal(status, 1);
        assert.match(stderr, /\.bss is 1,600 bytes, .* grew by 400 B: \.bss\/samples \(\+400 B\)\n/);
    });
});
