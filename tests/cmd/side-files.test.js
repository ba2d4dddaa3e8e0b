// The files of --css and --cp are replaced together with the output, or not at all.

import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';
import { setTimeout } from 'node:timers/promises';

import { program } from '../support/program.js';
import { folderWith } from '../support/sizes.js';

const input = Array.from({ length: 5000 }, (_, i) => `main;f${i} 1\n`).join('');
const oldFiles = { out: 'old', 'out.css': 'old', 'palette.map': 'main->rgb(1,2,3)\n' };

const contents = (cwd) =>
    Object.fromEntries(
        readdirSync(cwd).map((name) => [name, readFileSync(path.join(cwd, name), 'utf8')]),
    );

const failures = {
    'the disk is too full for the stylesheet': [
        'ulimit -f 1; "$0" --css ./out.css -o /dev/null',
        /out.css: File too large/,
    ],
    'the disk is too full for the palette': [
        'ulimit -f 1; "$0" --cp -o /dev/null',
        /palette.map: File too large/,
    ],
    'the disk is too full for the picture': [
        '"$0" --cp --css ./out.css -o /dev/full',
        /No space left/,
    ],
    'the disk is too full for the report': [
        '"$0" --format html --css ./out.css -o /dev/full',
        /No space left/,
    ],
    'the stylesheet has no folder': ['"$0" --cp --css absent/out.css -o out', /absent\/out.css/],
    'the pipe is closed': [
        'exit $( ( ("$0" --cp --css ./out.css; echo $? >&3) | head -c 1 >/dev/null) 3>&1)',
        /^$/,
    ],
};

for (const [name, [script, message]] of Object.entries(failures)) {
    it(`no file changes when ${name}`, () => {
        const cwd = folderWith(oldFiles);
        const { status, stderr } = spawnSync('sh', ['-c', script, program], {
            input,
            cwd,
            encoding: 'utf8',
        });
        assert.match(stderr, message);
        assert.equal(status, 2);
        assert.deepEqual(contents(cwd), oldFiles);
    });
}

it('no file changes or is left behind after Ctrl-C', async () => {
    const cwd = folderWith(oldFiles);
    // Opening a pipe with no reader holds the run after the stylesheet, before any file is replaced.
    const palette = path.join(cwd, 'palette.map');
    rmSync(palette);
    execFileSync('mkfifo', [palette]);
    const child = spawn(program, ['--cp', '--css', 'out.css', '-o', 'out'], { cwd });
    const exited = once(child, 'exit');
    child.stdin.end(input);
    await once(spawn('sh', ['-c', ': >palette.map'], { cwd, timeout: 60_000 }), 'exit');
    while (readdirSync(cwd).length < 5 && child.exitCode === null) await setTimeout(5);
    child.kill('SIGINT');
    assert.deepEqual(await exited, [null, 'SIGINT']);
    rmSync(palette);
    assert.deepEqual(contents(cwd), { out: 'old', 'out.css': 'old' });
});
