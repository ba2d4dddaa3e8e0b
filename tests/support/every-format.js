// Writes the same stacks in every profile format.
//
// A writer takes stacks, each {frames, count, thread} with its root first, and `extra`, the text
// for whatever else the format names: files, modules, processes, units. What a format cannot hold
// in a name becomes a space. Nothing recurses, so a stack may be as deep as the limit.

import { chunk, stackTrace } from './jfr.js';
import { perfDataOf } from './perf-data.js';
import { field, message } from './pprof.js';
import { pstats } from './pstats.js';

const json = JSON.stringify;
const inLine = (text) => text.replace(/[\r\n]/g, ' ');
const inWord = (text) => text.replace(/\s/g, '_');
const csv = (text) => `"${text.replaceAll('"', '""')}"`;
const xml = (text) =>
    // eslint-disable-next-line no-control-regex
    text.replace(/[\0-\x1f\uffff]/g, ' ').replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const lines = (items) => `${items.join('\n')}\n`;
const leafFirst = ({ frames }) => [...frames].reverse();
const threadOf = ({ thread = 'main' }) => thread;

// Numbers values from 0 as they come. `values` lists them.
function numbering() {
    const numbers = new Map();
    const number = (value) => numbers.get(value) ?? numbers.set(value, numbers.size).size - 1;
    return Object.assign(number, { values: () => [...numbers.keys()] });
}

function byThread(stacks) {
    const groups = new Map(stacks.map((stack) => [threadOf(stack), []]));
    for (const stack of stacks) groups.get(threadOf(stack)).push(stack);
    return [...groups];
}

// The merged stacks in preorder, and the node where each ends. A node's id is its index; the first
// is a root above the frames. `start` is the weight to its left.
function treeOf(stacks) {
    const root = { name: 'all', depth: 0, self: 0, total: 0, start: 0, children: new Map() };
    const leaves = stacks.map(({ frames, count }) => {
        let node = root;
        root.total += count;
        for (const name of frames) {
            const parent = node;
            node = (parent.children ??= new Map()).get(name);
            if (!node) {
                node = { name, parent, depth: parent.depth + 1, self: 0, total: 0, children: null };
                parent.children.set(name, node);
            }
            node.total += count;
        }
        node.self += count;
        return node;
    });
    const nodes = [];
    for (const waiting = [root]; waiting.length > 0;) {
        const node = waiting.pop();
        node.id = nodes.push(node) - 1;
        node.children = [...(node.children?.values() ?? [])];
        let end = node.start + node.total;
        for (const child of [...node.children].reverse()) {
            child.start = end -= child.total;
            waiting.push(child);
        }
    }
    return { nodes, leaves };
}

// The tree as JSON objects inside each other's "children".
function nested(stacks, fieldsOf) {
    const { nodes } = treeOf(stacks);
    const parts = nodes.map((node, i) => {
        const closed = node.depth + 1 - (nodes[i + 1]?.depth ?? 0);
        const comma = closed > 0 && nodes[i + 1] ? ',' : '';
        return `${json(fieldsOf(node)).slice(0, -1)},"children":[${']}'.repeat(closed)}${comma}`;
    });
    return parts.join('');
}

const rows = (stacks, row) => lines(treeOf(stacks).nodes.map(row));
const indent = ({ depth }) => ' '.repeat(depth);
const callFrame = ({ name, id }, url) => ({
    functionName: id ? name : '(root)',
    url,
    lineNumber: 1,
});

function marshal(value) {
    const long = (n) =>
        Buffer.from(n === 0 ? [0] : n < 123 ? [n + 5] : [4, n, n >> 8, n >> 16, n >> 24]);
    const sized = (tag, size, parts) => Buffer.concat([Buffer.from(tag), long(size), ...parts]);
    const text = (tag, bytes) => sized(tag, bytes.length, [bytes]);
    if (typeof value === 'number') return sized('i', value, []);
    if (typeof value === 'string') return text('"', Buffer.from(value));
    if (typeof value === 'symbol') return text(':', Buffer.from(value.description));
    if (Array.isArray(value)) return sized('[', value.length, value.map(marshal));
    const entries = Object.entries(value);
    const keyOf = (key) => (/^\d/.test(key) ? Number(key) : Symbol(key));
    return sized(
        '{',
        entries.length,
        entries.flatMap(([key, item]) => [keyOf(key), item]).map(marshal),
    );
}

function stackprof(stacks, file, mode) {
    const id = numbering();
    const raw = stacks.flatMap(({ frames, count }) => [frames.length, ...frames.map(id), count]);
    const frames = {
        ...id.values().map((name) => ({ name, file, line: 1, samples: 0, total_samples: 0 })),
    };
    return { version: 1, mode, interval: 1000, samples: stacks.length, frames, raw };
}

// The tables that both of Firefox's formats are made of. Each stack has its own frame and string.
function firefoxThreads(stacks, threadFrom) {
    return byThread(stacks).map(([name, own], tid) => {
        const { nodes, leaves } = treeOf(own);
        const string = numbering();
        const frames = nodes.slice(1).map((node) => string(node.name));
        const prefixes = nodes.slice(1).map(({ parent }) => (parent.id ? parent.id - 1 : null));
        const samples = leaves.map(({ id }) => id - 1);
        return { name, tid, pid: 1, ...threadFrom(string.values(), frames, prefixes, samples) };
    });
}

// Formats whose input is read by line.
export const lineFormats = {
    folded: (stacks) =>
        lines(stacks.map(({ frames, count }) => `${inLine(frames.join(';'))} ${count}`)),
    'folded-diff': (stacks) =>
        lines(
            stacks.map(({ frames, count }) => `${inLine(frames.join(';'))} ${count * 2} ${count}`),
        ),
    perf: (stacks, extra) =>
        lines(
            stacks.map(
                (stack, i) =>
                    `${inLine(threadOf(stack))} 7 ${i + 1}.000000: ${stack.count} cycles:\n` +
                    lines(
                        leafFirst(stack).map(
                            (name) => `\t1f ${inLine(name)}+0x1 (/${inLine(extra)})`,
                        ),
                    ),
            ),
        ),
    dtrace: (stacks, extra) =>
        lines(
            stacks.map(
                (stack) =>
                    `\n${lines(leafFirst(stack).map((name) => `  ${inWord(extra)}\`${inLine(name)}+0x1`))}  ${stack.count}`,
            ),
        ),
    bpftrace: (stacks) =>
        lines(
            stacks.map(
                (stack) =>
                    `@cpu[\n${lines(leafFirst(stack).map((name) => `    ${inLine(name)}+1`))}]: ${stack.count}`,
            ),
        ),
    jstack: (stacks, extra) =>
        lines(
            stacks.map(
                (stack) =>
                    `"${inLine(threadOf(stack))}" #1 prio=5\n   java.lang.Thread.State: RUNNABLE\n` +
                    lines(
                        leafFirst(stack).map(
                            (name) => `\tat a.${inLine(name)}(${inLine(extra)}:1)`,
                        ),
                    ),
            ),
        ),
    goroutines: (stacks, extra) =>
        lines(
            stacks.map(
                (stack, i) =>
                    `goroutine ${i + 1} [${inLine(threadOf(stack))}]:\n` +
                    lines(
                        leafFirst(stack).map(
                            (name) => `${inWord(name)}(0x1)\n\t/${inLine(extra)}:1 +0x1`,
                        ),
                    ),
            ),
        ),
    'go-text': (stacks, extra) =>
        `goroutine profile: total 1\n` +
        lines(
            stacks.map(
                (stack) =>
                    `${stack.count} @ 0x1\n# labels: {"thread":${json(threadOf(stack))}}\n` +
                    lines(
                        leafFirst(stack).map(
                            (name) => `#\t0x1\t${inWord(name)}+0x1\t/${inLine(extra)}:1`,
                        ),
                    ),
            ),
        ),
    backtraces: (stacks, extra) =>
        lines(
            stacks.map(
                (stack, tid) =>
                    `Thread ${tid + 1} (Thread 0x1 (LWP ${tid}) "${inLine(threadOf(stack))}"):\n` +
                    lines(
                        leafFirst(stack).map(
                            (name, i) => `#${i}  0x1f in ${inLine(name)} () at ${inLine(extra)}:1`,
                        ),
                    ),
            ),
        ),
    bcc: (stacks) =>
        lines(
            stacks.map(
                (stack) =>
                    lines(leafFirst(stack).map((name) => `    ${inLine(name)}`)) +
                    `    -                ${inLine(threadOf(stack))} (7)\n        ${stack.count}\n`,
            ),
        ),
    heaptrack(stacks, extra) {
        const hex = (number) => number.toString(16);
        const string = (text) => `s ${hex(Buffer.byteLength(text))} ${inLine(text)}`;
        const { nodes, leaves } = treeOf(stacks);
        return lines([
            'v 10500 3',
            'X app',
            string(extra),
            ...nodes
                .slice(1)
                .map(
                    ({ id, name, parent }) =>
                        `${string(name)}\ni 1f 1 ${hex(id + 1)} 1 1\nt ${hex(id)} ${hex(parent.id)}`,
                ),
            ...leaves.map(({ id }, i) => `a ${hex(stacks[i].count)} ${hex(id)}\n+ ${hex(i)}`),
            '# ips: 1',
        ]);
    },
    memray: (stacks, extra) =>
        'allocator,num_allocations,size,tid,thread_name,stack_trace\n' +
        lines(
            stacks.map((stack) => {
                const trace = leafFirst(stack).map((name) => `${name};${extra};1`);
                return `MALLOC,1,${stack.count},1,${csv(threadOf(stack))},${csv(trace.join('|'))}`;
            }),
        ),
    'async-profiler-text': (stacks) =>
        '--- Execution profile ---\n\n' +
        lines(
            stacks.map(
                (stack) =>
                    `--- ${stack.count} ns (1.00%), ${stack.count} samples\n` +
                    lines(leafFirst(stack).map((name, i) => `  [${i}] ${inLine(name)}`)),
            ),
        ),
    'async-profiler-html': (stacks) =>
        '<!DOCTYPE html>\n<a>async-profiler</a><script>\nfunction f() {}\n' +
        rows(
            stacks,
            ({ depth, start, total, name }) =>
                `f(${depth},${start},${total},1,'${inLine(name).replace(/['\\]/g, '\\$&')}')`,
        ) +
        '</script>\n',
    callgrind: (stacks, extra) =>
        `# callgrind format\nevents: Ir\nob=${inLine(extra)}\nfl=${inLine(extra)}\n` +
        rows(
            stacks,
            ({ id, name, self, children }) =>
                `fn=${inLine(name)}.${id}\n1 ${self}\n` +
                children
                    .map(
                        (child) =>
                            `cfn=${inLine(child.name)}.${child.id}\ncalls=1 1\n1 ${child.total}\n`,
                    )
                    .join(''),
        ),
    'visual-studio': (stacks, extra) =>
        'Level,Function Name,Inclusive Samples,Exclusive Samples,Module Name\n' +
        rows(
            stacks,
            ({ depth, name, total, self }) =>
                `${depth},${csv(name)},${total},${self},${csv(extra)}`,
        ),
    vtune: (stacks, extra) =>
        'Function Stack,CPU Time:Self,Module\n' +
        rows(stacks, (node) => `${csv(indent(node) + node.name)},${node.self}.0,${csv(extra)}`),
    instruments: (stacks) =>
        'Weight\tSelf Weight\t\tSymbol Name\n' +
        rows(
            stacks,
            (node) =>
                `${node.total} ms  1.0%\t${node.self} ms\t \t${indent(node)}${inWord(node.name)}`,
        ),
    sample: (stacks, extra) =>
        'Analysis of sampling app (pid 7) every 1 millisecond\n\nCall graph:\n' +
        rows(
            stacks,
            (node) =>
                `    ${indent(node).repeat(2)}${node.total} ` +
                (node.id
                    ? `${inLine(node.name)}  (in ${inLine(extra)}) + 1  [0x1]`
                    : `Thread_1: ${inLine(extra)}`),
        ) +
        '\nTotal number in stack (recursive counted multiple, when >=5):\n',
    ghc: (stacks, extra) =>
        '\tFri Mar  1 10:00 2024 Time and Allocation Profiling Report  (Final)\n\n' +
        '\ttotal time  = 1.00 secs   (1000 ticks @ 1000 us, 1 processor)\n\n' +
        'COST CENTRE MODULE SRC no. entries %time %alloc %time %alloc ticks bytes\n\n' +
        rows(
            stacks,
            (node) =>
                `${indent(node)}${inWord(node.name)} M ${inWord(extra)} ${node.id} 1 0.1 0.1 0.1 0.1 ${node.self} 8`,
        ),
};

export const jsonFormats = {
    speedscope(stacks, file) {
        const id = numbering();
        const profiles = byThread(stacks).map(([name, own]) => ({
            type: 'sampled',
            name,
            unit: 'none',
            samples: own.map(({ frames }) => frames.map(id)),
            weights: own.map(({ count }) => count),
        }));
        const shared = { frames: id.values().map((name) => ({ name, file })) };
        return json({
            $schema: 'https://www.speedscope.app/file-format-schema.json',
            shared,
            profiles,
        });
    },
    cpuprofile(stacks, url) {
        const { nodes, leaves } = treeOf(stacks);
        const idOf = ({ id }) => id + 1;
        return json({
            nodes: nodes.map((node) => ({
                id: idOf(node),
                callFrame: callFrame(node, url),
                children: node.children.map(idOf),
            })),
            startTime: 0,
            endTime: 100 * (leaves.length + 1),
            samples: leaves.map(idOf),
            timeDeltas: leaves.map(() => 100),
        });
    },
    heapprofile: (stacks, url) =>
        `{"head":${nested(stacks, (node) => ({ callFrame: callFrame(node, url), selfSize: node.self, id: node.id + 1 }))}}`,
    'trace-event': (stacks, detail) =>
        json(
            byThread(stacks).flatMap(([thread, own], tid) => [
                { ph: 'M', pid: 1, tid, name: 'thread_name', args: { name: thread } },
                { ph: 'M', pid: 1, tid, name: 'process_name', args: { name: detail } },
                ...treeOf(own).nodes.map(({ name, start, total }) => ({
                    ph: 'X',
                    pid: 1,
                    tid,
                    ts: start,
                    dur: total,
                    name,
                })),
            ]),
        ),
    firefox: (stacks, processName) =>
        json({
            meta: {
                interval: 1,
                preprocessedProfileVersion: 55,
                version: 24,
                startTime: 0,
                product: processName,
            },
            libs: [],
            threads: firefoxThreads(stacks, (stringArray, frame, prefix, stack) => {
                const each = stringArray.map((_, i) => i);
                return {
                    processName,
                    stringArray,
                    funcTable: { length: each.length, name: each },
                    frameTable: { length: each.length, func: each },
                    stackTable: { length: frame.length, frame, prefix },
                    samples: { length: stack.length, stack, time: stack.map((_, i) => i) },
                };
            }),
        }),
    gecko: (stacks, processName) =>
        json({
            libs: [],
            meta: { version: 34, startTime: 0, interval: 1 },
            threads: firefoxThreads(stacks, (stringTable, frames, prefixes, samples) => ({
                processName,
                samples: {
                    schema: { stack: 0, time: 1 },
                    data: samples.map((stack, i) => [stack, i]),
                },
                stackTable: {
                    schema: { prefix: 0, frame: 1 },
                    data: frames.map((frame, i) => [prefixes[i], frame]),
                },
                frameTable: { schema: { location: 0 }, data: stringTable.map((_, i) => [i]) },
                stringTable,
            })),
        }),
    stackprof: (stacks, file) => json(stackprof(stacks, file, 'wall')),
    flamebearer(stacks, units) {
        const id = numbering();
        const [levels, ends] = [[], []];
        const { nodes } = treeOf(stacks);
        for (const { name, depth, start, total, self } of nodes) {
            (levels[depth] ??= []).push(start - (ends[depth] ?? 0), total, self, id(name));
            ends[depth] = start + total;
        }
        const flamebearer = { names: id.values(), levels, numTicks: nodes[0].total };
        return json({ version: 1, flamebearer, metadata: { format: 'single', units } });
    },
    safari: (stacks, url) =>
        json({
            version: 1,
            recording: {
                startTime: 0,
                sampleStackTraces: stacks.map((stack, i) => ({
                    timestamp: i + 1,
                    stackFrames: leafFirst(stack).map((name) => ({ name, url })),
                })),
                sampleDurations: stacks.map(({ count }) => count),
            },
        }),
    'jfr-json': (stacks, type) =>
        json({
            recording: {
                events: stacks.map((stack) => ({
                    type: 'jdk.ExecutionSample',
                    values: {
                        sampledThread: { javaName: threadOf(stack) },
                        stackTrace: {
                            frames: leafFirst(stack).map((name) => ({
                                method: { type: { name: type }, name },
                            })),
                        },
                    },
                })),
            },
        }),
    'ghc-json'(stacks, module) {
        const id = numbering();
        const profile = nested(stacks, ({ name, self }) => ({
            id: id(name),
            entries: 1,
            alloc: 8,
            ticks: self,
        }));
        const centres = id.values().map((label, i) => ({ id: i, label, module, src_loc: module }));
        return `{"program":"app","total_ticks":1,"tick_interval":1000,"cost_centres":${json(centres)},"profile":${profile}}`;
    },
};

export const formats = {
    ...lineFormats,
    ...jsonFormats,
    'perf-data': perfDataOf,
    'stackprof-marshal': (stacks, file) =>
        Buffer.concat([Buffer.from([4, 8]), marshal(stackprof(stacks, file, Symbol('wall')))]),
    pstats,
    pprof(stacks, extra) {
        const [string, location] = [numbering(), numbering()];
        string('');
        const type = message({ 1: string(extra), 2: string(extra) });
        const samples = stacks.map((stack) =>
            message({
                1: leafFirst(stack).map((name) => location(name) + 1),
                2: stack.count,
                3: ['thread', extra].map((key) =>
                    message({ 1: string(key), 2: string(threadOf(stack)) }),
                ),
            }),
        );
        const tables = location
            .values()
            .flatMap((name, i) => [
                field(4, message({ 1: i + 1, 4: message({ 1: i + 1 }) })),
                field(5, message({ 1: i + 1, 2: string(name), 4: string(extra) })),
            ]);
        return Buffer.concat([
            message({ 1: type, 2: samples, 13: string(extra) }),
            ...tables,
            message({ 6: string.values() }),
        ]);
    },
    jfr: (stacks, type) =>
        chunk(
            stacks.map((stack, startTime) => ({
                event: 'jdk.ExecutionSample',
                startTime,
                eventThread: { javaName: threadOf(stack) },
                stackTrace: stackTrace(
                    stack.frames.map((name) => ({ method: { type, name, descriptor: '()V' } })),
                ),
            })),
        ),
    svg: (stacks) =>
        '<svg xmlns="http://www.w3.org/2000/svg"><g id="frames">\n' +
        rows(
            stacks,
            ({ name, depth, start, total }) =>
                `<g><title>${xml(name)} (${total} samples, ${depth ? 1 : 100}%)</title>` +
                `<rect x="${start}" y="${16 * depth}" width="${total}" height="15"/></g>`,
        ) +
        '</g></svg>\n',
    xctrace: (stacks, extra) =>
        '<?xml version="1.0"?>\n<trace-query-result><node><schema name="time-profile"/>\n' +
        lines(
            stacks.map(
                (stack, i) =>
                    `<row><sample-time>${i}</sample-time><thread fmt="${xml(threadOf(stack))}"/>` +
                    `<process fmt="${xml(extra)}"/><weight>${stack.count}</weight><backtrace>` +
                    `${leafFirst(stack)
                        .map((name) => `<frame name="${xml(name)}"/>`)
                        .join('')}</backtrace></row>`,
            ),
        ) +
        '</node></trace-query-result>\n',
};
