// What the apps have in common.

import path from 'node:path';

import { root } from '../../support/program.js';

// Text that does not shrink, and is too long for a bundler to inline.
export const filler = (name) =>
    Array.from({ length: 1200 }, (_, i) => `${name}${((i + 7) ** 3).toString(36)}`).join('-');

export const library = (name) => `export const ${name} = () => '${filler(name)}';`;
export const sheet = (name) => `.${name} { --text: '${filler(name)}'; }`;
export const picture = `<svg xmlns="http://www.w3.org/2000/svg"><desc>${filler('p')}</desc></svg>`;

// Files that a bundler never sees, and that pages name by their address.
export const publicFiles = (folder) => ({
    [`${folder}/theme.js`]: `window.theme = '${filler('theme')}';`,
    [`${folder}/widget.js`]: `window.widget = '${filler('widget')}';`,
    [`${folder}/css/reset.css`]: sheet('reset'),
    [`${folder}/unused.js`]: 'window.unused = 1;',
    [`${folder}/logo.svg`]: picture,
});

// A command that serves a folder of files.
export const serving = (folder) => `node ${path.join(root, 'tests/frameworks/serve.js')} ${folder}`;
