// Loaded before a server: answers any message with the milliseconds for which it has been at work so far.
process.on('message', () => {
  const { user, system } = process.cpuUsage();
  process.send({ cpu: (user + system) / 1000, busy: performance.eventLoopUtilization().active });
});
process.channel.unref();
