// Loaded before a measured program. On a busy machine its CPU time says more than the clock does.
process.on('exit', () => {
  const { user, system } = process.cpuUsage();
  process.stderr.write(String((user + system) / 1000));
});
