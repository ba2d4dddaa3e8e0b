// Legends as people with each kind of dichromacy see them.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { diffOf } from '../../support/answers.js';
import { succeed } from '../../support/program.js';

// On linear RGB, at full severity: Machado, Oliveira and Fernandes (2009).
const visions = {
    'full colour vision': [
        [1, 0, 0],
        [0, 1, 0],
        [0, 0, 1],
    ],
    protanopia: [
        [0.152286, 1.052583, -0.204868],
        [0.114503, 0.786281, 0.099216],
        [-0.003882, -0.048116, 1.051998],
    ],
    deuteranopia: [
        [0.367322, 0.860646, -0.227968],
        [0.280085, 0.672501, 0.047413],
        [-0.01182, 0.04294, 0.968881],
    ],
    tritanopia: [
        [1.255528, -0.076749, -0.178779],
        [-0.078411, 0.930809, 0.147602],
        [0.004733, 0.691367, 0.3039],
    ],
};

// Linear RGB to CIE XYZ, as shares of daylight white.
const toXyz = [
    [0.4339, 0.3762, 0.1899],
    [0.2126, 0.7152, 0.0722],
    [0.0177, 0.1095, 0.8728],
];

// In CIELAB. Two patches side by side are just noticeably different at 2.3.
const CLEARLY_APART = 8;

const times = (matrix, vector) =>
    matrix.map((row) => row.reduce((sum, cell, i) => sum + cell * vector[i], 0));

function seenAs(color, vision) {
    const linear = color
        .match(/\w\w/g)
        .map((digits) => parseInt(digits, 16) / 255)
        .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    const seen = times(vision, linear).map((value) => Math.min(1, Math.max(0, value)));
    const [x, y, z] = times(toXyz, seen).map((t) =>
        t > 0.008856 ? Math.cbrt(t) : 7.787 * t + 4 / 29,
    );
    return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

const legendOf = (args, input) =>
    [...succeed(args, { input }).matchAll(/<rect[^>]* fill="(#\w+)"\/><text[^>]*>([^<]+)</g)].map(
        ([, color, label]) => ({ color, label }),
    );

const packages = [...'abcdefghij'].map((name) => `${name}::run 10\n`).join('');
const legends = [
    ['packages', legendOf(['--colors', 'package'], packages), 9],
    ['origins', legendOf(['--colors', 'origin'], 'main;deflate;malloc;schedule_[k];0x7f12 1\n'), 5],
    ['changes', legendOf(diffOf('a 1\n', 'a 2\n')), 9],
];

for (const [name, legend, count] of legends) {
    test(`the colours of ${name} can be told apart with any colour blindness`, () => {
        assert.equal(legend.length, count);
        const confused = Object.entries(visions).flatMap(([kind, vision]) =>
            legend.flatMap((first, index) =>
                legend.slice(index + 1).flatMap((second) => {
                    const [a, b] = [first, second].map(({ color }) => seenAs(color, vision));
                    const distance = Math.hypot(...a.map((value, i) => value - b[i]));
                    return distance < CLEARLY_APART
                        ? [
                              `${first.color} and ${second.color} are ${distance.toFixed(1)} apart with ${kind}`,
                          ]
                        : [];
                }),
            ),
        );
        assert.deepEqual(confused, []);
    });
}
