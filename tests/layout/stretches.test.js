// A chart of calls that are too short to draw one by one.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { draw, randomStacks } from '../support/pictures.js';

// Each column of frames in one row: where it is, in percent, and its name.
const rowOf = (svg, depth) =>
    [...svg.matchAll(/<svg(?: x="([\d.]+)%")? y="\d+" width="([\d.]+)%" data-r="(\d+) .*?<title>(\S+)/g)]
        .filter((match) => Number(match[3]) === depth)
        .map(([, left = 0, width, , name]) => ({ left: Number(left), width: Number(width), name }));

const phase = (often, seldom) => `${`main;${often};x 1\n`.repeat(4)}main;${seldom} 1\n`.repeat(6000);

test('each stretch shows what dominates it, and the picture says so', () => {
    const svg = draw(`${phase('a', 'b')}main;long 20000\n${phase('b', 'a')}`, '--flamechart');
    assert.match(svg, /Calls too short to draw are merged/);
    const row = rowOf(svg, 2);
    const widthOf = (name, from, to) =>
        row
            .filter((each) => each.name === name && each.left >= from && each.left < to)
            .reduce((sum, { width }) => sum + width, 0);
    for (const [name, from, to, want] of [
        ['a', 0, 37.5, 30],
        ['b', 0, 37.5, 7.5],
        ['long', 37.5, 37.6, 25],
        ['a', 62.5, 100, 7.5],
        ['b', 62.5, 100, 30],
    ])
        assert.ok(Math.abs(widthOf(name, from, to) - want) < 0.1, `${name} from ${from}`);
    assert.ok(row.length < 60 && row.every(({ name, width }) => name === 'long' || width < 5.2));
});

test('merged frames never overlap, and read back as the weights that went in', () => {
    for (const seed of [1, 2, 3]) {
        const short = randomStacks(30000, seed).replace(/^((?:[^; ]+;?){1,2}).*? (\d+)$/gm, '$1 $2');
        const input = short.replace(/; /g, ' ').replace(/Type[345]/g, 'Type2');
        const svg = draw(input, '--flamechart', '--minwidth', '0.08');
        assert.match(svg, /too short to draw/);
        const row = rowOf(svg, 1);
        row.slice(1).forEach(({ left }, i) => assert.ok(left > row[i].left + row[i].width - 0.02));
        const weights = (folded) => draw(folded, '--format', 'folded').match(/\d+$/gm).map(Number);
        const [got, want] = [weights(svg), weights(input)];
        assert.equal(got.length, want.length);
        // What is still narrower than --minwidth counts as its caller's own.
        got.forEach((weight, i) => assert.ok(Math.abs(weight - want[i]) < want[i] * 0.03));
    }
});

test('a chart whose calls can all be drawn is left in order', () => {
    const svg = draw('a 1\nb 1\n'.repeat(2000), '--flamechart');
    assert.doesNotMatch(svg, /too short/);
    assert.equal(rowOf(svg, 1).length, 4000);
});
