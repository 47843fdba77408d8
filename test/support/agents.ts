import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect, createServer as createTcpServer } from 'node:net';
import { text } from 'node:stream/consumers';

/** Small scripted agents on loopback. Whoever starts one calls `close`, or `closeServers` for all. */

const open = new Set<() => Promise<void>>();

export async function closeServers() {
  await Promise.all([...open].map((close) => close()));
}

/** `handle` gets `{method, path, headers, body, json}` and Node's response. Every request is kept. */
export async function startServer(handle, { host = '127.0.0.1', tls = undefined } = {}) {
  const requests = [];
  const listener = async (incoming, response) => {
    const body = await text(incoming).catch(() => '');
    // A conformance probe sends JSON that is cut short.
    const json = body.startsWith('{') ? await new Response(body).json().catch(() => undefined) : undefined;
    const request = { method: incoming.method, path: incoming.url, headers: incoming.headers, body, json };
    requests.push(request);
    // A caller that hung up in mid-request is counted, and has nothing to be answered.
    if (incoming.readableEnded) await handle(request, response, url);
  };
  const server = tls ? createTlsServer(tls, listener) : createServer(listener);
  await once(server.listen(0, host), 'listening');
  const { port } = server.address();
  const url = `${tls ? 'https' : 'http'}://${host.includes(':') ? `[${host}]` : host}:${port}`;
  const close = async () => {
    open.delete(close);
    server.closeAllConnections();
    await new Promise((resolve) => server.close(resolve));
  };
  open.add(close);
  return { url, port, requests, close, calls: () => requests.filter(({ method }) => method === 'POST') };
}

/**
 * The address of a port that was ours a moment ago, and now refuses. The connection that its server ended
 * lingers for a minute, and so keeps the system from giving the port to a server of another test.
 */
export async function closedPort() {
  const server = createTcpServer((socket) => socket.end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(connect(port, '127.0.0.1').resume(), 'close');
  await new Promise((resolve) => server.close(resolve));
  return `http://127.0.0.1:${port}`;
}

export function sendJson(response, value, status = 200, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
}

/** A correct 1.0 card with one JSON-RPC interface. */
export function cardFor(url, overrides = {}) {
  return {
    name: 'Test agent',
    description: 'Answers tests.',
    version: '1.0.0',
    supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: { streaming: true },
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: [{ id: 'echo', name: 'Echo', description: 'Repeats a message.', tags: ['echo'] }],
    ...overrides,
  };
}

/** A card of 0.3, or with `protocolVersion` among the overrides, of an earlier version. */
export function legacyCardFor(url, overrides = {}) {
  const fields = {
    url,
    preferredTransport: 'JSONRPC',
    protocolVersion: '0.3.0',
    supportedInterfaces: undefined,
  };
  return cardFor(url, { ...fields, ...overrides });
}

const ids = { taskId: 'task-1', contextId: 'context-1' };
const stateName = (state) => `TASK_STATE_${state.toUpperCase().replace('-', '_')}`;
const agentMessage = (words) => ({
  messageId: `about-${words}`,
  role: 'ROLE_AGENT',
  parts: [{ text: words }],
});
const statusOf = (state, words) => ({ state: stateName(state), message: words && agentMessage(words) });

/** 1.0 results, all of one task. */
export const events = {
  task: (state, { message = undefined, ...fields } = {}) => ({
    task: { id: ids.taskId, contextId: ids.contextId, status: statusOf(state, message), ...fields },
  }),
  status: (state, words?) => ({ statusUpdate: { ...ids, status: statusOf(state, words) } }),
  chunk: (words, { artifactId = 'answer', ...flags } = {}) => ({
    artifactUpdate: { ...ids, artifact: { artifactId, parts: [{ text: words }] }, ...flags },
  }),
  message: (words) => ({ message: { ...agentMessage(words), contextId: ids.contextId } }),
};

/** A whole stream that answers in these chunks. */
export function answerIn(...chunks) {
  const pieces = chunks.map((words, index) =>
    events.chunk(words, { append: index > 0, lastChunk: index === chunks.length - 1 }),
  );
  return [events.task('working'), ...pieces, events.status('completed')];
}

function replyTo(request, response) {
  const envelope = (content) => ({ jsonrpc: '2.0', id: request.json?.id, ...content });
  const frame = (result) => `data: ${JSON.stringify(envelope({ result }))}\n\n`;
  const write = (bytes) => {
    if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(bytes);
  };
  const emit = (...results) => write(results.map(frame).join(''));
  return {
    response,
    frame,
    write,
    /** Writes events and leaves the stream open. */
    emit,
    stream: (results) => {
      emit(...results);
      response.end();
    },
    result: (result, status?) => sendJson(response, envelope({ result }), status),
    error: (code, message, status?) => sendJson(response, envelope({ error: { code, message } }), status),
  };
}

/** Serves `card(origin)` at the well-known path, unless it is null, and gives the rest to `script(request, reply)`. */
export function startAgent(script, { card = (origin) => cardFor(`${origin}/rpc`), ...options } = {}) {
  return startServer((request, response, origin) => {
    if (!card) return script(request, replyTo(request, response));
    if (request.path === '/.well-known/agent-card.json') return sendJson(response, card(origin));
    if (request.method === 'GET' && request.path === '/') return response.writeHead(404).end();
    return script(request, replyTo(request, response));
  }, options);
}
