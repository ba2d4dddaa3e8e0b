import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { flamesvg, refuse, scratchDir, succeed } from '../support/program.js';

const input = 'main;a 60\nmain;b 40\n';
const draw = (...args) => succeed(args, { input });

describe("flamegraph.pl's habits", () => {
    const spellings = [
        [['--title', 'T'], ['--title=T'], ['-title', 'T'], ['+TITLE', 'T'], ['--ti', 'T']],
        [
            ['--title', '-x'],
            ['--title', 'first', '--title=-x'],
        ],
        [['--colors', 'mem'], ['--color=mem'], ['-c', 'mem'], ['-cmem']],
        [['--inverted'], ['--invert'], ['-i'], ['+inv']],
        [['--width', '600'], ['-w', '600'], ['-w=600']],
        [
            ['--subtitle', 'S'],
            ['-s', 'S'],
        ],
        [['--reverse'], ['--rev']],
    ];
    for (const [usual, ...others] of spellings) {
        it(usual.join(' '), () => {
            const picture = draw(...usual);
            assert.notEqual(picture, draw());
            for (const other of others) assert.equal(draw(...other), picture, other.join(' '));
        });
    }
});

describe('bad usage exits 2 and says what to do', () => {
    const cases = [
        [['--font', 'x'], /ambiguous option --font; did you mean --font\w+ or /],
        [['--foc', 'x'], /unknown option --foc; did you mean --focus\?/],
        [['--nohash'], /unknown option --nohash; `flamesvg --help`/],
        [['--fail-above', '5'], /belongs to `flamesvg diff`/],
        [['diff', '--ti', 'T', 'a', 'b'], /unknown option --ti/],
        [['--hash=1'], /--hash takes no value/],
        [['--title='], /--title needs a value/],
        [['--title'], /--title needs a value/],
        [['--jobs', '0'], /--jobs: expected a whole number above 0, found "0"/],
        [['--format', 'gif'], /--format: expected one of svg, html, .*found "gif"/],
        [['--from', 'gif'], /no format is named "gif"/],
        [['--metric', 'x'], /no metric is named "x"; this profile has: samples/],
        [['diff', 'one'], /too few arguments; usage: flamesvg diff/],
        [['-q', 'diff', 'a', 'b'], /written \.\/diff/],
        [['history'], /flamesvg history --help/],
    ];
    for (const [args, message] of cases) it(args.join(' '), () => refuse(args, message, { input }));
});

it('options may follow files, and -- ends them', () => {
    const cwd = scratchDir();
    for (const name of ['diff', '-x']) writeFileSync(path.join(cwd, name), 'a 1\n');
    assert.equal(succeed(['./diff', '--format', 'folded', '--', '-x'], { cwd }), 'a 2\n');
});

it('help, the version and the formats go to standard output', () => {
    assert.match(succeed(['--help']), /flamesvg diff \[options\] BEFORE AFTER.*--out FILE/s);
    assert.match(succeed(['diff', '-h']), /--fail-above/);
    assert.match(succeed(['history', '--help']), /history prune/);
    assert.match(succeed(['--version']), /^flamesvg \d+\.\d+\.\d+\n$/);
    assert.match(succeed(['--list-formats']), /^folded +one stack per line/m);
});

it('--quiet drops warnings and --verbose says what was read', () => {
    const stderr = (...args) => flamesvg(args, { input: `${input}stray\n` }).stderr;
    assert.match(stderr(), /^flamesvg: warning: standard input:3: skipped 1 line/);
    assert.equal(stderr('-q'), '');
    assert.match(stderr('-v'), /read folded.*metric samples: 100 samples/s);
});
