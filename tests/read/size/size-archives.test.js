// tar and zip archives, against the folders that they were made from.

import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { describe, it } from 'node:test';

import { lacks, project } from '../../support/native.js';
import { flamesvg, refuse, succeed } from '../../support/program.js';
import { sizesByTrail, weigh } from '../../support/sizes.js';

const HOSTILE = '<img src=x>`a|b`&.txt';
const LONG = `${'deep/'.repeat(30)}file.bin`;
const { dir, at, run, report } = project({
    'tree/src/main.js': 'fire();\n'.repeat(3000),
    'tree/größe/日本語.txt': 'x'.repeat(70),
    [`tree/${HOSTILE}`]: 'y'.repeat(9000),
    [`tree/${LONG}`]: 'z',
});
const cwd = { cwd: dir };
run('ln -s src/main.js tree/link');
const unpacked = sizesByTrail(report('tree', '--from=files').modules[0]);

describe('a tar', () => {
    for (const tool of ['cat', 'gzip', 'zstd', 'xz', 'bzip2', 'lz4']) {
        it(`has its files after ${tool}, from a file or a pipe`, { skip: lacks(tool) }, () => {
            run(`tar -C tree --format=${tool === 'xz' ? 'pax' : 'gnu'} -cf - . | ${tool} > all.${tool}`);
            const input = readFileSync(at(`all.${tool}`));
            assert.deepEqual(sizesByTrail(report(`all.${tool}`).modules[0]), unpacked);
            assert.deepEqual(sizesByTrail(weigh(['-'], { input }).modules[0]), unpacked);
            refuse(['size', '-'], /at byte \d+|cut off|cut short/, { input: input.subarray(0, input.length / 2 + 100) });
        });
    }

    it('gives its own length as the packed size', () => {
        run('tar -czf packed.tgz tree');
        const { size } = statSync(at('packed.tgz'));
        assert.equal(report('packed.tgz').packed, size);
        for (const format of ['text', 'md', 'html', 'svg']) {
            assert.match(succeed(['size', 'packed.tgz', '--format', format], cwd), new RegExp(`${size} B packed`), format);
        }
    });

    it('counts a hard link once, and a replaced file as it ends up', () => {
        run(`mkdir twice; cd twice; echo 12345 > a; ln a b; tar cf ../twice.tar a b
            rm a; echo 12 > a; tar rf ../twice.tar a`);
        assert.deepEqual(sizesByTrail(report('twice.tar').modules[0]), { a: 3 });
    });

    it('keeps names as text, and follows none', () => {
        run("tar -P --transform 's,^,../../,' -cf up.tar tree/src/main.js; tar -czf all.tgz tree");
        assert.equal(report('up.tar').largest[0].name, '../../tree/src/main.js');
        for (const format of ['html', 'svg']) {
            assert.doesNotMatch(succeed(['size', 'all.tgz', '--format', format], cwd), /<img src=x/);
        }
    });

    it('opens the layers of a container image', () => {
        run(`mkdir -p image/blobs/sha256; tar -C tree -czf image/blobs/sha256/aa src
            echo '{}' > image/blobs/sha256/bb; tar -C image -cf image.tar blobs`);
        assert.deepEqual(sizesByTrail(report('image.tar').modules[0]), {
            'blobs > sha256 > aa > src > main.js': 24_000,
            'blobs > sha256 > bb': 3,
        });
    });

    it('is refused from its header if it expands too far', () => {
        run('truncate -s 5G zeros; tar -cf - zeros 2>/dev/null | head -c 2000000 | gzip > bomb.tgz; rm zeros');
        refuse(['size', 'bomb.tgz'], /with zeros, the archive expands more than 1,000-fold/, cwd);
    });

    it('says why it grew, though its folder is named after the release', () => {
        run(`cp -r tree kiln-1.0; cp -r tree kiln-1.1; seq 1000 > kiln-1.1/src/new.js
            tar czf old.tgz kiln-1.0; tar czf new.tgz kiln-1.1`);
        const { status, stderr } = flamesvg(['size', 'new.tgz', '--baseline=old.tgz', '--budget=total<=+1kB'], cwd);
        assert.equal(status, 1);
        assert.match(stderr, /grew by 3\.89 kB: kiln-1\.1\/src\/new\.js \(\+3\.89 kB, new\)\n/);
    });

    it('is all that xz may hold', { skip: lacks('xz') }, () => {
        run('seq 2000 | xz > text.xz');
        refuse(['size', 'text.xz'], /expected a tar archive inside this compression/, cwd);
    });
});

describe('a zip', { skip: lacks('zip') || lacks('unzip') }, () => {
    for (const [name, command] of [
        ['plain.jar', 'zip -qry ../plain.jar .'],
        ['streamed.whl', 'zip -qr - . -x link | cat > ../streamed.whl'],
        ['script.jar', "zip -qry ../inner.zip .; echo '#!/bin/sh' | cat - ../inner.zip > ../script.jar"],
        ['adjusted.jar', 'cp ../script.jar ../adjusted.jar; zip -qA ../adjusted.jar'],
        ['wide.zip', 'zip -qry -fz ../wide.zip .'],
    ]) {
        it(`${name} has the packed and unpacked sizes that unzip lists`, () => {
            run(`cd tree; LC_ALL=C.UTF-8 ${command}`);
            const whole = report(name);
            const { '[zip headers]': headers, ...sizes } = sizesByTrail(whole.modules[0]);
            assert.deepEqual([sizes, headers], [unpacked, 0]);
            assert.equal(whole.total.gzip, statSync(at(name)).size);
            const [, packed] = /Defl\S+ +(\d+) .*main\.js/.exec(run(`unzip -v ${name} || [ $? = 1 ]`));
            assert.equal(sizesByTrail(whole.modules[0], 'gzip')['src > main.js'], Number(packed));
            const input = readFileSync(at(name));
            assert.deepEqual(weigh(['-'], { input }).total, whole.total);
            refuse(['size', '-'], /at byte \d+: .*cut off or damaged/, { input: input.subarray(0, -30) });
        });
    }
});
