// --source: which file stands beside a function's lines, and which never does.

import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { chunk, stackTrace } from '../../support/jfr.js';
import { folderOf, linedProfile, numbered } from '../../support/lines.js';
import { flamesvg, refuse, succeed } from '../../support/program.js';

// {name: the source of its first line}, and the warnings.
function sourcesOf(input, folder) {
    const result = flamesvg(['--annotate', '.', '--source', folder, '--format=json'], { input });
    assert.equal(result.status, 0, result.stderr);
    const { functions } = JSON.parse(result.stdout);
    const found = Object.fromEntries(functions.map(({ name, lines }) => [name, lines[0].source]));
    return { found, warnings: result.stderr };
}

const one = (file, line = 2) => linedProfile({ [`main.fire:${line}`]: 1 }, { 'main.fire': file });
const sourceOf = (file, folder) => sourcesOf(one(file), folder).found['main.fire'];

describe('a file is matched by the end of its path', () => {
    const folder = folderOf({
        'fire.go': numbered('top', 3),
        'kiln/fire.go': numbered('kiln', 3),
        'packages/web/src/glaze it.ts': numbered('web', 3),
        'a/same.c': numbered('a', 3),
        'b/same.c': numbered('b', 3),
    });
    const cases = [
        ['/ci/build/kiln/fire.go', 'kiln 2'],
        ['/ci/build/fire.go', 'top 2'],
        ['C:\\work\\kiln\\fire.go', 'kiln 2'],
        ['../x/../kiln/./fire.go', 'kiln 2'],
        ['src/glaze it.ts', 'web 2'],
        ['http://localhost:5173/src/glaze%20it.ts', 'web 2'],
        ['same.c', undefined],
        ['/ci/build/c/same.c', undefined],
    ];
    for (const [file, expected] of cases)
        it(file, () => assert.equal(sourceOf(file, folder), expected));
});

it("a library's file does not take the application's of the same name", () => {
    const files = {
        'main.serve': '/app/server.go',
        'net/http.serve': '/usr/lib/go/src/net/http/server.go',
        'sort.Sort': '/usr/lib/go/src/sort/sort.go',
    };
    const input = linedProfile({ 'net/http.serve:1;main.serve:2;sort.Sort:3': 1 }, files);
    const folder = folderOf({ 'server.go': numbered('mine', 9), 'sort.go': numbered('mine', 9) });
    assert.deepEqual(sourcesOf(input, folder).found, {
        'main.serve': 'mine 2',
        'net/http.serve': undefined,
        'sort.Sort': undefined,
    });
});

it('a file that two paths match equally is shown for neither', () => {
    const input = linedProfile({ 'f:1;g:2': 1 }, { f: '/src/a/util.c', g: '/src/b/util.c' });
    const { found, warnings } = sourcesOf(input, folderOf({ 'util.c': numbered('util', 3) }));
    assert.deepEqual(found, { f: undefined, g: undefined });
    assert.match(warnings, /no one file there matches the end of \/src\/.\/util\.c/);
});

it("Java's files are found from its classes", () => {
    const input = chunk([
        { event: 'jdk.ExecutionSample', stackTrace: stackTrace(['org/kiln/Oven$1.heat']) },
    ]);
    const folder = folderOf({ 'src/main/java/org/kiln/Oven.java': numbered('oven', 99) });
    assert.deepEqual(sourcesOf(input, folder).found, { 'org.kiln.Oven$1.heat': 'oven 7' });
});

it('nothing outside the folder is read, and nothing private inside it', () => {
    const secret = numbered('SECRET', 3);
    const outer = folderOf({ 'key.go': secret, 'in/.env': secret, 'in/.git/config': secret });
    const folder = path.join(outer, 'in');
    symlinkSync('../key.go', path.join(folder, 'link.go'));
    symlinkSync('..', path.join(folder, 'up'));
    const absolute = path.join(outer, 'key.go');
    for (const file of [absolute, '../key.go', 'link.go', 'up/key.go', '.env', '.git/config'])
        assert.equal(sourceOf(file, folder), undefined, file);
});

it('a file that is too short for its lines is not shown', () => {
    const { found, warnings } = sourcesOf(one('a.go', 9), folderOf({ 'a.go': numbered('a', 3) }));
    assert.equal(found['main.fire'], undefined);
    assert.match(warnings, /ends at line 3, and the profile has its line 9; is it another version/);
});

describe('in a V8 profile', () => {
    const callFrame = (functionName, line) => ({
        functionName,
        url: 'file:///srv/kiln/fire.js',
        lineNumber: line - 1,
        columnNumber: 0,
    });
    const positionTicks = [2, 6, 145].map((line) => ({ line, ticks: 1 }));
    const input = JSON.stringify({
        nodes: [
            { id: 1, callFrame: callFrame('load', 1), children: [2, 3] },
            { id: 2, callFrame: callFrame('fire', 5), positionTicks },
            { id: 3, callFrame: { functionName: 'readFileSync', url: 'node:fs' } },
        ],
        samples: [2, 2, 2, 3, 3, 3, 3],
    });
    const listed = (lines) =>
        flamesvg(['--source', folderOf({ 'kiln/fire.js': numbered('js', lines) })], { input });

    it('lines of inlined calls neither hide the source nor stand beside it', () => {
        const { stdout, stderr } = listed(9);
        assert.equal(stderr, '');
        assert.match(stdout, /14\.3% +6 +js 6\n[^]*14\.3% +145\n/);
        assert.doesNotMatch(stdout, /% +2 +js 2/);
        assert.match(listed(4).stderr, /ends at line 4, and the profile has its line 5/);
    });

    it('a function that only calls is shown where it starts', () => {
        assert.match(listed(9).stdout, /^.*\n\nload: .*\nIn .*\n\n.*\n +1 +js 1\n/);
    });
});

it('source reads the same however it was saved', () => {
    const text = '\ufeffone\r\n\tcafé\r\n';
    for (const saved of [text, Buffer.from(text, 'utf16le')])
        assert.equal(sourceOf('a.go', folderOf({ 'a.go': saved })), '    café');
});

it('a listing has the lines around those with weight, and marks its gaps', () => {
    const input = linedProfile({ 'fire:10': 3, 'fire:12': 1, 'fire:50': 4 });
    const text = succeed(['--source', folderOf({ 'app.go': numbered('text', 51) })], { input });
    const rows = [...text.matchAll(/(\d+|\.\.\.)(?: {2}text (\d+))?$/gm)].map((row) => row[1]);
    assert.equal(rows.join(' '), '8 9 10 11 12 13 14 ... 48 49 50 51');
    assert.match(text, /^ +4 +50\.0% +4 +50\.0% +50 {2}text 50$/m);
});

it('--source alone starts with the function that calls the costly library', () => {
    const input = linedProfile(
        { 'main.main:1;main.own:2': 3, 'main.main:1;main.calls:3;sort.Sort:9': 7 },
        { 'sort.Sort': '/usr/lib/go/src/sort/sort.go' },
    );
    const text = succeed(['--source', folderOf({ 'app.go': numbered('text', 9) })], { input });
    assert.deepEqual(text.match(/^\S+(?=: self)/gm), ['main.calls', 'main.own', 'main.main']);
});

it('source stays text in every output', () => {
    const hostile = '```\x1b[2J ##[error]x </pre><script>alert(1)</script>';
    const args = ['--source', folderOf({ 'a.go': `::error::x\n${hostile}\n` })];
    const written = (format) => succeed([...args, '--format', format], { input: one('a.go') });
    for (const format of ['text', 'md', 'json'])
        assert.ok(!/^\s*::error|##\[error/m.test(written(format)) && !written(format).includes('\x1b'));
    assert.match(written('md'), /^````+$/m);
    assert.doesNotMatch(written('html'), /<script>alert/);
});

it('a report holds source only when asked, says so, and holds only what it shows', () => {
    const input = linedProfile({ 'kept:50': 1, 'dropped:150': 1 });
    const folder = folderOf({ 'app.go': numbered('text', 200) });
    const page = succeed(['--format=html', '--source', folder, '--ignore', 'dropped'], { input });
    assert.match(page, /This page holds source code/);
    assert.match(page, />text 50</);
    assert.doesNotMatch(page, />text (1|150)</);
    assert.ok(!page.includes(folder));
    assert.doesNotMatch(succeed(['--format=html'], { input, cwd: folder }), /source code|text 50/);
});

it('a source file is never overwritten', () => {
    const folder = folderOf({ 'a.go': numbered('a', 3) });
    const file = path.join(folder, 'a.go');
    refuse(['--source', folder, '-o', file], /would overwrite/, { input: one('a.go') });
    assert.equal(readFileSync(file, 'utf8'), numbered('a', 3));
    refuse(['--source', path.join(folder, 'none')], /none/, { input: one('a.go') });
});
