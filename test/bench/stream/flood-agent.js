// node flood-agent.js KIND SIZE: an A2A 1.0 JSON-RPC agent that streams as fast as it is read. Prints its URL.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { answer } from './answers.js';

const { chunks } = answer(process.argv[2], Number(process.argv[3]));

const server = createServer((request, response) => {
  if (request.method === 'POST') {
    flood(request, response).catch(() => response.destroy());
  } else if (request.url === '/.well-known/agent-card.json') {
    response.writeHead(200, { 'Content-Type': 'application/json' }).end(JSON.stringify(card));
  } else if (request.url === '/bare-page') {
    const page = readFileSync(new URL('bare-page.html', import.meta.url));
    response.writeHead(200, { 'Content-Type': 'text/html' }).end(page);
  } else {
    response.writeHead(404).end();
  }
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${server.address().port}`;

const card = {
  name: 'Flood',
  description: 'Answers at great length.',
  version: '1.0.0',
  supportedInterfaces: [{ url: `${url}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
  capabilities: { streaming: true },
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/markdown'],
  skills: [{ id: 'flood', name: 'Flood', description: 'Streams many chunks.', tags: ['benchmark'] }],
};
console.log(url);

async function flood(request, response) {
  const { id } = await json(request);
  const taskId = randomUUID();
  const contextId = randomUUID();
  const send = (result) => response.write(`data: ${JSON.stringify({ jsonrpc: '2.0', id, result })}\n\n`);

  response.writeHead(200, { 'Content-Type': 'text/event-stream' });
  send({ task: { id: taskId, contextId, status: { state: 'TASK_STATE_WORKING' } } });
  for (const [index, text] of chunks.entries()) {
    const artifact = { artifactId: 'answer', parts: [{ text }] };
    const lastChunk = index === chunks.length - 1;
    const hasRoom = send({ artifactUpdate: { taskId, contextId, artifact, append: index > 0, lastChunk } });
    if (!hasRoom) await once(response, 'drain');
  }
  send({ statusUpdate: { taskId, contextId, status: { state: 'TASK_STATE_COMPLETED' } } });
  response.end();
}
