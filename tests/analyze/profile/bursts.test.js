// Findings about time: work that comes in bursts, and a collector's pauses.

import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';

import { answerOf } from '../../support/answers.js';
import { chunk, stackTrace } from '../../support/jfr.js';
import { root, seededRandom, succeed } from '../../support/program.js';
import { reportOf, saved, stalling } from '../../support/reports.js';

const findingOf = (kind, input, ...args) =>
    answerOf(args, input).findings.find((finding) => finding.kind === kind);

// perf's text of 20 s, in which `stacksAt(ms)` gives what runs at each fifth millisecond.
function recording(stacksAt) {
    let text = '';
    for (let ms = 0; ms < 20000; ms += 5) {
        stacksAt(ms).forEach((stack, thread) => {
            const frames = stack.split(';').map((name) => `\t1 ${name} (/bin/shop)\n`);
            const time = (100 + ms / 1000).toFixed(6);
            text += `shop ${thread + 1} ${time}: 5000000 cpu-clock:\n${frames.reverse().join('')}\n`;
        });
    }
    return text;
}

const SERVE = 'main;serve;copy';
const SWEEP = 'main;on_timer;sweep;copy';
const inSweep = (ms) => ms % 4000 >= 1000 && ms % 4000 < 1400;
const sometimes = (ms) => (ms % 20 === 0 ? [SERVE] : []);
const periodic = recording((ms) => (inSweep(ms) ? [SWEEP] : sometimes(ms)));

test('a collector that interrupts a burst does not split it', () => {
    const collects = (ms) => ms % 4000 >= 1120 && ms % 4000 < 1240;
    const input = recording((ms) => (collects(ms) ? ['gc'] : inSweep(ms) ? [SWEEP] : sometimes(ms)));
    assert.match(findingOf('bursts', input).text, /5 bursts of about 400 ms, one every 4 s\. sweep/);
});

test('bursts are counted and timed, and named by what runs only in them', () => {
    const finding = findingOf('bursts', periodic);
    assert.equal(
        finding.text,
        'Work comes in 5 bursts of about 400 ms, one every 4 s. sweep, with a total of 30.8% ' +
            '(2.00 s), runs then and not otherwise; --range 1s..1.4s shows the largest.',
    );
    assert.deepEqual([finding.function, finding.range], ['sweep', '1s..1.4s']);
    assert.equal(
        succeed(['--range', finding.range, '--format=folded'], { input: periodic }),
        `shop;${SWEEP} 400000000\n`,
    );
});

test('a recording of Node.js has the bursts that its program makes', () => {
    const { text } = findingOf('bursts', '', path.join(root, 'examples/stalls/server.cpuprofile.gz'));
    assert.match(text, /^Work comes in 9 bursts of about 3\d0 ms, one every 2.1 s\. rebuildIndex,/);
});

test('the range of a burst counts from the start of the input, whatever was filtered out', () => {
    const { range } = findingOf('bursts', periodic, '--range', '2.5s..19s');
    assert.equal(range, '5s..5.4s');
});

test('a report has the same finding, and links it to its range', () => {
    const html = reportOf(periodic);
    assert.ok(html.includes(findingOf('bursts', periodic).text));
    assert.match(html, /href="#heatmap" data-address="#heatmap\?range=1000000000..1400000000"/);
});

test('bursts are found above busy threads, and beside a larger start-up', () => {
    const start = (ms) => (ms < 1000 ? Array(8).fill('main;load') : []);
    const input = recording((ms) => [SERVE, ...start(ms), ...(inSweep(ms + 2000) ? [SWEEP, SWEEP] : [])]);
    assert.match(findingOf('bursts', input).text, /^Work comes in 5 bursts .* sweep,/);
});

test('one stall is told from the small work that comes all the time', () => {
    assert.match(
        findingOf('bursts', stalling).text,
        /^Work comes in a burst of 1.5 s\. compact, .* --range 5s\.\.6\.5s shows it\.$/,
    );
});

test('bursts of the usual work name no function', () => {
    const finding = findingOf(
        'bursts',
        recording((ms) => (inSweep(ms) ? [SERVE, SERVE] : ms % 60 === 0 ? [SERVE] : [])),
    );
    assert.equal(finding.function, '');
    assert.match(finding.text, /^Work comes in 5 bursts .* no one function/);
});

test('steady work, start-up, phases and separate recordings are no bursts', () => {
    for (const stacksAt of [
        () => [SERVE],
        (ms) => (ms < 1500 ? ['main;load'] : sometimes(ms)),
        (ms) => [inSweep(ms) ? SWEEP : SERVE],
        (ms) => (ms > 5000 && ms < 15000 ? [SWEEP, SWEEP, SWEEP] : [SERVE]),
    ])
        assert.equal(findingOf('bursts', recording(stacksAt)), undefined, `${stacksAt}`);
    const files = [2000, 8000, 18000].map((from) =>
        saved('run', recording((ms) => (ms >= from && ms < from + 500 ? [`main;f${from}`] : []))),
    );
    assert.equal(findingOf('bursts', '', ...files), undefined);
});

test('work that comes at random is no burst, at any load', () => {
    for (const [seed, load] of [0.01, 0.03, 0.1, 0.2, 0.4, 0.7].entries()) {
        const random = seededRandom(seed + 1);
        const thread = () => (random() < load ? [`main;serve;f${Math.floor(random() * 6)}`] : []);
        const input = recording(() => [...thread(), ...thread()]);
        assert.equal(findingOf('bursts', input), undefined, `${load}`);
    }
});

test("a collector's pauses are a finding if they are long, or add up", () => {
    // A chunk lasts a second.
    const jfr = (...milliseconds) =>
        chunk([
            { event: 'jdk.ExecutionSample', stackTrace: stackTrace(['A.f']) },
            ...milliseconds.map((ms, gcId) => ({
                event: 'jdk.GCPhasePause',
                name: 'Mark',
                gcId,
                duration: ms * 1e6,
            })),
        ]);
    const finding = findingOf('pauses', jfr(30, 50, 40));
    assert.equal(
        finding.text,
        'The garbage collector stops the program for 120 ms, 12.0% of the 1.00 s recorded, in 3 ' +
            'pauses of up to 50.0 ms; --metric pause shows the causes.',
    );
    assert.equal(finding.fraction, 0.12);
    assert.match(findingOf('pauses', jfr(30, 50, 40), '--metric=pause').text, / 50.0 ms\.$/);
    assert.match(reportOf(jfr(300)), /data-address="#flame\?metric=pause">The garbage collector/);
    assert.equal(findingOf('pauses', jfr(10, 20)), undefined);
    assert.equal(findingOf('pauses', jfr()), undefined);
});
