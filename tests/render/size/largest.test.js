// The single largest symbols or files, and the outline of the groups that hold them.

import assert from 'node:assert/strict';
import { it } from 'node:test';

import { fixture, succeed } from '../../support/program.js';
import { weigh } from '../../support/sizes.js';

// The largest file lies deep in the smallest folder.
const rows = Array.from({ length: 400 }, (_, i) => `dir${i % 40}/file${i}.txt,100`);
const input = ['path,bytes', ...rows, 'a/b/c/needle.bin,900', ''].join('\n');

it('names the largest file in every output', () => {
    assert.deepEqual(weigh(['-'], { input }).largest[0], { name: 'a/b/c/needle.bin', raw: 900 });
    for (const format of ['text', 'md', 'svg', 'html']) {
        assert.match(succeed(['size', '-', '--format', format], { input }), /Largest files[^]*?a\/b\/c\/needle\.bin/, format);
    }
});

it('ranks symbols, and no sections or scopes', () => {
    const { largest } = weigh([fixture('binaries/board-thumb.elf'), '--top=50']);
    assert.deepEqual(largest.slice(1, 3), [
        { name: 'gains', raw: 100, in: '.data' },
        { name: 'banner', raw: 77, in: '.rodata' },
    ]);
    assert.ok(largest.every(({ name }) => !/^[.[]/.test(name)));
});

it('marks groups in the outline, and puts the others last', () => {
    const outline = succeed(['size', '-', '--top=2'], { input }).split('Contents\n')[1].trim().split('\n');
    assert.match(outline[1], /^dir0\/ /);
    assert.match(outline.at(-1), /^\[\d+ others\] /);
    assert.match(succeed(['size', fixture('binaries/board-thumb.elf')]), /^\.data\/ .*\n\s+gains /m);
});
