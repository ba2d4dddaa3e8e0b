// No acknowledged profile is lost, and no partial one is left, whatever happens to a writer.

import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
    chmodSync,
    copyFileSync,
    existsSync,
    readFileSync,
    readdirSync,
    statSync,
    writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { START, add, folded, newDatabase } from '../support/history.js';
import { fixture, flamesvg, program, refuse, seededRandom } from '../support/program.js';

/** Profile `id` has `size` stacks of its own, each of weight 1. */
const profile = (id, size) =>
    Array.from({ length: size }, (_, i) => `p${id};f${Math.sin(id * size + i)} 1\n`).join('');

/** The ids of the stored profiles, each of which must be whole. */
function storedIds(db, size) {
    const result = flamesvg(['history', 'query', db, '--format', 'folded']);
    if (/holds no profiles/.test(result.stderr)) return [];
    assert.equal(result.status, 0, result.stderr);
    const weights = new Map();
    for (const [, id, weight] of result.stdout.matchAll(/^p(\d+);.* (\d+)$/gm)) {
        weights.set(Number(id), (weights.get(Number(id)) ?? 0) + Number(weight));
    }
    for (const [id, weight] of weights) assert.equal(weight, size, `profile ${id}`);
    return [...weights.keys()].sort((a, b) => a - b);
}

function startAdd(db, id, size) {
    const file = path.join(path.dirname(db), `${id}.folded`);
    writeFileSync(file, profile(id, size));
    return spawn(program, ['history', 'add', db, file, '--at', `${START + id * 3}`], {
        stdio: 'ignore',
    });
}

/** Waits without yielding, for a precise moment. A writer's journal exists while it writes. */
function spinUntil(isDone, milliseconds) {
    const deadline = performance.now() + milliseconds;
    while (!isDone() && performance.now() < deadline);
}

/** Kills the child at a random moment after it starts to write. Gives whether it had finished. */
async function killWhileWriting(child, db, random) {
    spinUntil(() => existsSync(`${db}-journal`), 1000);
    spinUntil(() => false, 30 * random() ** 3);
    child.kill('SIGKILL');
    const [status] = await once(child, 'exit');
    return status === 0;
}

describe('kill -9', () => {
    const SIZE = 1500;

    it('leaves each add whole or absent, and a retry counts once', async () => {
        const random = seededRandom(1);
        const db = newDatabase();
        let interrupted = 0;
        for (let id = 0; id < 20; id++) {
            const isAcknowledged = await killWhileWriting(startAdd(db, id, SIZE), db, random);
            interrupted += existsSync(`${db}-journal`);
            const count = storedIds(db, SIZE).length;
            assert.ok(
                count === id + 1 || (count === id && !isAcknowledged),
                `${count} after add ${id}`,
            );
            assert.deepEqual(await once(startAdd(db, id, SIZE), 'exit'), [0, null]);
        }
        assert.equal(storedIds(db, SIZE).length, 20);
        assert.ok(interrupted > 0, 'some kill must land inside a transaction');
    });

    it('leaves a database that was being created usable', async () => {
        const random = seededRandom(2);
        for (let i = 0; i < 10; i++) {
            const db = newDatabase();
            await killWhileWriting(startAdd(db, 0, SIZE), db, random);
            add(db, profile(1, SIZE), 0);
            assert.ok(storedIds(db, SIZE).includes(1));
        }
    });

    it('leaves a prune done or not begun', async () => {
        const random = seededRandom(3);
        const original = newDatabase();
        for (let id = 0; id < 4; id++) add(original, profile(id, SIZE), id);
        for (let i = 0; i < 10; i++) {
            const db = newDatabase();
            copyFileSync(original, db);
            const child = spawn(program, ['history', 'prune', db, '--keep', `${START + 2}`], {
                stdio: 'ignore',
            });
            await killWhileWriting(child, db, random);
            assert.ok(['0,1,2,3', '2,3'].includes(storedIds(db, SIZE).join()));
        }
    });
});

describe('a database of schema 1', () => {
    const copy = () => {
        const db = newDatabase();
        copyFileSync(fixture('history/v1.db'), db);
        return db;
    };
    const versionOf = (db) => readFileSync(db).readUInt32BE(60);
    const OLD = 'main;emit 300\nmain;parse 4650\n';

    it('is left as it is by a query', () => {
        const db = copy();
        chmodSync(db, 0o444);
        assert.equal(folded(db, '--series', 'cpu', '--where', 'region=eu'), OLD);
        assert.ok(readFileSync(db).equals(readFileSync(fixture('history/v1.db'))));
    });

    it('is migrated whole or not at all by an add that is killed', async () => {
        const random = seededRandom(5);
        for (let i = 0; i < 8; i++) {
            const db = copy();
            writeFileSync(`${db}.folded`, profile(0, 1500));
            const args = ['history', 'add', db, `${db}.folded`, '--series', 'new'];
            await killWhileWriting(spawn(program, args, { stdio: 'ignore' }), db, random);
            assert.equal(folded(db, '--series', 'cpu', '--where', 'region=eu'), OLD);
            const isAdded = flamesvg(['history', 'list', db, '--series', 'new']).status === 0;
            assert.equal(versionOf(db), isAdded ? 2 : 1);
            assert.equal(flamesvg(args).status, 0);
            assert.equal(folded(db, '--series', 'cpu', '--where', 'route=/pay'), 'main;emit 300\n');
        }
    });
});

describe('a full disk', () => {
    const SIZE = 3000;
    const addWithRoomFor = (blocks, db, id) =>
        spawnSync(
            'sh',
            [
                '-c',
                `ulimit -f ${blocks}; exec "$0" history add "$1" --at ${START + id}`,
                program,
                db,
            ],
            {
                input: profile(id, SIZE),
                encoding: 'utf8',
            },
        );

    for (const earlier of [[], [0]]) {
        it(`fails an add cleanly at every size, with ${earlier.length} stored before`, () => {
            const db = newDatabase();
            for (const id of earlier) add(db, profile(id, SIZE), id);
            let failures = 0;
            for (let blocks = 1; ; blocks += 13, failures++) {
                const { status, stderr } = addWithRoomFor(blocks, db, 1);
                if (status === 0) break;
                assert.equal(status, 2, stderr);
                assert.match(stderr, /app\.db: (File too large|the disk is full)/);
                assert.deepEqual(storedIds(db, SIZE), earlier);
            }
            assert.ok(failures > 3);
            assert.deepEqual(storedIds(db, SIZE), [...earlier, 1]);
        });
    }
});

describe('eight writers', () => {
    it('never trip over one another in making the database', async () => {
        for (let round = 0; round < 25; round++) {
            const db = newDatabase();
            const children = [0, 1, 2, 3].map((id) => once(startAdd(db, id, 1), 'exit'));
            for (const [status] of await Promise.all(children)) assert.equal(status, 0);
            assert.deepEqual(storedIds(db, 1), [0, 1, 2, 3]);
        }
    });

    it('all succeed on a new database, and a profile that they all add counts once', async () => {
        const [SIZE, EACH] = [50, 10];
        const db = newDatabase();
        const common = path.join(path.dirname(db), 'common');
        writeFileSync(common, profile(8 * EACH, SIZE));
        const writer = async (_, index) => {
            for (let i = 0; i < EACH; i++) {
                assert.deepEqual(await once(startAdd(db, index * EACH + i, SIZE), 'exit'), [
                    0,
                    null,
                ]);
            }
            const child = spawn(program, ['history', 'add', db, common, '--at', `${START}`], {
                stdio: 'ignore',
            });
            assert.deepEqual(await once(child, 'exit'), [0, null]);
            assert.ok(storedIds(db, SIZE).includes(index * EACH));
        };
        await Promise.all(Array.from({ length: 8 }, writer));
        assert.equal(storedIds(db, SIZE).length, 8 * EACH + 1);
    });
});

describe('a file that is not ours to change', () => {
    const ours = readFileSync(fixture('history/v1.db'));
    const withHeader = (offset, value) => {
        const bytes = Buffer.from(ours);
        bytes.writeUInt32BE(value, offset);
        return bytes;
    };

    for (const [name, bytes, message] of [
        ['a newer schema', withHeader(60, 3), /newer flamesvg \(schema version 3/],
        ["another program's database", withHeader(68, 0), /another program's SQLite database/],
        ['a profile', Buffer.from('main;parse 1\n'), /not a flamesvg history/],
        ['one byte', Buffer.from('x'), /not a flamesvg history/],
    ]) {
        it(`is refused untouched: ${name}`, () => {
            const db = newDatabase();
            writeFileSync(db, bytes);
            writeFileSync(`${db}-journal`, 'theirs');
            const { mtimeMs } = statSync(db);
            for (const command of [['add'], ['query'], ['list'], ['prune', '--keep', '1s']]) {
                refuse(['history', ...command, db], message, { input: 'a 1\n' });
            }
            assert.ok(readFileSync(db).equals(bytes));
            assert.equal(statSync(db).mtimeMs, mtimeMs);
            assert.deepEqual(readdirSync(path.dirname(db)).sort(), ['app.db', 'app.db-journal']);
        });
    }
});

describe('a damaged database', () => {
    it('is reported, not misread, when a stored block changes', () => {
        const db = newDatabase();
        add(db, 'main;parse 77\n', 0);
        assert.equal(folded(db), 'main;parse 77\n');
        writeFileSync(db, readFileSync(db, 'latin1').replace('parse', 'Parse'), 'latin1');
        refuse(['history', 'query', db], /damaged.*checksum/);
    });

    it('never crashes the program', () => {
        const random = seededRandom(4);
        const whole = readFileSync(fixture('history/v1.db'));
        const used = [...whole.keys()].filter((at) => at >= 4096 && whole[at] !== 0);
        for (let i = 0; i < 40; i++) {
            const db = newDatabase();
            const bytes = Buffer.from(whole);
            for (let k = 0; k < 3; k++)
                bytes[used[Math.floor(random() * used.length)]] = random() * 256;
            writeFileSync(db, bytes);
            for (const command of [
                ['query', '--format', 'html'],
                ['add', '--at', `${START}`],
                ['prune', '--keep', `${START + 50}`],
            ]) {
                const { status } = flamesvg(['history', ...command, db, '--series', 'cpu'], {
                    input: 'a 1\n',
                });
                assert.ok(status === 0 || status === 2);
            }
        }
        const cut = newDatabase();
        writeFileSync(cut, whole.subarray(0, 10_000));
        refuse(['history', 'list', cut], /damaged/);
    });
});
