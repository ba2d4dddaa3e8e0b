// The report's script tiles a treemap as layout/treemap.c does.

import assert from 'node:assert/strict';
import { it } from 'node:test';

import { squarify } from '../../templates/report/squarify.js';
import { seededRandom, succeed } from '../support/program.js';
import { modelOf, reportOf, shop } from '../support/reports.js';

const WIDTH = 1200;
const { tileAspect } = modelOf(reportOf(shop)).analysis;

function cellsOf(weights) {
    const input = weights.map((weight, i) => `f${i} ${weight}\n`).join('');
    const args = ['--layout=treemap', '--from=folded', `--width=${WIDTH}`];
    const [firstScreen] = succeed(args, { input }).split('<svg display="none">');
    const cell = /<svg x="([\d.]+)%?" y="(\d+)" width="([\d.]+)%" height="(\d+)"><rect/g;
    return [...firstScreen.matchAll(cell)].map(([, x, y, width, height]) => ({
        left: (x * WIDTH) / 100,
        top: +y,
        right: ((+x + +width) * WIDTH) / 100 + 1,
        bottom: +y + +height + 1,
    }));
}

it('gives the same cells in C and in the script', () => {
    const random = seededRandom(8);
    for (let count = 2; count < 30; count += 3) {
        const weights = Array.from({ length: count }, () => 50 + Math.floor(random() ** 3 * 2000));
        weights.sort((a, b) => b - a);
        const cells = cellsOf(weights);
        assert.equal(cells.length, count);
        const { left, top } = cells[0];
        const { right, bottom } = cells.at(-1);
        squarify(weights, { left, top, right, bottom }, tileAspect).forEach((tile, i) => {
            for (const edge of Object.keys(tile))
                assert.ok(
                    Math.abs(tile[edge] - cells[i][edge]) < 1.5,
                    `${edge} of ${i} of ${count}`,
                );
        });
    }
});
