import { onTestFinished } from 'vitest';
import { openApp } from './app';

/** A running mock in a real app, saved as an agent. */
export async function startMock({ card = undefined, app = openApp(), source = {}, ...changes } = {}) {
  const { id: mockId } = await app.call('mocks.create', {
    cardText: card && JSON.stringify(card),
    ...source,
  });
  const configure = (more) => app.call('mocks.configure', { mockId, changes: more });
  await configure(changes);
  const { agentId } = await app.call('mocks.addAgent', { mockId });
  const { status } = await app.call('mocks.get', { mockId });
  const requests = async () => (await app.call('mocks.requests', { mockId, offset: 0, limit: 100 })).items;
  const use = (endpoint) =>
    app.call('agents.configure', { agentId, settings: { choice: { endpoint, manual: true } } });
  const ask = (text, more?) => app.ask(agentId, text, more);
  return { app, mockId, agentId, ...status, configure, requests, use, ask };
}

export function closeWithTest(server) {
  onTestFinished(() => server.close());
  return server;
}

export function post(url, body, headers = {}) {
  return fetch(url, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', ...headers },
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });
}

export const current = { 'A2A-Version': '1.0' };
export const hello = { messageId: 'm', role: 'ROLE_USER', parts: [{ text: 'Hello' }] };
export const call = (method, params) => ({ jsonrpc: '2.0', id: 1, method, params });

export const rpc = async (url, method, params, headers: object = current) =>
  (await post(url, call(method, params), headers)).json();
