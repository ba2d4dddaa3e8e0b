import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';

import { flamesvg, scratchDir, seededRandom, succeed } from '../../../support/program.js';

// A few megabytes of samples, so that they are read in parts, and their stacks in folded form.
// Many functions share an address and the length of their lines.
function record(seed, { header, hasCallGraphs = true, separator = '\n' }) {
    const random = seededRandom(seed);
    const below = (limit) => Math.floor(random() ** 2 * limit);
    const pieces = [];
    const sums = new Map();
    for (let size = 0, i = 0; size < 3.5e6; i++) {
        const [thread, period] = [`pool ${below(3)}`, 1 + below(1000)];
        const ids = Array.from({ length: hasCallGraphs ? below(150) : 1 }, () => below(3000));
        const frames = ids.map(
            (id) => `${(id % 700).toString(16).padStart(16)} f${id} (/srv/app)\n`,
        );
        const start = header({
            thread,
            time: (i / 1000).toFixed(6),
            period: `${period}`.padStart(10),
        });
        pieces.push(
            hasCallGraphs
                ? `${start}\n${frames.map((frame) => `\t${frame}`).join('')}${separator}`
                : `${start} ${frames[0]}`,
        );
        size += pieces.at(-1).length;
        const stack = [thread.replace(' ', '_'), ...ids.map((id) => `f${id}`).reverse()].join(';');
        sums.set(stack, (sums.get(stack) ?? 0) + period);
    }
    return { text: pieces.join(''), lines: [...sums].map((sum) => sum.join(' ')).sort() };
}

it("a Java lambda is one function in every run, whatever its class's address", () => {
    const input = ['7f10', '7f20']
        .map((at) => `java 1 1.0: 1 cycles:\n\t1 void A$$Lambda$1/0x${at}.run() (/tmp/perf-1.map)\n\n`)
        .join('');
    assert.equal(succeed(['--format=folded'], { input }), 'java;void A$$Lambda$1.run 2\n');
});

function save(text) {
    const file = path.join(scratchDir(), 'perf.txt');
    writeFileSync(file, text);
    return file;
}

const timed = ({ thread, time, period }) => `${thread}  4100 ${time}: ${period} cycles: `;
const untimed = ({ thread, period }) => `${thread}  4100 ${period} cycles: `;
const layouts = {
    'call graphs': { header: timed },
    'no blank lines': { header: timed, separator: '' },
    'no times': { header: untimed },
    'no call graphs': { header: timed, hasCallGraphs: false },
};

Object.entries(layouts).forEach(([name, layout], seed) => {
    it(`a large recording with ${name} adds up, in parts or from a pipe`, () => {
        const { text, lines } = record(seed, layout);
        const args = ['--format', 'folded', '--strict'];
        const piped = succeed(args, { input: text });
        assert.deepEqual(piped.split('\n').filter(Boolean).sort(), lines);
        assert.ok(succeed([...args, '--jobs', '3', save(text)]) === piped);
    });
});

it("every part counts the shown event's samples, and stray lines are located", () => {
    const { text } = record(9, layouts['call graphs']);
    const file = save(`app 1 0.5: 7 cpu-clock:\n\n${text}oops\n`);
    const result = flamesvg(['--format', 'folded', '--metric', 'samples', '--jobs', '3', file]);
    assert.equal(result.stdout, 'app 1\n');
    assert.match(result.stderr, new RegExp(`\\b${text.split('\n').length + 2}\\b.*"oops"`));
});
