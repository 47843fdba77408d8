import { once } from 'node:events';
import { createServer } from 'node:http';

export const answerMs = 50;
export const cardPath = '/.well-known/agent-card.json';

/** Each has a port of its own, so that no connection serves two agents. Every answer takes 50 ms. */
async function startAgent(name) {
  const server = createServer((request, response) => {
    const error = { jsonrpc: '2.0', id: null, error: { code: -32001, message: 'Task not found' } };
    const body = request.url.endsWith(cardPath) ? card : request.url === '/rpc' && error;
    request.resume();
    setTimeout(() => response.writeHead(body ? 200 : 404).end(JSON.stringify(body || {})), answerMs);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const card = {
    name,
    description: 'Answers slowly.',
    version: '1.0.0',
    protocolVersion: '0.3.0',
    url: `http://127.0.0.1:${server.address().port}/rpc`,
    preferredTransport: 'JSONRPC',
    capabilities: {},
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: [{ id: 'echo', name: 'Echo', description: 'Repeats a message.', tags: ['echo'] }],
  };
  return { card, server, cardUrl: new URL(cardPath, card.url).href };
}

async function withSlowAgents(count, work) {
  const agents = await Promise.all(Array.from({ length: count }, (_, index) => startAgent(`agent-${index}`)));
  try {
    return await work(agents);
  } finally {
    for (const { server } of agents) server.close().closeAllConnections();
  }
}

/** A tenth of the size, then all of it. Only that has a target: a few answers' time is most of a small scan. */
export async function atTwoSizes(size, work) {
  await withSlowAgents(Math.ceil(size / 10), work);
  await withSlowAgents(size, (agents) => work(agents, 1 / 20));
}
