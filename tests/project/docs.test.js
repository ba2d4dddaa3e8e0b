// Runs every `sh` block of the manual, page by page, in a copy of examples/, and checks its links.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { program, root, scratchDir } from '../support/program.js';

const pages = readdirSync(path.join(root, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`);
const env = { ...process.env, PATH: path.dirname(program) + path.delimiter + process.env.PATH };
const read = (page) => readFileSync(path.join(root, page), 'utf8');

for (const page of ['README.md', ...pages]) {
    describe(page, () => {
        const cwd = scratchDir();
        cpSync(path.join(root, 'examples'), cwd, { recursive: true });

        for (const [, script] of read(page).matchAll(/^ *```sh\n(.*?)^ *```/gms)) {
            it(script.split('\n')[0], () => {
                const result = spawnSync('sh', ['-ec', script], { cwd, env, maxBuffer: Infinity });
                assert.equal(result.status, 0, `${script}\n${result.stderr}`);
            });
        }

        it('links to files that exist', () => {
            const prose = read(page).replaceAll(/```.*?```|`[^`\n]*`/gs, '');
            for (const [, target] of prose.matchAll(/\]\((?!https?:|#)([^)#]+)/g)) {
                assert.ok(existsSync(path.resolve(root, path.dirname(page), target)), target);
            }
        });
    });
}

it('the README shows what its commands really print', () => {
    const shown = [...read('README.md').matchAll(/^\$ (flamesvg .*)\n((?:[^$`\n].*\n)+)/gm)];
    assert.ok(shown.length > 0);
    for (const [, command, lines] of shown) {
        const cwd = path.join(root, 'examples');
        const { stdout } = spawnSync('sh', ['-c', command], { cwd, env, encoding: 'utf8' });
        for (const line of lines.trim().split('\n')) {
            assert.ok(stdout.includes(line.replace(/\.\.\.$/, '')), line);
        }
    }
});

it('the README lists every page', () => {
    for (const page of pages) assert.ok(read('README.md').includes(`(${page})`), page);
});
