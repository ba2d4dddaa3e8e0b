import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { root } from '../../support/program.js';

test('every list of known words is in byte order, or a look-up would miss some', () => {
    const folder = path.join(root, 'analyze/known');
    const lists = readdirSync(folder).flatMap((file) => [
        ...readFileSync(path.join(folder, file), 'utf8').matchAll(
            /FSVG_WORDS\(((?:\s*"[^"]*",?)+)\)/g,
        ),
    ]);
    assert.ok(lists.length > 30);
    for (const [, list] of lists) {
        const words = JSON.parse(`[${list}]`);
        assert.deepEqual(words, [...new Set(words)].sort());
    }
});
