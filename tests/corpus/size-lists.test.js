// The right answers are those of faults/README.md.

import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { it } from 'node:test';

import { corpusPath, refuse, succeed } from '../support/program.js';
import { weigh } from '../support/sizes.js';

const at = (name) => corpusPath(`faults/${name}`);

it('megabytes.csv is 300 MB', () => {
    assert.equal(weigh([at('sizes/megabytes.csv')]).total.raw, 300e6);
});

it('du-m.txt has no unit, and a budget asks for one', () => {
    const file = at('sizes/du-m.txt');
    assert.doesNotMatch(succeed(['--format=text', file]), /\d (B|[kKMG]i?B|bytes)\b/);
    refuse(['size', file, '--budget', 'total<=1GB'], /needs a unit/);
});

for (const name of readdirSync(at('not-profiles'))) {
    it(`${name} is no list of sizes`, () =>
        refuse(['size', at(`not-profiles/${name}`)], /seems to be.*--from/));
}
