// What holds for every JSON format.

import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { describe, it } from 'node:test';

import { bytesOf, load, refuseProfile, stacksOf } from '../../support/json-profiles.js';
import { fixture, seededRandom } from '../../support/program.js';

const FORMATS = [
    'firefox',
    'gecko',
    'speedscope',
    'cpuprofile',
    'heapprofile',
    'trace-event',
    'stackprof',
    'flamebearer',
    'safari',
];
const fixtures = FORMATS.flatMap((format) =>
    readdirSync(fixture(`profiles/${format}`))
        .filter((name) => /(json|profile)$/.test(name))
        .map((name) => `${format}/${name}`),
);

function shuffleKeys(value, random) {
    if (Array.isArray(value)) return value.map((item) => shuffleKeys(item, random));
    if (value === null || typeof value !== 'object') return value;
    const entries = Object.entries(value).map(([key, item]) => [
        key,
        shuffleKeys(item, random),
        random(),
    ]);
    return Object.fromEntries(entries.sort((a, b) => a[2] - b[2]));
}

const anyWarning = /^/;

describe('keys in any order, indented, with CRLF and a byte-order mark', () => {
    for (const name of fixtures) {
        it(name, () => {
            const expected = stacksOf(bytesOf(name), [], anyWarning);
            const random = seededRandom(name.length);
            for (let round = 0; round < 4; round++) {
                const text = JSON.stringify(shuffleKeys(load(name), random), null, 2);
                assert.deepEqual(
                    stacksOf(`\ufeff${text.replaceAll('\n', '\r\n')}`, [], anyWarning),
                    expected,
                );
            }
        });
    }
});

describe('a first member that fills all that a sniffer sees', () => {
    const pad = (list) =>
        list.push(...Array(Math.ceil(300_000 / JSON.stringify(list[0]).length)).fill(list[0]));
    const cases = [
        ['firefox/v75.json', 'libs', (profile) => pad(profile.libs)],
        ['firefox/v75.json', 'shared', (profile) => pad(profile.shared.stringArray)],
        ['gecko/two-processes.json', 'libs', (profile) => pad(profile.libs)],
        ['speedscope/sampled.json', 'shared', (profile) => pad(profile.shared.frames)],
        ['speedscope/sampled.json', 'profiles', (profile) => pad(profile.profiles)],
        [
            'cpuprofile/orchard.cpuprofile',
            'samples',
            ({ samples, timeDeltas }) => {
                for (let i = 0; i < 150_000; i++) {
                    samples.push(4);
                    timeDeltas.push(1);
                }
            },
        ],
        [
            'trace-event/devtools.json',
            'metadata',
            (profile) => {
                profile.metadata = { source: 'DevTools', sourceMaps: ['x'.repeat(300_000)] };
            },
        ],
    ];
    for (const [name, first, grow] of cases) {
        it(`${first} in ${name}`, () => {
            const profile = load(name);
            grow(profile);
            assert.deepEqual(
                stacksOf({ [first]: profile[first], ...profile }),
                stacksOf(profile, ['--from', name.split('/')[0]]),
            );
        });
    }
});

it('JSON that is no profile is not taken for one', () => {
    const others = [
        { name: 'shop', version: '1.0.0' },
        { nodes: [1, 2, 3] },
        [{ name: 'a', id: 1 }],
        { threads: 4, frames: [] },
    ];
    for (const other of others) refuseProfile(other, /no profile/);
});

it('a syntax error is located', () => {
    const text = bytesOf('cpuprofile/orchard.cpuprofile').toString();
    const at = text.indexOf('5000');
    refuseProfile(
        text.replace('5000', '"soon"'),
        new RegExp(`at byte ${at}: expected a number after the key "startTime"`),
    );
});
