import assert from 'node:assert/strict';
import path from 'node:path';
import { describe, test } from 'node:test';

import {
    answerOf,
    costsIn,
    costsOf,
    foldedOf,
    perfScriptOf,
    randomStacks,
    stacksOf,
} from '../../support/answers.js';
import { tooltipsOf } from '../../support/pictures.js';
import { flamesvg, refuse, root, seededRandom, succeed } from '../../support/program.js';

const PROFILE = 'main;parse;lex 30\nmain;parse;log 10\nmain;draw;log 20\nmain;draw 40\n';
const SERVER = 'java.lang.Thread.run;io.netty.Loop.run;io.netty.Pipe.read;shop.Cart.add';

describe('by name', () => {
    const cases = [
        ['--focus parse', PROFILE, ['main;parse;lex 30', 'main;parse;log 10']],
        ['--focus parse --focus log', PROFILE, ['main;parse;log 10']],
        ['--ignore ^l', PROFILE, ['main;draw 40']],
        ['--hide parse|draw', PROFILE, ['main 40', 'main;lex 30', 'main;log 30']],
        ['--focus draw --hide draw', PROFILE, ['main 40', 'main;log 20']],
        ['--focus (?i)LEX', PROFILE, ['main;parse;lex 30']],
        ['--focus (*T).run', 'main;(*T).run 1\nmain 2\n', ['main;(*T).run 1']],
        ['--focus ^.$', 'main;é 1\nmain 2\n', ['main;é 1']],
        ['--focus ^read$', 'a;read_[k] 1\na;reader 2\n', ['a;read_[k] 1']],
        ['--hide _\\[k\\]$', 'a;read_[k] 1\n', ['a 1']],
        ['--reverse', 'a;b;c 1\nx;c 2\n', ['c;b;a 1', 'c;x 2']],
        ['--base b', 'a;b;c;b;d 1\na;b 2\na;bb 4\n', ['b 2', 'b;d 1']],
        ['--base b --base x', 'a;b;x;c 1\na;b 2\n', ['b 2', 'x;c 1']],
        ['--fold recursion', 'm;f;f;f;g 1\nm;f;g 2\n', ['m;f;g 3']],
        ['--fold recursion', 'm;a;b;a;b;a;b;c 1\nm;a;b;a;c 2\n', ['m;a;b;a;c 2', 'm;a;b;c 1']],
        [
            '--fold dependencies',
            `${SERVER};java.util.HashMap.put;java.util.HashMap.hash 5\n`,
            ['java.lang.Thread.run;shop.Cart.add;java.util.HashMap.put 5'],
        ],
        ['--fold dependencies --app ^my', 'my1;a;b;my2;c;d 5\n', ['my1;a;my2;c 5']],
        ['--fold passthrough', `${SERVER} 5\n`, ['java.lang.Thread.run [+2];shop.Cart.add 5']],
        [
            '--fold passthrough --app ^my',
            'a;b;busy;c;my1;my2 90\na;b;busy 10\n',
            ['a [+1];busy 10', 'a [+1];busy;c;my1;my2 90'],
        ],
        ['--fold passthrough --app ^my', 'a;b;my 50\na;c;my 50\n', ['a;b;my 50', 'a;c;my 50']],
        ['--fold recursion,dependencies --app ^m', 'm;m;a;b 1\n', ['m;a 1']],
    ];
    for (const [options, input, want] of cases)
        test(`${options} on ${input.split(' ')[0]}`, () =>
            assert.deepEqual(stacksOf(options.split(' '), input), want));

    test('random profiles agree with the definitions', () => {
        for (let seed = 1; seed <= 10; seed++) {
            const stacks = randomStacks(seededRandom(seed));
            const costs = (...args) => costsIn(answerOf(args, foldedOf(stacks)));
            const hidden = stacks.map((s) => ({ ...s, frames: s.frames.filter((f) => f !== 'a') }));
            const withA = stacks.filter(({ frames }) => frames.includes('a'));
            assert.deepEqual(costs('--focus', 'a'), costsOf(withA));
            assert.deepEqual(
                costs('--ignore', 'a'),
                costsOf(stacks.filter((s) => !withA.includes(s))),
            );
            assert.deepEqual(costs('--hide', 'a'), costsOf(hidden));
            assert.deepEqual(costs('--fold', 'recursion'), costsOf(stacks));
        }
    });

    test('every output says what was filtered and what remains', () => {
        for (const format of ['text', 'md', 'svg'])
            assert.match(
                succeed(['--focus', 'parse', '--hide', 'log', '--format', format], {
                    input: PROFILE,
                }),
                /--focus parse --hide …, 40\.0% of the profile remains/,
            );
    });

    test('the tooltip of a passthrough frame lists its chain', () => {
        assert.match(
            succeed(['--fold', 'passthrough'], { input: `${SERVER} 5\n` }),
            /java\.lang\.Thread\.run → io\.netty\.Loop\.run → io\.netty\.Pipe\.read/,
        );
    });

    test('a pattern that matches nothing suggests near names', () => {
        const options = { input: PROFILE };
        for (const option of ['--focus', '--sandwich', '--base'])
            refuse(
                [option, 'prase'],
                /"prase" matches no function; did you mean "parse"\?/,
                options,
            );
        refuse(['--focus', 'xyzzy'], /matches no function; --format text lists them/, options);
        for (const option of ['--ignore', '--hide']) {
            const { status, stderr } = flamesvg([option, '^Draw$', '--format', 'folded'], options);
            assert.equal(status, 0);
            assert.match(stderr, /matches no function; did you mean "draw"\?/);
        }
    });

    test('bad requests are refused', () => {
        const options = { input: PROFILE };
        refuse(['--focus', 'a('], /--focus "a\(" is not a regular expression/, options);
        refuse(['--ignore', 'main'], /nothing is left after --ignore main/, options);
        refuse(['--fold', 'all'], /expected recursion, dependencies or passthrough/, options);
        refuse(['--focus', '^(a|aa)+$'], /takes too long/, { input: `${'a'.repeat(90)}b 1\n` });
    });
});

const TIMED = perfScriptOf([
    ['web 1', 100.0, 'main;start'],
    ['web 1', 101.5, 'main;serve'],
    ['web 2', 102.0, 'main;serve'],
    ['gc', 103.0, 'sweep'],
]);

describe('by label', () => {
    const orders = path.join(root, 'examples/orders/slow.pb.gz');

    test('=, != and =~ divide the total as the breakdown does', () => {
        const { total, labels } = answerOf([orders]);
        const where = (condition) => answerOf([orders, '--where', condition]).total;
        assert.equal(where('region=us-east'), labels.region['us-east']);
        assert.equal(where('region!=us-east'), total - labels.region['us-east']);
        assert.equal(where('region=~th$'), labels.region['eu-north'] + labels.region['ap-south']);
        assert.equal(where('region!~th$'), total - where('region=~th$'));
    });

    test('--group-by starts stacks with the value, and changes no function', () => {
        const roots = {};
        for (const line of stacksOf([orders, '--group-by', 'region'])) {
            const group = line.split(';')[0];
            roots[group] = (roots[group] ?? 0) + Number(line.split(' ').at(-1));
        }
        const plain = answerOf([orders]);
        delete roots['[no region]'];
        assert.deepEqual(roots, plain.labels.region);
        assert.deepEqual(answerOf([orders, '--group-by', 'region']).functions, plain.functions);
    });

    test("a grouping replaces the format's own", () => {
        assert.deepEqual(stacksOf(['--group-by', 'none'], TIMED), [
            'main;serve 2',
            'main;start 1',
            'sweep 1',
        ]);
        assert.deepEqual(stacksOf(['--group-by', 'thread', '--where', 'thread=gc'], TIMED), [
            'gc;sweep 1',
        ]);
    });

    test('an unknown key or value lists the known ones', () => {
        refuse([orders, '--where', 'regoin=x'], /no label "regoin"; did you mean "region"\?/);
        refuse([orders, '--where', 'region=mars'], /no such region; it has us-east, eu-north/);
        refuse([orders, '--group-by', 'vehicle'], /no label "vehicle"; it has region/);
        refuse([orders, '--where', 'region'], /expected KEY=VALUE/);
        refuse(['--group-by', 'thread'], /nor any other/, { input: PROFILE });
    });
});

describe('by time', () => {
    const cases = [
        ['1.5s..3s', ['main;serve 2']],
        ['1500ms..', ['main;serve 2', 'sweep 1']],
        ['..1.5', ['main;start 1']],
        ['1600..2001ms', ['main;serve 1']],
    ];
    for (const [range, want] of cases)
        test(range, () =>
            assert.deepEqual(stacksOf(['--group-by', 'none', '--range', range], TIMED), want),
        );

    test('spans are cut at the ends of the range', () => {
        const span = (name, ts, dur) => ({ name, ph: 'X', ts, dur, pid: 1, tid: 1 });
        const input = JSON.stringify([span('load', 5000, 1000), span('run', 6000, 4000)]);
        const { functions, total } = answerOf(['--range', '0.75ms..1.75ms'], input);
        assert.deepEqual(
            functions.map(({ name, self }) => [name, self / total]),
            [
                ['run', 0.75],
                ['load', 0.25],
            ],
        );
    });

    test('bad ranges are refused', () => {
        refuse(['--range', '9s..'], /holds no samples; the profile runs from 0 to 3\.00 s/, {
            input: TIMED,
        });
        refuse(['--range', '3s..1s'], /must end after it starts/, { input: TIMED });
        refuse(['--range', '1s-2s'], /expected FROM\.\.TO/, { input: TIMED });
        refuse(['--range', '1s..2s'], /needs the time of each sample/, { input: PROFILE });
    });
});

describe('the tooltip of a folded chain', () => {
    const chainOf = (name, length) => Array.from({ length }, (_, i) => `${name}${i}`);
    const listsIn = (input) =>
        tooltipsOf(
            succeed(['--fold', 'passthrough', '--app', 'main|leaf', '--minwidth', '0'], { input }),
        )
            .filter((tooltip) => tooltip.includes('→'))
            .map((tooltip) => tooltip.split('\n').at(-1).split(' → '));

    test('lists 64 frames and the last', () => {
        for (const length of [2, 64, 65, 66, 200]) {
            const chain = chainOf('f', length);
            const want = length > 65 ? [...chain.slice(0, 64), '...', chain.at(-1)] : chain;
            assert.deepEqual(listsIn(`main;${chain.join(';')};leaf 1\n`), [want]);
        }
    });

    test('of a sliver in a large profile names only the first', () => {
        const input = `main;a0;a1;leaf 100000\nmain;${chainOf('b', 200000).join(';')};leaf 1\n`;
        assert.deepEqual(listsIn(input).sort(), [
            ['a0', 'a1'],
            ['b0', '...'],
        ]);
    });
});
