// What an earlier release stored must open whole. The expected values are the inputs that it had.

import assert from 'node:assert/strict';
import { copyFileSync, readFileSync } from 'node:fs';
import { describe, it } from 'node:test';

import { add, folded, newDatabase } from '../support/history.js';
import { fixture, succeed } from '../support/program.js';

const FIRST = 'main;<b>&é 2.25\nmain;parse 10\nmain;parse;lex 30.5\nmain;write;sys_write_[k] 7\n';
const SECOND = 'main;emit 4\nmain;parse 10\nmain;parse;lex 50\n';
const BOTH = `main;<b>&é 2.25 0
main;emit 0 4
main;parse 10 10
main;parse;lex 30.5 50
main;write;sys_write_[k] 7 0
`;
// `shop` of support/reports.js.
const THREADS = `ui;main;parse 10
ui;main;parse;lex 50
ui;main;render;map;each;draw 40
worker;work 25
worker;work;work;lex 75
`;

// Later releases may add fields, so only those that were stored are compared.
function assertHolds(now, stored, where) {
    if (typeof stored !== 'object') return assert.equal(now, stored, where);
    if (Array.isArray(stored)) assert.equal(now?.length, stored.length, where);
    for (const key of Object.keys(stored)) assertHolds(now?.[key], stored[key], `${where}.${key}`);
}

describe('0.1.0', () => {
    const stored = (name) => fixture(`release-0.1.0/${name}`);
    const read = (name, ...options) => succeed([stored(name), '--format', 'folded', ...options]);

    it('pictures', () => {
        assert.equal(read('flame.svg'), FIRST);
        assert.equal(read('treemap.svg'), FIRST);
        assert.equal(read('diff.svg'), BOTH);
    });

    it('reports, with their labels, times, files and unit', () => {
        assert.equal(read('diff-report.html'), BOTH);
        assert.equal(read('report.html', '--group-by', 'thread'), THREADS);
        assert.equal(
            read('report.html', '--range', '0ms..40ms', '--where', 'thread=ui'),
            'main;parse 10\nmain;parse;lex 30\n',
        );
        const { unit, functions } = JSON.parse(succeed([stored('report.html'), '--format', 'json']));
        assert.equal(unit, 'milliseconds');
        assert.match(functions[0].file, /^shop\/src\/lex\.js/);
    });

    it('a history, before and after it is added to', () => {
        const db = newDatabase();
        copyFileSync(stored('history.db'), db);
        const assertWhole = () => {
            assert.equal(folded(db, '--series', 'cpu', '--where', 'commit=aaa'), FIRST);
            assert.equal(folded(db, '--series', 'cpu', '--since', '2025-03-05'), SECOND);
            assert.equal(folded(db, '--series', 'wall', '--group-by', 'thread'), THREADS);
        };
        assertWhole();
        add(db, 'main;parse 1\n', 0, { commit: 'ccc' }, '--series', 'cpu');
        assertWhole();
    });

    it('a size report, alone and as a baseline', () => {
        const { total, routes, modules } = JSON.parse(readFileSync(stored('sizes.json'), 'utf8'));
        const now = JSON.parse(succeed(['size', stored('sizes.json'), '--format', 'json']));
        assertHolds(now, { total, routes, modules }, 'report');
        const build = ['dist', 'meta.json'].map((part) => fixture(`bundles/esbuild/${part}`));
        const unchanged = ['total<=+0B', 'route:*<=+0B'].flatMap((rule) => ['--budget', rule]);
        succeed(['size', ...build, '--baseline', stored('sizes.json'), ...unchanged]);
    });
});
