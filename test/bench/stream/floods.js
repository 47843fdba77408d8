import { join } from 'node:path';
import { startNode } from '../../e2e/support/host-process.js';
import { answer, kindNames } from './answers.js';

/** Calls `work` with a running flood agent, for each kind of answer in turn. */
export async function forEachFlood({ size = 100_000 }, work) {
  for (const kind of kindNames) {
    const { title, chunks } = answer(kind, size);
    const agent = startNode([join(import.meta.dirname, 'flood-agent.js'), kind, String(size)]);
    try {
      await work({ title, text: chunks.join(''), url: await agent.firstLine() });
    } finally {
      await agent.stop();
    }
  }
}
