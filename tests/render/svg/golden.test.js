// Guards how pictures look. `make golden` redraws the expected files.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { fixture, root, succeed } from '../../support/program.js';

const pictures = {
    flame: 'before.folded',
    icicle: 'before.folded --inverted --order weight --colors package --theme dark --no-javascript',
    chart: 'before.folded --flamechart --colors java --subtitle Checkout --no-javascript',
    treemap: 'before.folded --layout treemap --image-height 480 --no-javascript',
    sandwich: 'before.folded --sandwich Logger --no-javascript',
    diff: 'diff before.folded after.folded --no-javascript',
};

for (const [name, command] of Object.entries(pictures)) {
    test(`golden/${name}.svg is what flamesvg ${command} draws`, () => {
        const file = path.join(root, 'golden', `${name}.svg`);
        const svg = succeed(command.split(' '), { cwd: fixture('pictures') });
        if (process.env.REFRESH_GOLDEN) writeFileSync(file, svg);
        assert.deepEqual(svg.split('\n'), readFileSync(file, 'utf8').split('\n'));
    });
}
