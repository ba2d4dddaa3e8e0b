// --symbols with source maps, on bundles that esbuild makes and V8 places.

import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { Session } from 'node:inspector';
import path from 'node:path';
import { it } from 'node:test';
import { runInThisContext } from 'node:vm';
import { buildSync } from 'esbuild';

import { answerOf } from '../../support/answers.js';
import { folderOf, linesIn } from '../../support/lines.js';
import { flamesvg, refuse } from '../../support/program.js';

const SOURCES = {
    'src/main.js': `import { throwPot } from 'potter';
import { Kiln, glaze } from './kiln.js';
function loadShelf(count) {
    return [count].map((each) => throwPot(each, () => new Kiln()));
}
glaze(loadShelf);`,
    'src/kiln.js': `export const banner = (globalThis.banner = '🔥 four à céramique');
export class Kiln {
    constructor() {
        this.heat();
    }
    heat() {
        globalThis.pause();
    }
}
export const glaze = (work) => work(3);`,
    'node_modules/potter/index.js': `
export async function throwPot(size, done) {
    return done(size);
}`,
};
const ORIGINAL = [
    'glaze src/kiln.js',
    'loadShelf src/main.js',
    '(anonymous) main.js:4:25 src/main.js',
    'throwPot node_modules/potter/index.js',
    '(anonymous) main.js:4:49 src/main.js',
    'Kiln src/kiln.js',
    'heat src/kiln.js',
];
const ADDRESS = 'https://kiln.example/assets/app.js';

function build(options) {
    const folder = folderOf(SOURCES);
    buildSync({
        absWorkingDir: folder,
        entryPoints: ['src/main.js'],
        outfile: 'dist/assets/app.js',
        ...{ bundle: true, minify: true, sourcemap: true, charset: 'utf8', ...options },
    });
    return { folder, script: path.join(folder, 'dist/assets/app.js') };
}

// A profile of one sample, taken where the bundle pauses.
function record(script) {
    const session = new Session();
    let frames;
    session.connect();
    session.on('Debugger.paused', ({ params }) => (frames = params.callFrames));
    session.post('Debugger.enable');
    globalThis.pause = runInThisContext('() => { debugger; }');
    runInThisContext(readFileSync(script, 'utf8'), ADDRESS);
    session.disconnect();
    const own = frames.filter(({ location }) => location.scriptId === frames[1].location.scriptId);
    const nodes = own.reverse().map(({ functionName, functionLocation }, id) => ({
        id,
        callFrame: { functionName, url: `${ADDRESS}?v=1`, ...functionLocation },
        children: id + 1 < own.length ? [id + 1] : [],
    }));
    nodes.at(-1).positionTicks = [{ line: frames[1].location.lineNumber + 1, ticks: 1 }];
    const samples = [nodes.length - 1];
    return JSON.stringify({ nodes, samples, timeDeltas: [0], startTime: 0, endTime: 1000 });
}

function functionsOf(input, folder) {
    const result = flamesvg(['--symbols', folder, '--format=json'], { input });
    assert.equal(result.status, 0, result.stderr);
    const { functions } = JSON.parse(result.stdout);
    const mapped = functions.filter(({ file }) => file !== ADDRESS);
    return { names: mapped.map(({ name, file }) => `${name} ${file}`), functions, ...result };
}

const minified = build();
const profile = record(minified.script);

for (const sourcemap of [true, 'inline', 'external']) {
    it(`functions get their names, files and packages, with sourcemap=${sourcemap}`, () => {
        const { folder } = build({ sourcemap });
        for (const from of [folder, path.join(folder, 'dist'), path.join(folder, 'dist/assets')]) {
            const { names, functions, stderr } = functionsOf(profile, from);
            assert.deepEqual(names.sort(), [...ORIGINAL].sort());
            assert.equal(functions.find(({ name }) => name === 'throwPot').package, 'potter');
            assert.equal(stderr, '');
        }
    });
}

it('the map alone names all but classes', () => {
    const { folder, script } = build();
    rmSync(script);
    const { names } = functionsOf(profile, folder);
    assert.deepEqual(
        ORIGINAL.filter((name) => !names.includes(name)),
        ['Kiln src/kiln.js'],
    );
});

it("a running line is mapped only where it came from one line of source", () => {
    const args = ['--annotate', 'heat', '--metric', 'samples', '--symbols'];
    const { folder, script } = build({ minify: false });
    assert.deepEqual(linesIn(answerOf([...args, folder], record(script))), { heat: ['7 1 1'] });
    refuse([...args, minified.folder], /has none/, { input: profile });
});

it('a minified function is shown in its own source', () => {
    const args = ['--symbols', minified.folder, '--source', minified.folder, '--top=1'];
    const { stdout } = flamesvg(args, { input: profile });
    assert.match(stdout, /^heat: .*\nIn src\/kiln\.js\n[^]* 6 +heat\(\) \{\n/m);
});

it('minified names bring a suggestion, and others none', () => {
    assert.match(
        flamesvg(['--format=text'], { input: profile }).stdout,
        /The names in app\.js look minified; --symbols DIR/,
    );
    assert.match(functionsOf(profile, folderOf({})).stderr, /--symbols has no source map/);
    const input = record(build({ minify: false }).script);
    assert.equal(flamesvg(['--format=text'], { input }).stderr, '');
});

it("another build's map is reported", () => {
    const { folder } = build({ banner: { js: '/*' + '\n'.repeat(3) + '*/' } });
    const { names, stderr } = functionsOf(profile, folder);
    assert.deepEqual(names, []);
    assert.match(stderr, /app\.js under --symbols has no function where the profile has one/);
});

it('a broken map is skipped with a warning, or refused under --strict', () => {
    const { folder, script } = build();
    writeFileSync(`${script}.map`, '{"version":3,"sources":["a"],"mappings":"ACAA"}');
    assert.match(functionsOf(profile, folder).stderr, /skipped a source map: .*app\.js\.map/);
    refuse(['--symbols', folder, '--strict'], /malformed/, { input: profile });
});
