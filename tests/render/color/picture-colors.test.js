// A picture's colours: palettes, and a comparison's scale.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { draw, framesOf, layouts, randomStacks, small, tooltipsOf } from '../../support/pictures.js';
import { fixture, refuse, scratchDir, succeed } from '../../support/program.js';

const palettes =
    `warm package origin hot mem io wakeup chain java js perl python rust red green blue
    aqua yellow purple orange`.split(/\s+/);

const channels = (color) => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
const fillOf = (svg, name) => framesOf(svg).find((frame) => frame.name === name).fill;
const colorOf = (name, ...args) => channels(framesOf(draw(`${name} 1\n`, ...args)).at(-1).fill);

describe('colours', () => {
    it('are those of flamegraph.pl', () => {
        assert.deepEqual(colorOf('a', '--colors', 'hot'), [236, 146, 35]);
        assert.deepEqual(channels(fillOf(draw('a 1\n', '--color=hot'), 'all')), [213, 39, 9]);
        // 97 mod 10 is 7, so each of the three numbers is 1 - (7/9)/2.
        assert.deepEqual(colorOf('a', '--hash'), [235, 140, 33]);
        assert.deepEqual(colorOf('-'), [200, 200, 200]);
        assert.deepEqual(colorOf('--'), [160, 160, 160]);
    });

    const hues = [
        ['java', 'java/util/Map.get', 'green'],
        ['java', 'f_[i]', 'aqua'],
        ['java', 'A::b', 'yellow'],
        ['java', 'f_[k]', 'orange'],
        ['java', 'f', 'red'],
        ['js', 'f /a/b.js', 'green'],
        ['js', 'Builtin:f', 'aqua'],
        ['perl', 'Perl_run', 'green'],
        ['wakeup', 'f', 'aqua'],
        ['chain', 'f', 'blue'],
        ['chain', 'a;--;f', 'aqua'],
        ['rust', 'core::mem::drop', 'orange'],
        ['python', 'f (site-packages/a.py:1)', 'aqua'],
    ];
    it('follow the rules of each language', () => {
        for (const [palette, name, hue] of hues) {
            assert.deepEqual(
                colorOf(name, '-c', palette),
                colorOf(name, '-c', hue),
                `${palette}: ${name}`,
            );
        }
    });

    it('change from run to run only with --random', () => {
        const input = randomStacks(20);
        assert.equal(draw(input), draw(input));
        assert.notEqual(draw(input, '--random'), draw(input, '--random'));
        assert.equal(draw(input, '--random', '--hash'), draw(input, '--hash'));
    });

    it('leave every label a contrast of 4.5, on every palette', () => {
        const linear = (value) =>
            value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4;
        const name = (i) => `f${String.fromCodePoint(0x100 + i * 7)}`;
        const input = (counts) =>
            Array.from({ length: 60 }, (_, i) => `${name(i)} ${counts(i)}\n`).join('');
        const wide = (counts, ...args) => draw(input(counts), '--width', '2400', ...args);
        const pictures = palettes.map((palette) => wide(() => 1, '--colors', palette));
        for (const svg of [...pictures, wide((i) => `${i} 30`)]) {
            const runs = [
                ...svg.matchAll(/<rect[^>]* fill="(#\w+)"[^>]*><title>.*?<text([^>]*)>/g),
            ];
            assert.equal(runs.length, 61);
            for (const [, fill, label] of runs) {
                const [red, green, blue] = channels(fill).map(linear);
                const light = 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
                assert.ok((label.includes('#fff') ? 1.05 / light : light / 0.05) >= 4.5, fill);
            }
        }
    });

    it('by package and origin have a legend, and survive a change of weights', () => {
        for (const [palette, entry] of [
            ['package', 'java.util'],
            ['origin', 'kernel'],
        ]) {
            const [before, after] = ['before', 'after'].map((side) =>
                succeed([fixture(`pictures/${side}.folded`), '--colors', palette]),
            );
            const name = palette === 'origin' ? 'epoll_wait' : 'java/util/HashMap.get';
            assert.match(
                before,
                new RegExp(`fill="${fillOf(before, name)}"/><text[^>]*>${entry}<`),
            );
            assert.equal(fillOf(before, name), fillOf(after, name));
        }
    });

    it('come from palette.map with --cp, which keeps old names and gains new ones', () => {
        const cwd = scratchDir();
        const file = path.join(cwd, 'palette.map');
        writeFileSync(file, '\ufeffold->rgb(1,2,3)\r\roperator->->rgb(4, 5, 6)\r\n\r\n');
        assert.equal(
            fillOf(succeed(['--cp'], { cwd, input: 'operator-> 1\na 1\n' }), 'operator->'),
            '#040506',
        );
        assert.equal(
            readFileSync(file, 'utf8'),
            '->rgb(213,39,9)\na->rgb(236,146,35)\nold->rgb(1,2,3)\noperator->->rgb(4,5,6)\n',
        );
        writeFileSync(file, 'a->rgb(1,2,3)\nb->"/><script>\n');
        refuse(['--cp'], /palette.map:2: expected name->rgb/, { cwd, input: small });
    });
});

describe('a comparison', () => {
    const sides = ['before', 'after'].map((side) => fixture(`pictures/${side}.folded`));
    for (const layout of layouts) {
        it(`as ${layout} shows removed code, and change with callees`, () => {
            const svg = succeed(['diff', ...sides, '--layout', layout]);
            for (const tooltip of [
                'com/shop/Coupons.scan (before 110 samples, after 0 samples; -110 samples, removed)',
                'com/shop/Tax.lookup (before 0 samples, after 60 samples; +60 samples, new)',
                'com/shop/Prices.total (before 275 samples, after 435 samples; +160 samples, +58.18%)',
                'com/shop/Config.load (before 40 samples, after 40 samples; no change)',
            ]) {
                assert.ok(tooltipsOf(svg).includes(tooltip), tooltip);
            }
            const redness = (name) =>
                channels(fillOf(svg, name))[0] - channels(fillOf(svg, name))[2];
            assert.ok(
                redness('com/shop/Prices.total') > 40 && redness('com/shop/Coupons.scan') < -40,
            );
            assert.match(svg, />removed<\/text>/);
        });
    }

    it('of two counts is red for growth and blue for less, and says what it hides', () => {
        const svg = draw('a 10 30\nb 40 30\nc 5 0\n');
        assert.deepEqual(
            ['a', 'b'].map((name) => fillOf(svg, name)),
            ['#ff0000', '#6969ff'],
        );
        assert.match(svg, /Stacks that are gone \(9.1% of before\)/);
    });
});
