// Serves a folder as a static host does, with index.html for any address that has no file.
// usage: PORT=8000 node serve.js FOLDER

import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';

const types = { '.css': 'text/css', '.html': 'text/html', '.js': 'text/javascript' };

createServer((request, response) => {
    const name = decodeURI(new URL(request.url, 'http://127.0.0.1').pathname);
    const file = [name, `${name}.html`, `${name}/index.html`, 'index.html']
        .map((each) => path.join(process.argv[2], each))
        .find((each) => statSync(each, { throwIfNoEntry: false })?.isFile());
    response.setHeader('Content-Type', types[path.extname(file)] ?? 'application/json');
    response.end(readFileSync(file));
}).listen(process.env.PORT, '127.0.0.1');
