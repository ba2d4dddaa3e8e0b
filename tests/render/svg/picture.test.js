// What an SVG file holds, apart from its colours.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import {
    assertWellFormed,
    draw,
    drawDiff,
    framesOf,
    layouts,
    randomStacks,
    runTool,
    small,
    tooltipsOf,
} from '../../support/pictures.js';
import { flamesvg, refuse, scratchDir, seededRandom, succeed } from '../../support/program.js';

describe('tooltips', () => {
    const cases = {
        'give counts and shares, and hide marks': [
            small,
            [],
            [
                'all (10,000 samples, 100%)',
                'main (10,000 samples, 100.00%)',
                'draw (8,000 samples, 80.00%)',
                'parse (1,234 samples, 12.34%)',
            ],
        ],
        'keep fractions': [
            'a 0.1\nb 0.3\n',
            [],
            ['all (0.4 samples, 100%)', 'a (0.1 samples, 25.00%)', 'b (0.3 samples, 75.00%)'],
        ],
        'follow --countname and --factor': [
            'a 2048\n',
            ['--countname', 'bytes', '--factor', '1.5'],
            ['all (3,072 bytes, 100%)', 'a (3,072 bytes, 100.00%)'],
        ],
        'follow --total': [
            'a 50\n',
            ['--total', '200'],
            ['all (200 samples, 100%)', 'a (50 samples, 25.00%)'],
        ],
        'show a frame once, whatever sorts between its lines': [
            'a;b 1\na;b.c 1\na;b;d 2\n',
            [],
            [
                'all (4 samples, 100%)',
                'a (4 samples, 100.00%)',
                'b (3 samples, 75.00%)',
                'd (2 samples, 50.00%)',
                'b.c (1 samples, 25.00%)',
            ],
        ],
        'of a chart merge only neighbours': [
            'b 1\na 1\na 1\nb 1\n',
            ['--flamechart'],
            [
                'all (4 samples, 100%)',
                'b (1 samples, 25.00%)',
                'a (2 samples, 50.00%)',
                'b (1 samples, 25.00%)',
            ],
        ],
        'of two counts give the own change': [
            'a 10 30\na;b 40 20\nc 50 50\n',
            [],
            [
                'all (100 samples, 100%)',
                'a (50 samples, 50.00%; +20.00%)',
                'b (20 samples, 20.00%; -20.00%)',
                'c (50 samples, 50.00%; 0.00%)',
            ],
        ],
        'of two counts follow --negate, and --factor leaves the share alone': [
            'a 10 40\n',
            ['--negate', '--factor', '2'],
            ['all (80 samples, 100%)', 'a (80 samples, 100.00%; -75.00%)'],
        ],
        'stop at --minwidth in pixels': [
            'a 1170\nb 6\nc 4\n',
            ['--minwidth', '6'],
            ['all (1,180 samples, 100%)', 'a (1,170 samples, 99.15%)', 'b (6 samples, 0.51%)'],
        ],
        'stop at --minwidth in percent': [
            'a 95\nb 5\n',
            ['--minwidth', '6%'],
            ['all (100 samples, 100%)', 'a (95 samples, 95.00%)'],
        ],
    };
    for (const [name, [input, args, want]] of Object.entries(cases)) {
        it(name, () => assert.deepEqual(tooltipsOf(draw(input, ...args)), want));
    }

    it('list the frames that were folded into one', () => {
        const input =
            'com/shop/A.run;java/util/B.one;java/util/C.two;java/util/D.three;com/shop/A.go 9\n';
        const tooltips = tooltipsOf(draw(input, '--fold', 'passthrough', '--app', 'shop'));
        assert.ok(
            tooltips.some((text) => /100.00%\)\n.*C\.two/s.test(text)),
            tooltips.join('|'),
        );
    });
});

describe('a sandwich', () => {
    const input = 'a;log;write 3\nb;log;log;write 1\nb 6\n';
    it('has the function once, between its callees and its callers, and says what was selected', () => {
        const svg = draw(input, '--sandwich', '^log$');
        assert.deepEqual(
            tooltipsOf(svg).map((text) => text.replace(/ samples.*/, '')),
            ['log (4', 'log (1', 'write (1', 'write (3', 'a (3', 'b (1'],
        );
        assert.match(svg, /<text[^>]*>[^<]*--sandwich[^<]*40/);
    });
    it('of a comparison lines its two sides up', () => {
        const folder = scratchDir();
        writeFileSync(path.join(folder, 'before'), 'a;f;x 6\nb;g 2\n');
        const svg = succeed(['diff', path.join(folder, 'before'), '-', '--sandwich', 'f|g'], {
            input: 'a;f;y 6\nb;g 4\n',
        });
        const widths = [...svg.matchAll(/width="([\d.]+)%" data-r="1 /g)].map(([, width]) => width);
        assert.deepEqual(widths, ['75', '25', '75', '25']);
    });
    it('is no treemap', () =>
        refuse(['--sandwich', 'log', '--layout', 'treemap'], /treemap/, { input }));
});

describe('--negate', () => {
    const [usual, negated] = [[], ['--negate']].map((args) =>
        drawDiff('a 56000\nb 9000\n', 'a 171000\nb 3000\n', ...args),
    );
    const swatch = (svg, label) => new RegExp(`fill="(#\\w+)"/><text[^>]*>${label}<`).exec(svg)[1];
    it('changes no fact', () => assert.deepEqual(tooltipsOf(negated), tooltipsOf(usual)));
    it('swaps the colours, and the legend with them', () => {
        assert.equal(swatch(negated, 'new'), swatch(usual, 'removed'));
        for (const svg of [usual, negated]) {
            assert.deepEqual(
                framesOf(svg).slice(1).map(({ fill }) => fill),
                [swatch(svg, '\\+50%'), swatch(svg, '−50%')],
            );
        }
    });
});

describe('a treemap of a comparison', () => {
    it('labels each cell with its change, and none with what reads as a share', () => {
        const svg = drawDiff('a 4000\nb 4000\n', 'a 4000\nb 6000\nc 3000\n', '--layout', 'treemap');
        for (const change of ['same', '\\+50\\.00%', 'new']) {
            assert.match(svg, new RegExp(`<text[^>]*>[^<]*${change}`));
        }
    });
});

describe('a large treemap', () => {
    // By screen: whether its largest cell, which is the first, is a link.
    const linksOf = (input) =>
        [...draw(input, '--layout', 'treemap').matchAll(/<\/g>\n(<a |<svg )/g)].map(([, tag]) => tag === '<a ');
    it('leads somewhere from the cell that is most of a screen', () => {
        let trunk = 'main';
        const levels = Array.from({ length: 12 }, (_, i) =>
            randomStacks(i < 11 ? 150 : 3000, i + 1).replace(/^(?=.)/gm, `${(trunk += `;t${i}`)};`),
        );
        assert.deepEqual(linksOf(levels.join('')).slice(0, 3), [true, true, true]);
    });
    it('opens its [N others]', () => {
        const input = Array.from({ length: 1000 }, (_, i) => `f${i} 1\n`).join('');
        assert.deepEqual(linksOf(input).slice(0, 2), [true, true]);
        assert.ok(tooltipsOf(draw(input, '--layout', 'treemap')).includes('f999 (1 samples, 0.10%)'));
    });
});

describe('the file', () => {
    const hostile = '</title><script>x</script>]]>&"\'--\x01\ufffe';

    it('is well-formed whatever the names and texts', () => {
        const random = seededRandom(7);
        const byte = () => [Math.floor(random() * 256), 60, 38, 58][Math.floor(random() ** 3 * 4)];
        const name = () =>
            Buffer.from(Array.from({ length: 30 }, byte).filter((b) => b !== 10 && b > 0));
        const lines = Array.from({ length: 60 }, () => [
            Buffer.from(`main;${hostile};`),
            name(),
            Buffer.from('x 9\n'),
        ]);
        const texts = ['title', 'subtitle', 'countname', 'nametype', 'notes', 'fonttype'];
        for (const layout of layouts) {
            const args = [
                '--from',
                'folded',
                '--layout',
                layout,
                ...texts.flatMap((option) => [`--${option}`, hostile]),
            ];
            const { bytes, stdout } = flamesvg(args, { input: Buffer.concat(lines.flat()) });
            assertWellFormed(bytes);
            assert.equal(stdout.split('<script').length, 2);
        }
    });

    it('has a name and a description, and decodes entities in its headings once', () => {
        const svg = draw(
            small,
            '--title',
            'R&amp;D &amp;lt; é',
            '--subtitle',
            'a & b',
            '--notes',
            'run 7',
        );
        assert.match(svg, /aria-label="R&amp;D &amp;lt; é"/);
        assert.match(svg, />a &amp; b</);
        assert.match(svg, /<!-- NOTES: run 7 -->/);
        assert.match(
            svg,
            /A flame graph of 10,000 samples. The largest single part is draw, with 8,000/,
        );
    });

    it('takes its title from the layout', () => {
        const title = (...args) => /<title>(.*?)</.exec(draw(small, ...args))[1];
        assert.deepEqual(
            [title('--title', ''), title('-i'), title('--flamechart', '--inverted')],
            ['Flame Graph', 'Icicle Graph', 'Flame Chart'],
        );
    });

    it('follows the other options of flamegraph.pl and inferno', () => {
        for (const [args, want] of [
            ['--width 640', /<svg xmlns[^>]* width="640"/],
            ['--height 24', /<rect[^>]* height="23"/],
            ['--layout treemap --image-height 300', /<svg xmlns[^>]* height="300"/],
            ['--fonttype Verdana --fontsize 10.5', /font-family="Verdana" font-size="10.5"/],
            ['--fontwidth 2.6', />par&#8230;</],
            ['--bgcolor #102030', /color="#ece9e4".*<rect fill="#102030" class="fgb"/s],
            ['--colors mem', /stop-color="#e0ffe0"/],
            ['--encoding UTF-8', /^<\?xml version="1.0" encoding="UTF-8"\?>/],
            [
                '--stroke-color #123 --uicolor #456 --search-color #789',
                /color="#445566".*"#778899".*stroke="#112233"/s,
            ],
            [
                '--no-sort --pretty-xml --deterministic --colordiffusion --truncate-text-right',
                /<\/svg>\n$/,
            ],
        ]) {
            assert.match(draw(small, ...args.split(' ')), want, args);
        }
        assert.doesNotMatch(draw(small, '--no-javascript'), /<script/);
        assert.match(
            flamesvg(['--total', '5'], { input: small }).stderr,
            /--total 5 is less than the sum/,
        );
    });

    it('is not written for a bad option', () => {
        for (const args of [
            '--colors plaid',
            '--bgcolors pink',
            '--minwidth wide',
            '--width 0',
            '--encoding "x',
            '--max-bytes 5x',
        ]) {
            refuse(args.split(' '), new RegExp(`${args.split(' ')[0]}: expected`), {
                input: small,
            });
        }
    });

    it('stays shallow enough for libxml2 and librsvg when stacks are deep', () => {
        let stack = 'f';
        const lines = Array.from({ length: 700 }, (_, i) => `${(stack += `;f${i}`)};leaf 1\n`);
        const svg = draw(lines.join(''), '--height', '4');
        assert.equal(framesOf(svg).length, 1402);
        assertWellFormed(svg);
        assert.equal(runTool('rsvg-convert', [], { input: svg }).subarray(1, 4).toString(), 'PNG');
    });

    it('marks where a stack is cut, and warns', () => {
        const { stdout, stderr } = flamesvg([], { input: `${'f;'.repeat(20000)}g 5\n` });
        assert.equal(tooltipsOf(stdout).length, 10002);
        assert.equal(tooltipsOf(stdout).at(-1), '[deeper frames cut] (5 samples, 100.00%)');
        assert.match(stderr, /only the first 10000 frames/);
    });

    it('joins frames past 50,000, unless --minwidth asks for them', () => {
        const input = Array.from(
            { length: 600 },
            (_, i) => `t${i}${';f'.repeat(99)} ${i < 400 ? 2 : 1}\n`,
        ).join('');
        assert.equal(tooltipsOf(draw(input)).at(-1), '[200 others] (200 samples, 20.00%)');
        assert.equal(tooltipsOf(draw(input, '--minwidth', '0.1')).length, 60001);
    });

    it('reads back as the profile that it shows, even when dense', () => {
        const input = randomStacks(2500);
        const svg = draw(input, '--minwidth', '0');
        assert.ok(framesOf(svg).length > 4000);
        assert.equal(draw(svg, '--format', 'folded'), draw(input, '--format', 'folded'));
    });
});

describe('--nameattr', () => {
    function drawWith(attributes, ...args) {
        const file = path.join(scratchDir(), 'attributes');
        writeFileSync(file, attributes);
        return flamesvg(['--nameattr', file, ...args], { input: 'a;b 1\nb 1\nc_[k] 2\n' });
    }

    for (const layout of layouts) {
        it(`gives frames of a ${layout} tooltips, links and attributes`, () => {
            const { stdout, stderr } = drawWith(
                'b\tid=one\tclass="hot"\tg_extra=opacity=".5" data-x=\'1\'\r\n\r\n' +
                    'c_[k]\ttitle=C & co\thref=https://example.com/?a=1&b=2\ta_extra=rel="help"\r\n',
                '--layout',
                layout,
            );
            assert.equal(stderr, '');
            assertWellFormed(stdout);
            assert.ok(tooltipsOf(stdout).includes('C & co'));
            assert.match(
                stdout,
                /<a href="https:\/\/example.com\/\?a=1&amp;b=2" target="_top" rel="help"/,
            );
            assert.equal(
                stdout.split('<g id="one" class="hot" opacity=".5" data-x="1">').length,
                2,
            );
        });
    }

    it('drops what could run or load anything, and says so', () => {
        for (const pair of [
            'href=javascript:evil()',
            'href= JaVa\fScript:evil()',
            'href=data:text/html,evil',
            'g_extra=onClick="evil()"',
            'href=a\ta_extra=xlink:href="javascript:evil()"',
            'href=a\ta_extra=HREF="evil:"',
            'g_extra=><script>evil()</script',
            'g_extra=xmlns="evil"',
            'g_extra=style="fill:URL(evil.svg)"',
            'g_extra=cursor="\\75rl(evil.png)"',
        ]) {
            const { stdout, stderr } = drawWith(`b\t${pair}\n`);
            assertWellFormed(stdout);
            assert.doesNotMatch(stdout, /evil/, pair);
            assert.match(stderr, /attributes:1: dropped/, pair);
        }
    });

    it('locates a line with no tab', () => {
        const { status, stderr } = drawWith('a\ttitle=x\nb title=y\n');
        assert.equal(status, 2);
        assert.match(stderr, /attributes:2: expected a tab/);
    });
});

describe('--max-bytes', () => {
    const input = randomStacks(1500);
    for (const layout of layouts) {
        it(`makes a ${layout} fit, and uses the room`, () => {
            for (const limit of [10000, 40000, 200000]) {
                const svg = draw(
                    input,
                    '--layout',
                    layout,
                    '--fragment',
                    '--max-bytes',
                    `${limit}`,
                );
                assertWellFormed(svg);
                assert.ok(
                    Buffer.byteLength(svg) <= limit && svg.length > limit * 0.7,
                    `${svg.length} of ${limit}`,
                );
            }
        });
    }

    it('joins small frames into a cell that keeps their weight, and says so', () => {
        const leaves = Array.from({ length: 400 }, (_, i) => `main;f${i} 1\n`);
        const svg = draw(`main;big 600\n${leaves.join('')}`, '--max-bytes', '30kB');
        assert.deepEqual(tooltipsOf(svg).slice(2), [
            'big (600 samples, 60.00%)',
            '[400 others] (400 samples, 40.00%)',
        ]);
        assert.match(svg, /frames under 0.20% are joined/);
    });

    it('changes nothing that fits', () =>
        assert.equal(draw(small, '--max-bytes', '1MB'), draw(small)));
    it('refuses what cannot', () =>
        refuse(['--max-bytes', '500'], /needs at least \d+ bytes/, { input }));
});
