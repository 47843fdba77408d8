const { readFileSync } = require('node:fs');

/** A process's peak resident memory in MB, on Linux. Node's own `maxRSS` starts at the parent's size. */
module.exports = function peakMemory(pid) {
  if (process.platform !== 'linux') return undefined;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
};
