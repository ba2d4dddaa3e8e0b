// The right answers are those of faults/README.md.

import assert from 'node:assert/strict';

import { answerOf, stacksOf } from '../../support/answers.js';
import { linesIn } from '../../support/lines.js';
import { pprof } from '../../support/pprof.js';
import { corpusPath, refuse, succeed } from '../../support/program.js';
import { unpacked } from '../../support/reports.js';
import { custom } from '../checks.js';

const input = (name) => `faults/profiles/${name}`;
const file = (name) => corpusPath(input(name));
const check = (name, what, run) => custom([input(name)], what, () => run(file(name)));
const stacks = (name, expected) =>
    check(name, '', (path) => assert.deepEqual(stacksOf([path]), expected));
const named = ({ functions }, wanted) => functions.filter(({ name }) => name === wanted);

export default [
    stacks('folded-exponent.folded', ['main;cool 0.001', 'main;fire 2500000', 'main;load 500']),
    stacks('stackprof-cpu-mode.json', ['main;after_sleep 1000', 'main;crunch 3000']),
    stacks('trace-async-mixed.json', ['boot 1', 'build 202', 'build;parse 796']),
    stacks('trace-two-profiles.json', ['stoke 3000']),
    stacks('trace-weight.json', ['main;fire 100', 'main;glaze 900']),
    stacks('jstack-dropwizard.txt', ['main;org.demo.Main.main;org.demo.Oven.heat 1']),
    stacks('zstd-skip.zst', ['a;b 1']),
    stacks('gzip-trailing.gz', ['a;b 1']),
    check('vernier-interval.json', 'lasts 2 s', (path) => {
        const { total, unit } = answerOf([path]);
        assert.deepEqual([Math.round(total / 10), unit], [200, 'milliseconds']);
    }),
    check('reenter.callgrind', 'has the recorded total', (path) =>
        assert.equal(named(answerOf([path]), 'build_class')[0].total, 6_000_024),
    ),
    check('svg-rounded-counts.svg', "has its root's total", (path) =>
        assert.equal(answerOf([path]).total, 6),
    ),
    check('pprof-units.pb.gz', 'merges with bytes', (path) => {
        const { metric, total, unit } = answerOf([path]);
        assert.deepEqual([total, unit], [4 << 20, 'bytes']);
        const more = pprof({ types: [`${metric}/bytes`], samples: [{ stack: 'a', values: [1] }] });
        assert.equal(answerOf([path, '-'], more).total, (4 << 20) + 1);
    }),
    custom([input('cpu.pb'), input('block.pb')], 'does not merge with blocked time', () =>
        refuse([file('cpu.pb'), file('block.pb')], /CPU time.*blocked time/),
    ),
    check('leak.pb', 'says where goroutines wait', (path) =>
        assert.match(answerOf([path]).findings[0].text, /5,000 goroutines .*under main\.watch/),
    ),
    check('url.cpuprofile', 'keeps its secret out of every output', (path) => {
        for (const format of ['svg', 'html', 'text', 'json', 'md', 'folded', 'speedscope', 'pprof'])
            assert.doesNotMatch(unpacked([path, '--format', format]), /HUNTER2/, format);
    }),
    check('hotline.cpuprofile', 'has its lines', (path) =>
        assert.deepEqual(linesIn(answerOf([path, '--annotate=price', '--metric=samples'])), {
            priceCart: ['17 1 1', '42 3 3'],
        }),
    ),
    check('firefox-original.json', 'has its original places', (path) => {
        const found = named(answerOf([path, '--annotate', 'glaze']), 'glaze');
        assert.deepEqual(
            found.map((each) => `${each.file}:${each.lines[0].line} ${each.self}`),
            ['src/glaze.ts:40 2', 'node_modules/potter/index.js:12 1'],
        );
        assert.match(succeed([path, '--format', 'text']), /glaze +potter +index\.js:12/);
    }),
    ...Object.entries({
        'app.log': /a log/,
        'gobench.txt': /benchmark/,
        'nm.txt': /list of symbols/,
        'perf-trace.txt': /system calls/,
    }).map(([name, seems]) =>
        custom([`faults/not-profiles/${name}`], 'is refused', () =>
            refuse([corpusPath(`faults/not-profiles/${name}`)], seems),
        ),
    ),
];
