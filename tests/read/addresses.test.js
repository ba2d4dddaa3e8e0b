import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';

import { convert, stacksOf, summaryOf } from '../support/json-profiles.js';
import { flamesvg, scratchDir, succeed } from '../support/program.js';

const cpuprofile = (...urls) => ({
    nodes: urls.map((url, i) => ({
        id: i,
        callFrame: { functionName: i % 2 ? 'fire' : '', url, lineNumber: 1, columnNumber: 4 },
    })),
    samples: urls.map((_, i) => i),
});

test("no output holds a script's credentials, query or fragment", () => {
    const input = JSON.stringify(
        cpuprofile(
            'https://kiln.example/reset?token=SECRET',
            'https://bob:SECRET@kiln.example/app.js#SECRET',
            'app.js?key=SECRET',
            'data:text/javascript,const key="SECRET"',
            'blob:https://kiln.example/77?SECRET',
        ),
    );
    for (const format of ['svg', 'text', 'md', 'json', 'folded', 'speedscope', 'html'])
        assert.doesNotMatch(convert(input, ['--format', format]), /SECRET/, format);
    const report = convert(input, ['--format', 'html']);
    assert.doesNotMatch(convert(report, ['--format', 'speedscope']), /SECRET/);
    assert.ok(!gunzipSync(flamesvg(['--format', 'pprof'], { input }).bytes).includes('SECRET'));
});

test('the rest of an address stays, and equal ones merge', () => {
    const profile = cpuprofile('', 'https://u@k.example/a.js?v=1', '', 'https://k.example/a.js?v=2');
    const fire = summaryOf(profile).functions.filter(({ name }) => name === 'fire');
    assert.deepEqual(
        fire.map(({ file, total }) => [file, total]),
        [['https://k.example/a.js', 2]],
    );
});

for (const [name, clean] of [
    ['f (https://k.example/a.js?t=(1):10:4)', 'f (https://k.example/a.js:10:4)'],
    ['JS:~f http://u:p@k.example:81/a.js#t:7', 'JS:~f http://k.example:81/a.js:7'],
    ['http://a/x?s -> http://b/y?s', 'http://a/x -> http://b/y'],
    ['f https://k.example/@scope/a.js', 'f https://k.example/@scope/a.js'],
    ['Array#empty?', 'Array#empty?'],
])
    test(`the name ${name}`, () =>
        assert.deepEqual(stacksOf(`main;${name} 1\n`), [`main;${clean} 1`]));

test("a thread that is named by its script's address", () => {
    const trace = [
        { ph: 'M', name: 'thread_name', args: { name: 'https://k.example/w.js?t=SECRET' } },
        { ph: 'X', name: 'fire', ts: 0, dur: 1 },
    ];
    assert.deepEqual(summaryOf(trace).labels.thread, { 'https://k.example/w.js': 1 });
});

test('unnamed functions are told apart by their place', () => {
    const profile = cpuprofile('file:///srv/a.js', '', 'file:///srv/a.js');
    profile.nodes[2].callFrame.lineNumber = 8;
    assert.deepEqual(stacksOf(profile), [
        '(anonymous) a.js:2:5 1',
        '(anonymous) a.js:9:5 1',
        'fire 1',
    ]);
});

test('an unnamed function that moved is still compared with itself', () => {
    const files = [1, 8].map((line) => {
        const [file, profile] = [path.join(scratchDir(), 'p'), cpuprofile('file:///srv/a.js')];
        profile.nodes[0].callFrame.lineNumber = line;
        writeFileSync(file, JSON.stringify(profile));
        return file;
    });
    assert.match(succeed(['diff', ...files, '--format', 'folded']), /^\(anonymous\).* 1 1\n$/);
});
