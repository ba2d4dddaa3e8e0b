// An output holds nothing that a filter removed, even where it is packed.

import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { it } from 'node:test';

import { add, newDatabase } from '../../support/history.js';
import { scratchDir, succeed } from '../../support/program.js';
import { saved, timedProfile, unpacked } from '../../support/reports.js';

const FORMATS = ['html', 'svg', 'json', 'text', 'md', 'folded', 'pprof', 'speedscope'];

const profile = (weight) =>
    timedProfile(
        {
            open: [['main>>serve', weight]],
            HUSH_thread: [
                ['main>>serve', 30],
                ['main>>HUSH_sign', 30],
            ],
        },
        (name) => `node_modules/${name}_pkg/${name}.js`,
    );

it('keeps no name, file, package or label that a filter removed', () => {
    const [before, after] = [saved('old', profile(10)), saved('new', profile(20))];
    for (const [filter, removed] of [
        ['--focus serve', /HUSH_sign/],
        ['--base serve', /HUSH_sign|main_pkg/],
        ['--sandwich serve', /HUSH_sign/],
        ['--ignore HUSH_sign', /HUSH_sign/],
        ['--hide HUSH_s', /HUSH_s/],
        ['--focus ^(serve|HUSH_sign)$ --hide sign', /HUSH_sign/],
        ['--where thread=open', /HUSH/],
        ['--where thread!=HUSH_thread', /HUSH/],
        ['--where thread!~HUSH', /HUSH/],
        ['--range ..5ms', /HUSH_sign/],
        ['--fold dependencies --app nothing', /HUSH_sign/],
    ]) {
        for (const format of FORMATS) {
            for (const command of [[after], ['diff', before, after]]) {
                if (command.length > 1 && /pprof|speedscope/.test(format)) continue;
                const args = [...command, '--format', format, ...filter.split(' ')];
                assert.ok(!removed.test(unpacked(args)), args.join(' '));
            }
        }
    }
    for (const format of FORMATS) assert.match(unpacked([after, '--format', format]), /HUSH_sign/);
});

it('takes a removed name out of the notes of an earlier run', () => {
    const first = succeed(['--format=html', '--focus', 'serve|HUSH_sign'], { input: profile(10) });
    const notes = unpacked(['--format=html', '--ignore', 'sign'], first);
    assert.ok(!notes.includes('HUSH_sign'));
    assert.match(notes, /With --focus serve\|…, 100% of the profile remains/);
    assert.match(notes, /With --ignore …, 57.1% of the profile remains/);
});

it('keeps nothing of the threads that a thread dump leaves out', () => {
    const thread = (name, state) =>
        `"${name}" #1 prio=5 tid=0x1 nid=0x1\n   java.lang.Thread.State: ${state}\n\tat a.B.${name}(B.java:1)\n\n`;
    const dump = `Full thread dump X:\n\n${thread('HUSH', 'WAITING')}${thread('run', 'RUNNABLE')}JNI global refs: 1\n`;
    assert.ok(!/HUSH|WAITING/.test(unpacked(['--format=html'], dump)));
});

it('keeps nothing of the profiles and samples that a query of history leaves out', () => {
    const db = newDatabase();
    add(db, profile(10), 0, { tenant: 'open' });
    add(db, 'main;HUSH_other 5\n', 60, { tenant: 'HUSH_tenant' });
    const filter = ['--where', 'tenant!=HUSH_tenant', '--where', 'thread!~HUSH'];
    for (const format of FORMATS) {
        const args = ['history', 'query', db, '--format', format, ...filter];
        assert.ok(!unpacked(args).includes('HUSH'), format);
    }
});

it('names the inputs of a report without their folders', () => {
    const home = path.join(scratchDir(), 'HUSH');
    const [before, after] = ['old', 'new'].map((side) => {
        mkdirSync(path.join(home, side), { recursive: true });
        writeFileSync(path.join(home, side, 'cpu.folded'), 'a;b 1\n');
        return path.join(home, side, 'cpu.folded');
    });
    for (const [args, title] of [
        [[after], 'cpu.folded'],
        [['diff', before, after], 'old/cpu.folded → new/cpu.folded'],
    ]) {
        const report = unpacked([...args, '--format=html']);
        assert.ok(!report.includes('HUSH'));
        assert.ok(report.includes(`<title>${title}`));
    }
});

it('names the input of a size report without its folder, in notes too', () => {
    const dist = path.join(scratchDir(), 'HUSH', 'dist');
    mkdirSync(dist, { recursive: true });
    const assets = [
        { name: 'a.js', size: 1 },
        { name: 'gone.js', size: 9 },
    ];
    writeFileSync(path.join(dist, 'a.js'), '1');
    writeFileSync(
        path.join(dist, 'stats.json'),
        JSON.stringify({ assets, chunks: [], modules: [] }),
    );
    for (const format of ['html', 'md', 'json', 'svg']) {
        const args = ['size', dist, path.join(dist, 'stats.json'), '--format', format];
        assert.ok(!unpacked(args).includes('HUSH'), format);
        if (format === 'md') assert.match(unpacked(args), /- stats.json lists gone.js/);
    }
});
