// Every option about the output, with every output: it is refused, or it changes the result.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { flamesvg, refuse, root, scratchDir, succeed } from '../support/program.js';

const example = (name) => path.join(root, 'examples', name);
const profile = [example('orders/slow.pb.gz')];
const diff = ['diff', example('orders/slow.pb.gz'), example('orders/fixed.pb.gz')];
const site = ['size', example('site/dist')];
const grownSite = [...site, '--baseline', example('site/before.json')];

// An option's value, then other options that it needs in order to show.
const trials = {
    top: ['2'],
    layout: ['icicle'],
    inverted: [],
    title: ['Kiln'],
    subtitle: ['Kiln'],
    width: ['700'],
    height: ['30'],
    'image-height': ['300'],
    minwidth: ['40'],
    colors: ['blue'],
    theme: ['dark'],
    fragment: [],
    css: ['kiln.css'],
    countname: ['pots'],
    factor: ['3'],
    total: ['100000000000000'],
    negate: [],
    nametype: ['Pot:'],
    nameattr: ['attributes.txt'],
    fonttype: ['Kiln Sans'],
    fontsize: ['20'],
    fontwidth: ['2'],
    'truncate-text-right': [],
    bgcolors: ['blue'],
    hash: [null, '--colors', 'hot'],
    deterministic: [null, '--colors', 'hot'],
    random: [null, '--colors', 'hot'],
    colordiffusion: [null, '--colors', 'hot'],
    'search-color': ['#123456'],
    'stroke-color': ['#123456'],
    uicolor: ['#123456'],
    notes: ['Kiln'],
    encoding: ['latin1'],
};
// These may be met with no change, or need other input; their own tests cover them.
const triedElsewhere = 'order flamechart no-javascript max-bytes cp no-sort pretty-xml'.split(' ');

const outputs = [
    ...['svg', 'html', 'text', 'md', 'json', 'folded', 'pprof', 'speedscope'].map((format) => ({
        name: `a profile as ${format}`,
        format,
        plain: profile,
        compared: diff,
    })),
    ...['svg', 'html', 'text', 'md', 'json'].map((format) => ({
        name: `sizes as ${format}`,
        format,
        plain: site,
        compared: grownSite,
    })),
];

describe('an option about the output', () => {
    const cwd = scratchDir();
    const names = ['main.main', 'runtime.mallocgc', 'js', 'js/main.js', 'src', 'node_modules'];
    writeFileSync(path.join(cwd, 'attributes.txt'), names.map((n) => `${n}\ttitle=x\n`).join(''));

    it('has a trial here', () => {
        const section = succeed(['--help']).match(/^Picture.*?\n\n/ms)[0];
        const listed = [...section.matchAll(/^ +(?:-\w, )?--([\w-]+)/gm)].map((match) => match[1]);
        assert.ok(listed.length > 30);
        assert.deepEqual(
            listed.filter((name) => !(name in trials) && !triedElsewhere.includes(name)),
            [],
        );
    });

    for (const { name, format, plain, compared } of outputs) {
        it(`is refused or takes effect, for ${name}`, () => {
            const results = new Map();
            const run = (args) => {
                const key = args.join(' ');
                if (!results.has(key))
                    results.set(key, flamesvg([...args, '--format', format], { cwd }));
                return results.get(key);
            };
            const ignored = Object.entries(trials).filter(([option, [value, ...needs]]) => {
                const command = option === 'negate' ? compared : plain;
                const result = run([...command, `--${option}${value ? `=${value}` : ''}`, ...needs]);
                if (result.status === 2) {
                    assert.match(result.stderr, /has no effect on|needs --layout|known to be bytes/);
                    return false;
                }
                return result.bytes.equals(run([...command, ...needs]).bytes);
            });
            assert.deepEqual(
                ignored.map(([option]) => option),
                [],
            );
        });
    }

    it('colours by name, or is refused where colours show change', () => {
        for (const option of ['--hash', '--deterministic', '--colordiffusion', '--colors=package']) {
            for (const format of ['--format=svg', '--format=html']) {
                assert.notEqual(succeed([...site, format, option]), succeed([...site, format]));
                refuse([...grownSite, format, option], /coloured by change/);
            }
            refuse([...diff, option], /coloured by change/);
        }
        assert.notEqual(succeed([...diff, '--colors=io']), succeed(diff));
        succeed(['--hash', '--colors=java'], { input: 'main;fire 1 2\n' });
    });

    it('negates only a comparison, or what flamegraph.pl would read', () => {
        for (const command of [profile, [...site, '--format=svg'], ['record']])
            refuse([...command, '--negate', ...(command[0] === 'record' ? ['true'] : [])], /but a comparison/);
        succeed(['--negate'], { input: 'main;fire 1\n' });
    });

    it('is named in the refusal, with the output', () => {
        refuse([...site, '--countname', 'pots'], /--countname .* known to be bytes/);
        refuse([...profile, '-o', 'a.html', '--width', '900'], /--width .* written as html/, {
            cwd,
        });
        refuse([...profile, '--image-height', '300'], /--image-height needs --layout treemap/);
        refuse([...profile, '--layout', 'treemap', '--height', '20'], /--height needs --layout/);
        refuse([...profile, '--format', 'html', '--order', 'name'], /--order name is for an SVG/);
    });
});
