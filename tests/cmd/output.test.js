import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';
import { setImmediate } from 'node:timers/promises';

import { program, refuse, scratchDir, succeed } from '../support/program.js';

const input = 'a;b 1\n';
// Small to read and long to write: every line repeats a long name.
const LONG_OUTPUT = JSON.stringify({
    shared: { frames: [{ name: 'x'.repeat(100_000) }] },
    $schema: 'https://www.speedscope.app/file-format-schema.json',
    profiles: [
        {
            type: 'sampled',
            unit: 'none',
            name: '',
            samples: Array.from({ length: 200 }, (_, depth) => Array(depth + 1).fill(0)),
            weights: Array(200).fill(1),
        },
    ],
});

const shell = (script, options) => spawnSync('sh', ['-c', script, program], options);

function folderWithOldFile() {
    const cwd = scratchDir();
    fs.writeFileSync(path.join(cwd, 'out.folded'), 'old', { mode: 0o640 });
    return cwd;
}

function assertUntouched(cwd) {
    assert.deepEqual(fs.readdirSync(cwd), ['out.folded']);
    assert.equal(fs.readFileSync(path.join(cwd, 'out.folded'), 'utf8'), 'old');
}

it('the extension picks the format, unless --format does', () => {
    const cwd = scratchDir();
    const written = (name, ...args) => {
        assert.equal(succeed(['-o', name, ...args], { input, cwd }), '');
        return fs.readFileSync(path.join(cwd, name), 'latin1');
    };
    assert.match(written('a.SVG'), /<svg/);
    assert.match(written('no-extension'), /<svg/);
    assert.match(written('a.html'), /^<!doctype html>/i);
    assert.match(written('a.json'), /"kind": "profile"/);
    assert.match(written('a.speedscope.json'), /speedscope\.app/);
    assert.equal(written('a.pb.gz').slice(0, 2), '\x1f\x8b');
    assert.equal(written('a.svg', '--format', 'folded'), input);
    refuse(['-o', 'a.png'], /rsvg-convert/, { input, cwd });
});

it('a file is replaced through its link, keeping its mode', () => {
    const cwd = folderWithOldFile();
    fs.symlinkSync('out.folded', path.join(cwd, 'link.folded'));
    succeed(['-o', 'link.folded'], { input, cwd });
    assert.equal(fs.readFileSync(path.join(cwd, 'out.folded'), 'utf8'), input);
    assert.equal(fs.statSync(path.join(cwd, 'out.folded')).mode & 0o777, 0o640);
    assert.ok(fs.lstatSync(path.join(cwd, 'link.folded')).isSymbolicLink());
});

it('/dev/stdout is written, not replaced', () => {
    const cwd = folderWithOldFile();
    shell('"$0" --format folded -o /dev/stdout >>out.folded', { input, cwd });
    assert.equal(fs.readFileSync(path.join(cwd, 'out.folded'), 'utf8'), `old${input}`);
});

it('bad input leaves the old file whole', () => {
    const cwd = folderWithOldFile();
    refuse(['-o', 'out.folded'], /empty/, { cwd });
    assertUntouched(cwd);
});

it('a full disk leaves the old file whole', () => {
    const cwd = folderWithOldFile();
    const result = shell('ulimit -f 100; exec "$0" -o out.folded', { input: LONG_OUTPUT, cwd });
    assert.equal(result.status, 2);
    assert.match(result.stderr.toString(), /cannot write out.folded: File too large/);
    assertUntouched(cwd);
    refuse(['-o', '/dev/full'], /No space left/, { input });
    refuse(['-o', 'absent/out.svg'], /cannot write absent\/out.svg/, { input, cwd });
});

it('a closed pipe ends the run quietly, with status 2', () => {
    const script = '("$0" --format folded; echo "status $?" >&2) | head -c 1';
    assert.equal(shell(script, { input: LONG_OUTPUT }).stderr.toString(), 'status 2\n');
});

it('Ctrl-C during a write leaves the old file whole', async () => {
    const cwd = folderWithOldFile();
    const child = spawn(program, ['-o', 'out.folded'], { cwd });
    const exited = once(child, 'exit');
    child.stdin.end(LONG_OUTPUT);
    while (fs.readdirSync(cwd).length === 1 && child.exitCode === null) await setImmediate();
    child.kill('SIGINT');
    assert.deepEqual(await exited, [null, 'SIGINT']);
    assertUntouched(cwd);
});
