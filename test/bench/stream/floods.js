import { join } from 'node:path';
import { startNode } from '../../e2e/support/host-process.js';
import { answer } from './answers.js';

/** Below the flood agent's URL, each binding has a card that offers it alone. */
export const bindings = { 'JSON-RPC': '', REST: '/rest', gRPC: '/grpc' };

/** Calls `work` with a running flood agent of each size. */
export async function withFloods(kind, sizes, work) {
  const script = join(import.meta.dirname, 'flood-agent.js');
  const agents = sizes.map((size) => startNode([script, kind, String(size)]));
  try {
    const floods = sizes.map(async (size, index) => {
      const { title, chunks } = answer(kind, size);
      return { title, text: chunks.join(''), url: await agents[index].firstLine() };
    });
    return await work(...(await Promise.all(floods)));
  } finally {
    await Promise.all(agents.map((agent) => agent.stop()));
  }
}
