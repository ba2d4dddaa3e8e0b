// Profiles with lines, and folders of source for them.

import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

import { pprof } from './pprof.js';
import { scratchDir } from './program.js';

// From {path: contents}.
export function folderOf(files) {
    const folder = scratchDir();
    for (const [name, contents] of Object.entries(files)) {
        mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
        writeFileSync(path.join(folder, name), contents);
    }
    return folder;
}

// From {'main:3;leaf:8': count}.
export const linedProfile = (stacks, files) =>
    pprof({
        types: ['samples/count'],
        samples: Object.entries(stacks).map(([stack, count]) => ({ stack, values: [count] })),
        files,
    });

// A file in which line N reads `PREFIX N`.
export const numbered = (prefix, count) =>
    Array.from({ length: count }, (_, at) => `${prefix} ${at + 1}\n`).join('');

// {name: ['LINE SELF TOTAL']} of the functions that a JSON answer lists by line.
export const linesIn = ({ functions }) =>
    Object.fromEntries(
        functions
            .filter(({ lines }) => lines)
            .map(({ name, lines }) => [
                name,
                lines.map(({ line, self, total }) => `${line} ${self} ${total}`),
            ]),
    );
