import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { gzipSync } from 'node:zlib';

import { flamesvg, refuse, scratchDir, succeed } from '../support/program.js';

const FOLDED = ['--format', 'folded'];
const STACKS = Array.from({ length: 30_000 }, (_, i) => `main;größe_${i} ${i + 1}\n`)
    .sort()
    .join('');

const zstd = (input) => execFileSync('zstd', ['-q'], { input });
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

function saved(bytes) {
    const file = path.join(scratchDir(), 'profile');
    writeFileSync(file, bytes);
    return file;
}

describe('the same stacks come from a file or a pipe', () => {
    const wrappings = {
        plain: STACKS,
        gzip: gzipSync(STACKS),
        'gzip in two members, padded': Buffer.concat([
            gzipSync(STACKS.slice(0, 99)),
            gzipSync(STACKS.slice(99)),
            Buffer.alloc(9),
        ]),
        zstd: zstd(STACKS),
        'gzip with other bytes after it': Buffer.concat([gzipSync(STACKS), Buffer.from('junk\n')]),
        'zstd after a skippable frame': Buffer.concat([
            Buffer.from('5a2a4d1802000000abcd', 'hex'),
            zstd(STACKS),
        ]),
        'gzip inside zstd': zstd(gzipSync(STACKS)),
        'UTF-8 with a mark and CRLF': `\ufeff${STACKS.replaceAll('\n', '\r\n')}`,
        'UTF-16': utf16(STACKS),
        'big-endian UTF-16 inside gzip': gzipSync(utf16(STACKS).swap16()),
    };
    for (const [name, input] of Object.entries(wrappings)) {
        it(name, () => {
            assert.equal(succeed(FOLDED, { input }), STACKS);
            assert.equal(succeed([...FOLDED, saved(input)]), STACKS);
        });
    }
});

it('bytes after gzip data get a warning, or an error under --strict', () => {
    const input = Buffer.concat([gzipSync('a 1\n'), Buffer.from('junk')]);
    assert.match(flamesvg(FOLDED, { input }).stderr, /skipped the bytes that follow the gzip/);
    refuse(['--strict'], /other bytes follow the gzip data/, { input });
});

it('files and standard input merge', () => {
    const args = [saved('a;b 1\n'), '-', saved(gzipSync('a;b 0.5\nc 1\n')), ...FOLDED];
    assert.equal(succeed(args, { input: 'a;b 2\n' }), 'a;b 3.5\nc 1\n');
});

it('an empty file among others is skipped with a warning', () => {
    assert.equal(succeed([saved(''), saved('a 1\n'), saved('b 0\n'), ...FOLDED]), 'a 1\n');
    refuse([saved(''), saved('\n')], /is empty/);
});

describe('bad input is refused', () => {
    const flipped = gzipSync(STACKS);
    flipped[flipped.length - 6] ^= 1;
    const cases = [
        ['nothing', '', /standard input is empty/],
        ['prose', 'Dear reader,\nthis is page 1\nof a letter.\n', /plain text.*"Dear reader,"/],
        ['noise', Buffer.from([7, 0, 200, 1, 0, 0, 9]), /binary data/],
        ['gzip cut in its data', gzipSync(STACKS).subarray(0, 90_000), /gzip data is cut off/],
        ['gzip cut in its trailer', gzipSync(STACKS).subarray(0, -1), /gzip data is cut off/],
        ['gzip cut in its second member', Buffer.from([...gzipSync('a 1\n'), 0x1f]), /cut off/],
        ['gzip with a wrong checksum', flipped, /gzip data is corrupt/],
        ['zstd cut off', zstd(STACKS).subarray(0, -2), /zstd data is cut off/],
        ['half a UTF-16 character', utf16('a 1\n').subarray(0, -1), /UTF-16 data is cut off/],
    ];
    for (const [name, input, message] of cases) it(name, () => refuse([], message, { input }));

    it('a missing file', () => refuse([saved('a 1\n'), 'absent'], /cannot read absent: No such/));
    it('a folder', () => refuse([scratchDir()], /Is a directory/));
    it('with its text made safe', () => refuse([], /starts "\ufffd\[2J"/, { input: '\x1b[2J\n' }));
});
