// Size reports of ELF files, against readelf, nm and size.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { gzipSync } from 'node:zlib';

import { fixture, flamesvg, refuse, succeed } from '../../support/program.js';
import { folderWith, leavesOf, named, names, sizesByTrail, sum, weigh } from '../../support/sizes.js';

const sensor = fixture('binaries/sensor.c');
const shapes = fixture('binaries/shapes.cpp');
const dir = folderWith({
    'main.c': 'int record(int, int); int main(int count) { return record(count, 1); }\n',
    'main.cpp': `#include <map>
        #include <string>
        extern "C" void report(double) {}
        int main(int, char **args) { std::map<std::string, int> seen; return seen[*args]++; }\n`,
    'overlap.s': `.data
        outer: .skip 10\n inner: .skip 20\n straddler: .skip 30\n .skip 500
        .size outer, 40\n .size inner, 5\n .size straddler, 30\n`,
    'rust.s': `.text
        _ZN4core3ptr13drop_in_place17h0123456789abcdefE: .skip 16
        _ZN4core3ptr13drop_in_place17hfedcba9876543210E: .skip 32
        .size _ZN4core3ptr13drop_in_place17h0123456789abcdefE, 16
        .size _ZN4core3ptr13drop_in_place17hfedcba9876543210E, 32
        _RNvCs1234_3app4main: .skip 8\n .size _RNvCs1234_3app4main, 8\n`,
    'notes.txt': 'odd',
});
const at = (name) => path.resolve(dir, name);
const run = (tool, ...args) =>
    execFileSync(tool, args, { cwd: dir, encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' } });
const moduleOf = (file, ...args) => weigh([at(file), ...args]).modules[0];

run('cc', '-O1', '-g', '-w', 'main.c', sensor, '-o', 'c-program');
run('cc', '-O1', '-shared', '-fPIC', sensor, '-o', 'library.so');
run('c++', 'main.cpp', shapes, '-o', 'cpp-program');
run('cc', '-O1', '-c', sensor, 'overlap.s', 'rust.s');
run(
    'cc',
    '-O1',
    '-c',
    '-ffunction-sections',
    '-fdata-sections',
    sensor,
    '-o',
    'a-section-for-each-symbol.o',
);
run('strip', 'c-program', '-o', 'stripped');

function sectionsOf(file) {
    const rows = run('readelf', '-SW', file).matchAll(
        /^ +\[ *[1-9]\d*\] (\S+) +(\S+) +\w+ \w+ (\w+)/gm,
    );
    return [...rows].map(([, name, type, size]) => ({ name, type, size: parseInt(size, 16) }));
}

// Aliases have one address, and so one entry.
function symbolsOf(file) {
    const byPlace = new Map();
    for (const [, address, size, kind, name] of run('nm', '-SC', file).matchAll(
        /^(\w+) (\w+) ([^aA]) (.*)$/gm,
    )) {
        const place = `${address} ${size} ${kind.toLowerCase()}`;
        byPlace.set(place, {
            size: parseInt(size, 16),
            aliases: [...(byPlace.get(place)?.aliases ?? []), name],
        });
    }
    return [...byPlace.values()];
}

describe('an ELF file', () => {
    const recorded = ['powerpc.elf', 'powerpc.o', 'powerpc64.o', 'thumb.o'].map((name) =>
        fixture(`binaries/sensor-${name}`),
    );
    for (const file of ['c-program', 'cpp-program', 'library.so', 'sensor.o', ...recorded].map(
        at,
    )) {
        it(`${path.basename(file)} agrees with readelf, nm and size`, () => {
            const module = moduleOf(file, '--metric', 'memory');
            assert.equal(module.raw, statSync(file).size);
            assert.equal(
                module.memory,
                Number(run('size', file).split('\n')[1].trim().split(/\s+/)[3]),
            );
            for (const { name, type, size } of sectionsOf(file).filter(
                (section) => section.size > 0,
            )) {
                assert.equal(named(module.sources, name).raw, type === 'NOBITS' ? 0 : size, name);
            }
            const leaves = leavesOf(module);
            const symbols = symbolsOf(file).filter(
                ({ aliases }) => !file.includes('powerpc64') || !/calibrate|record/.test(aliases),
            );
            assert.ok(symbols.length >= 4);
            for (const { size, aliases } of symbols) {
                const rows = leaves.filter((leaf) => aliases.includes(leaf.name));
                const namesakes = symbols.filter((other) => other.aliases.includes(rows[0]?.name));
                assert.ok(size > 0 && rows.length > 0, `${aliases} is listed`);
                assert.equal(sum(rows, 'memory'), sum(namesakes, 'size'), aliases[0]);
            }
        });
    }

    it('has file sizes alone by default, with bracketed rows for its headers', () => {
        const module = moduleOf(fixture('binaries/sensor-powerpc.elf'));
        assert.deepEqual([module.memory, module.gzip], [undefined, undefined]);
        assert.equal(named(module.sources, '[ELF header]').raw, 52);
        assert.equal(named(module.sources, '[program headers]').raw, 5 * 32);
        assert.equal(named(module.sources, '[section headers]').raw, 11 * 40);
    });

    it('groups the instances of a template under its scopes', () => {
        const report = weigh([fixture('binaries/shapes-i386.o')]);
        const rows = Object.keys(sizesByTrail(report.modules[0]));
        assert.deepEqual(rows.filter((row) => row.startsWith('.text')).sort(), [
            '.text > geometry > Grid<> > sum > geometry::Grid<double>::sum() const',
            '.text > geometry > Grid<> > sum > geometry::Grid<int>::sum() const',
            '.text > geometry > Shape > geometry::Shape::corners() const',
            '.text > measure',
        ]);
        assert.deepEqual(names(report.packages), ['geometry']);
        assert.match(
            succeed(['size', '--no-demangle', '--format=json', at('cpp-program')]),
            /"_ZNK8geometry5Shape7cornersEv"/,
        );
    });

    it('puts Rust symbols under their crates, with instances as one', () => {
        const sizes = sizesByTrail(moduleOf('rust.o'));
        assert.equal(sizes['.text > core > ptr > core::ptr::drop_in_place'], 48);
        assert.equal(sizes['.text > app > app::main'], 8);
    });

    it('counts overlapping symbols once', () => {
        assert.deepEqual(sizesByTrail(named(moduleOf('overlap.o').sources, '.data')), {
            outer: 40,
            straddler: 20,
            '[unnamed]': 500,
        });
    });

    it('joins the sections that an object has for each symbol', () => {
        const sections = names(moduleOf('a-section-for-each-symbol.o').sources);
        assert.deepEqual(
            sections
                .filter((name) => /text|data/.test(name))
                .map((name) => name.replace('.rela.', '.rel.')),
            ['.data', '.rel.text', '.rodata', '.tdata', '.text'],
        );
    });

    it('still has sections when stripped, and says how to get more', () => {
        const text = sectionsOf('stripped').find(({ name }) => name === '.text');
        assert.equal(named(moduleOf('stripped').sources, '.text').raw, text.size);
        assert.match(flamesvg(['size', at('stripped')]).stderr, /is stripped.*before `strip`/);
        assert.equal(flamesvg(['size', at('c-program')]).stderr, '');
    });

    it('has segments when it lacks section headers', () => {
        const bytes = readFileSync(fixture('binaries/sensor-powerpc.elf'));
        const input = bytes.fill(0, 32, 36).fill(0, 48, 52);
        const { sources } = weigh(['-'], { input }).modules[0];
        assert.equal(sum(sources, 'raw'), input.length);
        assert.ok(named(sources, 'segment 0').raw > 0);
    });

    it('counts what is appended to it', () => {
        writeFileSync(at('signed'), readFileSync(at('c-program')));
        appendFileSync(at('signed'), 'a signature');
        assert.equal(named(moduleOf('signed').sources, '[outside sections]').raw, 11);
    });

    it('is the same compressed, from a pipe and on one thread', () => {
        const input = gzipSync(readFileSync(at('cpp-program')));
        assert.deepEqual(
            weigh(['-', '--jobs=1'], { input }).modules[0].sources,
            moduleOf('cpp-program').sources,
        );
    });

    it('gets a located error when cut off', () => {
        const input = readFileSync(at('c-program')).subarray(0, 5000);
        refuse(
            ['size', '-'],
            /at byte \d+: expected .* section headers, but the file ends at byte 5000/,
            { input },
        );
    });

    it('has baselines and budgets', () => {
        const bytes = readFileSync(at('overlap.s'), 'utf8')
            .replace('outer, 40', 'outer, 45')
            .replace('500', '700');
        writeFileSync(at('grown.s'), bytes);
        run('cc', '-c', 'grown.s');
        succeed(['size', at('overlap.o'), '-o', at('before.json')]);
        const { changes } = weigh([at('grown.o'), '--baseline', at('before.json')]);
        assert.deepEqual(
            changes
                .filter(({ scope }) => scope === 'source')
                .map(({ name, before, after }) => [name, after.raw - before.raw]),
            [
                ['.data/[unnamed]', 200],
                ['.data/outer', 5],
                ['.data/straddler', -5],
            ],
        );
        assert.equal(
            flamesvg(['size', at('cpp-program'), '--budget', 'package:std<=1kB']).status,
            1,
        );
        succeed(['size', at('cpp-program'), '--budget', 'package:geometry<=1kB']);
    });
});

describe('an archive', () => {
    run('ar', 'rc', 'all.a', 'notes.txt', 'sensor.o', 'a-section-for-each-symbol.o');

    it('adds up to its file, with C symbols under their members', () => {
        const module = moduleOf('all.a');
        const sizes = sizesByTrail(module);
        assert.equal(module.raw, statSync(at('all.a')).size);
        assert.equal(sizes['.rodata > sensor.o > curve'], 300);
        assert.equal(sizes['.rodata > a-section-for-each-symbol.o > curve'], 300);
        assert.equal(sizes['other members > notes.txt'], 3);
    });

    it('names the member that is cut off', () => {
        const input = readFileSync(at('all.a')).subarray(0, -100);
        refuse(['size', '-'], /at byte \d+: .* member "a-section-for-each-symbol.o"/, { input });
    });

    it('is refused if it is thin', () => {
        run('ar', 'rcT', 'thin.a', 'sensor.o');
        refuse(['size', at('thin.a')], /thin archive/);
    });
});

describe('a file that no reader takes', () => {
    const starts = [
        [/Mach-O.*bloaty --csv/, '\xcf\xfa\xed\xfe\x0c\0\0\x01'],
        [/Mach-O/, '\xca\xfe\xba\xbe\0\0\0\x02'],
        [/not a format with sizes/, '\xca\xfe\xba\xbe\0\0\0\x41'],
        [/Windows \(PE\).*bloaty --csv/, 'MZ\x90\0'],
        [/LLVM bitcode.*-flto/, 'BC\xc0\xde\x35\x14\0\0'],
        [/du without -0/, '8\t./a\x0012\t.\0'],
    ];
    for (const [message, start] of starts) {
        it(`is named: ${message}`, () =>
            refuse(['size', '-'], message, { input: Buffer.from(start, 'latin1') }));
    }
});
