// Runs the steps of action.yml and of each recipe in examples/ci/, on changes that pass and that
// fail. Building flamesvg is left to `make test-install`.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import {
    appendFileSync,
    cpSync,
    existsSync,
    readdirSync,
    readFileSync,
    writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { Repository } from '../support/github.js';
import { program, root, scratchDir, seededRandom, succeed } from '../support/program.js';
import { recipe, recipeScripts } from '../support/recipes.js';

const filler = (count) => Array.from({ length: count }, seededRandom(1)).join();

// A project with `make build` and `make profile`.
function commit({ glaze = 2000, eager = 0, lazy = 0 }) {
    const folder = scratchDir();
    const write = (name, text) => writeFileSync(path.join(folder, name), text);
    cpSync(path.join(root, 'examples/site/dist'), path.join(folder, 'site'), { recursive: true });
    const sizes = JSON.parse(succeed(['size', 'site', '--format', 'json'], { cwd: folder }));
    appendFileSync(path.join(folder, 'site', sizes.modules[0].name), filler(eager));
    appendFileSync(path.join(folder, 'site', sizes.lazy[0].name), filler(lazy));
    write('cpu.folded', `main;fire 8000\nmain;glaze ${glaze}\n`);
    write('Makefile', 'build:\n\tcp -R site dist\nprofile:\n\tcp cpu.folded "$(PROFILE)"\n');
    return folder;
}

const commits = {
    base: commit({}),
    harmless: commit({ glaze: 2010, eager: 1 }),
    slower: commit({ glaze: 5000 }),
    heavier: commit({ eager: 500 }),
    lazier: commit({ lazy: 500 }),
};
const repository = () => new Repository(commits, { program });
const reportOf = (job, name = 'flamesvg') => readdirSync(job.artifacts[name]).sort();
const stepsWith = (...uses) => [
    { uses: 'actions/checkout@v7' },
    ...uses.map((inputs) => ({ uses: 'OWNER/flamesvg@v0.2.0', with: inputs })),
];

describe('the size workflow', () => {
    const workflow = recipe('github-size.yml');

    it('stores the first result of main, and judges pull requests by it', () => {
        const github = repository();
        const first = github.push(workflow, 'base');
        assert.equal(first.status, 0, first.log);
        assert.match(first.summary, /now the baseline/);
        for (const [change, status] of [
            ['heavier', 1],
            ['lazier', 1],
            ['harmless', 0],
        ]) {
            const job = github.pullRequest(workflow, change, 'base');
            assert.equal(job.status, status, change + job.log);
            assert.deepEqual(reportOf(job), ['size.html', 'size.json']);
            assert.match(job.summary.split('\n')[0], status ? /fail|over/i : /pass|within/i);
        }
        assert.equal(github.cache.length, 1, 'a pull request stores no baseline');
    });

    it('fails closed, with its report, when the base branch has no result', () => {
        const github = repository();
        github.push(workflow, 'base', { branch: 'main-2' });
        const job = github.pullRequest(workflow, 'harmless', 'base');
        assert.equal(job.status, 2);
        assert.match(job.summary, /no result of the base commit.* on `main`/);
        assert.deepEqual(reportOf(job), ['size.html', 'size.json']);
    });

    it("judges a change by its base commit's result alone", () => {
        const github = repository();
        github.push(workflow, 'base');
        assert.equal(github.push(workflow, 'heavier', { before: 'base' }).status, 1);
        const job = github.pullRequest(workflow, 'heavier', 'base');
        assert.equal(job.status, 1);
        assert.match(job.summary, /baseline is commit base of `main`/);
        assert.equal(github.pullRequest(workflow, 'heavier', 'unmeasured').status, 2);
    });
});

describe('the action', () => {
    it('holds the first result to the budgets that need no baseline', () => {
        const budgets = '# a comment\ntotal<=+5%\ntotal<=1kB';
        assert.equal(repository().push(stepsWith({ path: 'site', budgets }), 'base').status, 1);
    });

    it('compares a pushed branch with the default one, not with its own last push', () => {
        const github = repository();
        const steps = stepsWith({ path: 'cpu.folded', 'fail-above': 5 });
        assert.deepEqual(reportOf(github.push(steps, 'base')), ['diff.html']);
        github.push(steps, 'slower', { branch: 'topic' });
        const again = github.push(steps, 'slower', { branch: 'topic', before: 'slower' });
        assert.equal(again.status, 1, again.log);
        assert.match(again.summary, /glaze/);
    });

    it('keeps two uses apart by name, and passes options on', () => {
        const github = repository();
        const steps = stepsWith(
            { path: 'site', budgets: 'total<=+5%', name: 'site' },
            { path: 'cpu.folded', 'fail-above': 5, name: 'cpu', args: '--ignore  gla*ze\n' },
        );
        github.push(steps, 'base');
        const job = github.pullRequest(steps, 'slower', 'base');
        assert.equal(job.status, 0, job.log);
        assert.deepEqual(Object.keys(job.artifacts), ['site', 'cpu']);
    });

    it('shortens the summary and shapes the report, but stores a whole baseline', () => {
        const github = repository();
        const inputs = { path: 'site', budgets: 'all<=+5%', args: '--top 1' };
        const steps = stepsWith({ ...inputs, 'report-args': '--title Kiln --max-bytes 1MB' });
        github.push(steps, 'base');
        const job = github.pullRequest(steps, 'harmless', 'base');
        assert.equal(job.status, 0, job.log);
        assert.match(readFileSync(path.join(job.artifacts.flamesvg, 'size.html'), 'utf8'), /Kiln/);
        const wrong = github.push(stepsWith({ ...inputs, 'report-args': '--kiln' }), 'base');
        assert.equal(wrong.status, 2);
        assert.match(wrong.log, /--kiln/);
    });

    it('refuses a gate with no path', () => {
        const job = repository().push(stepsWith({ path: '', budgets: 'all<=1B' }), 'base');
        assert.equal(job.status, 2);
        assert.match(job.log, /"path" is empty/);
    });

    it('only installs without a path', () => {
        const job = repository().push([...stepsWith({}), { run: 'flamesvg --version' }], 'base');
        assert.equal(job.status, 0, job.log);
        assert.match(job.log, /^flamesvg \d/m);
    });

    it('refuses a path with no gate, and one that is missing', () => {
        const ungated = repository().push(stepsWith({ path: 'site' }), 'base');
        assert.equal(ungated.status, 2);
        assert.match(ungated.log, /either "budgets"/);
        const github = repository();
        assert.equal(github.push(stepsWith({ path: 'out', budgets: 'all<=1MB' }), 'base').status, 2);
        assert.deepEqual(github.cache, []);
    });

    it('runs no input as a command', () => {
        const text = '$(touch ran) `touch ran`; touch ran';
        const inputs = { path: text, budgets: text, baseline: text, name: text, args: text };
        const job = repository().push(stepsWith(inputs), 'base');
        assert.equal(job.status, 2);
        assert.ok(!existsSync(path.join(job.cwd, 'ran')));
    });
});

// Runs a recipe's scripts in a clone of a repository whose main is at `base`.
function runInClone(name, change) {
    const cwd = scratchDir();
    const prepare = `git init -q -b main origin && cd origin
        cp -R '${commits.base}/.' . && git add -A && git commit -qm base
        export CI_MERGE_REQUEST_DIFF_BASE_SHA=$(git rev-parse HEAD)
        git clone -q . ../clone && cd ../clone && cp -R '${commits[change]}/.' .
        git commit -qam change`;
    const env = { PATH: path.dirname(program) + path.delimiter + process.env.PATH };
    for (const role of ['AUTHOR', 'COMMITTER'])
        Object.assign(env, { [`GIT_${role}_NAME`]: 'a', [`GIT_${role}_EMAIL`]: 'a@example.com' });
    const script = `${prepare}\n${recipeScripts(name).work}`;
    const result = spawnSync('sh', ['-ec', script], { cwd, env, encoding: 'utf8' });
    return {
        status: result.status,
        log: result.stderr,
        summary: result.stdout,
        artifacts: { flamesvg: path.join(cwd, 'clone/report') },
    };
}

const profileRecipes = {
    'github-profile.yml': ['diff.html'],
    'gitlab-ci.yml': ['diff.html'],
    Jenkinsfile: ['diff.css', 'diff.html', 'diff.svg', 'report.css'],
};

for (const [name, report] of Object.entries(profileRecipes)) {
    const run = (change) =>
        name.startsWith('github')
            ? repository().pullRequest(recipe(name), change, 'base')
            : runInClone(name, change);

    describe(name, () => {
        it('fails a regression, names its cause and keeps the report', () => {
            const job = run('slower');
            assert.equal(job.status, 1, job.log);
            assert.match(job.summary, /regressed.*glaze/is);
            assert.deepEqual(reportOf(job), report);
        });

        it('passes a harmless change', () => {
            const job = run('harmless');
            assert.equal(job.status, 0, job.log);
        });
    });
}

it('every recipe is tried, and installs this version', () => {
    const names = readdirSync(recipe(''));
    assert.deepEqual(names.sort(), ['github-size.yml', ...Object.keys(profileRecipes)].sort());
    const version = succeed(['--version']).trim().split(' ')[1];
    for (const name of names) {
        const { stdout } = spawnSync('grep', ['-oE', 'v[0-9]+\\.[0-9.]+', recipe(name)]);
        assert.deepEqual([...new Set(stdout.toString().trim().split('\n'))], [`v${version}`], name);
    }
});
