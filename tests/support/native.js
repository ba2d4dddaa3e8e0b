// Builds native programs in a scratch folder.

import { execFileSync, spawnSync } from 'node:child_process';
import path from 'node:path';

import { folderWith, leavesOf, weigh } from './sizes.js';

export const lacks = (tool) => spawnSync('sh', ['-c', `command -v ${tool}`]).status !== 0 && `no ${tool}`;

export function project(files) {
    const dir = folderWith(files);
    return {
        dir,
        at: (name) => path.resolve(dir, name),
        run: (command) =>
            execFileSync('sh', ['-ec', command], {
                cwd: dir,
                encoding: 'utf8',
                maxBuffer: Infinity,
                env: { ...process.env, LC_ALL: 'C' },
            }),
        report: (...args) => weigh(args, { cwd: dir }),
    };
}

// The size of all that lies under these names, from the top.
export const sizeUnder = (report, trail, metric = 'raw') =>
    leavesOf(report.modules[0])
        .filter((leaf) => trail.every((name, i) => leaf.trail[i] === name))
        .reduce((total, leaf) => total + leaf[metric], 0);
