// @ts-check
// `perf script` text to a finished SVG, beside inferno's and FlameGraph's collapsers.

import { existsSync, statSync } from 'node:fs';
import path from 'node:path';

import { compare, dataDir, isOnPath, makeInput, shell } from '../measure.js';

const INFERNO = ['inferno-collapse-perf', 'inferno-flamegraph'];
const PERL = ['stackcollapse-perf.pl', 'flamegraph.pl'];

/**
 * @param {string} title
 * @param {string} input
 */
function compareOn(title, input) {
    const inferno = INFERNO.join(' | ');
    compare(`${(statSync(input).size / 1e6).toFixed(0)} MB of perf script, ${title}`, [
        {
            name: inferno,
            command: `${INFERNO[0]} '${input}' | ${INFERNO[1]} >inferno.svg`,
            needs: INFERNO,
        },
        { name: 'flamesvg', command: `flamesvg '${input}' >ours.svg` },
        { name: 'flamesvg --jobs 1', command: `flamesvg --jobs 1 '${input}' >ours.svg` },
        {
            name: PERL.join(' | '),
            command: `${PERL[0]} '${input}' | ${PERL[1]} >perl.svg`,
            needs: PERL,
        },
        { name: 'wc -l', command: `wc -l '${input}'` },
    ]);
    compare('The same from a pipe', [
        { name: inferno, command: `cat '${input}' | ${inferno} >inferno.svg`, needs: INFERNO },
        { name: 'flamesvg', command: `cat '${input}' | flamesvg >ours.svg` },
        { name: 'wc -l', command: `cat '${input}' | wc -l` },
    ]);
}

const modules = path.resolve('node_modules');

/** TypeScript checks Node's type declarations: deep stacks of JIT, C++ and kernel code. */
export const compiler = `"${process.execPath}" --perf-basic-prof --interpreted-frames-native-stack \
    --no-logfile-per-isolate --logfile=/dev/null "${modules}/typescript/bin/tsc" \
    --noEmit --lib esnext,dom --types node --typeRoots "${modules}/@types" empty.ts`;

function recordCompiler() {
    if (!existsSync(path.join(dataDir, 'compiler.perf'))) {
        // The compiler's own verdict does not matter; `perf script` fails if nothing was recorded.
        shell(`: >empty.ts; perf record -q -N -F 2999 -g -o compiler.data -- ${compiler} || true`);
    }
    return makeInput('compiler.perf', 'perf script -i compiler.data');
}

export function run() {
    compareOn('generated', makeInput('service.perf', 'workload perf 200'));
    if (!isOnPath('perf')) {
        console.log('\n(perf is not on PATH, so there is no real recording)');
        return;
    }
    try {
        compareOn('recorded from the TypeScript compiler', recordCompiler());
    } catch (error) {
        console.log(`\n(no real recording: ${error})`);
    }
}
