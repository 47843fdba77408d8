// Loaded before a measured program: ends its output with how long it had nothing to do but wait.
process.on('exit', () => require('node:fs').writeSync(1, `\nidle ${performance.nodeTiming.idleTime}\n`));
