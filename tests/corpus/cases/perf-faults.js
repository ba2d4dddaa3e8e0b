// The right answers are those of faults/README.md.

import assert from 'node:assert/strict';

import { corpusPath, flamesvg, succeed } from '../../support/program.js';
import { custom } from '../checks.js';

const input = (name) => `faults/profiles/perf-${name}`;
const file = (name) => corpusPath(input(name));
const lines = (args) => succeed([...args, '--format', 'folded']).trimEnd().split('\n');
const answer = (args) => JSON.parse(succeed([...args, '--format', 'json']));

const stacks = (name, args, expected) =>
    custom([input(name)], args.join(' '), () =>
        assert.deepEqual(lines([...args, file(name)]), expected),
    );

const RENDER = 'node;main;JS:renderPage /srv/shop/page.js:10:3';

export default [
    ...[[], ['--fold', 'dependencies']].map((args) =>
        stacks('jit.txt', args, [
            `${RENDER};RegExp:^(baz|qux)$ 1000000`,
            `${RENDER};RegExp:^(foo)+bar 1000000`,
        ]),
    ),
    custom(['public/perf/perf-vertx-stacks-01.txt'], 'is 35% kernel', () => {
        const text = succeed([corpusPath('public/perf/perf-vertx-stacks-01.txt'), '--format=text']);
        assert.match(text, /kernel,? takes 35\.0%/);
    }),
    stacks('unindented.txt', [], ['kiln;main;cool 1', 'kiln;main;fire 1']),
    custom([input('pmu-old.txt'), input('pmu-new.txt')], 'compares with a newer name', () =>
        assert.deepEqual(lines(['diff', file('pmu-old.txt'), file('pmu-new.txt')]), [
            'kiln;main;glaze 250000 300000',
        ]),
    ),
    custom([input('inlined.txt')], 'has one glaze', () => {
        const rows = answer([file('inlined.txt')]).functions.filter(({ name }) => name === 'glaze');
        assert.deepEqual(
            rows.map((row) => [row.self, row.file]),
            [[200, '/opt/kiln']],
        );
        assert.ok(
            lines(['--kernel', file('inlined.txt')]).includes(
                'kiln;main;sys_stoke_[k];spin_bit_[k] 100',
            ),
        );
    }),
    ...['offcpu-time', 'off-cpu'].map((metric) =>
        stacks('offcpu.txt', ['--metric', metric], ['kiln;main;await_cooling 900000000']),
    ),
    custom([input('lost.txt')], 'warns', () =>
        assert.match(flamesvg([file('lost.txt')]).stderr, /lost 9,000 events/),
    ),
    custom([input('switches.txt')], 'times its waits', () => {
        const { functions } = answer(['--metric', 'off-cpu', file('switches.txt')]);
        const milliseconds = (wanted) =>
            Math.round(functions.find(({ name }) => name === wanted).total / 1e6);
        assert.deepEqual([milliseconds('flush_log'), milliseconds('pace')], [300, 1]);
    }),
    custom([input('three-threads.txt.gz')], 'keeps its threads apart', () => {
        const { labels } = answer([file('three-threads.txt.gz')]);
        assert.deepEqual(Object.keys(labels.thread), ['server']);
        assert.equal(Object.keys(labels.tid).length, 3);
    }),
];
