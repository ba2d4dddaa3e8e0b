// Binaries by source file, and with separate debug files, against their objects and linker maps.

import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { describe, it } from 'node:test';

import { lacks, project, sizeUnder } from '../../support/native.js';
import { fixture, flamesvg, refuse, succeed } from '../../support/program.js';
import { leavesOf, named, names, sizesByTrail, weigh } from '../../support/sizes.js';

const GREETING = 'a greeting that is long enough to be told apart';
const sources = {
    'src/main.cpp': `extern "C" { extern const int table[]; const char *name_of(int); int puts(const char *); int plain(int); }
        template <class T> __attribute__((noinline)) T twice(T x) { return x + x; }
        namespace app { struct Kiln { virtual ~Kiln() {} }; }
        void *volatile kiln;
        int main(int count, char **) {
            kiln = new app::Kiln;
            try { if (count > 4) throw count; } catch (int) { puts("${GREETING}"); }
            return puts(name_of(count)) + twice(table[count]) + plain(count);
        }\n`,
    'lib/table.c': 'const int table[5000] = {1, 2}; int counters[50] = {4};\n',
    'lib/net/names.c': `static const char *names[] = {"the first of the names", "the second of the names"};
        static int calls[100] = {1};
        const char *name_of(int i) { return names[calls[i]++ % 2]; }\n`,
    'third_party/plain-1.2/plain.c': 'int plain(int i) { return i * i + 7; }\n',
};
const { dir, at, run, report } = project(sources);
const cwd = { cwd: dir };
const C_FILES = '../lib/table.c ../lib/net/names.c ../third_party/plain-1.2/plain.c';
const BUILD = `mkdir -p build; cd build; c++ -g -O1 -c ../src/main.cpp; cc -g -O1 -c ${C_FILES}
    ar rc libparts.a table.o names.o; c++ main.o plain.o libparts.a -o ../app -Wl,--build-id,-Map=../bfd.txt`;
run(BUILD);

// What `size -A` gives for the sections of an object that have these names.
const objectBytes = (object, pattern) =>
    [...run(`size -A build/${object}`).matchAll(/^(\.\S+) +(\d+)/gm)]
        .filter(([, name]) => pattern.test(name))
        .reduce((total, [, , size]) => total + Number(size), 0);

describe('--by file', () => {
    const byFile = report('app', '--by=file');
    const sizes = sizesByTrail(byFile.modules[0]);

    it('gives each source its code and its variables', () => {
        assert.equal(byFile.total.raw, statSync(at('app')).size);
        assert.equal(sizeUnder(byFile, ['lib', 'table.c']), objectBytes('table.o', /data/));
        assert.equal(sizes['lib > net > names.c > calls'], 400);
        assert.equal(sizes['lib > net > names.c > name_of'], objectBytes('names.o', /text/));
        assert.ok(sizes['src > main.cpp > twice<> > int twice<int>(int)'] > 0);
        assert.ok(sizes['src > main.cpp > app > Kiln > vtable for app::Kiln'] > 0);
        assert.deepEqual(byFile.largest[0], { name: 'lib/table.c', raw: 20_200 });
    });

    it('gives strings and unwind tables to their owners', () => {
        assert.equal(sizes['src > main.cpp > [strings and constants]'], GREETING.length + 1);
        assert.equal(sizes['lib > net > names.c > [strings and constants]'], objectBytes('names.o', /rodata/));
        assert.ok(sizes['src > main.cpp > [unwind tables]'] > objectBytes('main.o', /except/) + 40);
    });

    it('knows a library by its folder, and says nothing of where it was built', () => {
        assert.deepEqual(named(byFile.packages, 'plain').copies, [{ path: 'plain', version: '1.2' }]);
        assert.ok(!JSON.stringify(byFile).includes(dir.split('/').at(-1)));
    });

    for (const [name, flags] of [
        ['link-time optimisation', 'cc -O1 -flto -fno-inline'],
        ['split DWARF', 'cc -O1 -gsplit-dwarf'],
        ['DWARF 4, compressed, at a fixed address', 'cc -O1 -gdwarf-4 -gz -no-pie -fno-pie'],
        ['clang', 'clang -O1 -ffunction-sections -fdata-sections'],
    ]) {
        it(`finds owners after ${name}`, { skip: lacks(flags.split(' ')[0]) }, () => {
            run(`mkdir -p other; cd other; ${flags} -g ../src/main.cpp ${C_FILES} -lstdc++ -o app`);
            const other = report('other/app', '--by=file');
            assert.equal(sizeUnder(other, ['lib', 'table.c', 'table']), 20_000);
            assert.equal(sizeUnder(other, ['lib', 'net', 'names.c', 'calls']), 400);
            assert.ok(sizeUnder(other, ['src', 'main.cpp', 'main']) > 0);
            assert.ok(sizeUnder(other, ['src', 'main.cpp', '[strings and constants]']) > GREETING.length);
        });
    }

    it('finds strings that Thumb code refers to', () => {
        const board = weigh(['-', '--by=file'], { input: readFileSync(fixture('binaries/board-thumb.elf')) });
        const text = 'the kiln is firing\0the kiln is cooling down\0';
        assert.equal(sizeUnder(board, ['board.c', '[strings and constants]']), text.length);
    });

    it('goes by member in a static archive', () => {
        const archive = report('build/libparts.a', '--by=file');
        assert.equal(sizeUnder(archive, ['table.o']), objectBytes('table.o', /data/));
    });

    it('has baselines from another checkout, budgets, and the reason for growth', () => {
        const later = project({ ...sources, 'lib/table.c': sources['lib/table.c'].replace('5000', '6000') });
        later.run(BUILD);
        succeed(['size', 'app', '--by=file', '-o', 'before.json'], cwd);
        for (const baseline of [at('before.json'), at('app')]) {
            const args = ['size', later.at('app'), '--by=file', '--baseline', baseline];
            const { status, stderr } = flamesvg([...args, '--budget=total<=+1kB', '--budget=section:.rodata<=+1kB']);
            assert.equal(status, 1);
            assert.match(stderr, /total is .* lib\/table\.c \(\+4\.00 kB, mostly table\)/);
            assert.match(stderr, /\.rodata is .* grew by 4\.00 kB/);
        }
        assert.deepEqual(report('before.json').largest, byFile.largest);
        refuse(['size', 'app', '--baseline', 'before.json'], /saved with --by file/, cwd);
    });

    it('blames a file, not each of its many new symbols', () => {
        const many = Array.from({ length: 40 }, (_, i) => `const char row${i}[256] = {1};`).join('\n');
        const later = project({ ...sources, 'lib/table.c': sources['lib/table.c'] + many });
        later.run(BUILD);
        const { causes } = later.report('app', '--by=file', '--baseline', at('app')).changes[0];
        assert.deepEqual(causes[0], { kind: 'source', name: 'lib/table.c', change: 40 * 256 });
    });

    it('says what it needs', () => {
        run('strip -g app -o bare');
        refuse(['size', 'bare', '--by=file'], /no debug information; compile it with -g/, cwd);
        refuse(['size', 'lib', '--by=file'], /--by file is for ELF binaries/, cwd);
    });

    it('locates damaged debug information', () => {
        const offset = parseInt(/\.debug_info +\S+ +\w+ (\w+)/.exec(run('readelf -SW app'))[1], 16);
        const input = readFileSync(at('app')).fill(0xfe, offset, offset + 8);
        refuse(['size', '-', '--by=file'], new RegExp(`at byte ${offset}: .*damaged`), { input });
    });

    it('keeps hostile paths as text', () => {
        const odd = project({ '<b>&"/`a|b`.c': 'int main(void) { return 0; }\n' });
        odd.run('cc -g */*.c -o app');
        assert.equal(odd.report('app', '--by=file').largest[0].name, '<b>&"/`a|b`.c');
        for (const format of ['html', 'svg']) {
            assert.doesNotMatch(succeed(['size', odd.at('app'), '--by=file', '--format', format]), /<b>&"/);
        }
    });
});

describe('a linker map', () => {
    for (const linker of ['bfd', 'gold', 'lld']) {
        it(`from ${linker} gives each archive member its bytes`, { skip: lacks(`ld.${linker}`) }, () => {
            run(`cd build; c++ -fuse-ld=${linker} main.o plain.o libparts.a -o ../${linker} -Wl,-Map=../${linker}.map
                cd ..; strip -g ${linker} -o ${linker}.elf`);
            const alone = report(`${linker}.elf`, `${linker}.map`);
            assert.equal(alone.modules.length, 1);
            run(`sed 's/$/ \\r/' ${linker}.map > saved.txt`);
            assert.deepEqual(report(`${linker}.elf`, 'saved.txt'), alone);
            assert.equal(sizeUnder(alone, ['libparts.a', 'table.o']), objectBytes('table.o', /data/));
            assert.equal(sizeUnder(alone, ['libparts.a', 'names.o', '[strings and constants]']), objectBytes('names.o', /rodata/));
            assert.ok(sizeUnder(alone, ['main.o', 'main']) > 0);
            const withSources = report(linker, '--by=file');
            assert.equal(sizeUnder(withSources, ['libparts.a', 'lib', 'table.c']), 20_200);
            assert.equal(named(withSources.packages, 'libparts.a').raw, named(alone.packages, 'libparts.a').raw);
        });
    }

    it('knows an archive in which two members have one name', () => {
        run(`cd build; mkdir -p a b; cp table.o a/util.o; cp names.o b/util.o; ar qcs libtwins.a a/util.o b/util.o
            c++ main.o plain.o libtwins.a -o ../twins -Wl,-Map=../twins.map`);
        const twins = report('twins', '--by=file');
        assert.equal(sizeUnder(twins, ['libtwins.a', 'lib', 'table.c']), 20_200);
        assert.equal(sizeUnder(twins, ['libtwins.a', 'lib', 'net', 'names.c', 'calls']), 400);
    });

    it('agrees with DWARF alone', () => {
        const [mapped, plain] = [report('app', 'bfd.txt'), report('app', '--by=file')];
        for (const file of ['src/main.cpp', 'lib/net/names.c']) {
            const exact = mapped.largest.find(({ name }) => name.endsWith(file)).raw;
            const missed = exact - named(plain.largest, file).raw;
            // What only the map shows is the linker's glue, such as the shared part of unwind tables.
            assert.ok(missed >= 0 && missed <= 160, `${file}: ${missed} of ${exact}`);
        }
    });

    it('may not be cut off, alone or of another build', () => {
        run("sed '/^\\.rodata/,$d' bfd.txt > cut.txt");
        refuse(['size', 'app', 'cut.txt'], /cut\.txt:\d+: the map ends without section/, cwd);
        refuse(['size', 'bfd.txt'], /is a linker map; give it .* beside its program/, cwd);
        refuse(['size', 'app', fixture('binaries/board-thumb.map')], /another build/, cwd);
    });

    it('does not give all strings to the first object, as newer maps do', () => {
        const map = readFileSync(at('bfd.txt'), 'utf8').replace(
            /^ \.rodata\.str\S+\s+0x\w+ +0x\w+ main\.o\n/m,
            (row) => `${row.replace(/0x\w+ main/, '0xffff main')}${' '.repeat(30)}0x30 (size before relaxing)\n`,
        );
        const changed = project({ 'new.txt': map.replace(/^ \.rodata\.str\S+\s+0x\w+ +0x\w+ libparts.*\n/gm, '') });
        assert.deepEqual(report('app', changed.at('new.txt')).largest, report('app', 'bfd.txt').largest);
    });
});

describe('a stripped file', () => {
    run(`mkdir -p debug ship linked; objcopy --only-keep-debug app debug/any-name; strip app -o ship/app
        cp debug/any-name linked/app.dbg; objcopy --add-gnu-debuglink=linked/app.dbg ship/app linked/app`);
    const symbolsOf = (...args) =>
        leavesOf(report(...args).modules[0])
            .filter(({ trail, name }) => trail.length > 1 && !name.startsWith('['))
            .map(({ trail, raw }) => [trail, raw])
            .sort();

    for (const args of [
        ['ship/app', '--symbols=debug'],
        ['ship/app', '--symbols=debug/any-name'],
        ['debug/any-name', 'ship/app'],
        ['linked/app'],
    ]) {
        it(`is named, and weighed alone, with ${args.join(' ')}`, () => {
            assert.deepEqual(symbolsOf(...args), symbolsOf('app'));
            assert.equal(report(...args).total.raw, statSync(at(args.find((arg) => arg.endsWith('/app')))).size);
            assert.equal(flamesvg(['size', ...args], cwd).stderr, '');
            assert.equal(sizeUnder(report(...args, '--by=file'), ['lib', 'table.c']), 20_200);
        });
    }

    it('is compared by section with a build that has names', () => {
        succeed(['size', 'ship/app', '-o', 'ship.json'], cwd);
        for (const [after, before] of [
            ['linked/app', 'ship.json'],
            ['ship/app', 'linked/app'],
        ]) {
            const { stdout, stderr } = flamesvg(['size', after, '--baseline', before, '--format=json'], cwd);
            const parts = JSON.parse(stdout).changes.filter(({ scope }) => scope === 'source' || scope === 'package');
            assert.ok(names(parts).includes('.gnu_debuglink'));
            assert.doesNotMatch(names(parts).join(), /text|data|app/);
            assert.match(stderr, /Only one side is stripped/);
        }
        refuse(['size', 'linked/app', '--baseline=ship.json', '--budget=package:app<=+1MB'], /cannot be judged/, cwd);
    });

    it('takes no names from another build', () => {
        run('cc -g -shared lib/table.c -Wl,--build-id -o t.so; objcopy --only-keep-debug t.so t.debug');
        refuse(['size', 'ship/app', 't.debug'], /t\.debug .* another build/, cwd);
        assert.match(flamesvg(['size', 'ship/app', '--symbols=t.debug'], cwd).stderr, /t\.debug is not used/);
        assert.ok(!names(report('ship/app', '--symbols=t.debug').largest ?? []).includes('table'));
    });
});

it('gives the size without debug sections in the headline', () => {
    const debug = objectBytes('../app', /^\.debug_/);
    assert.equal(report('app').raw_without_debug, statSync(at('app')).size - debug);
    for (const format of ['text', 'md', 'svg', 'html']) {
        assert.match(succeed(['size', 'app', '--format', format], cwd), /without debug sections/i);
    }
    assert.doesNotMatch(succeed(['size', 'ship/app'], cwd), /without debug/);
});
