import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { gzipSync } from 'node:zlib';

import {
    bytesOf,
    edited,
    load,
    refuseProfile,
    sequenceOf,
    stacksOf,
    summaryOf,
} from '../../support/json-profiles.js';
import { fixture, flamesvg, refuse, scratchDir } from '../../support/program.js';

const samples = ['--metric', 'samples'];

describe('processed profiles', () => {
    const versions = ['55', '56', '58', '60', '66', '70', '75'].map(
        (version) => `v${version}.json`,
    );
    for (const name of [...versions, 'v75.jslb']) {
        it(name, () => {
            const profile = bytesOf(`firefox/${name}`);
            assert.deepEqual(sequenceOf(profile), [
                'main;pick 2',
                'main;label 6',
                'main;pick 2',
                ' 2',
                'press 4',
            ]);
            assert.deepEqual(stacksOf(profile, [...samples, '--lines']), [
                ' 1',
                'main;label:9 3',
                'main;pick 2',
                'press 2',
            ]);
            assert.deepEqual(stacksOf(profile, ['--metric', 'cpu', '--range', '5ms..20ms']), [
                'main;pick 2000',
            ]);
            const { unit, functions, labels } = summaryOf(profile);
            assert.equal(unit, 'milliseconds');
            assert.deepEqual(labels.thread, { main: 12, presser: 4 });
            assert.deepEqual(
                functions.slice(0, 2).map(({ name, file }) => [name, file]),
                [
                    ['label', 'label.js'],
                    ['pick', '/srv/orchard'],
                ],
            );
        });
    }

    it("Wasmtime's, where a stack may be empty", () => {
        assert.deepEqual(stacksOf(load('firefox/wasmtime.json'), samples), [
            ' 1',
            '_start;orchard::pick 2',
            '_start;orchard::pick;<wasm function 2> 1',
        ]);
    });

    const withSamples = (table, key = 'samples') =>
        edited('firefox/v66.json', (profile) => {
            profile.threads = [
                { ...profile.threads[0], [key]: { stack: [1, 2], time: [0, 1], ...table } },
            ];
        });

    it('honours the type of the weights', () => {
        for (const [weightType, unit] of [
            ['tracing-ms', 'milliseconds'],
            ['bytes', 'bytes'],
        ]) {
            const summary = summaryOf(withSamples({ weightType, weight: [0.5, 7] }));
            assert.deepEqual([summary.unit, summary.total], [unit, 7.5]);
        }
    });

    it('takes negative weights as the earlier side of a comparison', () => {
        assert.deepEqual(stacksOf(withSamples({ weight: [-3, 2] }), samples), [
            'main;label 0 2',
            'main;pick 3 0',
        ]);
    });

    it('has allocations as a metric, without what was freed', () => {
        const profile = withSamples(
            { weightType: 'bytes', weight: [64, -64] },
            'nativeAllocations',
        );
        assert.deepEqual(stacksOf(profile, ['--metric', 'native-allocations']), ['main;pick 64']);
    });

    const damage = [
        [({ threads }) => (threads[0].samples.stack[0] = 99), /sample 0 has stack 99/],
        [
            ({ shared }) => (shared.stackTable.prefixOffset[1] = 2),
            /stackTable.prefixOffset\[1\] is 2/,
        ],
        [({ shared }) => (shared.stackTable.frame[1] = 99), /stackTable.frame\[1\] is 99/],
        [({ shared }) => (shared.funcTable.name[0] = -4), /funcTable.name\[0\] is -4/],
        [({ shared }) => (shared.frameTable.lib[0] = 3), /frameTable.lib\[0\] is 3/],
        [({ shared }) => delete shared.frameTable.func, /frameTable.func.* missing .* version 75/],
    ];
    for (const [change, message] of damage)
        it(`refuses: ${message.source}`, () =>
            refuseProfile(edited('firefox/v75.json', change), message));
});

describe('raw Gecko profiles', () => {
    const profile = load('gecko/two-processes.json');

    it('parse locations, and leave out bare addresses', () => {
        assert.deepEqual(stacksOf(profile), [
            '(root);(anonymous) app.js:1:1 4',
            '(root);(anonymous) app.js:1:1;pick 8',
            '(root);XRE_main 8',
        ]);
        const { functions, labels } = summaryOf(profile);
        assert.equal(
            functions.find(({ name }) => name === 'pick').file,
            'https://orchard.example/app.js',
        );
        assert.deepEqual(labels.process, { 'Web Content': 12, 'Parent Process': 8 });
        assert.equal(stacksOf(profile, ['--addrs']).at(-1), '(root);XRE_main;0x2040 8');
    });

    it("put all processes on the parent's clock", () => {
        assert.deepEqual(stacksOf(profile, ['--range', '0ms..50ms']), ['(root);XRE_main 8']);
    });

    it('warn when native stacks are lost', () => {
        stacksOf({ ...profile, meta: { ...profile.meta, stackwalk: 1 } }, [], /--symbols/);
    });

    it('may be wrapped by the old developer tools', () => {
        assert.deepEqual(stacksOf({ label: '', profile }), stacksOf(profile));
    });
});

describe("samply's addresses", () => {
    const name = 'firefox/samply.json';
    const sidecar = (library) => ({
        string_table: ['main', '_Z4pickv', 'press', 'weigh', 'orchard.c'],
        data: [
            {
                debug_name: 'orchard',
                debug_id: '7f286d29-1ace-f574-1036-b062632b5e96',
                symbol_table: [
                    { rva: 0x11c0, size: 0x20, symbol: 0 },
                    { rva: 0x1130, size: 0x30, symbol: 1 },
                    {
                        rva: 0x1130,
                        size: 0x30,
                        symbol: 1,
                        frames: [{ function: 3, file: 4, line: 3 }, { function: 1 }],
                    },
                    { rva: 0x1160, symbol: 2 },
                ],
                known_addresses: [
                    [0x1142, 1],
                    [0x1152, 2],
                    [0x117b, 3],
                    [0x117f, 3],
                    [0x11c9, 0],
                ],
                ...library,
            },
        ],
    });

    function argsWithSidecar(profileName, sidecarName, library) {
        const file = path.join(scratchDir(), profileName);
        writeFileSync(file, profileName.endsWith('.gz') ? gzipSync(bytesOf(name)) : bytesOf(name));
        writeFileSync(path.join(path.dirname(file), sidecarName), JSON.stringify(sidecar(library)));
        return [file, '--format', 'folded', ...samples];
    }

    it('come with advice', () => {
        assert.equal(
            stacksOf(load(name), samples, /orchard \(in 100.0% of samples\) was not found.*--symbols.*presymbolicate/)[0],
            '0x27249;0x11c9;0x1142 5',
        );
    });

    for (const files of [
        ['p.json', 'p.syms.json'],
        ['p.json.gz', 'p.json.syms.json'],
        ['p.json.gz', 'p.syms.json'],
    ]) {
        it(`are named from ${files[1]} beside ${files[0]}`, () => {
            const { stdout, stderr } = flamesvg(argsWithSidecar(...files));
            assert.match(
                stdout,
                /^0x27249;main;pick(\(\))? 10\n0x27249;main;pick(\(\))?;weigh 7\n0x27249;main;press 18\n$/,
            );
            assert.match(stderr, /no names. libc.so.6 \(in 100.0% of samples\)/);
        });
    }

    it("share a function's entry, but not what is inlined at its first address", () => {
        const known_addresses = [
            [0x1152, 2],
            [0x1142, 2],
            [0x11c9, 0],
        ];
        const { stdout } = flamesvg(argsWithSidecar('p.json', 'p.syms.json', { known_addresses }));
        assert.match(stdout, /;pick(\(\))? 10\n.*;pick(\(\))?;weigh 7\n/);
    });

    it("belong to the program, though libc's unnamed code calls them", () => {
        const args = argsWithSidecar('p.json', 'p.syms.json');
        const { functions } = JSON.parse(flamesvg([...args, '--format', 'json']).stdout);
        assert.equal(functions.find((row) => row.name === 'press').package, 'orchard');
        const bare = JSON.parse(flamesvg([fixture(`profiles/${name}`), '--format', 'json']).stdout);
        assert.equal(bare.functions.find((row) => row.name === '0x1142').package, 'orchard');
    });

    it("are not named from another build's sidecar, nor from a damaged one", () => {
        const other = { debug_id: '00000000-1111-2222-3333-444444444444' };
        assert.doesNotMatch(
            flamesvg(argsWithSidecar('p.json', 'p.syms.json', other)).stdout,
            /main/,
        );
        refuse(
            argsWithSidecar('p.json', 'p.syms.json', { known_addresses: [[0x1142, 9]] }),
            /p.syms.json: .*symbol 9/,
        );
    });
});

describe('--symbols', () => {
    const BUILD_ID = '00112233445566778899aabbccddeeff01234567';

    // A program, and a profile of one sample just inside its function `ripen`.
    function build(flags, library) {
        const dir = scratchDir();
        const program = path.join(dir, 'orchard');
        execFileSync('cc', ['-xc', '-', '-o', program, `-Wl,--build-id=0x${BUILD_ID}`, ...flags], {
            input: 'int ripen(int n) { return n * 3; } int main(void) { return ripen(0); }',
        });
        const hex = (command, args, pattern) =>
            Number.parseInt(pattern.exec(execFileSync(command, [...args, program]))[1], 16);
        const address =
            hex('nm', [], /(\w+) T ripen/) - hex('readelf', ['-lW'], /LOAD +\w+ (\w+)/) + 2;
        const profile = edited('firefox/v55.json', (processed) => {
            processed.threads.shift();
            processed.threads[0].stringArray[1] = `0x${address.toString(16)}`;
            processed.threads[0].frameTable.address = [address];
            Object.assign(
                processed.libs[0],
                { codeId: BUILD_ID, path: '/srv/release/orchard' },
                library,
            );
        });
        return { dir, program, profile, args: [...samples, '--symbols', dir] };
    }

    it('finds the file by its name, its path, or its build id alone', () => {
        const { dir, program, profile, args } = build([]);
        let from = program;
        for (const place of [
            'orchard',
            'renamed',
            'release/orchard',
            `.build-id/00/${BUILD_ID.slice(2)}.debug`,
            `usr/lib/debug/.build-id/00/${BUILD_ID.slice(2)}.debug`,
        ]) {
            const to = path.join(dir, place);
            mkdirSync(path.dirname(to), { recursive: true });
            renameSync(from, to);
            from = to;
            assert.deepEqual(stacksOf(profile, args), ['ripen 2'], place);
        }
    });

    it('counts from the first segment, and can match a Breakpad id', () => {
        const { profile, args } = build(['-no-pie'], {
            codeId: null,
            breakpadId: '33221100554477668899AABBCCDDEEFF0',
        });
        assert.deepEqual(stacksOf(profile, args), ['ripen 2']);
    });

    it('does not use another build', () => {
        const { profile, args } = build([], { codeId: 'ff'.repeat(20) });
        assert.match(stacksOf(profile, args, /orchard .* was rebuilt/)[0], /^0x/);
    });

    it('needs a folder', () => {
        refuseProfile(load('firefox/samply.json'), /no-such-folder/, [
            '--symbols',
            'no-such-folder',
        ]);
    });
});
