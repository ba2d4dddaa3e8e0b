// On real profiles, each finding's figure is the one that the tables give.

import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { it } from 'node:test';

import { answerOf } from '../support/answers.js';
import { corpusPath } from '../support/program.js';

const files = [
    ...readdirSync(corpusPath('profiles'), { recursive: true })
        .filter((name) => name.endsWith('.expected.json'))
        .map((name) => `profiles/${name.slice(0, -'.expected.json'.length)}`),
    ...readdirSync(corpusPath('public/perf'))
        .filter((name) => name.endsWith('.txt'))
        .map((name) => `public/perf/${name}`),
];

it('a finding agrees with the rows of its function or package', () => {
    const seen = new Set();
    for (const file of files) {
        const { total, functions, findings } = answerOf([corpusPath(file)]);
        for (const { kind, function: name, fraction, text } of findings) {
            const rows = functions.filter((row) => row.name === name);
            const inPackage = (row) =>
                functions.reduce((sum, each) => sum + (each.package === row.package ? each.self : 0), 0);
            const weightOf = {
                hottest: (row) => row.self,
                spread: (row) => row.total,
                package: inPackage,
            }[kind];
            const share = (weight) => `${((100 * weight) / total).toFixed(1)}%`;
            if (weightOf) {
                const isIt = (row) => Math.abs(weightOf(row) / total - fraction) < 1e-4;
                assert.ok(rows.some(isIt), `${file}: ${text}`);
            } else if (kind === 'dependency-caller') {
                // Its figure is a part of the function's total, which it must give too.
                const isNear = (row) => [-1, 1].some((way) => text.includes(share(row.total * (1 + way / 1e9))));
                assert.ok(rows.some(isNear), `${file}: ${text}`);
            }
            seen.add(kind);
        }
    }
    for (const kind of ['hottest', 'spread', 'package', 'dependency-caller']) assert.ok(seen.has(kind), kind);
});

it('a heap profile has no hottest function, and short steady runs have no bursts', () => {
    const textOf = (file) => answerOf([corpusPath(file)]).findings.map(({ text }) => text).join('\n');
    assert.doesNotMatch(textOf('profiles/pprof/rides-heap.pb.gz'), /hottest|spends|under load/);
    assert.doesNotMatch(textOf('profiles/perf/dispatch.perf.txt'), /bursts/);
});
