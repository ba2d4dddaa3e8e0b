// No output may replace what the command reads, or a database.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { fixture, flamesvg, program, scratchDir, succeed } from '../support/program.js';

function project() {
    const cwd = scratchDir();
    const at = (name) => path.join(cwd, name);
    const files = {
        'a.folded': 'main;parse 2\n',
        'b.folded': 'main;parse 3\n',
        'links.txt': 'parse\ttitle=Parser\n',
        'palette.map': 'parse->rgb(1,2,3)\n',
        'rules.txt': 'total<=1MB\n',
        'dist/index.html': '<link rel=stylesheet href=app.css><script src=app.js></script>',
        'dist/app.js': 'start()\n//# sourceMappingURL=app.js.map',
        'dist/app.js.map': '{"version":3,"sources":["a.js"],"mappings":"AAAA"}',
        'dist/app.css': 'p{margin:0}',
    };
    fs.mkdirSync(at('dist'));
    for (const [name, text] of Object.entries(files)) fs.writeFileSync(at(name), text);
    fs.copyFileSync(fixture('history/v1.db'), at('app.db'));
    fs.symlinkSync('a.folded', at('soft'));
    fs.linkSync(at('a.folded'), at('hard'));
    fs.symlinkSync('dist', at('site'));
    succeed(['size', 'dist', '-o', 'b.json'], { cwd });
    return cwd;
}

const contents = (cwd) =>
    fs
        .readdirSync(cwd, { recursive: true })
        .filter((name) => fs.statSync(path.join(cwd, name)).isFile())
        .map((name) => [name, fs.readFileSync(path.join(cwd, name), 'latin1')]);

const shell = (command, cwd) =>
    spawnSync('sh', ['-c', `"$0" ${command}`, program], { cwd, encoding: 'utf8' });

describe('refused, with every file left as it was', () => {
    const cwd = project();
    const before = contents(cwd);
    for (const command of [
        'a.folded -o a.folded',
        'b.folded a.folded -o ./dist/../a.folded',
        'a.folded -o soft',
        'a.folded -o hard',
        '-o a.folded <a.folded',
        'a.folded >>a.folded',
        'a.folded -o new.svg --css a.folded',
        'a.folded --nameattr links.txt --format svg -o links.txt',
        'a.folded --cp -o palette.map',
        'a.folded -o app.db',
        'a.folded -o new.svg --css app.db',
        'diff a.folded b.folded -o b.folded',
        'history query app.db --series cpu -o app.db',
        'size dist -o dist/index.html',
        'size dist -o site/index.html',
        'size dist -o dist/app.js',
        'size dist -o new.html --css dist/app.css',
        'size dist/app.js -o dist/app.js.map',
        'size dist --baseline b.json -o b.json',
        'size b.json -o b.json',
        'size dist --budgets rules.txt -o rules.txt',
        '--analyze=html dist -o dist/index.html',
    ]) {
        it(command, () => {
            const { status, stderr } = shell(command, cwd);
            assert.equal(status, 2, stderr);
            assert.match(stderr, /would overwrite/);
            assert.deepEqual(contents(cwd), before);
        });
    }
});

describe('an earlier report inside the build is written again', () => {
    const cwd = project();
    for (const name of ['r.html', 'r.svg', 'r.json', 'r.md', 'r.txt']) {
        it(name, () => {
            const size = ['size', 'dist', '-o', `dist/${name}`];
            succeed(size, { cwd });
            const judged = [...size, '--baseline', 'b.json', '--budget', 'total<=1B'];
            assert.equal(flamesvg(judged, { cwd }).status, 1);
            succeed(size, { cwd });
        });
    }

    it('with its stylesheet', () => {
        const size = ['size', 'dist', '-o', 'dist/r.html', '--css', 'r.css'];
        succeed(size, { cwd });
        succeed(size, { cwd });
        assert.match(fs.readFileSync(path.join(cwd, 'dist/r.html'), 'utf8'), /href="r.css"/);
    });
});

it('with standard error closed, no warning lands in the output', () => {
    const cwd = project();
    const command = 'a.folded --total 1 --nameattr links.txt';
    assert.match(shell(`${command} -o open.svg`, cwd).stderr, /warning/);
    assert.equal(shell(`${command} -o closed.svg 2>&-`, cwd).status, 0);
    const read = (name) => fs.readFileSync(path.join(cwd, name), 'utf8');
    assert.equal(read('closed.svg'), read('open.svg'));
    assert.equal(shell('a.folded >&-', cwd).status, 2);
});
