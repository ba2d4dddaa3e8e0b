import assert from 'node:assert/strict';

import { corpusPath, succeed } from '../../support/program.js';
import { custom, folded } from '../checks.js';

const MEMRAY = 'faults/not-profiles/memray.csv';

export default [
    custom([MEMRAY], 'is read as stacks', () =>
        assert.equal(
            succeed(['--format', 'folded', corpusPath(MEMRAY)]),
            'main;load 1000\nmain;parse 8000\n',
        ),
    ),
    ...['asprof-traces', 'bcc-mallocstacks', 'gdb-pstack'].map((name) =>
        folded(`faults/formats/${name}.txt`, `faults/formats/${name}.expected.folded`),
    ),
];
