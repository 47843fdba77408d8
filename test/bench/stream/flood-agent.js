// node flood-agent.js KIND SIZE: an A2A 1.0 agent that streams as fast as it is read. Prints its URL.
// It writes each event by itself, as agents do, but does little else, so that no reader waits on it.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createHttp2Server } from 'node:http2';
import { json } from 'node:stream/consumers';
import { StreamResponse } from '@a2a-js/sdk';
import { A2AService } from '@a2a-js/sdk/server/grpc';
import { cardOf } from '../support/cards.js';
import { answer } from './answers.js';

const { chunks } = answer(process.argv[2], Number(process.argv[3]));
const ids = { taskId: randomUUID(), contextId: randomUUID() };

/** Every event of the answer, encoded. Words repeat, so each distinct event is encoded once. */
function encodeAll(encode) {
  const known = new Map();
  const updates = chunks.map((text, index) => {
    const [append, lastChunk] = [index > 0, index === chunks.length - 1];
    const key = `${append} ${lastChunk} ${text}`;
    if (!known.has(key)) {
      const artifact = { artifactId: 'answer', parts: [{ text }] };
      known.set(key, encode({ artifactUpdate: { ...ids, artifact, append, lastChunk } }));
    }
    return known.get(key);
  });
  return [
    encode({ task: { id: ids.taskId, contextId: ids.contextId, status: { state: 'TASK_STATE_WORKING' } } }),
    ...updates,
    encode({ statusUpdate: { ...ids, status: { state: 'TASK_STATE_COMPLETED' } } }),
  ];
}

const encodings = new Map();
function encoded(name, encode) {
  if (!encodings.has(name)) encodings.set(name, encodeAll(encode));
  return encodings.get(name);
}

async function pour(stream, events, wrap = (event) => event) {
  for (const event of events) {
    if (!stream.write(wrap(event))) await once(stream, 'drain');
  }
  stream.end();
}

async function floodHttp(request, response) {
  const id = JSON.stringify((await json(request)).id);
  const wrap =
    request.url === '/rpc'
      ? (event) => `data: {"jsonrpc":"2.0","id":${id},"result":${event}}\n\n`
      : (event) => `data: ${event}\n\n`;
  response.writeHead(200, { 'Content-Type': 'text/event-stream' });
  await pour(response, encoded('json', JSON.stringify), wrap);
}

function grpcMessage(event) {
  const message = A2AService.sendStreamingMessage.responseSerialize(StreamResponse.fromJSON(event));
  const prefix = Buffer.alloc(5);
  prefix.writeUInt32BE(message.length, 1);
  return Buffer.concat([prefix, message]);
}

const grpcServer = createHttp2Server().on('stream', (stream) => {
  stream.resume().respond({ 'content-type': 'application/grpc' }, { waitForTrailers: true });
  stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': '0' }));
  pour(stream, encoded('grpc', grpcMessage)).catch(() => stream.destroy());
});

const server = createServer((request, response) => {
  if (request.method === 'POST') return floodHttp(request, response).catch(() => response.destroy());
  const [type, body] = pages[request.url] ?? [];
  response.writeHead(body ? 200 : 404, { 'Content-Type': type ?? 'text/plain' }).end(body);
});

async function listen(listener) {
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${listener.address().port}`;
}
const url = await listen(server);
const card = (binding, address) => ['application/json', cardOf('Flood', { binding, url: address })];
const pages = {
  '/.well-known/agent-card.json': card('JSONRPC', `${url}/rpc`),
  '/rest/.well-known/agent-card.json': card('HTTP+JSON', `${url}/rest`),
  '/grpc/.well-known/agent-card.json': card('GRPC', await listen(grpcServer)),
  '/bare-page': ['text/html', readFileSync(new URL('bare-page.html', import.meta.url))],
};
encoded('json', JSON.stringify);
console.log(url);
