// Installs from the tarball, the .deb and a clone, and uses what was installed, outside the checkout.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { before, describe, it } from 'node:test';

import { Repository } from '../support/github.js';
import { fixture, flamesvg, program, root, scratchDir, succeed } from '../support/program.js';
import { recipeScripts } from '../support/recipes.js';

const cwd = scratchDir();
const build = path.dirname(program);
const version = succeed(['--version']).trim().split(' ')[1];
const prefix = path.join(cwd, 'prefix');
const env = {
    ...process.env,
    MAKEFLAGS: '-j4',
    PKG_CONFIG_PATH: `${prefix}/lib/pkgconfig`,
    LD_LIBRARY_PATH: `${prefix}/lib`,
};

function run(script) {
    const result = spawnSync('bash', ['-ec', script], { cwd, env, maxBuffer: Infinity });
    assert.equal(result.status, 0, `${script}\n${result.stderr}`);
    return result;
}

const output = (script) => run(script).stdout.toString();
const lines = (script) => output(script).trim().split('\n');

function assertDraws(installed) {
    assert.match(output(`echo 'a;b 3' | ${installed}`), /<title>b \(3 samples, 100\.00%\)/);
}

before(() => {
    run(`tar xf '${build}/flamesvg-${version}.tar.gz' && mv flamesvg-${version} source
        make -C source install PREFIX='${prefix}' CFLAGS=-O0`);
});

it('from the tarball', () => assertDraws('prefix/bin/flamesvg'));

it('from the .deb', () => {
    const deb = `'${build}'/flamesvg_${version}_*.deb`;
    assert.match(output(`dpkg-deb --field ${deb} Depends`), /zlib1g.*libxml2/);
    run(`dpkg-deb --extract ${deb} unpacked`);
    assertDraws('unpacked/usr/bin/flamesvg');
});

it("from a git URL by GitLab's recipe, staged with DESTDIR, and uninstalled without a trace", () => {
    const { install } = recipeScripts('gitlab-ci.yml');
    run(`cd source && git init -q && git add -A
        git -c user.name=test -c user.email=test@example.com commit -qm source
        git tag v${version} && cd ..
        export FLAMESVG_URL='file://${cwd}/source' DESTDIR='${cwd}/stage' CFLAGS=-O0
        ${install.replace(/^apt-get.*/, '')}`);
    assertDraws('stage/usr/local/bin/flamesvg');
    run(`make -C .flamesvg uninstall DESTDIR='${cwd}/stage'`);
    assert.equal(output('find stage ! -type d'), '');
});

it("by Jenkins's recipe, which keeps its clone", () => {
    run(`export CFLAGS=-O0\n${recipeScripts('Jenkinsfile').install}`);
    assertDraws('.flamesvg/build/flamesvg');
});

it('by the action, which builds once', () => {
    const github = new Repository({}, { env: { CFLAGS: '-O0' } });
    const steps = [{ uses: 'OWNER/flamesvg@main' }, { run: 'flamesvg --version' }];
    for (const builds of [true, false]) {
        const job = github.push(steps, 'any');
        assert.equal(job.status, 0, job.log);
        assert.equal(/^CC /m.test(job.log), builds);
        assert.ok(job.log.endsWith(`flamesvg ${version}\n`));
    }
    assert.equal(github.cache.length, 1);
});

describe('the library', () => {
    const flags = '-Wall -Wextra -Wpedantic -Werror';
    const shared = '$(pkg-config --cflags --libs flamesvg)';

    it('exports what its header declares, and nothing else', () => {
        const header = readFileSync(`${prefix}/include/flamesvg.h`, 'utf8');
        const declared = [...header.matchAll(/^FSVG_API .*?(fsvg_\w+)\(/gm)]
            .map((m) => m[1])
            .sort();
        for (const file of ['-D prefix/lib/libflamesvg.so', 'prefix/lib/libflamesvg.a']) {
            const symbols = lines(
                `nm -g --defined-only ${file} | awk 'NF == 3 && $2 != "A" {print $3}'`,
            );
            assert.deepEqual(symbols.map((name) => name.split('@')[0]).sort(), declared);
        }
        assert.match(
            output('readelf -d prefix/lib/libflamesvg.so'),
            /soname: \[libflamesvg\.so\.1\]/,
        );
    });

    const linkings = {
        shared,
        static: '$(pkg-config --static --cflags --libs flamesvg | sed s/-lflamesvg/-l:libflamesvg.a/)',
    };
    for (const [name, linking] of Object.entries(linkings)) {
        it(`builds the example, ${name}`, () => {
            const { stdout, stderr } = run(
                `cc -std=c99 ${flags} '${root}/examples/library/draw.c' ${linking} -o draw && ./draw`,
            );
            assert.match(stdout.toString(), /<title>parse \(42 samples/);
            assert.match(stderr.toString(), /^parse: x 0, width 1200$/m);
        });
    }

    it('gives the same bytes in a C++ host whose locale has a decimal comma', () => {
        run(`c++ ${flags} -xc++ '${root}/tests/install/host.c' ${shared} -o host
            localedef -i de_DE -f UTF-8 ./de_DE.UTF-8`);
        const files = readdirSync(fixture('profiles')).map((format) =>
            fixture(`profiles/${format}/${readdirSync(fixture(`profiles/${format}`))[0]}`),
        );
        for (const file of files) {
            for (const format of ['svg', 'html', 'json', 'text', 'speedscope']) {
                const host = run(`LOCPATH=$PWD LC_ALL=de_DE.UTF-8 ./host ${format} '${file}'`);
                assert.equal(host.stderr.toString(), '0,5');
                const expected = flamesvg(['--format', format, file]).bytes;
                assert.ok(host.stdout.equals(expected), `${file} as ${format}`);
            }
        }
    });
});

it('the man page has every option, and formats without a warning', () => {
    const page = run('MANWIDTH=200 LC_ALL=C man --warnings -l prefix/share/man/man1/flamesvg.1');
    assert.equal(page.stderr.toString(), '');
    for (const command of [[], ['diff'], ['size'], ['history', 'query'], ['history', 'prune']]) {
        for (const [, option] of succeed([...command, '--help']).matchAll(/^.{6}(--[a-z-]+)/gm)) {
            assert.ok(page.stdout.includes(option), option);
        }
    }
});

describe('completion', () => {
    const shells = {
        bash: (line) => `. prefix/share/bash-completion/completions/flamesvg
            COMP_WORDS=(${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
            _flamesvg || true; printf '%s\\n' "\${COMPREPLY[@]}"`,
        fish: (
            line,
        ) => `fish --no-config -c "source prefix/share/fish/vendor_completions.d/flamesvg.fish
            complete -C '${line}'" | cut -f1`,
        zsh: (line) =>
            `zsh -f '${root}/tests/install/complete.zsh' prefix/share/zsh/site-functions '${line}'`,
    };
    const cases = [
        ['flamesvg --layout ic', 'icicle'],
        ['flamesvg --from callg', 'callgrind'],
        ['flamesvg hist', 'history'],
        ['flamesvg history pru', 'prune'],
        ['flamesvg diff --fail-a', '--fail-above'],
        ['flamesvg history prune --dry', '--dry-run'],
    ];
    for (const [shell, complete] of Object.entries(shells)) {
        it(`in ${shell}`, () => {
            for (const [line, word] of cases) assert.deepEqual(lines(complete(line)), [word], line);
        });
    }
});
