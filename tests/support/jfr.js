// Writes Flight Recorder chunks, for the cases that are hard to record on demand.

const CONSTANT = '@';

// Each field is `name type`; `@type` refers to a constant, and `type[]` is an array.
const TYPES = {
    long: [],
    int: [],
    boolean: [],
    float: [],
    'java.lang.String': [],
    'jdk.types.Symbol': ['string java.lang.String'],
    'jdk.types.FrameType': ['description java.lang.String'],
    'java.lang.Thread': ['osName java.lang.String', 'javaName java.lang.String', 'osThreadId long'],
    'jdk.types.ThreadState': ['name java.lang.String'],
    'java.lang.Class': ['name @jdk.types.Symbol'],
    'jdk.types.Method': [
        'type @java.lang.Class',
        'name @jdk.types.Symbol',
        'descriptor @jdk.types.Symbol',
    ],
    'jdk.types.StackFrame': [
        'method @jdk.types.Method',
        'lineNumber int',
        'type @jdk.types.FrameType',
    ],
    'jdk.types.StackTrace': ['truncated boolean', 'frames jdk.types.StackFrame[]'],
};

const EVENT_FIELDS = [
    'startTime long',
    'duration long',
    'eventThread @java.lang.Thread',
    'stackTrace @jdk.types.StackTrace',
];

const EVENTS = {
    'jdk.ExecutionSample': ['state @jdk.types.ThreadState'],
    'jdk.GCPhasePause': ['gcId int', 'name java.lang.String'],
    'jdk.GarbageCollection': ['gcId int', 'name java.lang.String', 'cause java.lang.String'],
    'jdk.CPULoad': ['machineTotal float'],
    'jdk.JavaMonitorEnter': ['monitorClass @java.lang.Class'],
    'jdk.ObjectAllocationSample': ['objectClass @java.lang.Class', 'weight long'],
    'jdk.ObjectAllocationInNewTLAB': [
        'objectClass @java.lang.Class',
        'allocationSize long',
        'tlabSize long',
    ],
    'profiler.WallClockSample': ['samples int'],
};

const layouts = Object.fromEntries(
    [
        ...Object.entries(TYPES),
        ...Object.entries(EVENTS).map(([name, fields]) => [name, [...EVENT_FIELDS, ...fields]]),
    ].map(([name, fields]) => [name, fields.map((field) => field.split(' '))]),
);
const idOf = (type) => Object.keys(layouts).indexOf(type.replace(/^@|\[\]$/g, '')) + 2;

function varint(number) {
    const bytes = [];
    let rest = BigInt.asUintN(64, BigInt(number));
    for (; rest > 127n && bytes.length < 8; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
    return [...bytes, Number(rest)];
}

const counted = (items) => [varint(items.length), items];

const STRINGS = {
    utf8: (text) => [3, counted([...Buffer.from(text)])],
    utf16: (text) => [4, counted(text.split('').map((unit) => varint(unit.charCodeAt(0))))],
    latin1: (text) => [5, counted([...Buffer.from(text, 'latin1')])],
};

// The size counts itself, and is padded to four bytes as the JDK pads it.
function event(typeId, body) {
    const bytes = [varint(typeId), body].flat(Infinity);
    const size = bytes.length + 4;
    const padded = [0, 7, 14, 21].map((shift) => ((size >> shift) & 127) | (shift < 21 ? 128 : 0));
    return Buffer.from([...padded, ...bytes]);
}

function metadata(isFromJdk) {
    const strings = [];
    const indexOf = (text) =>
        varint(strings.includes(text) ? strings.indexOf(text) : strings.push(text) - 1);
    const element = (tag, attributes, children = []) => [
        indexOf(tag),
        counted(Object.entries(attributes).map((pair) => pair.map((part) => indexOf(`${part}`)))),
        counted(children),
    ];
    const field = ([name, type]) =>
        element('field', {
            name,
            class: idOf(type),
            ...(type.startsWith(CONSTANT) && { constantPool: true }),
            ...(type.endsWith('[]') && { dimension: 1 }),
        });
    const classes = Object.entries(layouts).map(([name, fields]) =>
        element(
            'class',
            { name: isFromJdk ? name.replace('profiler.', '') : name, id: idOf(name), ...(name in EVENTS && { superType: 'jdk.jfr.Event' }) },
            fields.map(field),
        ),
    );
    const root = element('root', {}, [element('metadata', {}, classes), element('region', {})]);
    return event(0, [0, 0, 1, counted(strings.map(STRINGS.utf8)), root]);
}

function encoder(encoding) {
    const pools = new Map();
    function constant(type, value) {
        if (value === undefined) return 0;
        if (!pools.has(type)) pools.set(type, new Map());
        const pool = pools.get(type);
        const identity = JSON.stringify(value);
        if (!pool.has(identity)) {
            const bytes = encode(type, value);
            pool.set(identity, { key: varint(pool.size + 1), bytes });
        }
        return pool.get(identity).key;
    }
    function encode(type, value) {
        if (type.startsWith(CONSTANT)) return constant(type.slice(1), value);
        if (type.endsWith('[]'))
            return counted(value.map((item) => encode(type.slice(0, -2), item)));
        if (type === 'java.lang.String') return value === undefined ? 0 : STRINGS[encoding](value);
        if (type === 'float') return [0, 0, 0, 0];
        const fields = layouts[type];
        if (fields.length === 0) return varint(value ?? 0);
        if (fields.length === 1) return encode(fields[0][1], value);
        return fields.map(([name, fieldType]) => encode(fieldType, value[name]));
    }
    const constants = () =>
        [...pools].map(([type, pool]) => [
            varint(idOf(type)),
            counted([...pool.values()].map(({ key, bytes }) => [key, bytes])),
        ]);
    return { encode, constants };
}

// A stack from `pkg/Class.method` names, root first. A frame may also be given in full.
export function stackTrace(frames, truncated = false) {
    const inFull = (frame) => {
        if (typeof frame !== 'string') return frame;
        const dot = frame.lastIndexOf('.');
        const method = { type: frame.slice(0, dot), name: frame.slice(dot + 1), descriptor: '()V' };
        return { method, lineNumber: 7, type: 'Interpreted' };
    };
    return { truncated, frames: frames.map(inFull).reverse() };
}

// `events` are {event, ...fields}. Times are in ticks from the chunk's start.
export function chunk(events, { encoding = 'utf8', ticksPerSecond = 1e9, startSecond = 1e9, isFromJdk = false } = {}) {
    const HEADER_SIZE = 68;
    const { encode, constants } = encoder(encoding);
    const body = Buffer.concat(
        events.map((fields) => event(idOf(fields.event), encode(fields.event, fields))),
    );
    const pools = event(1, [0, 0, 0, 1, counted(constants())]);
    const types = metadata(isFromJdk);
    const header = Buffer.alloc(HEADER_SIZE);
    header.write('FLR\0\0\x02\0\x01', 'latin1');
    [
        HEADER_SIZE + body.length + pools.length + types.length,
        HEADER_SIZE + body.length,
        HEADER_SIZE + body.length + pools.length,
        BigInt(startSecond) * 1_000_000_000n,
        1e9,
        0,
        ticksPerSecond,
    ].forEach((number, index) => header.writeBigUInt64BE(BigInt(number), 8 + 8 * index));
    header.writeUInt32BE(1, 64);
    return Buffer.concat([header, body, pools, types]);
}
