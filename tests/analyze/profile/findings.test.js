// The recordings are of programs with planted causes: see tests/fixtures/findings/record.sh.

import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';

import { answerOf } from '../../support/answers.js';
import { pprof } from '../../support/pprof.js';
import { fixture, flamesvg, root, succeed } from '../../support/program.js';

const recording = (name) => fixture(`findings/${name}.gz`);
const orders = (name) => path.join(root, `examples/orders/${name}.pb.gz`);
const findingsOf = (args, input) =>
    Object.fromEntries(answerOf(args, input).findings.map((finding) => [finding.kind, finding]));

// Each kind, a recording with its cause, what the sentence names, and a like one without it.
const cases = [
    ['hottest', recording('hot.perf.txt'), /^score_route /, recording('flat.perf.txt')],
    [
        'dependency-caller',
        recording('pack.perf.txt'),
        /^store_receipt .* libz/,
        recording('hot.perf.txt'),
    ],
    [
        'dependency-caller',
        recording('render.cpuprofile'),
        /^renderTitle .* slugger/,
        recording('wait.cpuprofile'),
    ],
    [
        'spread',
        recording('allocate.perf.txt'),
        /(malloc|free).* 8 callers/,
        recording('pack.perf.txt'),
    ],
    ['spread', orders('slow'), /^main\.debugf .* 6 callers/, orders('fixed')],
    ['package', recording('pack.perf.txt'), /libz, takes [67]\d\.\d%/, recording('hot.perf.txt')],
    ['unnamed', recording('stripped.perf.txt'), /^Unnamed frames/, recording('hot.perf.txt')],
    ['truncated', recording('deep.perf.txt'), /^Truncated stacks/, recording('shallow.perf.txt')],
    ['idle', recording('wait.cpuprofile'), /mostly idle/, recording('render.cpuprofile')],
    ['few-samples', recording('brief.perf.txt'), /only \d\d samples/, recording('hot.perf.txt')],
];

for (const [kind, planted, names, absent] of cases) {
    test(`${kind} is found in ${path.basename(planted)}, not in ${path.basename(absent)}`, () => {
        const finding = findingsOf([planted])[kind];
        assert.match(finding?.text ?? 'nothing', names);
        assert.ok(finding.fraction > 0 && finding.fraction <= 1);
        assert.equal(findingsOf([absent])[kind], undefined);
    });
}

test('a flat profile has no findings', () => {
    assert.deepEqual(findingsOf([recording('flat.perf.txt')]), {});
});

test('the text and Markdown outputs have them too', () => {
    const file = recording('hot.perf.txt');
    assert.match(succeed([file, '--format', 'text']), /^- score_route is the hottest/m);
    assert.match(succeed([file, '--format', 'md']), /^- `score_route` is the hottest/m);
});

test('a cost with one dominant caller is not spread', () => {
    const others = [...'bcdef'].map((name) => `main;${name};log 20\n`).join('');
    assert.equal(findingsOf([], `main;a;log 20\n${others}main 280\n`).spread.fraction, 0.3);
    assert.equal(findingsOf([], `main;a;log 200\n${others}main 100\n`).spread, undefined);
});

test('a framework gets no credit for the application inside it', () => {
    const input = 'io.netty.Loop.run;shop.Cart.add 900\nio.netty.Loop.run 100\n';
    assert.deepEqual(Object.keys(findingsOf([], input)), ['hottest']);
});

test('--app decides who is responsible', () => {
    const input = 'main;save;encode;write 800\nmain 200\n';
    assert.equal(findingsOf([], input)['dependency-caller'], undefined);
    const { function: name, fraction } = findingsOf(['--app', 'main|save'], input)[
        'dependency-caller'
    ];
    assert.deepEqual([name, fraction], ['save', 0.8]);
});

test('there are at most five, doubts first', () => {
    const handlers = [...'abcdef'].map((name) => `main;${name};malloc 4\n`).join('');
    const input = `${handlers}main;pack;deflate 33\nmain;[unknown] 40\n[truncated];g 0\n`;
    assert.deepEqual(Object.keys(findingsOf([], input)), [
        'few-samples',
        'unnamed',
        'hottest',
        'dependency-caller',
        'spread',
    ]);
});

test('the hottest function is not said to beat a wait or an unnamed frame above it', () => {
    const hottest = (other) => findingsOf([], `main;${other} 300\nmain;parse 200\n`).hottest.text;
    assert.match(
        hottest('epoll_wait'),
        /^parse is the hottest function that is not waiting, with 40\.0%/,
    );
    assert.match(hottest('java.lang.VirtualThread.parkNanos'), /that is not waiting,/);
    assert.match(hottest('[unknown]'), /^parse is the hottest function that has a name,/);
});

test("Go's preemption is no cost of the runtime", () => {
    const input = 'main.work;runtime.asyncPreempt 600\nmain.work 400\n';
    assert.deepEqual(
        Object.values(findingsOf([], input)).map((finding) => finding.function),
        ['main.work'],
    );
});

test('memory is neither hot nor spent', () => {
    const findings = findingsOf(['--countname', 'bytes'], 'main;load;malloc 900\nmain 100\n');
    assert.match(findings.hottest.text, /^malloc is the heaviest function/);
    assert.match(findings['dependency-caller'].text, /^load accounts for 90\.0%/);
});

test('threads, locks and files are described as what they are', () => {
    const textsOf = (input, ...args) => answerOf(args, input).findings.map(({ text }) => text);
    const profileOf = (type, weight) =>
        pprof({
            types: [type],
            samples: [{ stack: 'main.main;main.watch;runtime.gopark', values: [weight] }],
        });
    assert.deepEqual(textsOf(profileOf('goroutine/count', 5000)), [
        '5,000 goroutines (100.0%) wait under main.watch, in runtime.gopark.',
    ]);
    assert.deepEqual(textsOf(profileOf('delay/nanoseconds', 2e9)), [
        'main.watch accounts for 100.0% (2.00 s) of the waiting, in runtime.gopark.',
    ]);
    assert.match(
        `${textsOf('900\tlib/big.so\n100\tlib/small.so\n', '--from', 'du-ab')}`,
        /^big\.so is the largest part, with 90\.0% \(900 B\)\.$/,
    );
    assert.deepEqual(textsOf('300\ta/index.js\n300\tb/index.js\n400\tc.js\n', '--from', 'du-ab'), [
        'index.js is the largest part, with 60.0% (600 B) in 2 places.',
    ]);
});

test("a package's figure is the sum of its rows in the table, waits included", () => {
    const input = 'main;malloc 400\nmain;epoll_wait 300\nmain 300\n';
    const { findings, functions } = answerOf([], input);
    const rows = functions.filter((row) => row.package === 'libc');
    assert.equal(rows[0].self + rows[1].self, 700);
    for (const kind of ['package', 'dependency-caller'])
        assert.equal(findings.find((finding) => finding.kind === kind).fraction, 0.7);
});

test('a package that is the whole program is no finding', () => {
    const compiler = 'check /node_modules/typescript/tsc.js:1:1 900\n(garbage collector) 100\n';
    for (const caller of ['', 'build /srv/build.js:1:1;'])
        assert.equal(findingsOf([], caller + compiler).package, undefined);
});

test("the imports of Python's start-up are deep, and not truncated", () => {
    const load = '_find_and_load (<frozen importlib._bootstrap>:1178);<module> (a.py:1);'.repeat(20);
    const input = `${load}compile (b.py:2) 300\n<module> (app.py:1);${load}run (c.py:3) 700\n`;
    assert.equal(findingsOf([], input).truncated, undefined);
});

test('stacks without frame pointers are noticed, and a recording without stacks is not', () => {
    const sample = (...frames) =>
        `app 1 1.0: 1 cycles:\n${frames.map((frame) => `\t1 ${frame}\n`).join('')}\n`.repeat(50);
    const [leaf, main] = ['leaf (/bin/app)', 'main (/bin/app)'];
    const lost = (input) => findingsOf([], input)['lost-callers']?.fraction;
    assert.equal(lost(sample(leaf, '[unknown] ([unknown])') + sample(leaf, main)), 0.5);
    assert.equal(lost(sample(leaf) + sample(leaf, main)), 0.5);
    assert.equal(lost(sample(leaf, main, '[unknown] ([unknown])') + sample(main)), undefined);
    assert.equal(lost(sample(leaf)), undefined);

    const inlined = ['inner (inlined)', 'outer (inlined)', leaf];
    assert.equal(lost(sample(...inlined) + sample(leaf, main)), 0.5);
    assert.equal(lost(sample(...inlined, '[unknown] ([unknown])') + sample(leaf, main)), 0.5);
    assert.equal(lost(sample(...inlined, main)), undefined);
    assert.equal(lost(sample(...inlined)), undefined);
});

test('a sentence shortens a long name, and `function` keeps it whole', () => {
    const type = 'std::vector<std::pair<int, int>, std::allocator<std::pair<int, int> > >';
    for (const [name, short] of [
        [`sort<${type}, ${type}>(int)`, 'sort<...>(int)'],
        [`Heap::operator()(${'const Element&, '.repeat(6)}int)`, 'Heap::operator()(...)'],
        [`a${'é'.repeat(100)}`, `a${'é'.repeat(79)}...`],
    ]) {
        const { hottest } = findingsOf([], `${name} 500\n`);
        assert.deepEqual([hottest.function, hottest.text.split(' is ')[0]], [name, short]);
    }
});

test('an --app that claims nothing says so', () => {
    const warningsOf = (app) =>
        flamesvg(['--app', app], { input: 'io/netty/Pipe.read;checkout 5\n' }).stderr;
    assert.match(
        warningsOf('chekout'),
        /--app "chekout" matches no function; did you mean "checkout"/,
    );
    assert.equal(warningsOf('^io\\.netty$'), '');
});
