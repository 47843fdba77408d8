import { cli, startNode } from '../../e2e/support/host-process.js';

/** Calls `work` with the URL of a running `mock`. With no arguments that is the demo agent. */
export async function withMock(args, work) {
  const mock = startNode([cli, 'mock', ...args]);
  try {
    return await work(await mock.firstLine());
  } finally {
    await mock.stop();
  }
}
