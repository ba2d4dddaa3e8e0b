// Budgets: their rules, and what they refuse to judge.

import assert from 'node:assert/strict';
import path from 'node:path';
import { describe, it } from 'node:test';

import { fixture, flamesvg, refuse } from '../../support/program.js';
import { folderWith, named, names, saved, shop, weigh } from '../../support/sizes.js';

const next = fixture('bundles/esbuild/next/dist');
const baseline = fixture('bundles/baseline-schema-1.json');

describe('a budget', () => {
    const gatesOf = (...args) =>
        JSON.parse(flamesvg(['size', next, '--format=json', ...args]).stdout).gates;

    it('passes at its limit, and a byte over it exits 1 with the report still written', () => {
        const { gzip } = named(weigh([next]).routes, 'tickets.html');
        assert.equal(flamesvg(['size', next, '--budget', `route:*<=${gzip}B`]).status, 0);
        const result = flamesvg(['size', next, '-q', '--budget', `route:tick*<=${gzip - 1}`]);
        assert.equal(result.status, 1);
        assert.match(result.stdout, /OVER by 1 B/);
        assert.match(
            result.stderr,
            /over budget: tickets.html is \d+ bytes gzip, 1 over .*largest: /,
        );
    });

    it('limits growth, and says what grew', () => {
        const run = (rule) =>
            flamesvg(['size', next, '--baseline', baseline, '--metric=raw', '--budget', rule]);
        assert.deepEqual(
            ['total<=+149B', 'total<=+148B', 'total<=+7%', 'total<=+6%'].map((r) => run(r).status),
            [0, 1, 0, 1],
        );
        assert.match(run('route:*<=+2%').stderr, /tickets.html .*149 B: src\/offers.js \(\+147 B/);
    });

    it('applies to each thing that it matches', () => {
        const gates = gatesOf(
            '--budget',
            'module:*.css<=1KiB',
            '--budget',
            'package:@city/* <= 0.001 MB',
        );
        assert.deepEqual(gates.map((gate) => gate.limit).sort(), [1000, 1024, 1024, 1024]);
        assert.deepEqual(
            names(weigh([next]).packages).filter((name) => gates.some((g) => g.subject === name)),
            ['@city/ui'],
        );
    });

    it('may come from a file, however it was saved', () => {
        const text = '\ufeff# Limits\r\n\r\n  Total <= 1.1 kb  # the lot\r\nroute:index.html<=2kB';
        const dir = folderWith({
            utf8: text,
            utf16: Buffer.from(text, 'utf16le'),
            cr: text.replace(/\r?\n/g, '\r'),
            bad: 'total<=1kB\ntotal<=1,5kB',
            none: '#',
        });
        for (const name of ['utf8', 'utf16', 'cr']) {
            assert.deepEqual(
                gatesOf('--budgets', path.join(dir, name)).map((gate) => gate.limit),
                [1100, 2000],
            );
        }
        refuse(
            ['size', next, '--budgets', path.join(dir, 'bad')],
            /bad:2: expected a size.*"1,5kB"/,
        );
        refuse(['size', next, '--budgets', path.join(dir, 'none')], /has no budget/);
    });

    const refusals = {
        'route:cart*<=1kB': /matches no route; one is named tickets.html/,
        'total<=+2%': /needs a --baseline/,
        'total<=2%': /expected a size/,
        'total<=-1': /expected a size/,
        'total<=1 parsec': /expected a size/,
        'page:*<=1kB': /expected total, all, assets, route:GLOB/,
        'route<=1kB': /expected total, all, assets, route:GLOB/,
        total: /expected a rule/,
        'all:*<=1kB': /expected total, all/,
        'lazy<=1kB': /expected total, all/,
        'no route:*': /expected a ban/,
        'no package:': /expected a ban/,
        'no package:a,b': /expected a ban on one name/,
        'no package:a<=1kB': /expected a ban/,
    };
    for (const [rule, message] of Object.entries(refusals)) {
        it(`is an error: ${rule}`, () => refuse(['size', next, '--budget', rule], message));
    }
});

describe('a budget on a site', () => {
    const site = saved(shop());
    const run = (rule, ...more) => flamesvg(['size', site, '--budget', rule, ...more]);

    const limits = {
        total: 53_000,
        all: 84_000,
        assets: 90_000,
        'lazy:src/*': 31_000,
        'route:/product/[id]': 52_000,
        'route:*/[id]': 52_000,
        'module:[hp]*.js': 2000,
    };
    for (const [subject, bytes] of Object.entries(limits)) {
        it(`holds ${subject} to the byte`, () => {
            const statuses = [bytes, bytes - 1].map((limit) => run(`${subject}<=${limit}B`).status);
            assert.deepEqual(statuses, [0, 1]);
        });
    }

    it('says which image grew, though its hash changed', () => {
        const assets = [{ name: 'hero-Z9y8X7w6.png', raw: 20_000 }];
        assert.match(
            run('assets<=+10%', '--baseline', saved({ ...shop(), assets })).stderr,
            /assets is 90,000 bytes raw.*grew by 70.0 kB: hero-A1b2C3d4.png \(\+70.0 kB\)\n/,
        );
    });

    it('bans a package, in lazy files too, and says where it is', () => {
        assert.equal(run('no package:moment').status, 0);
        const { status, stderr } = run('No  Package: pl*');
        assert.equal(status, 1);
        assert.match(stderr, /plot is 29,000 bytes raw, in spite of .*; it is in chart.js/);
        assert.match(
            flamesvg([
                'size',
                ...['dist', 'meta.json'].map((name) => fixture(`bundles/esbuild/${name}`)),
                '--budget=no package:@city/ui',
            ]).stderr,
            /imported by src\/shell.js/,
        );
    });
});

describe('a budget that cannot be judged exits 2', () => {
    const page = '<script src="https://cdn.example/app.js"></script>';
    const empty = () => folderWith({ 'index.html': page, 'stray.js': 'let a' });
    const unmapped = () =>
        folderWith({ 'index.html': '<script src=a.js></script>', 'a.js': 'a()' });
    const cases = [
        ['total<=1MB', empty, /no route loads any/],
        ['all<=1MB', empty, /no route loads any/],
        ['route:*<=1MB', empty, /no route loads any/],
        ['assets<=1MB', unmapped, /names an image or a font/],
        ['lazy:*<=1MB', unmapped, /matches no lazy entry; there are none/],
        ['no package:moment', unmapped, /no source map/],
        ['no package:moment', () => folderWith({ 'a.txt': 'a' }), /nothing in this input names/],
        [
            'total<=1MB',
            () => saved({ ...shop(), missing: [{ address: '/js/gone.js', from: '/' }] }),
            /1 file cannot be found: \/ loads \/js\/gone.js.*--external/,
        ],
    ];
    for (const [rule, make, message] of cases)
        it(`${rule}: ${message}`, () => refuse(['size', make(), '--budget', rule], message));

    it('but a page with no code in a site that has some is within any', () => {
        const build = shop();
        build.routes.push({ name: '/about', modules: [] });
        assert.equal(flamesvg(['size', saved(build), '--budget=route:/about<=0B']).status, 0);
    });
});
