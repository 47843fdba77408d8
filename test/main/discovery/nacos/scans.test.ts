import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  cardFor,
  closedPort,
  legacyCardFor,
  sendJson,
  startAgent,
  startServer,
} from '../../../support/agents';
import { tempDir } from '../../../support/app';
import { runCli } from '../../../support/cli';
import { raw } from '../../../support/nacos/fake-replies.js';
import { operate } from '../../../support/nacos/operator.js';
import { gatewayMetadata, startGateway, startReplica } from '../../../support/nacos/services';
import { rulesOf } from '../../../support/nacos/steps';
import { connected, fake, withReplicas } from './setup';

const namesOf = (entries) => entries.map(({ name }) => name);

test.each(['2.5.1', '3.1.0'])('a scan of %s reads every page', async (version) => {
  const { operator, scan } = await connected({ version });
  const replica = await startReplica();
  for (let index = 0; index < 200; index++) {
    await operator.register(`service-${index}`, replica, { a2a_card_url: '/.well-known/agent-card.json' });
    if (version !== '2.5.1') await operator.publishAgent({ ...replica.card, name: `agent-${index}` });
  }
  expect(await scan({ cardsOnly: true })).toHaveLength(version === '2.5.1' ? 200 : 400);
});

test('a named service is matched exactly, in the namespace that was asked for', async () => {
  const { nacos, scan } = await connected();
  const other = await operate(nacos);
  const replica = await startReplica({ card: null });
  for (const name of ['a+b(', 'a+b(c', 'aab('])
    await other.register(name, replica, gatewayMetadata(), { groupName: 'G' });
  expect(namesOf(await scan({ namespace: ` ${other.namespace} `, names: [' G@@a+b( ', ''] }))).toEqual([
    'a+b(',
  ]);
});

test('one failure does not stop a scan, and only nothing but failures fails it', async () => {
  const { nacos, operator, scan } = await connected();
  const { card } = await startReplica();
  for (const name of ['Good', 'Broken'])
    await operator.publishAgent({ ...card, name, url: await closedPort() });
  nacos.intercept = ({ params }) =>
    params.agentName === 'Broken' ? raw('database is down', 500) : undefined;
  expect(await scan()).toMatchObject([
    { name: 'Broken', problem: { message: expect.stringContaining('database is down') } },
    { name: 'Good', cardFrom: 'registry' },
  ]);
  await expect(scan({ names: ['Broken'] })).rejects.toThrow(/database is down/);
  await expect(scan({ names: ['typo'] })).rejects.toThrow(/no agent named typo/);
  await expect(scan({ namespace: 'typo' })).rejects.toThrow('Nacos has no namespace with the id typo.');
});

test('a config that is no card says where it breaks', async () => {
  const { operator, scan } = await connected();
  await operator.publishConfig('card.json', '{"name": "A",}');
  expect(await scan({ configs: ['card.json'] })).toMatchObject([
    { problem: { message: expect.stringContaining('trailing comma') } },
  ]);
});

test('results are filtered by name, tag, protocol version and health', async () => {
  const { operator, scan, entries } = await connected();
  await operator.register('orders', await startReplica(), { url: '/' });
  await operator.register('stock', await startGateway([]), gatewayMetadata(), { healthy: false });
  await scan();
  expect(namesOf(await entries({ query: ' ORDERS' }))).toEqual(['Orders 2']);
  expect(namesOf(await entries({ tag: 'Echo' }))).toEqual(['Orders 2']);
  expect(namesOf(await entries({ tag: 'forecast' }))).toEqual(['stock']);
  expect(namesOf(await entries({ version: 'gateway' }))).toEqual(['stock']);
  expect(namesOf(await entries({ health: 'healthy' }))).toEqual(['Orders 2']);
  expect(await entries({ query: "%' OR 1" })).toEqual([]);
});

test('a rescan drops what has left, but keeps a saved agent with its card', async () => {
  const { app, operator, scan, replicas, agentId } = await withReplicas();
  const gateway = await startGateway([]);
  await operator.register('stock', gateway, gatewayMetadata());
  expect(await scan()).toHaveLength(2);
  await operator.deregister('stock', gateway);
  for (const replica of replicas) await operator.deregister('orders', replica);
  expect(await scan()).toMatchObject([
    { name: 'Orders 2', agentId, health: 'down', problem: { code: 'not-found' } },
  ]);
  expect(await app.call('agents.get', { agentId })).toMatchObject({
    name: 'Orders 2',
    card: { version: '1.0.0' },
    reachability: 'unreachable',
  });
});

test("a card at the origin that is another agent's is not taken", async () => {
  const { operator, scan } = await connected();
  const host = await startAgent((_request, { response }) => response.writeHead(404).end());
  await operator.publishAgent(legacyCardFor(`${host.url}/billing`, { name: 'Billing' }));
  expect(await scan()).toMatchObject([{ name: 'Billing', cardFrom: 'registry' }]);
});

test('a forgotten context path with no card to tell of it gets the one in the metadata', async () => {
  const { operator, scan } = await connected();
  const gateway = await startGateway([], { path: '/shop/a2a/rpc' });
  await operator.register('stock', gateway, { ...gatewayMetadata(), contextPath: '/shop' });
  expect(await scan()).toMatchObject([
    { health: 'down', findings: [{ rule: 'nacos-endpoint-404', fix: expect.stringContaining('(/shop)') }] },
  ]);
});

test('a gateway that claims 1.0 is called as a gateway, and a scan starts no task', async () => {
  const { operator, scan } = await connected();
  const gateway = await startGateway(['stock']);
  await operator.register('stock', gateway, { ...gatewayMetadata(), a2a_protocol_version: '1.0' });
  const [entry] = await scan();
  expect([entry.endpoint.version, rulesOf(entry)]).toEqual(['gateway', ['nacos-protocol-version']]);
  expect(gateway.calls().map(({ json }) => json.method)).toEqual(['GetTask']);
});

test('a 1.0 agent that the registry lists as 0.3 is a finding, and its newer card shape is not', async () => {
  const { operator, scan } = await connected();
  const agent = await startAgent(({ json }, reply) =>
    reply.error(json?.method === 'GetTask' ? -32001 : -32601, 'No'),
  );
  await operator.publishAgent(legacyCardFor(`${agent.url}/rpc`));
  expect((await scan())[0].findings).toMatchObject([{ fix: 'Register the protocol version as 1.0.' }]);
});

test('a health path that a catch-all handler answers with 500 is no complaint', async () => {
  const { operator, scan } = await connected();
  const agent = await startServer(({ path, json }, response, origin) => {
    if (path.includes('health')) return sendJson(response, { status: 500, error: 'No static resource' }, 500);
    sendJson(
      response,
      json
        ? { jsonrpc: '2.0', id: json.id, error: { code: -32001, message: 'No' } }
        : cardFor(`${origin}/rpc`),
    );
  });
  await operator.register('orders', agent, { url: '/' });
  expect(await scan()).toMatchObject([{ health: 'healthy', findings: [] }]);
});

test('metadata that changes on every read is a finding, and one change is not', async () => {
  const { nacos, operator, scan } = await connected();
  await operator.register('stock', await startGateway([]), {
    ...gatewayMetadata(),
    a2a_protocol_version: '',
  });
  const [[, host]] = [...nacos.state.services.values()][0].hosts;
  let reads = 0;
  nacos.intercept = ({ path }) => {
    if (path.endsWith('/service/list'))
      Object.assign(host.metadata, { stamp: `${++reads}`, agent_unique_id: `${reads > 1}` });
  };
  const unstable = (await scan())[0].findings.filter(({ rule }) => rule === 'nacos-metadata-unstable');
  expect(unstable).toMatchObject([{ message: 'The metadata key stamp changes on every read.' }]);
});

test('from the command line, a scan feeds validate and fills a workspace once', async () => {
  const nacos = await fake({ loginForAll: false });
  const replica = await startReplica();
  await (await operate(nacos, 'public')).register('orders', replica, { url: '/' });
  const [list, workspace] = ['cards.txt', 'team.loupe'].map((name) => join(tempDir(), name));

  const scanned = await runCli(['nacos', 'scan', nacos.origin, '--card-urls']);
  expect(scanned.stdout).toBe(`${replica.url}/.well-known/agent-card.json\n`);
  writeFileSync(list, scanned.stdout);
  expect(await runCli(['validate', '--targets', list, '--json'])).toMatchObject({
    code: 0,
    json: { results: [{ ok: true }] },
  });

  for (const _ of [1, 2]) await runCli(['nacos', 'scan', nacos.origin, '--workspace', workspace, '--add']);
  expect((await runCli(['send', 'Orders 2', 'hi', '--workspace', workspace])).stdout).toBe(
    `${replica.answer}\n`,
  );
});

test('the command line exits with 3 for an unreachable server, and 2 for wrong usage', async () => {
  const address = await closedPort();
  expect(await runCli(['nacos', 'scan', address, '--json'])).toMatchObject({
    code: 3,
    json: { error: { code: 'refused' } },
  });
  expect(await runCli(['nacos', 'test', address, '--json'])).toMatchObject({
    code: 3,
    json: { outcome: 'unreachable' },
  });
  expect(
    (await runCli(['nacos', 'test', address, '--username', 'me'], { env: { NACOS_PASSWORD: '' } })).code,
  ).toBe(2);
});

test('an agent that only a probe found survives a plain rescan, and a mistyped config does not', async () => {
  const { operator, scan } = await connected();
  await operator.register('silent', await startReplica());
  await scan({ probeAll: true });
  await expect(scan({ configs: ['typo.json'] })).rejects.toThrow(/has no config typo.json/);
  expect(await scan()).toMatchObject([{ name: 'Orders 2', health: 'healthy' }]);
});

test('a read that fails leaves what was known of the agent', async () => {
  const { nacos, operator, scan, entries } = await connected();
  const replica = await startReplica();
  await operator.publishAgent(replica.card, { servers: [replica] });
  await scan();
  nacos.intercept = ({ path }) => (path.endsWith('/a2a') ? raw('database is down', 500) : undefined);
  await expect(scan()).rejects.toThrow(/database is down/);
  expect(await entries()).toMatchObject([
    { cardFrom: 'live', instances: [{ healthy: true }], problem: { code: 'registry' } },
  ]);
});

test.each(['2.5.1', '3.1.0'])('on %s, a scan covers every group or names those left out', async (version) => {
  const { app, nacos, operator, registryId } = await connected({ version });
  const replica = await startReplica();
  await operator.register('orders', replica, { url: '/' });
  await operator.register('prices', replica, { url: '/' }, { groupName: 'SALES' });
  expect(await app.call('registries.scan', { registryId })).toMatchObject({
    keys: [expect.any(String)],
    problems: [{ message: expect.stringContaining('leaves out 1 service in SALES') }],
  });

  const scan = async (...more) => {
    const args = [
      'nacos',
      'scan',
      nacos.url,
      '--namespace',
      operator.namespace,
      '--username',
      nacos.username,
    ];
    const { json } = await runCli([...args, '--json', ...more], { env: { NACOS_PASSWORD: nacos.password } });
    return [json.agents.map(({ registeredAs }) => registeredAs).sort(), json.group, json.warnings];
  };
  expect(await scan()).toEqual([['orders', 'prices'], '*', []]);
  expect(await scan('--group', 'SALES')).toEqual([['prices'], 'SALES', []]);
});

test.each(['2.5.1', '3.1.0'])(
  'watching %s finds a new agent where everything was scanned',
  async (version) => {
    const { app, operator, scan, poll, entries } = await connected({ version });
    await operator.register('orders', await startReplica(), { url: '/' });
    await scan({ names: ['orders'] });
    await operator.register('stock', await startGateway([]), gatewayMetadata());
    await poll();
    expect(namesOf(await entries())).toEqual(['Orders 2']);

    await scan();
    const bystander = await startReplica();
    await operator.register('prices', await startGateway([]), gatewayMetadata());
    await operator.register('database', bystander);
    await poll();
    expect(namesOf(await entries())).toEqual(['Orders 2', 'prices', 'stock']);
    expect(bystander.requests).toEqual([]);

    const recorded = async () => (await app.call('traffic.list', { offset: 0, limit: 1 })).total;
    const before = await recorded();
    await poll();
    expect(await recorded(), 'exchanges after a round with no news').toBe(before);
  },
);
