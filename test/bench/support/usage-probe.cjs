// Loaded before a measured program, baselines too. On a busy machine, CPU time says more than the clock.
process.on('exit', () => {
  const { user, system } = process.cpuUsage();
  const usage = { cpuMs: (user + system) / 1000, peakMb: require('./peak-memory.cjs')(process.pid) };
  require('node:fs').writeSync(3, JSON.stringify(usage));
});
