// The shape that docs/architecture.md promises, beyond its layers.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';

import { program, root } from '../support/program.js';

const FOLDERS = 'base model read analyze layout render history job api cmd'.split(' ');
const MOST_FILES = 27;

const build = path.dirname(program);
const files = FOLDERS.flatMap((folder) =>
    readdirSync(path.join(root, folder), { recursive: true }).map((name) => `${folder}/${name}`),
);
const sources = files.filter((name) => name.endsWith('.c'));

it('all headers compile together', () => {
    const includes = files.filter((name) => name.endsWith('.h')).map((name) => `#include "${name}"`);
    const compile = readFileSync(path.join(build, 'flags'), 'utf8').trim();
    assert.ok(includes.length > 100);
    execFileSync('sh', ['-c', `${compile} -Werror -fsyntax-only -xc -`], {
        cwd: root,
        input: includes.join('\n'),
    });
});

it('no folder has more than about 25 C files', () => {
    const counts = new Map();
    for (const folder of sources.map(path.dirname)) counts.set(folder, 1 + (counts.get(folder) ?? 0));
    assert.deepEqual(
        [...counts].filter(([, count]) => count > MOST_FILES),
        [],
    );
});

// The files whose symbols each file uses, as the linker sees them.
function dependencies() {
    const objects = sources.map((name) => name.replace(/c$/, 'o'));
    const symbols = execFileSync('nm', ['-APg', ...objects], { cwd: build, encoding: 'utf8' })
        .trim()
        .split('\n')
        .map((line) => line.split(/:? /));
    const owners = new Map(symbols.filter(([, , kind]) => kind !== 'U').map(([o, name]) => [name, o]));
    const used = new Map(objects.map((object) => [object, new Set()]));
    for (const [object, name, kind] of symbols) {
        if (kind === 'U' && owners.has(name)) used.get(object).add(owners.get(name));
    }
    return used;
}

it('no files call each other in a circle', () => {
    const used = dependencies();
    const done = new Set();
    const circles = [];
    function visit(object, trail) {
        if (trail.includes(object)) circles.push(trail.slice(trail.indexOf(object)).join(' -> '));
        else if (!done.has(object)) {
            for (const next of used.get(object)) visit(next, [...trail, object]);
            done.add(object);
        }
    }
    for (const object of used.keys()) visit(object, []);
    assert.ok([...used.values()].some((set) => set.size > 0));
    assert.deepEqual(circles, []);
});
