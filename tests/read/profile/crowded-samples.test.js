import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { it } from 'node:test';

import { message, pprof } from '../../support/pprof.js';
import { program, scratchDir, succeed } from '../../support/program.js';
import { folderWith } from '../../support/sizes.js';

// Keeping each set on the way to this one would take 1.6 GB.
it('20,000 labels on one sample pass through pprof and history in 1 GB', () => {
    const keys = Array.from({ length: 20_000 }, (_, i) => `k${i}`);
    const input = message({
        1: message({ 1: 1 }),
        2: message({ 1: 1, 2: 7, 3: keys.map((_, i) => message({ 1: i + 2, 2: 1 })) }),
        4: message({ 1: 1, 4: message({ 1: 1 }) }),
        5: message({ 1: 1, 2: 1 }),
        6: ['', 'v', ...keys],
    });
    const script =
        'ulimit -v 1000000; "$0" --format pprof | "$0" history add db && "$0" history query db --format json';
    const result = spawnSync('sh', ['-c', script, program], {
        input,
        cwd: scratchDir(),
        maxBuffer: Infinity,
    });
    assert.equal(result.status, 0, `${result.stderr}`);
    const { labels } = JSON.parse(result.stdout);
    for (const key of keys) assert.deepEqual(labels[key], { v: 7 });
});

it('each of hundreds of metrics is found by name, before and after a merge drops some', () => {
    const withMetrics = (numbers) =>
        pprof({
            types: numbers.map((n) => `m${n}/count`),
            samples: [{ stack: 'f', values: numbers }],
        });
    const all = Array.from({ length: 300 }, (_, i) => i + 1);
    const cwd = folderWith({
        all: withMetrics(all),
        even: withMetrics(all.filter((n) => n % 2 === 0)),
    });
    for (const n of [2, 64, 66, 200, 300]) {
        const args = ['--metric', `m${n}`, '--format', 'folded'];
        assert.equal(succeed([...args, 'all'], { cwd }), `f ${n}\n`);
        assert.equal(succeed([...args, 'all', 'even', 'all'], { cwd }), `f ${3 * n}\n`);
    }
    succeed(['all', 'even', 'all', '-o', 'merged.pb.gz'], { cwd });
    assert.equal(
        succeed(['merged.pb.gz', '--metric', 'm100', '--format', 'folded'], { cwd }),
        'f 300\n',
    );
});
