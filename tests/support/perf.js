// Builds the programs in fixtures/programs, and records them with perf.

import { execFileSync, spawnSync } from 'node:child_process';

import { fixture, scratchDir } from './program.js';

// Where they are built and run. perf keeps its copies of them there too.
export const folder = scratchDir();
export const inFolder = { cwd: folder, env: { PERF_BUILDID_DIR: `${folder}/cache` } };

export const run = (command, ...args) =>
    execFileSync(command, args, {
        cwd: folder,
        env: { ...process.env, ...inFolder.env },
        maxBuffer: Infinity,
        stdio: 'pipe',
    });

export const perf = (command, ...args) =>
    run('perf', '--buildid-dir', `${folder}/cache`, command, ...args);

const QUICKLY = ['-q', '--no-bpf-event', '-N'];

let count = 0;

// Returns the file's name.
export function record(...args) {
    const file = `${count++}.data`;
    perf('record', ...QUICKLY, '-o', file, ...args);
    return file;
}

export const recordToPipe = (...args) => perf('record', ...QUICKLY, '-o', '-', ...args);

// The reason to skip a test that records with these options, or false.
export function cannotRecord(...args) {
    try {
        record('-B', '-g', ...args, 'true');
        return false;
    } catch {
        return `perf is missing, or may not record here: ${['perf record', ...args].join(' ')}`;
    }
}

export const lacks = (tool) => spawnSync(tool, ['version']).error && `${tool} is not installed`;

export const source = (name) => fixture(`programs/${name}`);

export const compile = (name, output, ...flags) =>
    run('cc', '-O1', '-g', '-fno-omit-frame-pointer', '-pthread', ...flags, source(name), '-o', output);
