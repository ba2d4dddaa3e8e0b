import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import {
    answerOf,
    costsOf,
    cpuprofileOf,
    diffOf,
    foldedOf,
    perfScriptOf,
    randomStacks,
    stacksOf,
} from '../../support/answers.js';
import { refuse, seededRandom, succeed } from '../../support/program.js';

const BEFORE = 'main;parse 1000\nmain;draw 2000\nmain;old 500\n';
const AFTER = 'main;parse 1900\nmain;draw 2000\nmain;fresh 100\n';
const changesOf = (args) =>
    answerOf(args).functions.map(({ name, before, after }) => [name, before.self, after.self]);

describe('outputs', () => {
    test('JSON is ordered by the change in self, and keeps removed code', () => {
        const { causes, savings, ...answer } = answerOf(diffOf(BEFORE, AFTER));
        assert.deepEqual([causes[0].name, savings[0].name], ['parse', 'old']);
        assert.deepEqual(
            { ...answer, functions: answer.functions.slice(0, 2) },
            {
                schema: 1,
                kind: 'diff',
                metric: 'samples',
                unit: 'samples',
                before: 3500,
                after: 4000,
                runs: { before: 1, after: 1 },
                verdict: 'regressed',
                functions: [
                    {
                        name: 'parse',
                        before: { self: 1000, total: 1000 },
                        after: { self: 1900, total: 1900 },
                    },
                    {
                        name: 'old',
                        before: { self: 500, total: 500 },
                        after: { self: 0, total: 0 },
                    },
                ],
            },
        );
    });

    test('Markdown leads with the verdict, and folds the table away', () => {
        const [verdict, table] = succeed([...diffOf(BEFORE, AFTER), '--format', 'md']).split(
            '<details>',
        );
        assert.match(verdict, /^### Regressed: `parse` grew by 25.7% .*\n\n- `parse` grew from/);
        assert.equal(
            table,
            `<summary>Total: 3,500 samples before, 4,000 after (+500, +14.3%)</summary>

| Self before | After | Change | Of total | With callees | Function | Note |
|---:|---:|---:|---:|---:|---|---|
| 1,000 | 1,900 | +900 | +25.7% | +900 | \`parse\` |  |
| 500 | 0 | -500 | -14.3% | -500 | \`old\` | removed |
| 0 | 100 | +100 | +2.9% | +100 | \`fresh\` | new |
| 0 | 0 | 0 | 0.0% | +500 | \`main\` |  |

</details>
`,
        );
        assert.match(succeed([...diffOf(AFTER, AFTER), '--format', 'text']), /No function changed/);
    });

    test('two-count lines read back as the same comparison', () => {
        const args = diffOf(BEFORE, AFTER);
        const lines = stacksOf(args);
        assert.deepEqual(lines, [
            'main;draw 2000 2000',
            'main;fresh 0 100',
            'main;old 500 0',
            'main;parse 1000 1900',
        ]);
        assert.deepEqual(answerOf([], lines.join('\n')), answerOf(args));
    });

    test('every layout shows removed code', () => {
        const views = ['--layout=flame', '--layout=icicle', '--layout=treemap', '--sandwich=main'];
        for (const view of views)
            assert.match(succeed([...diffOf(BEFORE, AFTER), view]), /<title>old \(/, view);
    });

    test('each side of a random comparison is its own profile', () => {
        for (let seed = 1; seed <= 10; seed++) {
            const random = seededRandom(seed);
            const sides = { before: randomStacks(random), after: randomStacks(random) };
            const { functions } = answerOf(diffOf(foldedOf(sides.before), foldedOf(sides.after)));
            for (const side of ['before', 'after'])
                assert.deepEqual(
                    Object.fromEntries(functions.map((row) => [row.name, row[side]])),
                    costsOf(sides[side]),
                );
        }
    });

    test('filters apply to both sides', () => {
        const args = [...diffOf(BEFORE, AFTER), '--focus', 'parse'];
        assert.deepEqual(stacksOf(args), ['main;parse 1000 1900']);
        assert.match(
            succeed([...args, '--format', 'text']),
            /28\.6% of the earlier profile and 47\.5% of the later one remain/,
        );
    });
});

describe('normalizing', () => {
    test('compares shares, and the totals come out equal', () => {
        const args = [...diffOf('a 1\nb 1\nc 1\n', 'a 50\nb 25\nc 25\n'), '--normalize'];
        const { before, after, functions } = answerOf(args);
        assert.deepEqual([before, after], [100, 100]);
        for (const row of functions) assert.ok(Math.abs(row.before.self - 100 / 3) < 0.01);
    });

    test('-n rounds two-count lines down, as difffolded.pl does', () => {
        assert.deepEqual(stacksOf([...diffOf('a 2\nb 1\n', 'a 5\nb 5\n'), '-n']), [
            'a 6 5',
            'b 3 5',
        ]);
    });
});

describe('pairing', () => {
    const renamed = [
        ['Cart$$Lambda$14/0x0000000800c01234.run', 'Cart$$Lambda$17/0x0000000800c0ffee.run'],
        ['Cart$$Lambda$14/1831932724.run', 'Cart$$Lambda$9/455659002.run'],
        ['Cart.lambda$add$0', 'Cart.lambda$add$3'],
        ['sort::{lambda(int)#1}::operator()', 'sort::{lambda(int)#2}::operator()'],
        ['app::run::{closure#0}', 'app::run::{closure#1}'],
        ['main.serve.func1', 'main.serve.func2'],
        ['stub 0x7f3a10', 'stub 0x7f99b0'],
    ];
    for (const [was, is] of renamed)
        test(`${was} is ${is}`, () =>
            assert.deepEqual(changesOf(diffOf(`${was} 1\n`, `${is} 3\n`)), [[is, 1, 3]]));

    test('other numbers, and bare addresses, tell functions apart', () => {
        for (const [was, is] of [
            ['sha1', 'sha256'],
            ['0x10', '0x20'],
        ])
            assert.equal(changesOf(diffOf(`${was} 1\n`, `${is} 3\n`)).length, 2);
    });

    test('lambdas that both sides have stay apart', () => {
        const args = diffOf('f.func1 1\nf.func2 2\n', 'f.func1 5\nf.func2 2\n');
        assert.deepEqual(stacksOf(args), ['f.func1 1 5', 'f.func2 2 2']);
    });

    test('-s strips addresses, and without it two-count lines keep them', () => {
        const args = diffOf('f+0x1a;0x10 1\nf+0x2b;0x10 2\n', 'f+0x3c;0x20 4\n');
        assert.deepEqual(stacksOf([...args, '-s']), ['f+0x...;0x... 3 4']);
        assert.equal(stacksOf(args).length, 3);
    });

    const inFiles = (...files) => cpuprofileOf(files.map((file) => [['init', file]]));
    const counted = (before, after) => changesOf([...diffOf(before, after), '--metric', 'samples']);

    test('by name alone where one side has no files', () => {
        assert.deepEqual(counted('init 5\n', inFiles('a.js', 'b.js')), [['init', 5, 2]]);
        assert.deepEqual(counted(inFiles('a.js', 'b.js'), 'init 5\n'), [['init', 2, 5]]);
    });

    test('across checkouts, but not across files', () => {
        const before = inFiles('/v1/x/index.js', '/v1/y/index.js');
        const after = inFiles('/v2/x/index.js', '/v2/x/index.js', '/v2/y/index.js');
        assert.deepEqual(counted(before, after), [
            ['init', 1, 2],
            ['init', 1, 1],
        ]);
        assert.equal(counted(inFiles('a.js'), inFiles('b.js')).length, 2);
    });

    test('across files for a name with a scope, or for several that moved together', () => {
        const moved = (...names) =>
            counted(
                ...['a.js', 'b.js'].map((file) =>
                    cpuprofileOf(names.map((name) => [[name, file]])),
                ),
            ).length;
        assert.deepEqual([moved('Kiln.fire'), moved('fire', 'cool')], [1, 2]);
    });

    test('perf script with its own folded stacks', () => {
        const args = diffOf('web;main;serve 3\n', perfScriptOf([['web', 1, 'main;serve']]));
        assert.deepEqual(stacksOf([...args, '--metric', 'samples']), ['web;main;serve 3 1']);
    });

    test('different units, and comparisons, are refused', () => {
        refuse(diffOf('init 5\n', inFiles('a.js')), /different units.*both have --metric samples/);
        refuse(diffOf('a 1 2\nb 3 4\n', AFTER), /already a comparison/);
        refuse(['diff', '-', '-'], /only one of the two/);
    });
});

test("a folded name with its location in it pairs with another format's name and file", () => {
    const before = 'main (app.js:3);parse (app.js:10) 4\nmain (app.js:3);parse (app.js:11) 1\n';
    const stack = [
        ['main', 'file:///srv/app.js'],
        ['parse', 'file:///srv/app.js'],
    ];
    const args = [...diffOf(before, cpuprofileOf([stack, stack])), '--metric', 'samples'];
    assert.deepEqual(changesOf(args), [
        ['parse', 5, 2],
        ['main', 0, 0],
    ]);
    const ruby = diffOf(
        'each [c function] - (unknown) 3\n',
        cpuprofileOf([[['each [c function]', '(unknown)']]]),
    );
    assert.deepEqual(changesOf([...ruby, '--metric', 'samples']), [['each [c function]', 3, 1]]);
});
