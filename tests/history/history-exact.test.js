// A query equals the merge of the original files, over random times, tags and ranges.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { CPU, START, folded, newDatabase, pprof, tagArguments } from '../support/history.js';
import { refuse, seededRandom, succeed } from '../support/program.js';

const NAMES = ['main', 'other', 'operator new', 'caf\u00e9', 'a', 'b'];
const TAGS = { region: ['us', 'eu'], commit: ['4f2a', undefined] };
// Profiles crowd at every scale, so that buckets of every length are built.
const SPREADS = [20, 300, 4000, 50_000, 800_000, 12_000_000];

function randomTools(seed) {
    const random = seededRandom(seed);
    const below = (limit) => Math.floor(random() * limit);
    const pick = (list) => list[below(list.length)];
    const list = (most, make) => Array.from({ length: 1 + below(most) }, make);
    const stack = () => list(2, () => pick(NAMES)).join(';');
    return {
        below,
        pick,
        list,
        time: () => below(pick(SPREADS)) * pick([1, 1, -1]),
        folded: () =>
            list(30, () => `${stack()} ${1 + below(1e6)}${pick(['', '', '', '', '.25'])}\n`).join(
                '',
            ),
        pprof: (time) =>
            pprof(
                CPU,
                list(30, () => [
                    stack(),
                    [1 + below(9), 1 + below(1e9)],
                    pick([{}, { route: pick(['x', 'y']) }]),
                ]),
                time,
            ),
    };
}

function addBatch(db, tools, kind, stored) {
    const tags = Object.fromEntries(
        Object.entries(TAGS)
            .map(([key, values]) => [key, tools.pick(values)])
            .filter(([, value]) => value),
    );
    // Folded stacks have no time of their own, so their whole batch takes one from --at.
    const sharedTime = kind === 'folded' ? tools.time() : undefined;
    const files = tools.list(kind === 'folded' ? 3 : 40, () => {
        const time = sharedTime ?? tools.time();
        const file = path.join(path.dirname(db), `${stored.count++}`);
        writeFileSync(file, tools[kind](time));
        stored.profiles.push({ file, time, tags });
        return file;
    });
    const at = kind === 'folded' ? ['--at', `${START + sharedTime}`] : [];
    succeed(['history', 'add', db, ...files, ...tagArguments(tags), ...at]);
}

function checkQuery(db, tools, kind, profiles) {
    const edge = () =>
        tools.pick([tools.time(), tools.pick(profiles).time, tools.pick(profiles).time + 1]);
    const [since, last] = [edge(), edge()].sort((a, b) => a - b);
    const until = Math.max(last, since + 1);
    const [where, holds] = tools.pick([
        [[], () => true],
        [['--where', 'region=eu'], (tags) => tags.region === 'eu'],
        [['--where', 'commit!=4f2a'], (tags) => !tags.commit],
        [
            ['--where', 'commit=~^4', '--where', 'region=us'],
            (tags) => tags.commit && tags.region === 'us',
        ],
    ]);
    const files = profiles
        .filter(({ time, tags }) => since <= time && time < until && holds(tags))
        .map(({ file }) => file);
    const options = ['--since', `${START + since}`, '--until', `${START + until}`, ...where];
    if (files.length === 0) return refuse(['history', 'query', db, ...options], /no profile/);

    const canSelect = kind === 'pprof' && files.length > 10;
    const shared = canSelect
        ? tools.pick([[], ['--metric', 'samples'], ['--where', 'route=x'], ['--group-by', 'route']])
        : [];
    const merged = succeed([...files, '--format', 'folded', ...shared]);
    return assert.equal(
        folded(db, ...options, ...shared),
        merged,
        [...options, ...shared].join(' '),
    );
}

for (const [kind, seed] of [
    ['folded', 1],
    ['pprof', 2],
    ['pprof', 3],
]) {
    test(`${kind} profiles arriving out of order, seed ${seed}`, () => {
        const tools = randomTools(seed);
        const db = newDatabase();
        const stored = { count: 0, profiles: [] };
        for (let round = 0; round < 3; round++) {
            for (let i = 0; i < 20; i++) addBatch(db, tools, kind, stored);
            for (let i = 0; i < 15; i++) checkQuery(db, tools, kind, stored.profiles);

            const cut = stored.profiles.map(({ time }) => time).sort((a, b) => a - b)[
                stored.profiles.length >> 2
            ];
            succeed(['history', 'prune', db, '--keep', `${START + cut}`]);
            stored.profiles = stored.profiles.filter(({ time }) => time >= cut);
            const files = stored.profiles.map(({ file }) => file);
            assert.equal(folded(db), succeed([...files, '--format', 'folded']));
        }
    });
}
