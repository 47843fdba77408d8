// Fills a workspace through the app's own calls.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expectCount } from '../measure.js';
import { cardOf } from './cards.js';

const pageSize = 500;

export const nameOf = (index) => `Agent ${String(index).padStart(6, '0')}`;

/** Gives their ids. Each has a card from `cardOf`, with these options. */
export async function addAgents(call, count, options) {
  const files = Array.from({ length: count }, (_, index) => ({
    name: `${index}.json`,
    base64: Buffer.from(cardOf(nameOf(index), options)).toString('base64'),
  }));
  expectCount('Imported cards', (await call('fleet.importCards', { files })).succeeded, count);
  const ids = [];
  for (let offset = 0; offset < count; offset += pageSize) {
    const { items } = await call('agents.list', { offset, limit: pageSize });
    ids.push(...items.map(({ id }) => id));
  }
  return ids;
}

/** One message for each id, a few at a time. The nth has the word PnQ. */
export async function askEach(call, agentIds) {
  for (const [index, agentId] of agentIds.entries()) {
    const draft = { parts: [{ kind: 'text', text: `Where is parcel P${index}Q?` }] };
    await call('chat.send', { agentId, draft, options: {} });
    while ((await call('app.activity', {})).running > 3) await sleep(2);
  }
  while ((await call('app.activity', {})).running > 0) await sleep(10);
}

/** A copy of the workspace as it is now, for commands to work on. It goes when the host's folder does. */
export async function copyForCommands(call) {
  const { workspace } = await call('app.info', {});
  return (await call('workspace.saveCopy', { path: join(workspace.path, '../copy.loupe') })).path;
}
