import assert from 'node:assert/strict';
import { test } from 'node:test';

import {
    answerOf,
    costsIn,
    costsOf,
    cpuprofileOf,
    foldedOf,
    perfScriptOf,
    randomStacks,
} from '../../support/answers.js';
import { pprof } from '../../support/history.js';
import { seededRandom, succeed } from '../../support/program.js';

const PROFILE = 'main;parse;lex 300\nmain;parse;parse;lex 100\nmain;draw 1500\nmain 100\n';
const textOf = (args, input = PROFILE) => succeed(['--format', 'text', ...args], { input });

test('the table gives self and total, and counts recursion once', () => {
    assert.equal(
        textOf([]),
        `Total: 2,000 samples
- draw is the hottest function, with 75.0% (1,500 samples) in its own code.

 Self  Self %  Total  Total %  Function
1,500   75.0%  1,500    75.0%  draw
  400   20.0%    400    20.0%  lex
  100    5.0%  2,000   100.0%  main
    0    0.0%    400    20.0%  parse
`,
    );
});

test('JSON has the documented shape', () => {
    assert.deepEqual(answerOf(['--top', '1'], PROFILE), {
        schema: 1,
        kind: 'profile',
        metric: 'samples',
        unit: 'samples',
        total: 2000,
        functions: [{ name: 'draw', self: 1500, total: 1500 }],
        labels: {},
        findings: [
            {
                kind: 'hottest',
                function: 'draw',
                fraction: 0.75,
                text: 'draw is the hottest function, with 75.0% (1,500 samples) in its own code.',
            },
        ],
    });
});

test('random profiles agree with the definition, whatever the order of their lines', () => {
    for (let seed = 1; seed <= 20; seed++) {
        const stacks = randomStacks(seededRandom(seed));
        assert.deepEqual(costsIn(answerOf([], foldedOf(stacks))), costsOf(stacks), `seed ${seed}`);
    }
});

test('a deep recursion needs no deep call stack', () => {
    const input = `main;${'f;g;'.repeat(200_000)}leaf 500\n`;
    assert.deepEqual(costsIn(answerOf([], input)).g, { self: 0, total: 500 });
    assert.equal(
        succeed(['--fold', 'recursion', '--format', 'folded'], { input }),
        'main;f;g;leaf 500\n',
    );
});

test('--top says what it left out', () => {
    assert.match(textOf(['--top', '1']), /draw\n\n3 more functions; --top 4 lists them all/);
});

test('inlined and compiled copies are one function, and the kernel has its own', () => {
    const { functions } = answerOf([], 'f_[j] 4\nf_[i] 3\nf 2\nf_[k] 1\n');
    assert.deepEqual(functions, [
        { name: 'f', self: 9, total: 9 },
        { name: 'f', package: 'kernel', self: 1, total: 1 },
    ]);
});

test('one name in two files is two functions', () => {
    const input = cpuprofileOf([[['init', 'a.js']], [['init', 'a.js']], [['init', 'b.js']]]);
    const { functions } = answerOf(['--metric', 'samples'], input);
    assert.deepEqual(
        functions.map(({ file, self }) => [file, self]),
        [
            ['a.js', 2],
            ['b.js', 1],
        ],
    );
});

test('threads are a breakdown, not functions', () => {
    const input = perfScriptOf([
        ['web', 1, 'main;serve'],
        ['web', 2, 'main;serve'],
        ['gc', 3, 'sweep'],
    ]);
    const answer = answerOf([], input);
    assert.deepEqual(Object.keys(costsIn(answer)).sort(), ['main', 'serve', 'sweep']);
    assert.deepEqual(answer.labels.thread, { web: 2, gc: 1 });
    assert.match(textOf([], input), /Share {2}thread\n +2 +66\.7% {2}web\n +1 +33\.3% {2}gc\n/);
});

test('--factor and --countname apply exactly', () => {
    const args = ['--factor', '0.001', '--countname', 'kilocycles', '--format', 'json'];
    const json = succeed(args, { input: 'f 123456789012345678\n' });
    assert.match(json, /"total": ?123456789012345\.678/);
    assert.equal(JSON.parse(json).unit, 'kilocycles');
});

test('names stay text in Markdown and on a terminal', () => {
    const input = 'a|b`<img>\x1b[2J 500\n';
    const markdown = succeed(['--from=folded', '--format', 'md'], { input });
    assert.match(markdown, /^\| 500 \| 100\.0% \| 500 \| 100\.0% \| `` ?a\\\|b`<img>.\[2J ?`` \|/m);
    assert.ok(!(markdown + textOf(['--from=folded'], input)).includes('\x1b'));
});

test('a sandwich lists callers and callees, cut at the outermost call', () => {
    const input = 'a;f;x 100\nb;f;f;y 200\nb;f 50\nf 150\nc 500\n';
    const text = textOf(['--sandwich', '^f$'], input);
    assert.match(text, /With --sandwich \^f\$, 50\.0% of the profile remains/);
    assert.match(
        text,
        /Caller\n +250 +50\.0% +b\n +150 +30\.0% +\[no caller\]\n +100 +20\.0% +a\n/,
    );
    assert.match(text, /Callee\n +200 +40\.0% +\[self\]\n +200 +40\.0% +f\n +100 +20\.0% +x\n/);
});

test("a label's rows add up, with one for the samples that lack it", () => {
    const input = pprof({ samples: 'count' }, [
        ['a', [30], { region: 'eu' }],
        ['b', [10]],
    ]);
    assert.match(textOf([], input), /30 +75\.0% +eu\n +10 +25\.0% +\[no region\]\n/);
});

test('thread ids get a table only where names do not tell the threads apart', () => {
    const threads = (second) =>
        `io 7 1.0: 1 cycles:\n\t1 a (/app)\n\n${second} 8 2.0: 1 cycles:\n\t1 a (/app)\n\n`;
    assert.doesNotMatch(textOf([], threads('ui')), /tid/);
    assert.match(textOf([], threads('io')), /Share +tid/);
});

test("a function in two libraries has the same package whatever the samples' order", () => {
    const frames = ['/lib/liba.so', '/lib/libb.so'].map(
        (library) => `ob=${library}\nfl=hash.h\nfn=mix\n1 5\n`,
    );
    const functionsOf = (parts) =>
        answerOf([], `# callgrind format\nevents: Ir\n${parts.join('')}`).functions;
    const want = [{ name: 'mix', file: 'hash.h', package: 'liba', self: 10, total: 10 }];
    assert.deepEqual(functionsOf(frames), want);
    assert.deepEqual(functionsOf(frames.reverse()), want);
});
