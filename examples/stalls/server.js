// Serves small requests all the time, and stalls every two seconds. server.cpuprofile.gz is from
// `node --cpu-prof --cpu-prof-interval 2000 server.js`, with its folder renamed.

function handleRequest() {
    const rows = Array.from({ length: 400 }, (_, id) => ({ id, name: `item ${id}` }));
    return JSON.parse(JSON.stringify(rows));
}

function rebuildIndex() {
    for (const start = Date.now(); Date.now() - start < 300; )
        Array.from({ length: 5000 }, () => Math.random().toString(36)).sort();
}

const timers = [setInterval(handleRequest, 10), setInterval(rebuildIndex, 2100)];
setTimeout(() => timers.forEach(clearInterval), 20000);
