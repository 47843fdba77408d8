import { onTestFinished } from 'vitest';
import { openApp } from '../../../support/app';
import { startBent } from '../../../support/bent-agent';

export async function checkAt(url, options = {}, app = openApp()) {
  const { id: agentId } = await app.add(url);
  const check = async (more = {}) => {
    const run = await app.call('conformance.check', { agentId, ...options, ...more });
    const where = (outcome) => run.cells.filter((cell) => cell.outcome === outcome);
    return {
      ...run,
      cell: (rule) => run.cells.find((cell) => cell.rule === rule),
      failed: where('fail').map(({ rule }) => rule),
      passed: new Set(where('pass').map(({ rule }) => rule)),
    };
  };
  return { app, agentId, check };
}

export async function bent(bend, { path = '', options = {}, ...setup } = {}) {
  const agent = await startBent(bend, setup);
  onTestFinished(agent.close);
  return { agent, ...(await checkAt(agent.url + path, options)) };
}

export const isSend = ({ method }) => method === 'SendMessage' || method === 'SendStreamingMessage';

export const secured = {
  securitySchemes: { key: { apiKeySecurityScheme: { location: 'header', name: 'X-Key' } } },
  securityRequirements: [{ schemes: { key: { list: [] } } }],
};

export const unauthorized = () =>
  new Response('Who?', { status: 401, headers: { 'WWW-Authenticate': 'ApiKey' } });

export function saveKey({ app, agentId, agent }, value) {
  return app.call('auth.save', { agentId, origin: agent.url, scheme: 'key', value });
}

export const statesAt = async (agent) =>
  (await agent.rpc('ListTasks', { pageSize: 100 })).tasks.map(({ status }) => status.state);

export const both = { bindings: ['JSONRPC', 'HTTP+JSON'] };
