// @ts-check
// perf.data to a finished SVG, beside `perf script` with inferno, and `samply import`.
// HUGE=1 adds a recording of 5 GB, to show that memory does not follow the file.

import { existsSync, statSync } from 'node:fs';
import path from 'node:path';

import { compare, dataDir, isOnPath, shell } from '../measure.js';
import { compiler } from './perf.js';

const INFERNO = ['inferno-collapse-perf', 'inferno-flamegraph'];
const fixture = (/** @type {string} */ name) => path.resolve('tests/fixtures/programs', name);

/**
 * Repeats the command until perf has written enough, so that the size is the same on any machine.
 * @param {string} file
 * @param {number} megabytes
 * @param {string} options
 * @param {string} command
 */
function record(file, megabytes, options, command) {
    const loop = `while [ $(wc -c <${file}.part) -lt ${megabytes * 1e6} ]; do ${command}; done`;
    if (!existsSync(path.join(dataDir, file))) {
        shell(`perf record -q -N -e cpu-clock -m 32M ${options} -o ${file}.part -- sh -c '${loop}; :'`);
        shell(`mv ${file}.part ${file}`);
    }
    return file;
}

/**
 * @param {string} title
 * @param {string} file
 * @param {boolean} withPeers
 */
function compareOn(title, file, withPeers = true) {
    const megabytes = (statSync(path.join(dataDir, file)).size / 1e6).toFixed(0);
    const pipeline = (/** @type {string} */ script) => ({
        name: `${script} | inferno`,
        command: `${script} -i ${file} | ${INFERNO.join(' | ')} >inferno.svg`,
        needs: INFERNO,
    });
    const peers = [
        pipeline('perf script'),
        ...(title.includes('DWARF') ? [pipeline('perf script --no-inline')] : []),
        {
            name: 'samply import',
            command: `samply import --save-only -o samply.json ${file}`,
            needs: ['samply'],
        },
    ];
    compare(`${megabytes} MB of perf.data, ${title}`, [
        ...(withPeers ? peers : []),
        { name: 'flamesvg', command: `flamesvg ${file} >ours.svg` },
        { name: 'flamesvg --jobs 1', command: `flamesvg --jobs 1 ${file} >ours.svg` },
        { name: 'wc -l', command: `wc -l ${file}` },
    ]);
}

function compareNative() {
    const [language, build] = isOnPath('rustc')
        ? ['Rust', `rustc -O -g '${fixture('ledger.rs')}'`]
        : ['C++', `c++ -O2 -g '${fixture('ledger.cpp')}'`];
    if (!existsSync(path.join(dataDir, 'ledger'))) shell(`${build} -o ledger`);
    const [options, command] = ['-F 4999 --call-graph dwarf', './ledger 100 >/dev/null'];
    compareOn(`DWARF, ${language}`, record('dwarf.data', 300, options, command));
    if (process.env.HUGE)
        compareOn(`DWARF, ${language}`, record('huge.data', 5000, options, command), false);
}

function compareCompiler() {
    const command = `: >empty.ts; ${compiler} >/dev/null`;
    compareOn('frame pointers, tsc', record('tsc.data', 150, '-F 20000 -g', command));
}

export function run() {
    for (const step of [compareNative, compareCompiler]) {
        try {
            step();
        } catch (error) {
            console.log(`\n(no recording: ${error})`);
        }
    }
}
