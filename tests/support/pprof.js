// Writes pprof files for tests, from the field numbers in profile.proto.

function varint(number) {
    const bytes = [];
    let rest = BigInt.asUintN(64, BigInt(number));
    for (; rest >= 0x80n; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
    return Buffer.from([...bytes, Number(rest)]);
}

export function field(number, value) {
    if (typeof value === 'number') return Buffer.concat([varint(number * 8), varint(value)]);
    const bytes = Buffer.from(value);
    return Buffer.concat([varint(number * 8 + 2), varint(bytes.length), bytes]);
}

// From {fieldNumber: value}. An array repeats its field, unpacked.
export const message = (fields) =>
    Buffer.concat(
        Object.entries(fields).flatMap(([number, values]) =>
            [values].flat().map((value) => field(Number(number), value)),
        ),
    );

// `types` are 'name/unit'. A sample is {stack, values, labels}. A stack is 'root;leaf', where
// `outer+inner` is one location with an inlined call, and `@` one in /bin/app with no function.
// A frame may be `name:LINE`. `files` gives a name's file, and a label's value may be [number, unit].
// Ids are not indices, and the strings come last.
export function pprof({ types, samples, files = {}, ...rest }) {
    const { defaultType = '', period = 0, drop = '', keep = '' } = rest;
    const numbering = (step) => {
        const keys = [];
        const number = (key) => (keys.includes(key) ? keys.indexOf(key) : keys.push(key) - 1);
        return Object.assign((key) => number(key) * step + step - 1, { keys });
    };
    const [string, functionId, locationId] = [numbering(1), numbering(7), numbering(300)];
    string('');
    const type = (text) =>
        message({ 1: string(text.split('/')[0]), 2: string(text.split('/')[1]) });
    const label = ([key, value]) =>
        message({
            1: string(key),
            ...(typeof value === 'string' && { 2: string(value) }),
            ...(typeof value === 'number' && { 3: value }),
            ...(Array.isArray(value) && { 3: value[0], 4: string(value[1]) }),
        });
    const sample = ({ stack, values, labels = {} }) =>
        message({
            1: stack.split(';').filter(Boolean).reverse().map(locationId),
            2: values,
            3: Object.entries(labels).map(label),
        });
    const lines = (location) =>
        location === '@'
            ? []
            : location.split('+').map((frame) => {
                  const [, name, line = 12] = /^(.*?)(?::(\d+))?$/s.exec(frame);
                  return message({ 1: functionId(name), 2: Number(line) });
              });
    return message({
        1: types.map(type),
        2: samples.map(sample),
        3: message({ 1: 5, 2: 0x1000, 3: 0x2000, 5: string('/bin/app') }),
        4: locationId.keys.map((key) =>
            message({ 1: locationId(key), 2: 5, 3: 0x1234, 4: lines(key).reverse() }),
        ),
        5: functionId.keys.map((name) =>
            message({ 1: functionId(name), 2: string(name), 4: string(files[name] ?? 'app.go') }),
        ),
        7: string(drop),
        8: string(keep),
        11: type(types.at(-1)),
        12: period,
        14: string(defaultType),
        6: string.keys,
    });
}
