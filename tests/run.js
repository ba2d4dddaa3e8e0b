// Runs unit test programs and node:test files, and ends with one line of totals.
// usage: node tests/run.js FILE...

import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';

const NODE_TOTALS = { passed: /^# pass (\d+)$/m, failed: /^# fail (\d+)$/m };
const CMOCKA_TOTALS = { passed: /^\[ +PASSED +\] (\d+) test/gm, failed: /^ (\d+) FAILED TEST/gm };

function capture(command, args) {
    return new Promise((resolve, reject) => {
        const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'] });
        let output = '';
        child.stdout.on('data', (chunk) => (output += chunk));
        child.stderr.on('data', (chunk) => (output += chunk));
        child.on('error', reject);
        child.on('close', (status) => resolve({ status, output }));
    });
}

function count(output, pattern) {
    const matches = output.matchAll(new RegExp(pattern, 'gm'));
    return [...matches].reduce((sum, match) => sum + Number(match[1]), 0);
}

async function runFile(file) {
    const start = Date.now();
    const isScript = file.endsWith('.js');
    const { status, output } = isScript
        ? await capture(process.execPath, ['--test', '--test-reporter=tap', file])
        : await capture(file, []);
    const totals = isScript ? NODE_TOTALS : CMOCKA_TOTALS;
    const passed = count(output, totals.passed);
    const skips = [...output.matchAll(/^ *ok \d+ - (.*) # SKIP (?!test name)(.*)$/gm)];
    // A crash, a sanitizer's report or a file with no tests counts as a failure too.
    const isEmpty = passed + skips.length === 0;
    const failed = Math.max(count(output, totals.failed), status !== 0 || isEmpty ? 1 : 0);
    if (failed > 0) process.stdout.write(output);
    const seconds = ((Date.now() - start) / 1000).toFixed(0);
    console.log(`${failed > 0 ? 'FAIL' : 'ok  '} ${file} (${passed} in ${seconds} s)`);
    for (const [, name, reason] of skips) console.log(`     skipped ${name}: ${reason}`);
    return { passed, failed };
}

const waiting = process.argv.slice(2);
let passed = 0;
let failed = 0;

async function work() {
    while (waiting.length > 0) {
        const result = await runFile(waiting.shift());
        passed += result.passed;
        failed += result.failed;
    }
}

await Promise.all(Array.from({ length: Math.min(availableParallelism(), 4) }, work));
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 || passed === 0 ? 1 : 0;
