// Runs the flamesvg commands of each recipe in examples/ci/, on a change for better and for worse.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { program, root, scratchDir, seededRandom, succeed } from '../support/program.js';

const example = (name) => path.join(root, 'examples', name);

function project(hasRegressed) {
    const cwd = scratchDir();
    const [baseline, now] = hasRegressed ? ['fixed', 'slow'] : ['slow', 'fixed'];
    cpSync(example(`orders/${baseline}.pb.gz`), path.join(cwd, 'baseline.pb.gz'));
    cpSync(example(`orders/${now}.pb.gz`), path.join(cwd, 'cpu.pb.gz'));
    cpSync(example('site/dist'), path.join(cwd, 'dist'), { recursive: true });
    succeed(['size', 'dist', '-o', 'baseline.json'], { cwd });
    const numbers = Array.from({ length: hasRegressed ? 500 : 0 }, seededRandom(1));
    appendFileSync(path.join(cwd, 'dist/js/chunk-WWJDOVRM.js'), numbers.join());
    return cwd;
}

function follow(recipe, cwd) {
    const text = readFileSync(example(`ci/${recipe}`), 'utf8');
    const commands = [...text.matchAll(/^[ -]*((?:flamesvg|mkdir) .*)$/gm)].map(
        (match) => match[1],
    );
    const env = {
        PATH: path.dirname(program) + path.delimiter + process.env.PATH,
        GITHUB_STEP_SUMMARY: path.join(cwd, 'summary.md'),
    };
    return spawnSync('sh', ['-ec', commands.join('\n')], { cwd, env, encoding: 'utf8' });
}

const recipes = {
    'github-profile.yml': { artifacts: ['diff.svg', 'profile.html'], culprit: /fmt\./ },
    'github-size.yml': { artifacts: ['size.html', 'size.json'], culprit: /chunk-WWJDOVRM/ },
    'gitlab-ci.yml': { artifacts: ['diff.svg', 'profile.html'], culprit: /fmt\./ },
    Jenkinsfile: {
        artifacts: ['diff.css', 'diff.svg', 'profile.css', 'profile.html'],
        culprit: /fmt\./,
    },
};

for (const recipe of readdirSync(example('ci'))) {
    describe(recipe, () => {
        for (const hasRegressed of [false, true]) {
            it(
                hasRegressed
                    ? 'fails a regression, names it and keeps the report'
                    : 'passes otherwise',
                () => {
                    const cwd = project(hasRegressed);
                    const { status, stdout, stderr } = follow(recipe, cwd);
                    assert.equal(status, hasRegressed ? 1 : 0, stderr);
                    assert.deepEqual(
                        readdirSync(path.join(cwd, 'report')).sort(),
                        recipes[recipe].artifacts,
                    );
                    const summary = recipe.startsWith('github')
                        ? readFileSync(path.join(cwd, 'summary.md'), 'utf8')
                        : stdout;
                    assert.match(summary, recipes[recipe].culprit);
                },
            );
        }
    });
}
