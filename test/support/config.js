/** The heap of every test, and of the commands that are given heavy input. */
export const heapCap = '--max-old-space-size=1024';

/** A time limit is there to end a hang, so none is close to what a slow machine needs. */
export const limits = {
  execArgv: [heapCap],
  setupFiles: ['test/support/setup.ts'],
  testTimeout: 300_000,
  hookTimeout: 300_000,
  expect: { poll: { timeout: 60_000 } },
};
