// Go programs, against `go tool nm` and their sources.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { before, describe, it } from 'node:test';

import { lacks, project, sizeUnder } from '../../support/native.js';
import { fixture, flamesvg, refuse } from '../../support/program.js';
import { leavesOf, named, sizesByTrail, sum, weigh } from '../../support/sizes.js';

describe('a Go program', { skip: lacks('go') }, () => {
    const { at, run, report } = project({
        'go.mod': 'module example.com/app\ngo 1.18\nrequire example.com/kiln.v2 v1.2.3\nreplace example.com/kiln.v2 => ./kiln\n',
        'main.go': `package main
            import ("embed"; "fmt"; "os"; kiln "example.com/kiln.v2"; "example.com/kiln.v2/glaze")
            //go:embed static
            var static embed.FS
            func main() { fmt.Println(static, glaze.Mix(len(os.Args)), kiln.Fire()) }\n`,
        'static/css/site.css': 'p {}',
        'static/logo.svg': '<svg/>'.repeat(50_000),
        'kiln/go.mod': 'module example.com/kiln.v2\ngo 1.18\n',
        'kiln/fire.go': 'package kiln\n//go:noinline\nfunc Fire() string { return "firing at a thousand degrees" }\n',
        'kiln/glaze/mix.go': 'package glaze\ntype Pot struct{ Size int }\n//go:noinline\nfunc Mix(n int) any { return &Pot{n} }\n',
    });
    before(() =>
        run(`export CGO_ENABLED=0 GOFLAGS=-mod=mod GOPROXY=off
            go build -o app .; go build -ldflags=-s -o stripped .
            go build -buildmode=pie -ldflags=-s -o movable .`),
    );

    it('has the functions that nm gives, even stripped', () => {
        const listed = new Map(
            [...run('go tool nm -size app').matchAll(/ (\d+) [Tt] (.+)$/gm)].map(([, size, name]) => [name, Number(size)]),
        );
        const found = leavesOf(named(report('stripped').modules[0].sources, '.text')).filter(({ name }) => listed.has(name));
        const equal = found.filter(({ name, raw }) => listed.get(name) === raw);
        // The others are wrappers, which the runtime names after what they wrap.
        assert.ok(equal.length > listed.size * 0.8 && equal.length > found.length * 0.95);
        assert.equal(named(found, 'main.main').raw, listed.get('main.main'));
        assert.equal(flamesvg(['size', at('stripped')]).stderr, '');
    });

    for (const file of ['app', 'stripped']) {
        it(`${file} has packages, modules and types, and little without a name`, () => {
            const whole = report(file);
            const leaves = leavesOf(whole.modules[0]);
            assert.ok(named(whole.packages, 'runtime').raw > whole.total.raw / 5);
            assert.equal(named(whole.packages, 'example.com/kiln.v2').raw, sum(leaves.filter(({ name }) => name.startsWith('example.com/kiln')), 'raw'));
            assert.ok(sizeUnder(whole, ['.rodata', 'example.com/kiln.v2/glaze', 'example.com/kiln.v2/glaze.Pot']) > 0);
            assert.ok(sum(leaves.filter(({ name }) => name.startsWith('[')), 'raw') < whole.total.raw * 0.15);
        });

        it(`${file} is divided by module and file`, () => {
            const byFile = report(file, '--by=file');
            assert.ok(sizeUnder(byFile, ['example.com/kiln.v2', 'glaze', 'mix.go']) > 0);
            assert.ok(sizeUnder(byFile, ['example.com/kiln.v2', 'fire.go', '[strings and constants]']) >= 28);
            assert.ok(sizeUnder(byFile, ['std', 'fmt', 'print.go']) > 10_000);
            assert.equal(named(byFile.packages, 'std').copies[0].version, run('go env GOVERSION').trim());
        });
    }

    for (const file of ['app', 'stripped', 'movable']) {
        it(`${file} has its embedded files`, () => {
            assert.equal(named(report(file).packages, 'go:embed').raw, 300_004);
            assert.deepEqual(report(file, '--by=file').largest[0], { name: 'go:embed/static/logo.svg', raw: 300_000 });
        });
    }

    it('takes no types for embedded files, in a program with thousands of them', () => {
        const whole = report(`${run('go env GOROOT').trim()}/bin/go`);
        for (const { name } of leavesOf(whole.modules[0]).filter(({ name }) => name.startsWith('go:embed'))) {
            assert.match(name, /^go:embed [\w./-]+$/);
        }
    });
});

describe("Go's tables", () => {
    const file = fixture('binaries/tiny-go.elf');

    it('give functions their code and their records', () => {
        const report = weigh([file]);
        const sizes = sizesByTrail(report.modules[0]);
        assert.equal(sizes['.text > main > main.main'], 20);
        assert.equal(sizes['.gopclntab > main > main.main'], 'main.main\0'.length + 3 + 8 + 48);
        assert.equal(sizes['.rodata > example.com/kiln/glaze > example.com/kiln/glaze.Pot'], 64);
        assert.equal(named(report.packages, 'example.com/kiln').copies[0].version, 'v1.2.3');
    });

    it('get a located error when damaged', () => {
        const input = readFileSync(file);
        const table = input.indexOf(Buffer.from('f1ffffff', 'hex'));
        input.writeUInt32LE(1 << 30, table + 8);
        refuse(['size', '-'], new RegExp(`at byte ${table}: .* Go's table of functions is damaged`), { input });
    });
});
