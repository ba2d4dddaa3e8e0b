// The shell scripts inside the GitLab and Jenkins recipes.

import { readFileSync } from 'node:fs';
import path from 'node:path';

import { parse } from 'yaml';

import { root } from './program.js';

export const recipe = (name) => path.join(root, 'examples/ci', name);

// `install` gets flamesvg, and `work` uses it.
export function recipeScripts(name) {
    const text = readFileSync(recipe(name), 'utf8');
    if (name === 'Jenkinsfile') {
        const [install, ...work] = [...text.matchAll(/sh '''(.*?)'''/gs)].map((match) => match[1]);
        return { install, work: work.join('\n') };
    }
    const { before_script: install, script: work } = parse(text).profile;
    return { install: install.join('\n'), work: work.join('\n') };
}
