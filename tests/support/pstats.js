// What cProfile would save of stacks, each {frames, count} with its root first. Every frame of a
// stack is one call, and `count` is the microseconds spent in the last.

const int32 = (tag, number) =>
    Buffer.from([tag.charCodeAt(0), ...[0, 8, 16, 24].map((shift) => number >> shift)]);
const tuple = (...items) => Buffer.concat([Buffer.from([0x29, items.length]), ...items]);
const text = (value) => Buffer.concat([int32('u', Buffer.byteLength(value)), Buffer.from(value)]);
const dictionary = (entries) =>
    Buffer.concat([Buffer.from('{'), ...entries.flat(), Buffer.from('0')]);

function seconds(microseconds) {
    const bytes = Buffer.alloc(9, 'g');
    bytes.writeDoubleLE(microseconds / 1e6, 1);
    return bytes;
}

function figuresIn(map, name) {
    if (!map.has(name))
        map.set(name, { calls: 0, primitive: 0, own: 0, total: 0, callers: new Map() });
    return map.get(name);
}

// The figures of each function, by name.
export function figuresOf(stacks) {
    const functions = new Map();
    for (const { frames, count } of stacks) {
        const running = new Set();
        frames.forEach((name, i) => {
            const callee = figuresIn(functions, name);
            for (const figures of i
                ? [callee, figuresIn(callee.callers, frames[i - 1])]
                : [callee]) {
                figures.calls++;
                if (i === frames.length - 1) figures.own += count;
                if (running.has(figures)) continue;
                running.add(figures);
                figures.primitive++;
                figures.total += count;
            }
        });
    }
    return functions;
}

// `f#1` and `f#2` share a file, a line and the name `f`. cProfile keeps the figures of the last, and
// adds up the calls that they make.
export function savedFiguresOf(stacks) {
    const saved = new Map();
    for (const [name, figures] of figuresOf(stacks)) {
        const callers = new Map();
        for (const [caller, call] of figures.callers) {
            const sums = figuresIn(callers, caller.split('#')[0]);
            for (const key of ['calls', 'primitive', 'own', 'total']) sums[key] += call[key];
        }
        saved.set(name.split('#')[0], { ...figures, callers });
    }
    return saved;
}

export function pstats(stacks, file = 'kiln.py') {
    const key = (name) => tuple(text(file), int32('i', 1), text(name));
    const row = (counts, { own, total }, ...more) =>
        tuple(...counts.map((count) => int32('i', count)), seconds(own), seconds(total), ...more);
    const callers = (callee) =>
        dictionary(
            [...callee.callers].map(([name, call]) => [
                key(name),
                row([call.calls, call.primitive], call),
            ]),
        );
    return dictionary(
        [...savedFiguresOf(stacks)].map(([name, callee]) => [
            key(name),
            row([callee.primitive, callee.calls], callee, callers(callee)),
        ]),
    );
}
