// Enough of GitHub Actions to run our workflows and action.yml: expressions, shell steps, and
// stand-ins for checkout, cache and upload-artifact.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

import { parse } from 'yaml';

import { root, scratchDir } from './program.js';

const readYaml = (file) => parse(readFileSync(file, 'utf8'));

// Only ||, &&, == and !=, without brackets. What is missing is the empty string.
function evaluate(expression, context) {
    const operand = (word) =>
        word.startsWith("'")
            ? word.slice(1, -1)
            : (word.split('.').reduce((value, key) => value?.[key], context) ?? '');
    const compare = (text) => {
        const [left, operator, right] = text.trim().split(/ ([=!]=) /);
        return operator ? (operand(left) === operand(right)) === (operator === '==') : operand(left);
    };
    return expression
        .split('||')
        .map((all) => all.split('&&').reduce((value, term) => value && compare(term), true))
        .reduce((first, next) => first || next);
}

const expand = (values = {}, context) =>
    Object.fromEntries(
        Object.entries(values).map(([key, value]) => [
            key,
            String(value).replace(/\$\{\{(.*?)\}\}/g, (_, inner) => evaluate(inner, context)),
        ]),
    );

// One repository's workflow runs, which share a cache. `commits` maps a name to a folder.
export class Repository {
    // Newest first. A cache belongs to the path that it was saved from, and to a ref.
    cache = [];
    temp = path.join(scratchDir(), 'temp');

    constructor(commits, { program, env } = {}) {
        Object.assign(this, { commits, program, env });
    }

    push(workflow, sha, { branch = 'main', before = '' } = {}) {
        return this.run(workflow, 'push', { sha, ref: `refs/heads/${branch}`, event: { before } });
    }

    pullRequest(workflow, sha, base, branch = 'main') {
        const event = { pull_request: { base: { sha: base } } };
        return this.run(workflow, 'pull_request', {
            sha,
            ref: 'refs/pull/1/merge',
            base_ref: branch,
            event,
        });
    }

    // `workflow` is a file, or a list of steps.
    run(workflow, eventName, github) {
        spawnSync('rm', ['-rf', this.temp]);
        cpSync(scratchDir(), this.temp, { recursive: true });
        github.event.repository = { default_branch: 'main' };
        const job = { github, cwd: scratchDir(), artifacts: {}, log: '', summary: '', status: 0 };
        job.env = {
            PATH: process.env.PATH,
            ...this.env,
            RUNNER_TEMP: this.temp,
            GITHUB_ACTION_PATH: root,
            GITHUB_EVENT_NAME: eventName,
            GITHUB_REF: github.ref,
            GITHUB_WORKFLOW: 'Test',
        };
        const steps = Array.isArray(workflow)
            ? workflow
            : Object.values(readYaml(workflow).jobs)[0].steps;
        this.runSteps(steps, job, {});
        return job;
    }

    runSteps(steps, job, inputs) {
        const context = { github: job.github, inputs, steps: {} };
        for (const step of steps) {
            if (job.status !== 0 || (step.if && !evaluate(step.if, context))) continue;
            assert.doesNotMatch(step.run ?? '', /\$\{\{/, 'an expression would be read as a command');
            const outputs = step.run
                ? this.shell(step.run, expand(step.env, context), job)
                : this.use(step.uses.split('@')[0], expand(step.with, context), job);
            context.steps[step.id] = { outputs };
        }
    }

    shell(script, env, job) {
        const folder = scratchDir();
        const names = ['GITHUB_OUTPUT', 'GITHUB_PATH', 'GITHUB_STEP_SUMMARY'];
        const files = Object.fromEntries(names.map((name) => [name, path.join(folder, name)]));
        for (const file of Object.values(files)) writeFileSync(file, '');
        const result = spawnSync('bash', ['--norc', '-eo', 'pipefail', '-c', script], {
            cwd: job.cwd,
            env: { ...job.env, ...files, ...env },
            encoding: 'utf8',
        });
        const [outputs, paths, summary] = names.map((name) => readFileSync(files[name], 'utf8'));
        job.status = result.status;
        job.log += result.stdout + result.stderr;
        job.summary += summary;
        job.env.PATH = paths.replaceAll('\n', path.delimiter) + job.env.PATH;
        return Object.fromEntries([...outputs.matchAll(/^(.*?)=(.*)$/gm)].map((m) => m.slice(1)));
    }

    use(action, inputs, job) {
        const copy = (from, to = path.join(scratchDir(), 'copy')) => {
            cpSync(from, to, { recursive: true });
            return to;
        };
        switch (action) {
            case 'actions/checkout':
                copy(
                    this.commits[inputs.ref ?? job.github.sha],
                    path.join(job.cwd, inputs.path ?? ''),
                );
                return {};
            case 'actions/upload-artifact':
                assert.ok(!(inputs.name in job.artifacts), 'two artifacts have one name');
                job.artifacts[inputs.name] = copy(inputs.path);
                return {};
            case 'actions/cache/save':
                assert.ok(existsSync(inputs.path));
                this.cache.unshift({ ...inputs, ref: job.github.ref, copy: copy(inputs.path) });
                return {};
            case 'actions/cache/restore':
                return this.restore(inputs, job, copy);
            default: {
                assert.equal(action, 'OWNER/flamesvg');
                const { inputs: declared, runs } = readYaml(path.join(root, 'action.yml'));
                for (const name of Object.keys(inputs)) assert.ok(name in declared, name);
                const defaults = Object.entries(declared).map(([k, v]) => [k, v.default ?? '']);
                this.runSteps(runs.steps, job, { ...Object.fromEntries(defaults), ...inputs });
                return {};
            }
        }
    }

    restore(inputs, job, copy) {
        if (this.program && inputs.key.startsWith('flamesvg-program-')) {
            copy(this.program, path.join(inputs.path, 'flamesvg'));
            return { 'cache-hit': 'true' };
        }
        const refs = [job.github.ref, `refs/heads/${job.github.base_ref}`, 'refs/heads/main'];
        const reachable = this.cache.filter((c) => c.path === inputs.path && refs.includes(c.ref));
        const exact = reachable.find(({ key }) => key === inputs.key);
        const prefix = inputs['restore-keys'];
        const found = exact ?? reachable.find(({ key }) => prefix && key.startsWith(prefix));
        if (found) copy(found.copy, inputs.path);
        return { 'cache-hit': found ? String(Boolean(exact)) : '', 'cache-matched-key': found?.key };
    }
}
