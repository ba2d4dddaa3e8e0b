// @ts-check
// Archives and programs with as many parts as are asked for.

import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

import { dataDir, shell } from './measure.js';

/** A tar whose files hold one byte each. @param {string[]} paths of at most 100 bytes */
export function tarOf(paths) {
    const archive = Buffer.alloc(1024 * (paths.length + 1));
    paths.forEach((name, i) => {
        const header = archive.subarray(1024 * i, 1024 * i + 512);
        header.write(name);
        header.write('1', 124);
        header.write('        0', 148);
        header.write('ustar\x0000', 257);
        header.write(`${header.reduce((sum, byte) => sum + byte).toString(8)}\0`, 148);
    });
    return archive;
}

/** No more of a zip than its sizes are read from. @param {string[]} paths */
export function zipOf(paths) {
    const entries = paths.flatMap((name) => {
        const entry = Buffer.alloc(46);
        entry.write('PK\x01\x02');
        entry.writeUInt32LE(1, 24);
        entry.writeUInt16LE(name.length, 28);
        return [entry, Buffer.from(name)];
    });
    const list = Buffer.concat(entries);
    const end = Buffer.alloc(22);
    end.write('PK\x05\x06');
    end.writeUInt32LE(list.length, 12);
    end.writeUInt32LE(4, 16);
    return Buffer.concat([Buffer.from('PK\x03\x04'), list, end]);
}

/** A library with a function and a variable from each source. @param {string[]} paths */
export function programOf(paths) {
    // One kind of DWARF entry: a compile unit with a name, a first address and a length.
    const abbreviation = '.section .debug_abbrev; .byte 1, 0x11, 0, 3, 8, 0x11, 1, 0x12, 6, 0, 0, 0';
    const units = paths.map(
        (name, i) => `.file "${name}"
            .text; .type f${i}, %function; f${i}: .skip 16; .size f${i}, 16
            .data; .type v${i}, %object; v${i}: .quad f${i}; .size v${i}, 8
            .section .debug_info; .long 2f - 1f; 1: .short 4; .long 0; .byte 8, 1
            .asciz "${name}"; .quad f${i}; .long 16; 2:`,
    );
    writeFileSync(path.join(dataDir, 'units.s'), [abbreviation, ...units, ''].join('\n'));
    shell('cc -shared -nostdlib units.s -o units.so');
    return readFileSync(path.join(dataDir, 'units.so'));
}
