// Dividing a file among its sources by its map.

import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';

import { seededRandom } from '../../support/program.js';
import { folderWith, mapped, named, ownedBytes, warningsOf, weigh } from '../../support/sizes.js';

describe('a source map', () => {
    const { code, map } = mapped([
        [
            ['a.js', 'é€😀;'],
            [null, 'glue;'],
            ['b.js', 'bb'],
        ],
        [['a.js', 'a']],
    ]);
    const json = JSON.stringify(map);
    const withComment = (url) => `${code}\n//# sourceMappingURL=${url}\n`;
    const cases = {
        linked: { 'm.js': withComment('maps/m%20.map'), 'maps/m .map': map },
        'linked from the root': { 'js/m.js': withComment('/app/maps/m.map'), 'maps/m.map': map },
        hidden: { 'm.js': code, 'm.js.map': map },
        'in base64': { 'm.js': withComment(`data:application/json;base64,${btoa(json)}`) },
        'percent-encoded': {
            'm.js': withComment(`data:application/json,${encodeURIComponent(json)}`),
        },
        guarded: { 'm.js': code, 'm.js.map': `)]}'\n${json}` },
        'saved with marks and CRLF': {
            'm.js': `\ufeff${code.replace('\n', '\r\n')}`,
            'm.js.map': `\ufeff${json}\r\n`,
        },
        'for a stylesheet': { 'm.css': `${code}/*# sourceMappingURL=x.map */`, 'x.map': map },
        indexed: {
            'm.js': `1\n23${code}`,
            'm.js.map': { sections: [{ map, offset: { line: 1, column: 2 } }] },
        },
    };
    for (const [how, files] of Object.entries(cases)) {
        it(`may be ${how}`, () => {
            assert.deepEqual(ownedBytes(weigh([folderWith(files)]).modules[0]), {
                'a.js': 11,
                'b.js': 2,
            });
        });
    }

    const broken = {
        'is not in the build': undefined,
        'cut short': json.slice(0, 30),
        'malformed at character 5': { ...map, mappings: 'AAAA,!' },
        'names source 2 of 2': { ...map, mappings: 'AEAA' },
        'expected "mappings"': { version: 3 },
    };
    for (const [message, content] of Object.entries(broken)) {
        it(`is a warning, and the file still counts: ${message}`, () => {
            const dir = folderWith({
                'm.js': withComment('m.map'),
                ...(content && { 'm.map': content }),
            });
            assert.ok(warningsOf(dir).includes(message), warningsOf(dir));
            assert.equal(weigh([dir]).total.raw, statSync(path.join(dir, 'm.js')).size);
        });
    }

    it('is suspect where one mapping covers a long run that is not one string', () => {
        const warningFor = (text) => {
            const long = mapped([[['small.js', text]]]);
            return warningsOf(folderWith({ 'm.js': long.code, 'm.js.map': long.map }));
        };
        assert.match(
            warningFor('f();'.repeat(2000)),
            /small.js is given 8,000 bytes in long unmapped runs/,
        );
        assert.equal(warningFor(`"${'text'.repeat(2000)}"`), '');
    });

    it('names three suspects, and counts the rest', () => {
        const long = mapped([[['small.js', 'f();'.repeat(2000)]]]);
        const files = [...'abcde'].flatMap((name) => [
            [`${name}.js`, long.code],
            [`${name}.js.map`, long.map],
        ]);
        const warnings = warningsOf(folderWith(Object.fromEntries(files)));
        assert.equal(warnings.match(/small\.js is given/g).length, 3);
        assert.match(warnings, /5 files in all/);
    });

    it('is not suspect where the source came minified', () => {
        const text = 'f();'.repeat(2000);
        const warningFor = (name, sourcesContent) => {
            const { code, map } = mapped([[[name, text]]]);
            return warningsOf(folderWith({ 'm.js': code, 'm.js.map': { sourcesContent, ...map } }));
        };
        assert.equal(warningFor('lib.js', [`/* a licence */\n${text}`]), '');
        assert.equal(warningFor('lib.min.js'), '');
        assert.match(warningFor('lib.js', ['f()']), /long unmapped runs/);
        assert.match(warningFor('lib.min.js', ['f()']), /long unmapped runs/);
    });

    it('gives random text its exact bytes, and repeated text almost no gzip bytes', () => {
        const random = seededRandom(6);
        const letters = [...'abcdefghijklmnopqrstuvwxyz(){};é€😀'];
        const text = (length) =>
            Array.from({ length }, () => letters[Math.floor(random() * letters.length)]).join('');
        const lines = Array.from({ length: 50 }, () =>
            Array.from({ length: 30 }, () => [
                `s${Math.floor(random() * 9)}.js`,
                text(1 + random() * 200),
            ]),
        );
        const twice = text(3000);
        lines.push([
            ['first.js', twice],
            ['again.js', twice],
        ]);
        const made = mapped(lines);
        const [module] = weigh([folderWith({ 'm.js': made.code, 'm.js.map': made.map })]).modules;
        const want = {};
        for (const [source, piece] of lines.flat())
            want[source] = (want[source] ?? 0) + Buffer.byteLength(piece);
        assert.deepEqual(ownedBytes(module), want);
        const [first, again] = ['first.js', 'again.js'].map((name) => named(module.sources, name));
        assert.ok(again.gzip < first.gzip / 20);
        assert.ok(first.saved_if_removed < first.gzip / 10, 'its twin would take over the cost');
    });
});
