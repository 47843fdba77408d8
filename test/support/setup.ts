import { vi } from 'vitest';
import { limits } from './config.js';

/** Vitest gives up a wait after 1 s, which a busy machine can take over anything, and has no setting for that. */
const { timeout } = limits.expect.poll;

for (const name of ['waitFor', 'waitUntil']) {
  const wait = vi[name];
  vi[name] = (check, options = {}) =>
    wait(check, typeof options === 'number' ? options : { timeout, ...options });
}
