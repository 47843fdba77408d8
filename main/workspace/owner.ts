import { hostname } from 'node:os';

/** Marks the rows that this process is still writing. The start time tells it from an earlier one with its id. */
export const thisProcess = `${process.pid} ${Math.round(performance.timeOrigin)} ${hostname()}`;

/** Whether the process that marked a row has gone. The window and the CLI may share a workspace. */
export function hasGone(owner: string): boolean {
  if (owner === thisProcess) return false;
  const [pid, , ...host] = owner.split(' ');
  if (host.join(' ') !== hostname() || Number(pid) === process.pid || !(Number(pid) > 0)) return true;
  try {
    // Signal 0 only asks whether the process exists.
    return !process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'EPERM';
  }
}
