// @ts-check
// Large libraries beside `nm`, a million paths beside `sort`, and an archive beside `tar -t`.

import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';

import { compare, dataDir, makeInput, shell } from '../measure.js';

const SYMBOLS = 100_000;
const PATHS = 1_000_000;
const DEBUG_BUILD_BYTES = 100e6;
const ARCHIVE_BYTES = 200e6;

/** The same numbers below each limit on every run. */
function makeRandom() {
    let state = 1;
    return (/** @type {number} */ limit) => {
        state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
        return Math.floor((state / 2 ** 32) * limit);
    };
}

/** @param {string} name */
const mangled = (name) => `${name.length}${name}`;

/** Assembly for C++ methods of about 1 kB each, a third of them in class templates. */
function librarySource() {
    const random = makeRandom();
    const parameters = [
        'v',
        'ii',
        'PKcm',
        'RKSt6vectorIiSaIiEE',
        'St10unique_ptrIdSt14default_deleteIdEEb',
    ];
    const lines = ['.text'];
    for (let i = 0; i < SYMBOLS; i++) {
        const owner = random(6000);
        const template =
            owner % 3 === 0 ? `I${mangled(`Element${random(40)}`)}Li${random(9)}EE` : '';
        const scope = mangled(`project${owner % 12}`) + mangled(`Component${owner}`) + template;
        const name = `_ZN${scope}${mangled(`handleRequest${i}`)}E${parameters[random(parameters.length)]}`;
        lines.push(`.balign 16\n.globl ${name}\n.type ${name}, %function\n${name}:`);
        lines.push(`.skip ${16 + random(1600)}, 1\n.size ${name}, . - ${name}`);
    }
    return `${lines.join('\n')}\n`;
}

/** A source file that leans on the standard library, as most of a debug build does. */
function unitSource() {
    const classes = Array.from(
        { length: 12 },
        (_, i) => `
struct Record${i} { std::string name; double weight; virtual ~Record${i}(); };
Record${i}::~Record${i}() {}
std::map<std::string, Record${i}> index${i};
extern const int limits${i}[64] = {${i}};
double total${i}(std::vector<Record${i}> &all) {
    all.push_back(index${i}["a record of kind ${i} in part000"]);
    return all.back().weight + limits${i}[all.size() % 64];
}`,
    );
    const includes = ['map', 'string', 'vector'].map((header) => `#include <${header}>\n`);
    return `${includes.join('')}namespace part000 {${classes.join('')}\n}\n`;
}

/** Compiles one file, and assembles it under enough other names. */
function debugBuild() {
    const library = path.join(dataDir, 'debug-build.so');
    if (existsSync(library)) return library;
    generate('part000.cpp', unitSource);
    const assemble = (/** @type {number} */ part) =>
        shell(`sed s/part000/part${part}/g part000.s | cc -c -x assembler - -o part${part}.o`);
    shell('c++ -g -fPIC -S part000.cpp');
    assemble(100);
    shell('c++ -shared part100.o -o part100.so');
    const count = DEBUG_BUILD_BYTES / statSync(path.join(dataDir, 'part100.so')).size;
    // The linker merges some of what the files share.
    for (let i = 1; i < count * 1.1; i++) assemble(100 + i);
    shell('c++ -shared part*.o -o debug-build.so && rm part[0-9]*');
    return library;
}

/** Files of a few bytes to 256 kB, which gzip shrinks by about half. */
function largeArchive() {
    const archive = path.join(dataDir, 'large.tar.gz');
    if (existsSync(archive)) return archive;
    const random = makeRandom();
    const text = Buffer.from(Array.from({ length: 1 << 20 }, () => 97 + random(16)));
    for (let i = 0, total = 0; total < ARCHIVE_BYTES * 1.7; i++) {
        const folder = path.join(dataDir, `unpacked/part${i % 30}/sub${i % 23}`);
        const [start, size] = [random(1 << 19), 1 + random(2 ** (8 + random(11)))];
        mkdirSync(folder, { recursive: true });
        writeFileSync(path.join(folder, `file${i}.txt`), text.subarray(start, start + size));
        total += size;
    }
    return makeInput('large.tar.gz', 'tar -c unpacked | gzip -1 && rm -r unpacked');
}

/** What `du -ab` prints for a tree of folders that hold about twenty entries each. */
function diskUsage() {
    const random = makeRandom();
    const words = ['src', 'lib', 'test', 'assets', 'internal', 'vendor', 'components', 'docs'];
    const extensions = ['js', 'json', 'c', 'png', 'md'];
    /** @type {string[]} */
    const lines = [];
    /** @type {(folder: string, count: number) => number} */
    const list = (folder, count) => {
        let total = 4096;
        for (let left = count - 1; left > 0;) {
            const name = `${folder}/${words[random(words.length)]}-${left.toString(36)}`;
            const entries = count > 40 ? Math.min(left, 1 + random(count / 4)) : 1;
            const size = entries > 1 ? list(name, entries) : 1 + random(2 ** (8 + random(12)));
            if (entries === 1)
                lines.push(`${size}\t${name}.${extensions[random(extensions.length)]}`);
            total += size;
            left -= entries;
        }
        lines.push(`${total}\t${folder}`);
        return total;
    };
    list('.', PATHS);
    return `${lines.join('\n')}\n`;
}

/**
 * @param {string} name
 * @param {() => string} make
 */
function generate(name, make) {
    const file = path.join(dataDir, name);
    if (!existsSync(file)) writeFileSync(file, make());
    return file;
}

/** @param {string} file */
const describe = (file) => `${path.basename(file)}: ${(statSync(file).size / 1e6).toFixed(0)} MB`;

/** @param {string} library @param {string} [options] */
function compareOnLibrary(library, options = '') {
    const symbols = shell(`nm -S --size-sort '${library}' | wc -l`).trim();
    const name = `flamesvg size ${options}`.trim();
    compare(`${describe(library)}, ${symbols} symbols`, [
        { name: 'nm -SC --size-sort', command: `nm -SC --size-sort '${library}' >nm.txt` },
        { name, command: `${name} '${library}' >ours.txt` },
        { name: `${name}, as JSON`, command: `${name} '${library}' -o ours.json` },
        { name: `${name}, as HTML`, command: `${name} '${library}' -o ours.html` },
    ]);
}

/** @param {string} archive */
function compareOnArchive(archive) {
    compare(describe(archive), [
        { name: 'tar -t', command: `tar -tzf '${archive}' >tar.txt` },
        { name: 'flamesvg size', command: `flamesvg size '${archive}' >ours.txt` },
    ]);
}

/**
 * @param {string} title
 * @param {string} list
 */
function compareOnList(title, list) {
    compare(`A million paths, ${title}`, [
        { name: 'LC_ALL=C sort', command: `LC_ALL=C sort '${list}' >sorted.txt` },
        { name: 'flamesvg size', command: `flamesvg size '${list}' -o ours.svg` },
        {
            name: 'flamesvg --layout treemap',
            command: `flamesvg --layout treemap '${list}' -o ours.svg`,
        },
    ]);
}

export function run() {
    generate('library.s', librarySource);
    const library = path.join(dataDir, 'library.so');
    if (!existsSync(library)) shell('cc -shared -nostdlib library.s -o library.so');
    compareOnLibrary(library);
    const rust = shell('ls "$(rustc --print sysroot)"/lib/librustc_driver*.so 2>/dev/null || true');
    if (rust) compareOnLibrary(rust.split('\n')[0]);
    compareOnLibrary(debugBuild(), '--by file');
    compareOnArchive(largeArchive());

    compareOnList('from du', generate('million.du', diskUsage));
    const shuffle = `awk -F '\t' '{ print rand() "\t" $2 "," $1 }' million.du | sort -n | cut -f 2`;
    compareOnList('as CSV in no order', makeInput('million.csv', shuffle));
}
