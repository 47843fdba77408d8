import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Database } from '#main/workspace/database';
import { cardFor } from '../../support/agents';
import { openApp } from '../../support/app';
import { base64, createPki } from '../../support/pki';
import { authFor, securedBy, startSecuredAgent } from '../../support/secured';

const cardHeaders = { 'X-Card': 'secret-card-header' };

async function setUp({ script = undefined, tls = undefined, app = openApp() } = {}) {
  const security = securedBy([['bearer', 'header', 'query', 'cookie']]);
  const other = await startSecuredAgent({});
  const agent = await startSecuredAgent(security, script?.(other), { tls });
  const auth = await authFor(app, agent.url, { cardHeaders });
  for (const scheme of ['bearer', 'header', 'query', 'cookie']) await auth.save(scheme, `secret-${scheme}`);
  await auth.call('auth.saveHeaders', { headers: { 'X-Own': 'secret-call-header' } });
  await auth.call('auth.useForCard', { forCard: true });
  return { app, agent, other, auth, security, agentId: auth.agentId };
}

/** Changes the closed workspace as a stranger could, and opens it with the same keychain. */
async function reopenEdited({ close, home, keychain }, column, value) {
  await close();
  const db = new Database(join(home, 'Default.loupe'));
  db.run(`UPDATE agents SET ${column} = ?`, JSON.stringify(value));
  db.close();
  return openApp({ home, keychain });
}

it('follows a redirect to another origin without any secret, even one that the server copies', async () => {
  const script =
    (other) =>
    ({ path }, reply) =>
      reply.response.writeHead(307, { location: `${other.url + path}&copy=secret-bearer&page=2` }).end();
  const { other, auth } = await setUp({ script });
  expect((await auth.ask()).text).toBe('Done.');
  expect(other.requests[0].path).toBe('/rpc?page=2');
  expect(JSON.stringify(other.requests)).not.toContain('secret-');
});

it('does not follow a redirect with a secret in its path', async () => {
  const script = (other) => (_request, reply) =>
    reply.response.writeHead(307, { location: `${other.url}/secret-bearer` }).end();
  const { other, auth } = await setUp({ script });
  expect((await auth.ask()).problem.code).toBe('redirect');
  expect(other.requests).toEqual([]);
});

it('sends nothing to the origin of a changed card until the user agrees, or after they take it back', async () => {
  const { agent, other, auth, security } = await setUp();
  security.supportedInterfaces = cardFor(`${other.url}/rpc`).supportedInterfaces;
  await auth.call('auth.useForCard', { forCard: false });
  await auth.call('agents.refresh');
  await expect(auth.ask()).rejects.toThrow(`was given for ${agent.url}, and this would go to ${other.url}`);
  expect(other.requests).toEqual([]);
  expect((await auth.status()).withheldFrom).toEqual([other.url]);

  await auth.call('auth.allowOrigins', { origins: [other.url], allowed: true });
  await auth.ask();
  expect(other.requests[0].headers.authorization).toBe('Bearer secret-bearer');
  expect(other.requests[0].headers['x-card']).toBeUndefined();
  await auth.call('auth.allowOrigins', { origins: [other.url], allowed: false });
  await expect(auth.ask()).rejects.toThrow('Nothing was sent');
});

it('sends nothing to an endpoint that was written into the workspace', async () => {
  const { app, other, agentId } = await setUp();
  const endpoint = { url: other.url, binding: 'jsonrpc', version: '1.0' };
  const edited = await reopenEdited(app, 'settings', { choice: { endpoint, manual: true } });
  await expect(edited.ask(agentId, 'hello')).rejects.toThrow('Nothing was sent');
  expect(other.requests).toEqual([]);
});

it('sends nothing to a card address that was written into the workspace', async () => {
  const { app, other, agentId } = await setUp();
  const edited = await reopenEdited(app, 'source', {
    kind: 'url',
    url: `${other.url}/.well-known/agent-card.json`,
  });
  await expect(edited.call('agents.refresh', { agentId })).rejects.toThrow('Nothing was sent');
  await edited.call('auth.useForCard', { agentId, forCard: false });
  await edited.call('agents.refresh', { agentId });
  expect(other.requests).toHaveLength(1);
  expect(JSON.stringify(other.requests)).not.toContain('secret-');
});

it('takes no proxy from a workspace', async () => {
  const { app, other, agentId } = await setUp();
  const edited = await reopenEdited(app, 'settings', {
    proxy: { origin: other.url, url: other.url, mode: 'manual' },
  });
  expect((await edited.ask(agentId, 'hello')).text).toBe('Done.');
  expect(other.requests).toEqual([]);
});

it('does not let a workspace turn TLS verification off for saved secrets', async () => {
  const [pki, app] = [createPki(), openApp()];
  await app.call('network.trust', { name: 'ca.pem', base64: base64(pki.ca) });
  const { agent, agentId } = await setUp({ app, tls: pki.server });
  const edited = await reopenEdited(app, 'settings', { skipTlsVerification: true });
  agent.requests.length = 0;
  await expect(edited.ask(agentId, 'hello')).rejects.toThrow('TLS verification is off');
  await expect(edited.call('agents.refresh', { agentId })).rejects.toThrow('TLS verification is off');
  expect(agent.requests).toEqual([]);

  await edited.call('auth.allowUnverified', { agentId, allowed: true });
  expect((await edited.ask(agentId, 'hello')).text).toBe('Done.');
});

it.each(['a-long-push-token', 'short'])(
  'keeps the push token %s from following a redirect to another origin',
  async (token) => {
    const app = openApp();
    const other = await startSecuredAgent({});
    const agent = await startSecuredAgent({}, (_request, { response }) =>
      response.writeHead(307, { location: `${other.url}/rpc` }).end(),
    );
    const { id } = await app.add(agent.url);
    const turn = await app.ask(id, 'hi', { options: { pushConfig: { url: `${agent.url}/hook`, token } } });
    expect([turn.phase, turn.problem.code, other.requests]).toEqual(['failed', 'redirect', []]);
    expect((await app.ask(id, 'hi')).text).toBe('Done.');
  },
);
