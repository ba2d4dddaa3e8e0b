import assert from 'node:assert/strict';
import {
    copyFileSync,
    existsSync,
    readFileSync,
    readdirSync,
    statSync,
    writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { CPU, HEAP, START, add, folded, newDatabase, pprof } from '../support/history.js';
import { fixture, flamesvg, refuse, scratchDir, succeed } from '../support/program.js';

const at = (seconds) => `${START + seconds}`;
const query = (db, ...options) => flamesvg(['history', 'query', db, ...options]);
const json = (db, ...options) =>
    JSON.parse(succeed(['history', 'query', db, '--format', 'json', ...options]));

/** Two regions, each at two commits; the second makes `parse` slower. */
function twoCommits() {
    const db = newDatabase();
    add(db, 'main;parse 1000\nmain;emit 3000\n', 0, { region: 'us', commit: '4f2a' });
    add(db, 'main;parse 100\nmain;emit 300\n', 10, { region: 'eu', commit: '4f2a' });
    add(db, 'main;parse 2000\nmain;emit 3000\n', 20, { region: 'us', commit: '9c1d' });
    add(db, 'main;parse 100\nmain;emit 300\n', 30, { region: 'eu', commit: '9c1d' });
    return db;
}

describe('history add', () => {
    it('creates one file, and nothing beside it', () => {
        const db = newDatabase();
        assert.equal(add(db, 'a;b 1\n', 0), '');
        assert.deepEqual(readdirSync(path.dirname(db)), ['app.db']);
    });

    it("takes the profile's own time, else the present", () => {
        const db = newDatabase();
        succeed(['history', 'add', db], { input: pprof(CPU, [['old', [1, 5]]], 60) });
        succeed(['history', 'add', db], { input: pprof(CPU, [['new', [1, 7]]]) });
        assert.equal(folded(db, '--since', at(60), '--until', at(61)), 'old 5\n');
        assert.equal(folded(db, '--since', '10m'), 'new 7\n');
    });

    it('counts the same profile, time and tags once, and any other twice', () => {
        const db = newDatabase();
        add(db, 'a 1\n', 0, { x: '1', y: '2' });
        const again = flamesvg(
            ['history', 'add', db, '--at', at(0), '--tag', 'y=2', '--tag', 'x=1'],
            {
                input: 'a 1\n',
            },
        );
        assert.equal(again.status, 0);
        assert.match(again.stderr, /already stored/);
        assert.equal(folded(db), 'a 1\n');
        add(db, 'a 1\n', 0.5, { x: '1', y: '2' });
        add(db, 'a 1\n', 0, { x: '1' });
        add(db, 'a 10\n', 0, { x: '1', y: '2' });
        assert.equal(folded(db), 'a 13\n');
    });

    it('counts equal files of one add each, and a retry of that add not at all', () => {
        const db = newDatabase();
        const files = ['1', '2', '3'].map((name) => path.join(path.dirname(db), name));
        for (const file of files) writeFileSync(file, 'a 1\n');
        const addFirst = (count) =>
            flamesvg(['history', 'add', db, '--at', at(0), ...files.slice(0, count)]);
        for (const count of [2, 2, 3]) {
            addFirst(count);
            assert.equal(folded(db), `a ${count}\n`);
        }
    });

    it("ignores a profile's own time if it is not by the calendar", () => {
        const db = newDatabase();
        for (const seconds of [5000 - START, 100 * 365 * 86400])
            succeed(['history', 'add', db], { input: pprof(CPU, [['a', [1, 1]]], seconds) });
        assert.equal(folded(db, '--since', '1h', '--until', 'now'), 'a 2\n');
    });

    it('keeps every metric and label', () => {
        const db = newDatabase();
        const samples = [
            ['main;a', [1, 10], { route: '/cart' }],
            ['main;b', [2, 20], { route: '/pay' }],
            ['main;c', [4, 40]],
        ];
        add(db, pprof(CPU, samples), 0, { region: 'eu' });
        assert.equal(
            folded(db, '--metric', 'samples', '--where', 'route!=/pay'),
            'main;a 1\nmain;c 4\n',
        );
        assert.equal(
            folded(db, '--where', 'route=~pay', '--group-by', 'route'),
            '/pay;main;b 20\n',
        );
        assert.match(
            query(db, '--where', 'route=/pay', '--format', 'html').stdout,
            /<title>default route=\/pay/,
        );
        assert.deepEqual(json(db).labels, {
            region: { eu: 70 },
            route: { '/pay': 20, '/cart': 10 },
        });
    });

    it('keeps lines, through a prune that renumbers them', () => {
        const costs = (file, ...lines) =>
            `events: Ir\nfl=${file}\nfn=glaze\n${lines.map((line) => `${line}\n`).join('')}`;
        const db = newDatabase();
        add(db, costs('old.c', '3 1', '4 2'), 0);
        add(db, costs('kiln.c', '17 25', '42 75'), 10);
        add(db, costs('kiln.c', '42 5', '50 1'), 20);
        succeed(['history', 'prune', db, '--keep', at(5)]);
        const written = path.join(scratchDir(), 'lines.pb.gz');
        succeed(['history', 'query', db, '-o', written]);
        assert.equal(
            succeed([written, '--lines', '--format', 'folded']),
            'glaze:17 25\nglaze:42 80\nglaze:50 1\n',
        );
    });

    it('moves a label aside for a tag of the same name', () => {
        const db = newDatabase();
        add(db, pprof(CPU, [['a', [1, 10], { region: 'own' }]]), 0, { region: 'eu' });
        assert.equal(
            folded(db, '--where', 'region=eu', '--group-by', 'profile.region'),
            'own;a 10\n',
        );
        assert.equal(folded(db, '--where', 'region=eu'), 'a 10\n');
        refuse(
            ['history', 'query', db, '--where', 'region=own'],
            /own label of that name is profile\.region/,
        );
    });

    it('refuses a tag that no condition could name', () => {
        refuse(['history', 'add', newDatabase(), '--tag', 'region!=eu'], /expected KEY=VALUE/);
    });

    it('stores several files, all or none', () => {
        const db = newDatabase();
        const [first, second, bad] = ['1', '2', '3'].map((name) =>
            path.join(path.dirname(db), name),
        );
        writeFileSync(first, pprof(CPU, [['a', [1, 1]]], 0));
        writeFileSync(second, pprof(CPU, [['a', [1, 2]]], 10));
        writeFileSync(bad, '\0\0\0');
        refuse(['history', 'add', db, bad], /3/);
        assert.ok(!existsSync(db));
        refuse(['history', 'add', db, first, bad], /3/);
        assert.equal(succeed(['history', 'list', db]), 'No profiles.\n');
        succeed(['history', 'add', db, first, second]);
        assert.equal(folded(db, '--since', at(10)), 'a 2\n');
    });

    it('keeps names, tags and paths as plain text', () => {
        const cwd = scratchDir();
        const text = "x'); DROP TABLE pieces; -- <b>\u00e9";
        for (const db of [':memory:', 'file:a?mode=memory']) {
            succeed(['history', 'add', db, '--series', text, '--tag', `k=${text}`], {
                cwd,
                input: '"% 1',
            });
            assert.equal(
                folded(path.join(cwd, db), '--series', text, '--where', `k=${text}`),
                '"% 1\n',
            );
        }
    });

    for (const [options, message] of [
        [['--tag', 'region'], /--tag: expected KEY=VALUE/],
        [['--tag', 'commit='], /--tag: expected KEY=VALUE/],
        [['--tag', 'a=1', '--tag', 'a=2'], /two values/],
        [['--at', 'tuesday'], /--at: expected a time/],
        [['--at', '1741046400000'], /not milliseconds/],
        [['--at', '2025'], /would be 1970.*whole date/],
        [['--at', '2150-01-01'], /in the future/],
        [['--series', ''], /empty/],
    ]) {
        it(`refuses ${options.join(' ')}`, () => {
            refuse(['history', 'add', newDatabase(), ...options], message, { input: 'a 1\n' });
        });
    }
});

describe('series', () => {
    it('may be left out only while there is one', () => {
        const db = newDatabase();
        add(db, 'a 1\n', 0, {}, '--series', 'api');
        add(db, 'a 2\n', 10);
        assert.equal(folded(db), 'a 3\n');
        add(db, 'a 4\n', 0, {}, '--series', 'web');
        assert.equal(folded(db, '--series', 'web'), 'a 4\n');
        refuse(['history', 'query', db], /--series: api, web/);
        refuse(['history', 'add', db], /--series: api, web/, { input: 'a 1\n' });
        refuse(['history', 'query', db, '--series', 'app'], /no series "app"; it has: api, web/);
    });
});

describe('history query', () => {
    const db = twoCommits();

    it('includes --since and excludes --until', () => {
        assert.equal(json(db, '--since', at(10), '--until', at(30)).total, 5400);
        assert.equal(json(db, '--since', at(10.5), '--until', at(30.5)).total, 5400);
        assert.equal(json(db, '--since', '2025-03-04T01:00:30+01:00').total, 400);
    });

    it('takes the options of selection', () => {
        assert.equal(
            folded(db, '--focus', 'parse', '--group-by', 'region'),
            'eu;main;parse 200\nus;main;parse 3000\n',
        );
        assert.equal(
            folded(db, '--where', 'region=eu', '--reverse'),
            'emit;main 600\nparse;main 200\n',
        );
        assert.equal(json(db, '--range', '10s..30s').total, 5400);
    });

    it('writes every format and layout', () => {
        assert.match(
            query(db).stdout,
            /<svg[^]*4 profiles, 2025-03-04 00:00:00 to 00:00:30 UTC[^]*parse/,
        );
        assert.match(query(db, '--layout', 'treemap', '--title', 'A day').stdout, /A day/);
        assert.equal(query(db, '--flamechart').stdout.match(/<title>emit \(/g).length, 4);
        for (const format of ['html', 'pprof', 'speedscope']) {
            const input = query(db, '--format', format).bytes;
            assert.equal(
                succeed(['--format', 'folded'], { input }),
                'main;emit 6600\nmain;parse 3200\n',
            );
        }
    });

    it('compares with another tag value, keeping the other conditions', () => {
        const options = [
            '--where',
            'commit=9c1d',
            '--baseline-where',
            'commit=4f2a',
            '--fail-above',
            '5',
        ];
        const slower = query(db, ...options, '--where', 'region=us', '--format', 'json');
        const { before, after } = JSON.parse(slower.stdout);
        assert.deepEqual([slower.status, before, after], [1, 4000, 5000]);
        assert.match(slower.stderr, /parse/);
        assert.equal(query(db, ...options, '--where', 'region=eu', '--format', 'md').status, 0);
    });

    it('compares with another time', () => {
        const totals = (...options) => {
            const { before, after } = json(db, '--since', at(20), ...options);
            return [before, after];
        };
        assert.deepEqual(totals('--baseline-since', at(0)), [2200, 2700]);
        assert.deepEqual(
            totals('--baseline-since', at(0), '--baseline-until', at(10)),
            [4000, 2700],
        );
        assert.deepEqual(totals('--baseline-until', at(30), '--where', 'region=us'), [4500, 5000]);
    });

    it('averages gauges and says so, and sums the rest', () => {
        const heap = newDatabase();
        add(
            heap,
            pprof(HEAP, [
                ['cache', [10, 100]],
                ['rare', [1, 1]],
            ]),
            0,
            { region: 'us' },
        );
        add(heap, pprof(HEAP, [['cache', [20, 200]]]), 10, { region: 'eu' });
        add(heap, pprof(HEAP, [['cache', [40, 0]]]), 20, { region: 'us' });
        const mean = query(heap, '--format', 'folded');
        assert.equal(mean.stdout, 'cache 100\nrare 0.333\n');
        assert.match(mean.stderr, /inuse_space is a gauge: averaged over 3 profiles/);
        for (const format of ['svg', 'html', 'text', 'md']) {
            assert.match(
                query(heap, '--format', format).stdout,
                /averaged over 3 profiles/,
                format,
            );
        }
        assert.equal(folded(heap, '--where', 'region=us'), 'cache 50\nrare 0.5\n');
        assert.equal(folded(heap, '--metric', 'alloc_space'), 'cache 70\nrare 1\n');
    });

    it('tells apart the kinds of profile in one series', () => {
        const mixed = newDatabase();
        add(mixed, pprof(CPU, [['run', [1, 10]]]), 0);
        add(mixed, pprof(HEAP, [['cache', [5, 7]]]), 0);
        refuse(['history', 'query', mixed], /units differ.*--metric/);
        refuse(['history', 'query', mixed, '--metric', 'wall'], /there are: .*inuse_space/);
        const cpu = query(mixed, '--metric', 'cpu', '--format', 'folded');
        assert.equal(cpu.stdout, 'run 10\n');
        assert.match(cpu.stderr, /without the metric cpu are left out/);
    });

    it('stores weights whose sum is too large, and refuses only to add them', () => {
        const huge = newDatabase();
        for (const seconds of [0, 1, 2, 3, 60]) add(huge, 'a 4000000000000000001\n', seconds);
        assert.equal(folded(huge, '--until', at(2)), 'a 8000000000000000002\n');
        refuse(['history', 'query', huge], /2\^63|too large|overflow/);
    });

    for (const [options, message] of [
        [['--where', 'region=mars'], /matches region=mars.*values of region are us, eu/],
        [['--where', 'zone=eu'], /no tag or label "zone", only commit, region/],
        [['--since', '1h'], /series covers 2025-03-04 00:00:00 to 00:00:30 UTC/],
        [['--since', at(11), '--until', at(19)], /no profile/],
        [['--baseline-where', 'commit=0000'], /the baseline is empty/],
        [['--since', '1h', '--until', '2h'], /must be earlier/],
        [['--fail-above', '5'], /need a baseline/],
    ]) {
        it(`explains ${options.join(' ')}`, () =>
            refuse(['history', 'query', db, ...options], message));
    }

    it('neither creates a database nor writes over one', () => {
        const missing = newDatabase();
        for (const command of [['query'], ['list'], ['prune', '--keep', '1d']]) {
            refuse(['history', ...command, missing], /cannot open .*app\.db: No such file/);
        }
        assert.ok(!existsSync(missing));
        refuse(['history', 'query', db, '-o', db], /would overwrite .*app\.db/);
    });
});

describe('history list', () => {
    it('gives the span, metrics and tags of each series', () => {
        const listing = succeed(['history', 'list', twoCommits()]);
        assert.match(
            listing,
            /^Series default: 4 profiles, 2025-03-04T00:00:00Z to 2025-03-04T00:00:30Z\n/,
        );
        assert.match(listing, /Metrics: samples\n/);
        assert.match(listing, /commit=9c1d +2 +2025-03-04T00:00:20Z +2025-03-04T00:00:30Z/);
        assert.match(listing, /region=us +2 +2025-03-04T00:00:00Z +2025-03-04T00:00:20Z/);
    });
});

describe('history prune', () => {
    const many = (prefix) =>
        Array.from({ length: 9000 }, (_, i) => `main;${prefix}${Math.sin(i)} ${i + 1}\n`).join('');

    it('frees the space of old profiles and of their names, but not in a dry run', () => {
        const [db, fresh] = [newDatabase(), newDatabase()];
        succeed(['history', 'add', db, '--at', '100d', '--tag', 'commit=old'], {
            input: many('old'),
        });
        for (const file of [db, fresh]) {
            succeed(['history', 'add', file, '--at', '1d'], { input: 'main;new 5\n' });
        }
        const bytes = readFileSync(db);
        const prune = (...options) =>
            succeed(['history', 'prune', db, '--keep', '90d', ...options]);
        assert.match(prune('--dry-run'), /^Would remove 1 profile from before .*, and keep 1\.\n$/);
        assert.ok(readFileSync(db).equals(bytes));

        assert.match(prune(), /^Removed 1 profile/);
        assert.equal(folded(db), 'main;new 5\n');
        assert.doesNotMatch(succeed(['history', 'list', db]), /commit=old/);
        assert.ok(bytes.length > 4 * statSync(fresh).size);
        assert.equal(statSync(db).size, statSync(fresh).size);
    });

    it('frees the space of even a few profiles', () => {
        const db = newDatabase();
        const files = Array.from({ length: 20 }, (_, i) => {
            const weights = (_, f) => [`f${f}`, [1, Math.round(1e9 + 1e9 * Math.sin(f * (i + 1)))]];
            writeFileSync(`${db}.${i}`, pprof(CPU, Array.from({ length: 2000 }, weights), i));
            return `${db}.${i}`;
        });
        succeed(['history', 'add', db, ...files]);
        const { size } = statSync(db);
        assert.match(succeed(['history', 'prune', db, '--keep', at(2)]), /^Removed 2 /);
        assert.ok(statSync(db).size < size);
    });

    for (const [keep, message] of [
        ['3m', /months or minutes/],
        ['1y6m', /months or minutes/],
        ['3mo', /expected a time/],
        ['90', /as in 90d/],
        ['2150-01-01', /in the future/],
    ]) {
        it(`refuses --keep ${keep}`, () => {
            const db = newDatabase();
            add(db, 'a 1\n', 0);
            refuse(['history', 'prune', db, '--keep', keep], message);
            assert.equal(folded(db), 'a 1\n');
            assert.match(succeed(['history', 'prune', db, '--keep', '3min']), /^Removed 1 /);
        });
    }

    it('can be limited to a series, and can empty the database', () => {
        const db = newDatabase();
        add(db, 'a 1\n', 0, {}, '--series', 'api');
        add(db, 'b 2\n', 0, {}, '--series', 'web');
        succeed(['history', 'prune', db, '--keep', '1d', '--series', 'api']);
        assert.equal(folded(db), 'b 2\n');
        succeed(['history', 'prune', db, '--keep', '1d']);
        refuse(['history', 'query', db], /holds no profiles/);
        add(db, 'c 3\n', 0);
        assert.equal(folded(db), 'c 3\n');
        refuse(['history', 'prune', db], /--keep/);
    });
});

describe('a database of schema version 1', () => {
    // Series "cpu" has 30 profiles, ten seconds apart; "heap" has two. See the fixture's README.
    it('can still be read and added to', () => {
        const db = newDatabase();
        copyFileSync(fixture('history/v1.db'), db);
        const cpu = ['--series', 'cpu'];
        assert.equal(folded(db, ...cpu), 'main;emit 300\nmain;parse 4650\n');
        assert.equal(
            folded(db, ...cpu, '--metric', 'samples', '--until', at(120)),
            'main;emit 12\nmain;parse 78\n',
        );
        assert.equal(
            folded(db, ...cpu, '--where', 'route=/pay', '--group-by', 'region'),
            'eu;main;emit 300\n',
        );
        assert.equal(folded(db, '--series', 'heap'), 'main;cache 150\n');
        add(db, pprof(CPU, [['main;parse', [1, 1]]]), 5, { region: 'eu' }, ...cpu);
        assert.equal(folded(db, ...cpu), 'main;emit 300\nmain;parse 4651\n');
    });
});

describe('what a history says', () => {
    const db = newDatabase();
    add(db, 'a 1\n', 0, { commit: '4f2a' });
    add(db, 'a 2\n', 60, { commit: '9c1d' });

    it('includes which profiles a table merges', () => {
        assert.match(
            query(db, '--format', 'text').stdout,
            /^2 profiles, 2025-03-04 00:00:00 to 00:01:00 UTC$/m,
        );
    });

    it('lists the tags to group by', () => {
        refuse(
            ['history', 'query', db, '--group-by', 'comit'],
            /no tag or label "comit", only commit/,
        );
    });
});
