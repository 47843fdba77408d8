// Loaded before a server: answers any message with the milliseconds of CPU that it has used so far.
process.on('message', () => {
  const { user, system } = process.cpuUsage();
  process.send((user + system) / 1000);
});
process.channel.unref();
