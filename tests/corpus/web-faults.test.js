// Small web builds that are easy to misread.

import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { corpusPath } from '../support/program.js';
import { ownedBytes, warningsOf, weigh } from '../support/sizes.js';

const at = (name) => corpusPath(`faults/sizes/${name}`);
const loaded = (name) => weigh([at(name)]).modules.map((module) => [module.name, module.raw]);

describe('a web build', () => {
    const cases = {
        'importmap-url': [
            ['assets/glaze-5e6f7a8b.js', 50019],
            ['assets/app-1a2b3c4d.js', 44],
        ],
        'html-template': [['app.js', 1000]],
        'webpack-multi/stats.json': [
            ['client/main.js', 90000],
            ['server/main.js', 2000],
        ],
        'webpack-log-before-json.json': [['app.js', 100]],
        'web-gz-only': [['app.js.gz', 401]],
    };
    for (const [name, want] of Object.entries(cases))
        it(name, () => assert.deepEqual(loaded(name).sort(), want.sort()));

    it('web-stale-map', () => assert.match(warningsOf(at('web-stale-map')), /does not fit/));

    it('map-relative', () => {
        assert.deepEqual(ownedBytes(weigh([at('map-relative')]).modules[0]), {
            'src/index.js': 100,
            '../../src/index.js': 300,
        });
    });
});
