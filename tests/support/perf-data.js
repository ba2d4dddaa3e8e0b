// Writes perf.data, from the kernel's perf_event.h and perf's description of its file format.

export const KERNEL = -128;
export const USER = -512;
export const DEFERRED = -640;

// Of `sample_type`.
const [IP, TID, TIME, CALLCHAIN, PERIOD, IDENTIFIER] = [0, 1, 2, 5, 8, 16].map((bit) => 2 ** bit);
export const FIELDS = { READ: 1 << 4, RAW: 1 << 10, BRANCHES: 1 << 11, REGISTERS_AND_STACK: 3 << 12 };

// The writers for one byte order. Events have the ids 1, 2, 3...
export function perfData({ isBigEndian = false } = {}) {
    const number = (size) => (value) => {
        const bytes = Buffer.alloc(8);
        bytes.writeBigUInt64LE(BigInt.asUintN(64, BigInt(value)));
        return isBigEndian ? bytes.subarray(0, size).reverse() : bytes.subarray(0, size);
    };
    const [u16, u32, u64] = [2, 4, 8].map(number);
    const join = (...parts) => Buffer.concat(parts.flat(Infinity));
    const text = (value) => {
        const bytes = Buffer.from(value);
        return join(bytes, Buffer.alloc(8 - (bytes.length % 8)));
    };
    const string = (value) => join(u32(text(value).length), text(value));
    const record = (type, misc, ...parts) => {
        const body = join(parts);
        return join(u32(type), u16(misc), u16(8 + body.length), body);
    };
    const side = (type, misc, { pid = 7, tid = pid, time = 0 }, ...parts) =>
        record(type, misc, parts, u32(pid), u32(tid), u64(time), u64(1));
    const ids = ({ pid = 7, tid = pid }) => [u32(pid), u32(tid)];
    const chainOf = (chain) => [u64(chain.length), chain.map(u64)];
    const flag = (bit) => 1n << BigInt(isBigEndian ? 63 - bit : bit);
    const task = (type) => (at, parent = {}) => {
        const [own, parents] = [ids(at), ids(parent)];
        return side(type, 0, at, own[0], parents[0], own[1], parents[1], u64(0));
    };

    function attr({ type = 0, fields = 0, readFormat = 0, branches = 0, registers = 0 }) {
        const usual = IP + TID + TIME + CALLCHAIN + PERIOD + IDENTIFIER;
        const flags = flag(18) | (registers ? flag(22) : 0n);
        const words = [0, 0, usual + fields, readFormat, flags, 0, 0, 0, branches, registers];
        return join(u32(type), u32(128), words.map(u64), Buffer.alloc(40));
    }

    // By their bits: host, architecture and events.
    const features = (events, { host = 'elsewhere', architecture = 'x86_64' }) => [
        [3, string(host)],
        [6, string(architecture)],
        [
            12,
            join(
                [events.length, 128].map(u32),
                events.map((event, i) => [attr(event), u32(1), string(event.name), u64(i + 1)]),
            ),
        ],
    ];
    const magic = u64(0x32454c4946524550n);

    return {
        u32,
        u64,
        join,
        text,
        record,
        chainOf,
        round: record(68, 0),
        name: (at, name) => side(3, 0, at, ids(at), text(name)),
        fork: task(7),
        exit: task(4),
        lost: (count) => side(2, 0, {}, u64(1), u64(count)),
        switchOut: (at) => side(14, 1 << 13, at),
        switchIn: (at) => side(14, 0, at),
        deferred: (at, cookie, chain) => side(22, 2, at, u64(cookie), chainOf(chain)),
        map: (at, start, size, path, offset = 0) =>
            side(1, 2, at, ids(at), [start, size, offset].map(u64), text(path)),
        // `counts` come before the chain and `rest` after it.
        sample(at, chain, { event = 1, period = 1, counts = [], rest = [] } = {}) {
            const start = [u64(event), u64(chain[1] ?? 0), ids(at), u64(at.time ?? 1), u64(period)];
            return record(9, 2, start, counts, chainOf(chain), rest);
        },

        pipe: (records, { events = [{ name: 'cycles' }], ...facts } = {}) =>
            join(
                magic,
                u64(16),
                events.map((event, i) => record(64, 0, attr(event), u64(i + 1))),
                features(events, facts).map(([bit, bytes]) => record(80, 0, u64(bit), bytes)),
                records,
            ),

        file(records, { events = [{ name: 'cycles' }], ...facts } = {}) {
            const [data, sections] = [join(records), features(events, facts)];
            const attrsAt = 104 + 8 * events.length;
            const dataAt = attrsAt + 144 * events.length;
            const bits = sections.reduce((sum, [bit]) => sum + 2 ** bit, 0);
            let at = dataAt + data.length + 16 * sections.length;
            return join(
                magic,
                [104, 144, attrsAt, dataAt - attrsAt, dataAt, data.length, 0, 0].map(u64),
                [bits, 0, 0, 0].map(u64),
                events.map((_, i) => u64(i + 1)),
                events.map((event, i) => [attr(event), u64(104 + 8 * i), u64(8)]),
                data,
                sections.map(([, { length }]) => [u64((at += length) - length), u64(length)]),
                sections.map(([, bytes]) => bytes),
            );
        },
    };
}

// Each frame lies in a missing file of its name, which it is then called after. A record holds no
// more than 8,000 frames, so a deeper stack is several.
export function perfDataOf(stacks, extra) {
    const data = perfData();
    const addresses = new Map();
    const records = [];
    function addressOf(name) {
        if (!addresses.has(name)) {
            addresses.set(name, 4096 * (addresses.size + 1));
            records.push(data.map({}, addresses.get(name), 4096, `/${name.slice(0, 60_000)}`));
        }
        return addresses.get(name) + 16;
    }
    stacks.forEach(({ frames, count, thread = 'main' }, i) => {
        const at = { tid: i + 1, time: i + 1 };
        const chain = frames.map(addressOf).reverse();
        records.push(data.name(at, thread));
        for (let first = 0; first < chain.length; first += 8000)
            records.push(
                data.sample(at, [USER, ...chain.slice(first, first + 8000)], { period: count }),
            );
    });
    return data.file(records, { events: [{ name: extra }] });
}
