// Folders and lists of sizes, as size reports and as profiles.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, copyFileSync, linkSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { fixture, flamesvg, program, refuse, seededRandom, succeed } from '../../support/program.js';
import { folderWith, sizesByTrail, weigh } from '../../support/sizes.js';

const sizesOf = (input, ...args) => sizesByTrail(weigh(['-', ...args], { input }).modules[0]);
const stderrOf = (input, ...args) => flamesvg(['size', '-', ...args], { input }).stderr;
const warningsOf = (input, ...args) => stderrOf(input, ...args).replace(/^.*have no unit.*\n/m, '');
const foldedOf = (input, ...args) => succeed(['--format=folded', ...args], { input });
const sample = (name) => readFileSync(fixture(`profiles/${name}`));

describe('a folder', () => {
    it('counts hard links once and follows no symbolic link', () => {
        const dir = folderWith({
            'a/one.bin': 'x'.repeat(100),
            'a/b/two.txt': 'four',
            '.git/index': 'xy',
        });
        linkSync(path.join(dir, 'a/one.bin'), path.join(dir, 'a/same.bin'));
        symlinkSync(folderWith({ elsewhere: 'x'.repeat(999) }), path.join(dir, 'away'));
        symlinkSync('..', path.join(dir, 'a/loop'));
        assert.deepEqual(sizesByTrail(weigh([dir]).modules[0]), {
            'a > one.bin': 100,
            'a > b > two.txt': 4,
            '.git > index': 2,
        });
    });

    it('is not a web build under --from files', () => {
        const dir = folderWith({ 'app.js': 'f()', 'logo.png': 'image' });
        assert.equal(weigh([dir]).total.raw, 3);
        assert.equal(weigh([dir, '--from', 'files']).total.raw, 8);
    });

    it('warns of what it cannot read', () => {
        const dir = folderWith({ 'tree/open.txt': 'abc', 'tree/shut/secret.txt': 'abcde' });
        // Permissions do not stop root, so the program then runs as an ordinary user.
        const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
        copyFileSync(program, path.join(dir, 'flamesvg'));
        for (const folder of [path.dirname(dir), dir]) chmodSync(folder, 0o755);
        chmodSync(path.join(dir, 'tree/shut'), 0);
        const result = spawnSync('./flamesvg', ['size', 'tree', '--format=json'], {
            cwd: dir,
            encoding: 'utf8',
            ...user,
        });
        chmodSync(path.join(dir, 'tree/shut'), 0o755);
        assert.match(result.stderr, /cannot read tree\/shut\/: .*left out/);
        assert.equal(JSON.parse(result.stdout).total.raw, 3);
    });
});

describe("du's output", () => {
    it("leaves a folder only what its line has beyond its files'", () => {
        assert.deepEqual(sizesOf(sample('du-ab/tree.txt')), {
            '[itself]': 4096,
            'read me.txt': 1290,
            'src > [itself]': 4096,
            'src > lexer.c': 5120,
            'src > parser.c': 18204,
            'src > util > [itself]': 4096,
            'src > util > str.h': 731,
        });
        assert.equal(warningsOf(sample('du-ab/tree.txt')), '');
    });

    for (const [name, input, total, warning] of [
        ['numbers that look like KiB', sample('du-ak/tree.txt'), 48, /^$/],
        [
            'the units of du -h',
            '1.5K\td/a\n2,0M\td/b\n512\td/c\n2.0M\td\n',
            1536 + 2 ** 21 + 512,
            /^$/,
        ],
        ['a grand total', '701\ta\n2000\tb\n2701\ttotal\n', 2701, /^$/],
        [
            'a column of times',
            '701\t2031-05-17 09:30\t./a\n4797\t2031-05-17 09:30\t.\n',
            4797,
            /^$/,
        ],
        ['spaces for tabs', '701     ./a, "b" 2\n4797    .\n', 4797, /^$/],
        [
            'an error among the lines',
            '701\t./a\ndu: cannot read\n4797\t.\n',
            4797,
            /:2: .*skipped 1/,
        ],
    ]) {
        it(`is read with ${name}`, () => {
            assert.equal(weigh(['-'], { input }).total.raw, total);
            assert.match(warningsOf(input), warning);
        });
    }

    it('has the unit that --from names', () => {
        assert.deepEqual(sizesOf('4\t./a\n4\t.\n', '--from=du-ab'), { a: 4 });
        assert.deepEqual(sizesOf('701\t./a\n701\t.\n', '--from=du-ak'), { a: 701 * 1024 });
        assert.equal(foldedOf('701\t./a\n', '--from=du-ak'), `a ${701 * 1024}\n`);
    });

    it('gives the same sizes in any order', () => {
        const random = seededRandom(7);
        const lines = sample('du-ab/tree.txt').toString().trimEnd().split('\n');
        for (let round = 0; round < 5; round++) {
            const shuffled = lines.map((line) => [random(), line]).sort(([a], [b]) => a - b);
            assert.deepEqual(
                sizesOf(shuffled.map(([, line]) => line).join('\n')),
                sizesOf(lines.join('\n')),
            );
        }
    });
});

describe('a table', () => {
    for (const [name, input] of [
        ['no header', 'src/a.c,1500\nsrc/b.c,2000000\n'],
        ['the size first', '1500,src/a.c\n2000000,src/b.c'],
        ['tabs', 'src/a.c\t1500\nsrc/b.c\t2000000\n'],
        ['spaces after its commas', 'src/a.c, 1500\nsrc/b.c, 2000000\n'],
        [
            'quotes, CRLF and a byte-order mark',
            '\ufeff"Path","Size"\r\n"src/a.c","1,500"\r\n"src/b.c","2,000,000"\r\n',
        ],
        ['semicolons and decimal commas', 'Datei;Größe\nsrc/a.c;1,5 kB\nsrc/b.c;2.000.000\n'],
        ['units', 'path\tsize\nsrc/a.c\t1.5 KB\nsrc/b.c\t2MB\n'],
        ['a unit in its header', 'File,Size (kB)\nsrc/a.c,1.5\nsrc/b.c,2000\n'],
        ['a number that another row explains', 'src/a.c,1.500 kB\nsrc/b.c,2.0 MB\n'],
        ['more columns', 'id,Size,owner,Path\n1,1.500E+03,x,src/a.c\n2,2E+06,y,src/b.c\n'],
        [
            'titles, blank rows and a total',
            'Report,2031\n\npath,size\n,\nsrc/a.c,1500\nsrc/b.c,2000000\nTotal,2001500\n',
        ],
        ['a row for the folder', 'src/,2001500\nsrc/a.c,1500\nsrc/b.c,2000000\n'],
        ["Windows' slashes", 'src\\a.c;1 500\n.\\src\\b.c;2 000 000\n'],
        ['a path twice', 'src/a.c,1000\nsrc/b.c,2000000\nsrc/a.c,500\n'],
    ]) {
        it(`is read with ${name}`, () => {
            assert.deepEqual(sizesOf(input), { 'src > a.c': 1500, 'src > b.c': 2_000_000 });
            assert.equal(foldedOf(input), 'src;a.c 1500\nsrc;b.c 2000000\n');
            assert.equal(warningsOf(input), '');
        });
    }

    for (const [input, message] of [
        ['a,10\nb,"1,500 MB"\n', /:2: "1,500 MB" is ambiguous/],
        ['a;1.500 kB\n', /:1: "1.500 kB" is ambiguous/],
        ['a,1.234\n', /:1: "1.234" is ambiguous/],
        ['a,1.5\n', /:1: 1.5 is not a whole number of bytes/],
        ['path,size\na,1,234\n', /:2: .* more fields/],
        ['src/a.c,1,234\n', /:1: .* several numbers/],
        ['a,5\nb,-5\n', /:2: expected a size of 0 or more/],
        ['a,5\nb,9000 PB\n', /:2: sizes add up past the limit/],
        ['path,size\n', /no line with a path and a size/],
        ['a,5\rb,6\r', /carriage return/],
    ]) {
        it(`refuses ${JSON.stringify(input)}`, () => refuse(['size', '-'], message, { input }));
    }

    it('skips a row with no size, except under --strict', () => {
        const input = 'a,5\nb,n/a\nc,6\n';
        assert.match(
            warningsOf(input),
            /:2: expected a path and a size, found "b,n\/a"; skipped 1/,
        );
        refuse(['size', '--strict', '-'], /:2: expected a path and a size/, { input });
    });

    it('keeps a file that is only named total', () => {
        assert.deepEqual(sizesOf('a,500\ntotal,7\n'), { a: 500, total: 7 });
    });
});

describe('the unit', () => {
    const du = '1930\tstore/video\n96\tstore/text\n';

    for (const [title, bytes] of [
        ['megabytes', 3e6],
        ['Size in Kilobytes', 3e3],
        ['size_mb', 3e6],
        ['sizeInKiB', 3072],
        ['gibibytes', 3 * 2 ** 30],
        ['Mbytes', 3e6],
        ['MB', 3e6],
        ['bytes', 3],
        ['Bytes (thousands)', 3e3],
        ['Millions of bytes', 3e6],
    ]) {
        it(`comes from the title ${title}`, () => {
            const input = `path,${title}\na.js,1\nb.js,2\n`;
            assert.equal(weigh(['-'], { input }).total.raw, bytes);
            assert.equal(stderrOf(input), '');
        });
    }

    for (const input of [du, 'path,size\na.js,2026\n', 'path,size (blocks)\na.js,2026\n', '{"name":"a","value":2026}']) {
        it(`is not claimed for ${JSON.stringify(input)}`, () => {
            assert.match(stderrOf(input), /no unit; name it with --countname/);
            assert.equal(JSON.parse(succeed(['--format=json'], { input })).unit, 'units');
            refuse(['size', '-', '--budget', 'total<=1GB'], /needs a unit.*--countname/, { input });
        });
    }

    it('is given by --countname, which is refused where it would do nothing', () => {
        const run = (limit) => flamesvg(['size', '-', '--countname=MiB', `--budget=total<=${limit}`], { input: du });
        assert.deepEqual([run('2026MiB').status, run('2025MiB').status], [0, 1]);
        refuse(['size', '-', '--countname=ms'], /expected a unit of size/, { input: du });
        refuse(['size', '-', '--countname=kB'], /known to be bytes/, { input: 'a.js,1 MB\n' });
    });

    it('is not needed for growth in percent, but is beside bytes', () => {
        const dir = folderWith({ 'old.du': '1000\tstore/video\n', 'old.csv': 'store/video,1 GB\n' });
        const args = (name) => ['size', '-', '--budget=total<=+5%', '--baseline', path.join(dir, name)];
        assert.equal(flamesvg(args('old.du'), { input: du }).status, 1);
        refuse(args('old.csv'), /gives no unit, so it cannot be set beside/, { input: du });
    });
});

describe('numbers beside names are no sizes', () => {
    for (const [name, input] of [
        ['nm', '0000000000003e10 d _DYNAMIC\n0000000000002000 0000000000000004 R _IO_stdin_used\n'],
        ['latencies', 'endpoint,p99_ms\n/api/users,120\n/api/items,85\n'],
        ['latencies with tabs', 'endpoint\tlatency\n/api/users\t120\n/api/items\t85\n'],
        ['settings', 'name,value\ntimeout,30\nretries,5\n'],
        ['allocations', 'allocator,count,size,stack_trace\nMALLOC,1,1000,load;shop.py;3|main\n'],
        ['a log', '12:00:00 INFO request done, 404\n12:00:01 INFO request done, 200\n'],
        ['a histogram', '10\t4\n20\t9\n30\t1\n'],
        ['benchmarks', 'BenchmarkSort-8   \t 1000000\t      1234 ns/op\n'.repeat(3)],
    ]) {
        it(`in ${name}`, () => {
            refuse(['size', '-'], /seems to be.*--from/, { input });
            const { status, stdout } = flamesvg(['--format=json'], { input });
            assert.ok(status === 2 || JSON.parse(stdout).unit === 'samples');
        });
    }

    it('unless --from says so', () => {
        assert.deepEqual(sizesOf('name,value\ntimeout,30\n', '--from=sizes'), { timeout: 30 });
    });
});

it("reads Bloaty's levels, with memory sizes", () => {
    const input = sample('sizes/bloaty.csv');
    assert.equal(sizesOf(input)['.text > parse(char const*, int)'], 900);
    assert.deepEqual(weigh(['-', '--metric=memory'], { input }).total, {
        raw: 1500,
        memory: 5116,
        modules: 1,
    });
    assert.deepEqual(sizesOf(`${input}Total,,5116,1500\n`), sizesOf(input));
    assert.match(foldedOf(input, '--metric=memory'), /^\.bss;buffer 4096$/m);
});

describe("d3's JSON", () => {
    it("takes a parent's value for a total", () => {
        assert.deepEqual(sizesOf(sample('sizes/d3.json')), {
            'app > src > a.js': 300,
            'app > src > b.js': 200,
            'app > lib > c.js': 60,
            'app > lib > [itself]': 40,
        });
    });

    it("adds a parent's value when it cannot be a total, and says so", () => {
        const input = JSON.stringify({ name: 'a', value: 1, children: [{ name: 'b', value: 5 }] });
        assert.deepEqual(sizesOf(input), { 'a > b': 5, 'a > [itself]': 1 });
        assert.match(warningsOf(input), /smaller than its parts/);
    });

    it('keeps fractions in a profile', () => {
        assert.equal(
            foldedOf('[{"name": "a", "value": 0.25}, {"name": "b", "value": 2}]'),
            'a 0.25\nb 2\n',
        );
    });

    it('may be deep', () => {
        const depth = 20_000;
        const input = `${'{"name":"a","children":['.repeat(depth)}{"name":"z","value":3}${']}'.repeat(depth)}`;
        assert.equal(foldedOf(input), `${'a;'.repeat(depth)}z 3\n`);
    });

    it('locates a negative value', () => {
        refuse(['size', '-'], /at byte \d+: expected a value of 0 or more/, {
            input: '{"name":"a","value":-1}',
        });
    });
});

it('draws a list in every layout', () => {
    for (const layout of ['flame', 'icicle', 'treemap']) {
        assert.match(
            succeed(['--layout', layout], { input: sample('sizes/table.csv') }),
            /intro\.mp4 \(1\.43 MiB, 99\.05%/,
        );
    }
});

it('leaves folded stacks to their reader', () => {
    for (const input of [
        'main;a\t5\n',
        'main\t5\n',
        '1234;main;a/b 5\n',
        'main;1 100\n',
        'size;name 5\n',
        'f(a, b) 5\n',
    ]) {
        assert.equal(JSON.parse(succeed(['--format=json'], { input })).unit, 'samples', input);
    }
});
