// Layers include only downward, as docs/architecture.md lays them out.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';

import { root } from '../support/program.js';

const BELOW = {
    base: [],
    model: ['base'],
    read: ['base', 'model'],
    analyze: ['base', 'model', 'history'],
    layout: ['base', 'model'],
    history: ['base', 'model'],
    render: ['base', 'model', 'history', 'analyze', 'layout'],
    job: ['base', 'model', 'read', 'analyze', 'layout', 'history', 'render'],
    api: ['base', 'model', 'read', 'analyze', 'layout', 'history', 'render', 'job', 'include'],
};

for (const [layer, below] of Object.entries(BELOW)) {
    it(layer, () => {
        const files = readdirSync(path.join(root, layer), { recursive: true });
        const sources = files.filter((file) => /\.[ch]$/.test(file));
        assert.ok(sources.length > 0);
        for (const file of sources) {
            const text = readFileSync(path.join(root, layer, file), 'utf8');
            for (const [, used] of text.matchAll(/^#include "(\w+)\//gm)) {
                assert.ok([layer, ...below].includes(used), `${layer}/${file} includes ${used}/`);
            }
        }
    });
}
