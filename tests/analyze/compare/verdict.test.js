// What `diff` concludes, and which function it names.

import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';

import { answerOf, diffOf, perfScriptOf, stacksOf } from '../../support/answers.js';
import { framesOf } from '../../support/pictures.js';
import { flamesvg, refuse, scratchDir, succeed } from '../../support/program.js';

/** Unchanged work, so that the functions agree on the machine's speed. */
const REST = { 'main;read': 900, 'main;sort': 1100, 'main;write': 1000, 'main;log': 700 };
const foldedOf = (stacks, speed = 1) =>
    Object.entries(stacks)
        .map(([stack, count]) => `${stack} ${Math.round(count * speed)}\n`)
        .join('');
const changeOf = (before, after) =>
    diffOf(foldedOf({ ...REST, ...before }), foldedOf({ ...REST, ...after }));

function folderOf(runs) {
    const folder = scratchDir();
    runs.forEach((run, i) => writeFileSync(path.join(folder, `${i}.folded`), run));
    return folder;
}

const runsAt = (speeds, stacks = REST) => folderOf(speeds.map((speed) => foldedOf(stacks, speed)));
const STEADY = [1, 1.01, 0.99, 1.005, 0.995];

function judge(args, limit = '5') {
    const { status, stdout, stderr } = flamesvg([...args, '--format=json', '--fail-above', limit]);
    assert.ok(status < 2, stderr);
    const answer = JSON.parse(stdout);
    assert.equal(status, Number(answer.verdict === 'regressed'));
    return { ...answer, stderr };
}

const namesOf = (causes) => causes.map(({ name }) => name);
const spread = (prefix, count, each) =>
    Object.fromEntries(Array.from({ length: count }, (_, i) => [`${prefix}${i}`, each]));

describe('the cause', () => {
    const cases = [
        [
            'is the function whose own loop grew',
            { 'main;a;hot': 300 },
            { 'main;a;hot': 1200 },
            'hot',
        ],
        [
            'holds a cost that is spread over many callees',
            { 'main;check': 100 },
            { 'main;check': 100, ...spread('main;check;build;part', 40, 25) },
            'build',
        ],
        [
            "is the application's, at the border of a library",
            { 'main;main.check': 100 },
            {
                'main;main.check': 100,
                'main;main.check;regexp.MustCompile;regexp/syntax.Parse': 900,
                'main;main.check;regexp.MustCompile': 50,
            },
            'main.check',
        ],
        [
            "is the application's, though the library's growth is lost in its weight",
            { 'main;main.check': 3000 },
            { 'main;main.check': 3000, 'main;main.check;regexp.MustCompile;regexp.compile': 600 },
            'main.check',
        ],
        [
            'comes before its caller, which grew a little too',
            { 'main;a': 10, 'main;a;hot': 10 },
            { 'main;a': 200, 'main;a;hot': 1500 },
            'hot a',
        ],
        [
            'is a function that was extracted and grew',
            { 'main;f': 700 },
            { 'main;f': 10, 'main;f;part': 1900 },
            'part',
        ],
        [
            'is the one caller that calls a helper more',
            { 'main;a': 2000, 'main;a;helper;inner': 100, 'main;b;helper;inner': 200 },
            { 'main;a': 2000, 'main;a;helper;inner': 1900, 'main;b;helper;inner': 200 },
            'a',
        ],
        [
            'is the helper, if it grew for every caller',
            { 'main;a': 300, 'main;a;helper': 300, 'main;b;helper': 100 },
            { 'main;a': 300, 'main;a;helper': 1200, 'main;b;helper': 400 },
            'helper',
        ],
        [
            'is found through recursion',
            { 'main;walk;walk;visit': 100, 'main;walk;visit': 100, 'main;walk': 400 },
            { 'main;walk;walk;visit': 700, 'main;walk;visit': 700, 'main;walk': 400 },
            'visit',
        ],
        [
            'is each of several, and not their caller',
            { 'main;a': 200, 'main;b': 200, 'main;c': 200 },
            { 'main;a': 1000, 'main;b': 900, 'main;c': 800 },
            'a b c',
        ],
        [
            'is the caller of callees that each stay below the limit',
            { 'main;serve': 100 },
            { 'main;serve': 100, ...spread('main;serve;step', 5, 140) },
            'serve',
        ],
        [
            'is a function at any of its lines',
            { 'main;f (a.py:10)': 100, 'main;f (a.py:11)': 200 },
            { 'main;f (a.py:11)': 100, 'main;f (a.py:12)': 1200 },
            'f_(a.py)',
        ],
        [
            'is a function that was renamed and grew',
            { 'main;old;x': 200, 'main;old': 20, 'main;x': 300 },
            { 'main;young;x': 200, 'main;young': 900, 'main;x': 300 },
            'young',
        ],
    ];
    for (const [name, before, after, causes] of cases)
        test(name, () => {
            const want = causes.split(' ').map((cause) => cause.replace('_', ' '));
            const worse = judge(changeOf(before, after));
            assert.deepEqual([worse.verdict, namesOf(worse.causes)], ['regressed', want]);
            const better = judge(changeOf(after, before));
            assert.deepEqual([better.verdict, better.savings.length], ['improved', want.length]);
        });

    test('has its weights, interval, path and sentence', () => {
        const { causes, savings, gates, stderr } = judge(
            changeOf({ 'main;a;hot': 300, 'main;b': 1000 }, { 'main;a;hot': 1200, 'main;b': 100 }),
        );
        const [{ low, high, text, ...cause }] = causes;
        assert.deepEqual(cause, {
            name: 'hot',
            before: 300,
            after: 1200,
            path: ['main', 'a', 'hot'],
        });
        assert.ok(low > 0 && low < 900 && high > 900, `${low} to ${high}`);
        assert.match(text, /^hot grew from 300 to 1,200 samples, by 18\.0% .*, under main > a\.$/);
        assert.match(savings[0].text, /^b fell from 1,000 to 100 samples/);
        assert.equal(stderr, `flamesvg: gate failed: ${text}\n`);
        assert.deepEqual(gates, [
            { rule: 'fail-above', subject: 'hot', limit: 5, actual: 18, passed: false },
            { rule: 'fail-above', subject: 'total', limit: 5, actual: 0, passed: true },
        ]);
    });

    test('says where a path or another cause holds only a part', () => {
        const textsOf = (...sides) => judge(changeOf(...sides)).causes.map(({ text }) => text);
        const [helper] = textsOf(
            { 'main;a;helper': 300, 'main;b;helper': 200 },
            { 'main;a;helper': 1200, 'main;b;helper': 800 },
        );
        assert.match(helper, /^helper grew .*, most of all under main > a\.$/);
        const [, caller] = textsOf(
            { 'main;a': 150, 'main;a;hot': 150 },
            { 'main;a': 550, 'main;a;hot': 2150 },
        );
        assert.match(caller, /^a grew .* by 60\.0% .*without the other functions listed, by 10\.0%/);
    });

    test('cannot have fallen by more than it weighed', () => {
        const [{ low }] = judge(changeOf({ 'main;gone': 900 }, {})).savings;
        assert.equal(low, -900);
    });

    test('is not hidden by shares', () => {
        const args = diffOf(foldedOf(REST), foldedOf({ ...REST, 'main;sort': 3300 }, 3));
        const { causes, savings } = judge([...args, '--normalize'], '50');
        assert.deepEqual([namesOf(causes), savings], [['sort'], []]);
        assert.ok(Math.abs(causes[0].after / causes[0].before - 3) < 0.01);
        assert.equal(
            judge([...diffOf(foldedOf(REST), foldedOf(REST, 3)), '-n']).verdict,
            'unchanged',
        );
    });
});

describe('nothing fails for', () => {
    const cases = [
        ['a renamed function', { 'main;check': 900 }, { 'main;verify': 950 }],
        ['a move to another file', { 'main;f (a.py:1)': 900 }, { 'main;f (b.py:7)': 900 }],
        ['shifted lines', { 'main;f (a.py:1)': 900 }, { 'main;f (a.py:9)': 900 }],
        [
            'a renamed class',
            { 'main;Old.run;Old.step': 900, 'main;Old.run': 300 },
            { 'main;New.run;New.step': 900, 'main;New.run': 300 },
        ],
        ['an extracted function', { 'main;f': 1000 }, { 'main;f': 100, 'main;f;part': 900 }],
        ['one that is heavier by chance', { 'main;f': 800 }, { 'main;f': 250, 'main;f;part': 800 }],
        ['a new wrapper', { 'main;f': 1000 }, { 'main;wrap;f': 1000, 'main;wrap': 5 }],
        ['a function that is inlined', { 'main;f': 100, 'main;f;part': 900 }, { 'main;f': 1000 }],
        [
            'threads that idle more',
            { 'start_thread;epoll_wait': 300 },
            { 'start_thread;epoll_wait': 900 },
        ],
    ];
    for (const [name, before, after] of cases)
        test(name, () => {
            const { causes, savings } = judge(changeOf(before, after));
            assert.deepEqual([causes, savings], [[], []]);
        });

    test('a helper that is renamed along with some of its callers', () => {
        const args = diffOf(
            foldedOf({ 'main;rank;score': 12, 'main;audit;score': 4, 'main;rest': 30 }),
            foldedOf({ 'main;rank;rate': 8, 'main;verify;rate': 15, 'main;rest': 30 }),
        );
        assert.match(succeed([...args, '--format=text']), /score seems to be rate/);
    });

    test('an anonymous function on another line, which is not mentioned', () => {
        const args = changeOf({ 'main;<listcomp>:24': 900 }, { 'main;<listcomp>:26': 900 });
        assert.match(succeed([...args, '--format=text']), /^Unchanged/);
        assert.doesNotMatch(succeed([...args, '--format=text']), /seems/);
    });

    const unnamed = {
        'a line': (n) => `main;<genexpr>:${n}`,
        'a line and a column': (n) => `main;(anonymous) app.js:${n}:10`,
        'a serial number': (n) => `main;main.serve.func${n}`,
    };
    for (const [kind, stackOf] of Object.entries(unnamed)) {
        const from = (first, weights) =>
            Object.fromEntries(weights.map((weight, i) => [stackOf(first + i), weight]));
        const nameOf = (n) => stackOf(n).split(';')[1];

        test(`functions known by ${kind}, which an edit shifts onto their neighbours`, () => {
            const before = from(8, [1500, 150, 700]);
            for (const first of [7, 9, 10, 20]) {
                const same = judge(changeOf(before, from(first, [1450, 160, 720])));
                assert.deepEqual([same.causes, same.savings], [[], []]);
                const slower = judge(changeOf(before, from(first, [1450, 900, 720])));
                assert.deepEqual(namesOf(slower.causes), [nameOf(first + 1)]);
            }
        });

        test(`but not one known by ${kind} that outgrew its neighbour`, () => {
            const { causes } = judge(changeOf(from(8, [100, 2000, 1]), from(8, [20000, 2000])));
            assert.deepEqual(
                causes.map(({ name, before }) => [name, before]),
                [[nameOf(8), 100]],
            );
        });
    }

    test('a rename, which is one row and is mentioned, unless a filter removes it', () => {
        const args = changeOf({ 'main;check': 900 }, { 'main;verify': 950 });
        const row = answerOf(args).functions.find(({ name }) => name === 'verify');
        assert.deepEqual([row.before.self, row.after.self], [900, 950]);
        assert.match(succeed([...args, '--format=text']), /check seems to be verify now/);
        assert.doesNotMatch(succeed([...args, '--format=text', '--hide=verify']), /check|verify/);
        assert.ok(stacksOf(args).includes('main;check 900 0'));
    });
});

test('a leaf with another name and twice the weight is no rename', () => {
    const { functions } = judge(diffOf('a;b 30\na;gone 10\n', 'a;b 60\na;fresh 20\n'));
    assert.deepEqual(namesOf(functions), ['b', 'fresh', 'gone', 'a']);
});

describe('runs', () => {
    test('are the files of a folder, or stand around --vs, and weights are their means', () => {
        const [before, after] = [
            folderOf(['a 10\n', 'a 20\nb 3\n', 'a 30\n']),
            folderOf(['a 5\n', 'a 6\n']),
        ];
        writeFileSync(path.join(before, '.hidden'), 'no profile');
        mkdirSync(path.join(before, 'more'));
        const answer = answerOf(['diff', before, after]);
        assert.deepEqual(
            [answer.runs, answer.before, answer.after],
            [{ before: 3, after: 2 }, 21, 5.5],
        );
        const files = [0, 1, 2].map((run) => path.join(before, `${run}.folded`));
        assert.deepEqual(answerOf(['diff', ...files, '--vs', after]), answer);
        assert.deepEqual(stacksOf(['diff', before, after]), ['a 20 5.5', 'b 1 0']);
        for (const format of ['text', 'html', 'pprof', 'speedscope'])
            assert.doesNotMatch(succeed(['diff', before, after, '--format', format]), /By .?run\b/);
    });

    test('do not include a picture that was saved beside them', () => {
        const folder = runsAt(STEADY);
        succeed([path.join(folder, '0.folded'), '-o', path.join(folder, 'flame.svg')]);
        refuse(['diff', folder, runsAt(STEADY)], /0\.folded is folded and .*flame\.svg is svg/);
    });

    test('may be many', () => {
        const many = (speed) => runsAt(Array.from({ length: 70 }, (_, i) => speed + (i % 7) / 100));
        const { runs, verdict, before } = judge(['diff', many(1), many(1.1)]);
        assert.deepEqual([runs, verdict, before], [{ before: 70, after: 70 }, 'regressed', 3811]);
    });

    test('need two sides', () => {
        const side = runsAt([1]);
        refuse(['diff', side, side, side], /--vs between/);
        refuse(['diff', side, side, '--vs'], /at least one run/);
        refuse(['diff', side, '--vs', side, '--vs', side], /only two sides/);
        refuse(['diff', side, scratchDir()], /holds no runs/);
        refuse(['diff', side, folderOf(['a 1\n', ''])], /1\.folded is empty/);
    });

    const cases = [
        ['a quiet machine shows that nothing changed', [1.002, 0.99, 1.01, 1, 1], 'unchanged'],
        [
            'a machine that is slow for a while raises no alarm',
            [1, 1.5, 1.5, 1.5, 1.5],
            'inconclusive',
        ],
        ['a change that slows everything does', STEADY.map((speed) => 1.1 * speed), 'regressed'],
        ['one that speeds everything up is seen', STEADY.map((speed) => 0.8 * speed), 'improved'],
    ];
    for (const [name, speeds, verdict] of cases)
        test(name, () => {
            const args = ['diff', runsAt(STEADY), runsAt(speeds)];
            const answer = judge(args);
            assert.deepEqual([answer.verdict, answer.causes, answer.savings], [verdict, [], []]);
            const first = new RegExp(`^(### )?${verdict}:`, 'i');
            for (const format of ['text', 'md'])
                assert.match(flamesvg([...args, '--format', format, '--title=T']).stdout, first);
            assert.match(
                succeed([...args, '--format=html']),
                new RegExp(`</h1>\\s*<p>${verdict}:`, 'i'),
            );
        });

    test('that vary widely still show one function', () => {
        const before = runsAt([1, 1.4, 0.8, 1.2, 1], { ...REST, 'main;hot': 300 });
        const after = runsAt([1.3, 0.9, 1, 1.4, 0.8], { ...REST, 'main;hot': 600 });
        assert.deepEqual(namesOf(judge(['diff', before, after]).causes), ['hot']);
    });
});

describe('on a busy machine', () => {
    const HEAVY = { score: 290, sum: 220, rank: 170, escape: 130, read: 70, rows: 20, log: 10 };
    const BRIEF = spread('import', 30, 0.05);

    /** Measured milliseconds. Waits for the processor stretch all but the brief functions. */
    function traceOf(load, changed = {}) {
        const heavy = Object.entries(HEAVY).map(([name, ms]) => [name, ms * load]);
        let end = 0;
        const events = Object.entries({ ...Object.fromEntries(heavy), ...BRIEF }).map(
            ([name, ms]) => {
                const dur = Math.round(1000 * ms * (changed[name] ?? 1));
                return { name, ph: 'X', pid: 1, tid: 1, ts: (end += dur) - dur, dur };
            },
        );
        return JSON.stringify({ traceEvents: events });
    }

    test('brief functions do not set the speed of a run', () => {
        const before = folderOf([3, 4, 2.5, 1, 1.2].map((load) => traceOf(load)));
        const after = folderOf([2, 4, 3, 1.1, 1].map((load) => traceOf(load, { sum: 2 })));
        assert.deepEqual(namesOf(judge(['diff', before, after]).causes), ['sum']);
        assert.deepEqual(judge(diffOf(traceOf(1), traceOf(1.3))).causes, []);
    });

    test('light functions that vary wildly do not hide a cause in the picture', () => {
        const light = (run) => ({
            ...spread('main;odd', 3, run % 2 ? 2 : 60),
            ...spread('main;even', 3, run % 2 ? 60 : 2),
        });
        const side = (stacks) =>
            folderOf(
                STEADY.map((speed, run) => foldedOf({ ...stacks, ...light(run) }, 1000 * speed)),
            );
        const frames = framesOf(succeed(['diff', side(REST), side({ ...REST, 'main;sort': 2000 })]));
        const fillOf = (name) => frames.find((frame) => frame.name === name).fill;
        assert.notEqual(fillOf('sort'), fillOf('read'));
    });

    test('a wait that falls on a light function is no cause, if others are as uneven', () => {
        const uneven = { score: 0.85, sum: 1.1, rank: 0.8, escape: 1.2, read: 0.7, rows: 3.5 };
        assert.deepEqual(judge(diffOf(traceOf(1), traceOf(1, uneven))).causes, []);
        const quiet = judge(diffOf(traceOf(1), traceOf(1, { rows: 3.5 })));
        assert.deepEqual(namesOf(quiet.causes), ['rows']);
    });

    test('few samples still tell the speeds, where those differ widely', () => {
        const few = { 'main;a': 12, 'main;b': 10, 'main;c': 9, 'main;d': 8, 'main;hot': 12 };
        const before = runsAt([2, 0.5, 1, 1.6, 0.6], few);
        const after = runsAt([0.6, 1.8, 1.2, 0.5, 1.6], { ...few, 'main;hot': 48 });
        assert.deepEqual(namesOf(judge(['diff', before, after]).causes), ['hot']);
    });
});

describe('an inconclusive result', () => {
    const args = diffOf('a 5000\nb 5000\n', 'a 5400\nb 5500\n');

    test('never says that it passed, but what would show a change', () => {
        for (const format of ['text', 'md', 'html']) {
            const { status, stdout, stderr } = flamesvg([
                ...args,
                ...['--fail-above=5', '--format', format],
                ...(format === 'html' ? ['--no-javascript'] : []),
            ]);
            assert.equal(status, 0);
            assert.doesNotMatch(stdout + stderr, /passed/i);
            assert.match(stdout, /could have shown a change of \d+.*About \d+ runs on each side/);
            assert.match(stdout, /typical 12%.*unknown kind.*no way to judge/);
        }
    });
});

describe('a change within noise is drawn as none', () => {
    const args = changeOf(
        { 'main;sliver': 2, 'main;hot': 300, 'main;gone': 2 },
        { 'main;sliver': 6, 'main;hot': 1200 },
    );
    const NEUTRAL = 'read';
    for (const options of [[], ['--fail-above', '100'], ['--format', 'html']])
        test(`with ${options.join(' ') || 'no options'}`, () => {
            const drawn = succeed([...args, ...options]);
            const fillOf = (name) => framesOf(drawn).find((frame) => frame.name === name).fill;
            for (const name of ['sliver', 'gone'])
                assert.equal(fillOf(name), fillOf(NEUTRAL), name);
            assert.notEqual(fillOf('hot'), fillOf(NEUTRAL));
            assert.match(drawn, /same, or noise</);
        });
});

describe('a gate', () => {
    const callgrindOf = (cost) => `events: Ir\nfn=serve\n1 ${cost}\nfn=rest\n1 600000\n`;
    const exact = (cost) => diffOf(callgrindOf(400_000), callgrindOf(cost));

    test('compares exact data exactly', () => {
        assert.equal(judge(exact(400_100), '0.01').verdict, 'unchanged');
        const { verdict, causes } = judge(exact(400_101), '0.01');
        assert.deepEqual([verdict, causes[0].low, causes[0].high], ['regressed', 101, 101]);
        assert.equal(answerOf(exact(399_999)).verdict, 'improved');
        const thrice = folderOf(Array(3).fill(callgrindOf(400_001)));
        assert.equal(
            judge(['diff', thrice, folderOf([callgrindOf(400_001)])], '0').verdict,
            'unchanged',
        );
    });

    test('gives instructions per request with --factor', () => {
        const { before, after, stderr } = judge([...exact(400_001), '--factor=0.001'], '0');
        assert.deepEqual([before, after], [1000, 1000.001]);
        assert.match(stderr, /serve grew from 400 to 400\.001 instructions/);
    });

    test('takes fractions for no counts', () => {
        assert.equal(judge(diffOf('a 1.5\nb 2.25\n', 'a 6.0\nb 7.25\n')).verdict, 'regressed');
    });

    test('gains no certainty from normalizing', () => {
        const args = [...diffOf('a 10\nb 10\n', 'a 7000\nb 3000\n'), '-n'];
        assert.equal(judge(args).verdict, 'inconclusive');
    });

    test('lets growth below its limit pass', () => {
        const args = changeOf({ 'main;hot': 300 }, { 'main;hot': 1200 });
        assert.notEqual(judge(args, '30%').verdict, 'regressed');
        refuse([...args, '--fail-above', 'lots'], /expected a percentage/);
    });

    test('refuses input that is cut off, of which a comparison warns', () => {
        const args = diffOf(foldedOf(REST), foldedOf(REST).slice(0, 35));
        refuse([...args, '--fail-above=5'], /after is cut off/);
        const { stdout } = flamesvg([...args, '--format=md']);
        assert.match(stdout, /^Warning: after:.*3: skipped 1 line/m);
        assert.match(stdout, /Part of the later side is missing/);
    });

    test('refuses a count that a full disk cut, but not a missing last newline', () => {
        const whole = `main;${'f'.repeat(4088)} 12345\n`;
        refuse([...diffOf(whole, whole.slice(0, 4096)), '--fail-above=5'], /after is cut off/);
        assert.equal(judge(diffOf(whole, whole.trimEnd())).verdict, 'unchanged');
    });

    test("refuses perf's text that ends within a frame", () => {
        const whole = perfScriptOf(Array(50).fill(['web', 1, 'main;serve']));
        const cut = whole.slice(0, whole.indexOf('serve', whole.length / 2) + 3);
        refuse([...diffOf(whole, cut), '--fail-above', '5'], /is cut off/);
    });

    test('keeps its list short', () => {
        const args = diffOf(foldedOf(REST), foldedOf({ ...REST, ...spread('f', 9, 500) }));
        const { stdout } = flamesvg([...args, '--fail-above=1', '--format=md']);
        assert.equal(stdout.match(/^- `f\d` grew/gm).length, 5);
        assert.match(stdout, /^- And 4 more; --top 9/m);
    });
});

test('--sort total orders functions with their callees', () => {
    const order = (...args) => namesOf(answerOf(args, 'm;a;x 3\nm;a;y 3\nm;b 4\n').functions);
    assert.deepEqual(order('--sort=total'), ['m', 'a', 'b', 'x', 'y']);
    assert.deepEqual(order('--sort=self'), ['b', 'x', 'y', 'm', 'a']);
    const args = [...diffOf('m;a;x 3\nm;b 9\n', 'm;a;x 8\nm;a;y 4\nm;b 3\n'), '--sort=total'];
    assert.deepEqual(namesOf(answerOf(args).functions), ['a', 'b', 'x', 'y', 'm']);
    assert.match(succeed([...args, '--format=text']), /Function.*\n.* a\n.* b\n/);
});

test('a hostile name stays text in a cause, its path and a rename', () => {
    const name = '::error::`x`</details><img src=x>\x1b[31m';
    const args = changeOf(
        { [`${name}0;${name}`]: 100, [`main;${name}1;k`]: 500 },
        { [`${name}0;${name}`]: 2000, [`main;${name}2;k`]: 500 },
    );
    const [markdown, text, html] = ['md', 'text', 'html'].map((format) =>
        flamesvg([...args, '--format', format, '--fail-above', '5']),
    );
    assert.match(markdown.stdout, /^### Regressed: `` ::error[^]*seems to be `` ::error/);
    assert.doesNotMatch(markdown.stdout.replaceAll(/`` .*? ``/g, ''), /<img/);
    assert.doesNotMatch(text.stdout + text.stderr, /^\s*::error/m);
    assert.ok(!(text.stdout + text.stderr).includes('\x1b'));
    assert.doesNotMatch(html.stdout, /<img src=x/);
});
