import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import {
    bytesOf,
    edited,
    load,
    refuseProfile,
    sequenceOf,
    stacksOf,
    summaryOf,
} from '../../support/json-profiles.js';
import { seededRandom } from '../../support/program.js';

const X = (name, ts, dur, tid = 1) => ({ ph: 'X', name, ts, dur, pid: 1, tid });
const B = (name, ts) => ({ ph: 'B', name, ts, pid: 1, tid: 1 });
const E = (name, ts) => ({ ph: 'E', name, ts, pid: 1, tid: 1 });

describe('timed events', () => {
    const cases = [
        [
            'children may come first',
            [X('b', 0, 4), X('c', 6, 4), X('a', 0, 10)],
            ['a 2', 'a;b 4', 'a;c 4'],
        ],
        ['of two equal events the later is the parent', [X('b', 0, 5), X('a', 0, 5)], ['a;b 5']],
        [
            'of two equal pairs the first begun is',
            [B('a', 0), B('b', 0), E('b', 5), E('a', 5)],
            ['a;b 5'],
        ],
        ['pairs and complete events nest', [X('b', 1, 2), E('a', 9), B('a', 0)], ['a 7', 'a;b 2']],
        ['threads do not nest', [X('a', 0, 9), X('b', 1, 2, 2)], ['a 9', 'b 2']],
        ['fractions are exact', [X('a', 0.1, 0.3), X('b', 0.2, 0.1)], ['a 0.2', 'a;b 0.1']],
        [
            'an end needs no name',
            [B('a', 0), B('b', 1), E(undefined, 3), E('done', 4)],
            ['a 2', 'a;b 2'],
        ],
        [
            'an instant may end before it begins',
            [B('a', 0), E('b', 2), B('b', 2), E('a', 5)],
            ['a 5'],
        ],
        [
            'rounding does not nest neighbours',
            [X('a', 0, 10.001), X('b', 10, 10)],
            ['a 10', 'b 10'],
        ],
        ['nor lift a child out', [X('a', 0, 10), X('b', 5, 5.001)], ['a 5', 'a;b 5']],
        ['thread time stands in', [{ ...X('a', 0), tdur: 4 }], ['a 4']],
        ['only clang has totals', [X('Total cost', 0, 4)], ['Total cost 4']],
        [
            'other phases are no frames',
            [X('a', 0, 4), ...[...'ibeC'].map((ph) => ({ ...B('b', 1), ph })), {}],
            ['a 4'],
        ],
        ['an overlap', [X('a', 0, 10), X('b', 7, 10)], ['a 7', 'b 10'], /overlap.*: 1\./],
        [
            'no end',
            [B('a', 0), X('b', 2, 3), X('c', 1, -1)],
            ['a 1', 'a;c 1', 'a;c;b 3'],
            /never end.*: 2\./,
        ],
        ['no begin', [B('a', 0), E('z', 1), E('a', 4)], ['a 4'], /never begin.*: 1\./],
    ];
    for (const [name, events, expected, warning] of cases)
        it(name, () => assert.deepEqual(stacksOf(events, [], warning), expected));

    it('random trees, in any order, give the self times that they were made with', () => {
        const random = seededRandom(7);
        const upTo = (limit) => 1 + Math.floor(random() * limit);
        const events = [];
        const self = new Map();
        function addTask(callers, start) {
            const stack = [...callers, `f${upTo(3)}`];
            const own = upTo(9);
            let end = start + own;
            for (let calls = upTo(6 - stack.length); calls > 1; calls--) end = addTask(stack, end);
            self.set(stack.join(';'), (self.get(stack.join(';')) ?? 0) + own);
            events.push({ ...X(stack.at(-1), start, end - start), place: random() });
            return end;
        }
        for (let now = 0; events.length < 2000;) now = addTask([], now) + upTo(3) - 1;
        events.sort((a, b) => a.place - b.place);
        assert.deepEqual(stacksOf(events), [...self].map((entry) => entry.join(' ')).sort());
    });

    it('keep their times', () => {
        const events = [X('b', 4000, 1000), X('a', 1000, 9000)];
        assert.deepEqual(sequenceOf(events), ['a 3000', 'a;b 1000', 'a 5000']);
        assert.deepEqual(stacksOf(events, ['--range', '2.5ms..3.5ms']), ['a 500', 'a;b 500']);
    });

    it('need a time', () => {
        refuseProfile(
            [X('a', 0, 1), X('b', undefined, 1)],
            /at byte \d+: an event of phase X has no "ts"/,
        );
        refuseProfile([X('a', 'soon', 1)], /"ts" is not a time/);
    });
});

describe('a trace that stops early', () => {
    const text = JSON.stringify([X('a', 0, 5), X('b', 5, 2)]);

    it('may leave its array open', () => {
        for (const ending of ['', ',', ',\n', ',\n]'])
            assert.deepEqual(stacksOf(text.slice(0, -1) + ending), ['a 5', 'b 2']);
    });

    it('is read up to the cut, with a warning', () => {
        const cut = `{"traceEvents":${text.slice(0, -9)}`;
        assert.deepEqual(stacksOf(cut, [], /cut short at byte \d+/), ['a 5']);
        refuseProfile(cut, /cut short/, ['--strict']);
    });
});

describe('producers', () => {
    it('clang: no totals, includes in either form, and details under --lines', () => {
        const trace = load('trace-event/clang.json');
        assert.deepEqual(stacksOf(trace), [
            'ExecuteCompiler;Backend 50',
            'ExecuteCompiler;Frontend 50',
            'ExecuteCompiler;Frontend;Source 40',
        ]);
        assert.deepEqual(stacksOf(trace, ['--lines']).slice(2), [
            'ExecuteCompiler;Frontend;Source orchard.h 10',
            'ExecuteCompiler;Frontend;Source stdio.h 30',
        ]);
    });

    it('py-spy: files, and a thread id past 2^53', () => {
        const { functions, labels } = summaryOf(bytesOf('trace-event/py-spy.json'));
        assert.deepEqual(
            functions.map(({ name, file, self }) => [name, file, self]),
            [
                ['pick', 'orchard.py', 30],
                ['harvest', 'orchard.py', 15],
            ],
        );
        assert.deepEqual(labels.thread, { '139891940065344001': 45 });
    });

    it('Hermes: samples of stackFrames', () => {
        const trace = load('trace-event/hermes.json');
        assert.deepEqual(stacksOf(trace), ['[root] 50', '[root];pick 350']);
        assert.deepEqual(summaryOf(trace, ['--metric', 'samples']).labels.thread, { mqt_js: 4 });
    });
});

describe('DevTools', () => {
    const name = 'trace-event/devtools.json';

    it('joins chunks by profile, in order, under the thread that was sampled', () => {
        assert.deepEqual(sequenceOf(load(name)), [
            'harvest 200',
            'harvest;pick 300',
            'harvest 100',
            'press 250',
        ]);
        const { labels } = summaryOf(load(name), ['--metric', 'samples']);
        assert.deepEqual(labels.thread, { CrRendererMain: 4, 'DedicatedWorker thread': 2 });
        assert.deepEqual(labels.process, { Renderer: 6 });
    });

    it('draws its timed events on request', () => {
        assert.deepEqual(stacksOf(load(name), ['--metric', 'duration']), [
            'RunTask 200',
            'RunTask;FunctionCall 700',
        ]);
        refuseProfile(load(name), /time.*samples.*duration/, ['--metric', 'bytes']);
    });

    it('warns of a lost chunk', () => {
        const trace = edited(name, ({ traceEvents }) => traceEvents.pop());
        assert.ok(stacksOf(trace, [], /the file lacks/).includes('pick 300'));
    });

    it('reads a whole profile in one event, as old versions and converters write it', () => {
        const cpuProfile = load('cpuprofile/orchard.cpuprofile');
        const whole = { ph: 'I', name: 'CpuProfile', ts: 1, args: { data: { cpuProfile } } };
        const start = { ph: 'P', name: 'Profile', id: 1, ts: 1, args: { data: { startTime: 0 } } };
        const chunk = {
            ...start,
            name: 'ProfileChunk',
            args: { data: { cpuProfile, timeDeltas: cpuProfile.timeDeltas } },
        };
        for (const events of [[whole], [start, chunk]])
            assert.deepEqual(stacksOf(events), stacksOf(cpuProfile));
    });
});
