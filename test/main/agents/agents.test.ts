import { describe, expect, it } from 'vitest';
import { answerIn, cardFor, closedPort, sendJson, startAgent, startServer } from '../../support/agents';
import { bytesOnDisk, openApp } from '../../support/app';

const list = async (app, query?) => (await app.call('agents.list', { query, offset: 0, limit: 100 })).items;
const echo = (_request, reply) => reply.stream(answerIn('ok'));
const cardRequests = (agent) => agent.requests.filter(({ path }) => path.includes('agent-card'));

describe('who an agent is', () => {
  it('is updated by discovering it again, under any spelling, and keeps its own name', async () => {
    let version = '1.0.0';
    const agent = await startAgent(echo, { card: (origin) => cardFor(`${origin}/rpc`, { version }) });
    const app = openApp();
    const { id } = await app.add(agent.url);
    await app.call('agents.rename', { agentId: id, name: 'Mine' });
    version = '2.0.0';
    await app.add(`127.0.0.1:${agent.port}/rpc`);
    expect(await list(app)).toMatchObject([{ id, name: 'Mine', version: '2.0.0' }]);
  });

  it('is never known by its name alone', async () => {
    const app = openApp();
    for (const agent of [await startAgent(echo), await startAgent(echo)]) await app.add(agent.url);
    for (const url of ['http://127.0.0.1/a', 'http://127.0.0.1/b', 'http://127.0.0.1/a']) {
      const base64 = btoa(JSON.stringify(cardFor(url)));
      const { candidate } = await app.call('discovery.fromFile', { name: 'agent-card.json', base64 });
      await app.call('agents.add', { token: candidate.token });
    }
    expect(await list(app)).toHaveLength(4);
  });

  it('is another agent when the same address declares another id', async () => {
    let id = 'first';
    const agent = await startAgent(echo, { card: (origin) => cardFor(origin, { id }) });
    const app = openApp();
    const first = await app.add(agent.url);
    id = 'second';
    await expect(app.call('agents.refresh', { agentId: first.id })).rejects.toMatchObject({
      problem: { code: 'other-agent' },
    });
    expect((await app.add(agent.url)).id).not.toBe(first.id);
  });

  it('is found by its skills, in any case and order', async () => {
    const app = openApp();
    await app.add((await startAgent(echo)).url);
    expect(await list(app, ' ECHO  test')).toHaveLength(1);
    expect(await list(app, '%')).toHaveLength(0);
  });
});

describe('card headers', () => {
  const token = 'card-token-0123456789';
  const cardHeaders = { ' Authorization: ': `Bearer ${token} `, 'X-Tenant': '1' };

  it('go with the card and its refresh, and never with calls', async () => {
    const agent = await startAgent(echo);
    const app = openApp();
    const { id, cardHeaderNames } = await app.add(agent.url, { cardHeaders });
    await app.call('agents.refresh', { agentId: id });
    await app.ask(id, 'hi');
    expect(cardHeaderNames).toEqual(['Authorization', 'X-Tenant']);
    expect(cardRequests(agent).map(({ headers }) => headers.authorization)).toEqual(
      Array(2).fill(`Bearer ${token}`),
    );
    expect(agent.calls()[0].headers).not.toHaveProperty('authorization');
    expect(agent.calls()[0].headers).not.toHaveProperty('x-tenant');
  });

  it('stay when left blank, and go with {} or with the agent', async () => {
    const agent = await startAgent(echo);
    const app = openApp();
    const { id } = await app.add(agent.url, { cardHeaders });
    expect((await app.add(agent.url)).cardHeaderNames).toHaveLength(2);
    expect((await app.add(agent.url, { cardHeaders: {} })).cardHeaderNames).toEqual([]);
    expect(cardRequests(agent).map(({ headers }) => headers['x-tenant'])).toEqual(['1', '1', undefined]);

    await app.add(agent.url, { cardHeaders });
    expect(await app.keychain.get(id)).toContain(token);
    await app.call('agents.remove', { agentId: id });
    expect(await app.keychain.get(id)).toBeUndefined();
  });

  it('reach neither the disk nor the page, even from the URL or when the card echoes them', async () => {
    const key = 'query-key-0123456789';
    const server = await startServer(({ headers, path }, response, origin) => {
      const description = `${headers.authorization} ${headers['x-key']} ${path}`;
      sendJson(response, cardFor(origin, { description }), 200, { 'x-echo': description });
    });
    const app = openApp();
    const typed = `http://me:pass%20word-1@127.0.0.1:${server.port}/card?api_key=${key}`;
    const agent = await app.add(typed, { cardHeaders: { 'X-Key': token, 'X-Tenant': '1' } });
    await app.call('agents.refresh', { agentId: agent.id });
    await app.call('traffic.list', { offset: 0, limit: 10 });

    const login = btoa('me:pass word-1');
    expect(server.requests[1]).toMatchObject({
      path: `/card?api_key=${key}`,
      headers: { authorization: `Basic ${login}` },
    });
    expect(agent.version).toBe('1.0.0');
    const seen = bytesOnDisk(app.home) + JSON.stringify(app.received);
    expect(seen).toContain('Test agent');
    for (const secret of [token, key, login, 'word-1']) expect(seen).not.toContain(secret);
  });

  it('do not follow a redirect to another origin', async () => {
    const elsewhere = await startAgent(echo);
    const location = `${elsewhere.url}/.well-known/agent-card.json`;
    const server = await startServer((_request, response) => response.writeHead(302, { location }).end());
    await openApp().add(server.url, { cardHeaders });
    expect(server.requests[0].headers.authorization).toBeDefined();
    expect(elsewhere.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  it('do not break a card that has one of their values in its address', async () => {
    const tenant = 'tenant-number-one';
    const agent = await startAgent(echo, { card: (origin) => cardFor(`${origin}/${tenant}/rpc`) });
    const app = openApp();
    const { id } = await app.add(agent.url, { cardHeaders: { 'X-Tenant': tenant } });
    expect((await app.ask(id, 'hi')).text).toBe('ok');
    expect(agent.calls()[0].path).toBe(`/${tenant}/rpc`);
    expect(bytesOnDisk(app.home)).not.toContain(tenant);
  });

  it('cannot smuggle a second header', async () => {
    await expect(openApp().add(await closedPort(), { cardHeaders: { A: 'b\r\nC: d' } })).rejects.toThrow(
      /line break/,
    );
  });
});

describe('refreshing', () => {
  it('keeps the last good card and the chosen binding when it fails', async () => {
    let card = cardFor;
    const agent = await startAgent(echo, { card: (origin) => card(origin) });
    const app = openApp();
    const { id: agentId, endpoint } = await app.add(agent.url);
    const settings = { choice: { endpoint: { ...endpoint, version: '0.3' }, manual: true } };
    await app.call('agents.configure', { agentId, settings });
    card = () => ({});
    await expect(app.call('agents.refresh', { agentId })).rejects.toThrow();
    expect(await app.call('agents.get', { agentId })).toMatchObject({
      card: { name: 'Test agent' },
      settings,
      refreshProblem: { code: 'no-card' },
    });
  });

  it('revalidates by ETag', async () => {
    const server = await startServer(({ headers }, response, origin) =>
      headers['if-none-match'] === '"a"'
        ? response.writeHead(304).end()
        : sendJson(response, cardFor(origin), 200, { etag: '"a"' }),
    );
    const app = openApp();
    const { id: agentId } = await app.add(server.url);
    expect(await app.call('agents.refresh', { agentId })).toEqual({ changed: false });
    const { items } = await app.call('traffic.list', { agentId, offset: 0, limit: 5 });
    expect(items.map(({ response }) => response.status)).toEqual([304, 200]);
  });

  it('says so when the chosen interface has left the card', async () => {
    let path = '/old';
    const agent = await startAgent(echo, { card: (origin) => cardFor(origin + path) });
    const app = openApp();
    const { id: agentId, endpoint } = await app.add(agent.url);
    await app.call('agents.configure', { agentId, settings: { choice: { endpoint, manual: false } } });
    path = '/new';
    await app.call('agents.refresh', { agentId });
    expect(await app.call('agents.get', { agentId })).toMatchObject({
      endpoint,
      notices: [
        {
          message: expect.stringContaining('no longer lists'),
          remedies: [{ endpoint: { url: `${agent.url}/new` } }],
        },
      ],
    });
  });
});

it('starts the demo agent again for a reopened workspace, on the interface that was chosen', async () => {
  const first = openApp();
  const { id: agentId, card } = await first.call('agents.addDemo');
  const { url, binding, version } = card.interfaces.at(-1);
  await first.call('agents.configure', {
    agentId,
    settings: { choice: { endpoint: { url, binding, version }, manual: false } },
  });
  await first.close();
  expect(await openApp({ home: first.home }).ask(agentId, 'again')).toMatchObject({
    text: 'You said: again',
    endpoint: { binding: 'grpc', version: '0.3' },
  });
});
