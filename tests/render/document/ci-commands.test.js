// CI runners obey commands in a job's log, so no name from the input may spell one there.

import assert from 'node:assert/strict';
import { it } from 'node:test';

import { flamesvg } from '../../support/program.js';
import { folderWith, moduleOf } from '../../support/sizes.js';

const COMMAND = /^\s*(::|(---|\+\+\+|~~~|\^\^\^) )|##\w*\[/m;
const names = [
    '::error::mark',
    '  ::add-mask::mark',
    '\u00a0::stop-commands::mark',
    'a\r::error::mark',
    'a\u2028::error::mark',
    '##[error]mark',
    'a ##vso[task.complete]mark',
    '##teamcity[buildStop]mark',
    '--- mark',
];

const profile = (scale) => names.map((name, i) => `${name};${name} ${scale * (i + 1)}\n`).join('');
const sizes = (scale) => ({
    modules: [...names, 'a\n::error::mark'].map((name) => ({
        ...moduleOf(`${name}.js`, [
            [name, 100 * scale],
            [`node_modules/${name}/a.js`, 200 * scale],
        ]),
        routes: [name],
    })),
});
const odd = '::error::mark';
const cwd = folderWith({
    'before.folded': profile(1000),
    'after.folded': profile(3000),
    'before.json': sizes(1),
    'after.json': sizes(3),
    [odd]: `main 1\n${odd} x\n`,
    [`site/${odd}.html`]: `<script src="./%0A${odd}.js"></script>`,
});
for (const file of ['before.folded', 'after.folded']) {
    const add = ['history', 'add', 'db', file, '--series', odd, '--tag', `app=${odd}`];
    assert.equal(flamesvg(add, { cwd }).status, 0);
}

const reports = [
    ['after.folded'],
    ['after.folded', '--sandwich', 'mark'],
    ['diff', 'before.folded', 'after.folded', '--fail-above', '1'],
    ['size', 'after.json'],
    ['size', 'after.json', '--baseline', 'before.json', '--budget', 'route:*<=+1B'],
    ['size', 'after.json', '--budget', 'no package:*'],
    ['size', 'site'],
    ['history', 'query', 'db'],
];
const commands = [
    ...reports.flatMap((args) => ['text', 'md', 'json'].map((to) => [...args, '--format', to])),
    ['history', 'list', 'db'],
    ['--strict', `./${odd}`],
    ['--format', 'text', `a\n${odd}`],
    ['size', 'after.json', '--budget', `route:\n${odd}<=1B`],
    ['--analyze=html', 'after.json', '--out', `${odd}.html`],
];
for (const args of commands) {
    it(`has none in flamesvg ${JSON.stringify(args)}`, () => {
        const { stdout, stderr } = flamesvg(args, { cwd });
        assert.match(stdout + stderr, /mark/);
        assert.doesNotMatch(stdout, COMMAND);
        assert.doesNotMatch(stderr, COMMAND);
    });
}
