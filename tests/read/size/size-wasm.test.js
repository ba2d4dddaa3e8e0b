// Size reports of WebAssembly modules and components.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { it } from 'node:test';
import { gzipSync } from 'node:zlib';

import { fixture, flamesvg, refuse } from '../../support/program.js';
import { folderWith, named, sizesByTrail, weigh } from '../../support/sizes.js';

const number = (n) => (n < 128 ? [n] : [(n & 127) | 128, ...number(n >> 7)]);
const sized = (bytes) => [...number(bytes.length), ...bytes];
const text = (string) => sized(Buffer.from(string));
const list = (items) => [...number(items.length), ...items.flat()];
const section = (id, bytes) => [id, ...sized(bytes)];
const filler = (length) => Array(length).fill(0xff); // no such opcode
const nameList = (id, entries) =>
    section(id, list(entries.map(([index, name]) => [index, ...text(name)])));
const coreModule = (...sections) => [0, 97, 115, 109, 1, 0, 0, 0, ...sections.flat()];
const component = (...sections) => [0, 97, 115, 109, 13, 0, 1, 0, ...sections.flat()];
const imported = (...description) => [...text('env'), ...text('x'), ...description];

const imports = section(
    2,
    list([
        imported(2, 1, 1, 2),
        imported(0, 0),
        imported(3, 0x63, 5, 1),
        imported(1, 0x70, 0, 1),
        imported(4, 0, 0),
    ]),
);
const functions = section(3, list([[0], [0], [0]]));
const exported = section(7, list([[...text('run'), 0, 2]]));
const code = section(10, list([10, 200, 30].map((length) => sized(filler(length)))));
const data = section(
    11,
    list([
        [0, 0x41, 0x0b, 0x0b, ...sized(filler(50))],
        [1, ...sized(filler(7))],
        [0, 0xfe, 0x0b, ...sized(filler(5))],
    ]),
);
const nameSection = section(0, [
    ...text('name'),
    ...nameList(1, [
        [1, '_ZN3app5startEv'],
        [2, 'app::step::h0123456789abcdef'],
    ]),
    ...nameList(9, [[0, '.rodata']]),
]);
const whole = coreModule(
    imports,
    functions,
    exported,
    code,
    data,
    section(99, filler(4)),
    nameSection,
);

const moduleOf = (bytes) => weigh(['-'], { input: Buffer.from(bytes) }).modules[0];

it('divides a module by section, function and data segment', () => {
    const module = moduleOf(whole);
    assert.deepEqual(sizesByTrail(module), {
        '[header]': 8,
        import: imports.length,
        function: functions.length,
        export: exported.length,
        'code > [section header]': 4,
        'code > app > app::start()': 11,
        'code > app > app::step': 202,
        'code > [function 3]': 31,
        'data > [section header]': 3,
        'data > .rodata': 55,
        'data > [segment 1]': 9,
        'data > [unnamed]': 9,
        '[section 99]': 6,
        name: nameSection.length,
        '[gzip headers]': 0,
    });
    assert.equal(module.raw, whole.length);
    assert.ok(Math.abs(module.gzip - gzipSync(Buffer.from(whole), { level: 9 }).length) <= 8);
});

it('falls back on the names of exports, and says how to get more', () => {
    const stripped = coreModule(imports, functions, exported, code);
    assert.equal(sizesByTrail(moduleOf(stripped))['code > run'], 202);
    assert.match(
        flamesvg(['size', '-'], { input: Buffer.from(stripped) }).stderr,
        /no name section/,
    );
});

it('names no function wrongly after an unknown kind of import', () => {
    const bytes = coreModule(
        section(2, list([imported(9), imported(0, 0)])),
        functions,
        code,
        nameSection,
    );
    assert.doesNotMatch(JSON.stringify(moduleOf(bytes)), /app::/);
    assert.match(flamesvg(['size', '-'], { input: Buffer.from(bytes) }).stderr, /kind of import/);
});

it('goes into the modules and components that a component holds', () => {
    const inner = component(section(1, coreModule(functions, code)));
    const bytes = component(section(1, whole), section(10, filler(3)), section(4, inner));
    const sizes = sizesByTrail(moduleOf(bytes));
    assert.equal(moduleOf(bytes).raw, bytes.length);
    assert.equal(sizes['core module 0 > code > app > app::step'], 202);
    assert.equal(sizes['component 0 > core module 0 > code > [function 1]'], 202);
    assert.equal(sizes.import, 5);
});

it('drills down the same way inside a web build', () => {
    const file = fixture('binaries/shapes.wasm');
    const dir = folderWith({
        'index.html': '<script src="app.js"></script>',
        'app.js': 'fetch("shapes.wasm"); fetch("cut.wasm")',
        'shapes.wasm': readFileSync(file),
        'cut.wasm': readFileSync(file).subarray(0, 200),
    });
    const { modules } = weigh([dir]);
    const [alone] = weigh([file]).modules;
    assert.ok(
        sizesByTrail(alone)['code > geometry > Grid<> > sum > geometry::Grid<int>::sum() const'] >
            0,
    );
    for (const metric of ['raw', 'gzip']) {
        assert.deepEqual(
            sizesByTrail(named(modules, 'shapes.wasm'), metric),
            sizesByTrail(alone, metric),
        );
    }
    assert.equal(named(modules, 'cut.wasm').raw, 200);
    assert.match(flamesvg(['size', dir]).stderr, /cut.wasm: at byte \d+: .* counted whole/);
});

it('locates damage', () => {
    const refuseBytes = (bytes, message) =>
        refuse(['size', '-'], message, { input: Buffer.from(bytes) });
    refuseBytes(coreModule(functions, code).slice(0, -1), /at byte 14: .* section code/);
    refuseBytes(coreModule(functions), /at byte 14: expected the code/);
    refuseBytes(coreModule(section(10, [1, 100, 0])), /at byte 11: expected a function/);
});
