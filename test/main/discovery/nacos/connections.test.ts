import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readSettings } from '#main/discovery/nacos/settings';
import { startServer } from '../../../support/agents';
import { openApp } from '../../../support/app';
import { raw } from '../../../support/nacos/fake-replies.js';
import { startReplica } from '../../../support/nacos/services';
import { connectTo } from '../../../support/nacos/steps';
import { asked, connected, fake, movableClock, withReplicas } from './setup';

describe('an address as people type it', () => {
  test.each([
    [' nacos.local ', ['http://nacos.local:8848'], '/nacos'],
    [
      '10.0.0.1:8848，10.0.0.2:8848; 10.0.0.1:8848',
      ['http://10.0.0.1:8848', 'http://10.0.0.2:8848'],
      '/nacos',
    ],
    ['HTTP://Nacos.example.com:8848/nacos/index.html#/login', ['http://nacos.example.com:8848'], '/nacos'],
    ['nacos.example.com:8848', ['http://nacos.example.com:8848'], '/nacos'],
    ['nacos.example.com/registry/', ['https://nacos.example.com'], '/registry'],
  ])('%s', (addresses, origins, contextPath) => {
    expect(readSettings({ addresses })).toMatchObject({
      addresses: origins,
      contextPath,
      namespace: 'public',
      group: 'DEFAULT_GROUP',
    });
  });

  test.each([
    ['', /Type the address/],
    ['ftp://nacos', /not a web address/],
    ['nacos:hunter2@nacos.local', /cannot hold a user name/],
  ])('"%s" is refused', (addresses, cause) => {
    expect(() => readSettings({ addresses })).toThrow(cause);
  });
});

test('a server with no context path is found under /', async () => {
  const { check } = await connectTo(await fake({ contextPath: '' }));
  expect(await check()).toMatchObject({
    outcome: 'context-path',
    problem: { hint: 'Set the context path to /.' },
  });
  expect((await check({ contextPath: '/' })).outcome).toBe('ok');
});

test('a context path of its own is told from no Nacos, and found where the address goes on past it', async () => {
  const nacos = await fake({ contextPath: '/registry' });
  const { check } = await connectTo(nacos);
  expect((await check({ addresses: nacos.origin })).outcome).toBe('context-path');
  expect((await check({ addresses: `${nacos.url}/v3/admin` })).problem.hint).toBe(
    'Set the context path to /registry.',
  );
});

test.each(['3.1.0', '3.3.0'])(
  '%s behind a proxy that hides its state is scanned all the same',
  async (version) => {
    const { nacos, operator, scan, check } = await connected({ version });
    const replica = await startReplica();
    await operator.publishAgent(replica.card, { servers: [replica] });
    nacos.intercept = ({ path }) => (path.endsWith('/state') ? raw('Not Found', 404) : undefined);
    expect(await check()).toMatchObject({ outcome: 'ok', version: '3.x', warnings: [{}] });
    expect(await scan()).toMatchObject([{ cardFrom: 'live', instances: [{ healthy: true }] }]);
  },
);

test('a token is shared, renewed before it expires, and replaced when the server forgets it', async () => {
  const advance = movableClock();
  const { nacos, scan } = await connected();
  // The operator has logged in too.
  const logins = () => asked(nacos, '/login').slice(1);
  await scan();
  await scan();
  expect(logins()).toHaveLength(1);
  advance(17_000_000);
  await scan();
  expect(logins()).toHaveLength(2);
  nacos.state.tokens.clear();
  await scan();
  expect(logins().map(({ headers }) => headers.authorization)).toEqual([undefined, undefined, undefined]);
});

test('a scan with a wrong password tries it once', async () => {
  const { nacos, scan } = await connected({ draft: { password: 'not-the-password' } });
  await expect(scan()).rejects.toThrow('Nacos refused the login of nacos.');
  expect(asked(nacos, '/login').slice(1)).toHaveLength(1);
});

test('the next address takes over when the one in use stops', async () => {
  const [first, second] = [await fake(), await fake()];
  for (const nacos of [first, second])
    nacos.password = nacos.state.users.get('nacos').password = 'one-cluster';
  const { scan } = await connectTo(first, {
    namespace: 'public',
    draft: { addresses: `${first.url} ${second.url}` },
  });
  await scan();
  expect(second.requests).toEqual([]);
  await first.close();
  await scan();
  expect(asked(second, '/a2a/list')).not.toEqual([]);
});

test('a saved password goes to no new address, and is removed with its connection', async () => {
  const { app, draft, registryId } = await connected();
  const other = await fake();
  const kept = { ...draft, id: registryId, password: '' };
  expect((await app.call('registries.test', { draft: kept })).outcome).toBe('ok');
  for (const change of [
    { addresses: other.url },
    { consoleAddress: other.consoleUrl },
    { username: 'else' },
  ]) {
    for (const name of ['registries.test', 'registries.save']) {
      await expect(app.call(name, { draft: { ...kept, ...change } })).rejects.toThrow(
        /No password of .* is saved/,
      );
    }
  }
  expect(other.requests).toEqual([]);
  expect(await app.keychain.get(registryId)).toContain(draft.password);
  await app.call('registries.remove', { registryId });
  expect(await app.keychain.get(registryId)).toBeFalsy();
});

test('a connection that is off makes no request, and its agents are still called', async () => {
  const advance = movableClock();
  const { app, nacos, registryId, agentId, scan, poll } = await withReplicas();
  await app.call('registries.switch', { registryId, enabled: false });
  nacos.requests.length = 0;
  advance(60_000);
  await expect(scan()).rejects.toThrow(/is off/);
  await expect(poll()).rejects.toThrow(/is off/);
  expect((await app.ask(agentId, 'hi')).text).toMatch(/^Answered by/);
  expect(nacos.requests).toEqual([]);
});

test('results and instances reopen with no request', async () => {
  const { app, nacos, registryId, agentId } = await withReplicas();
  await app.close();
  nacos.requests.length = 0;
  const reopened = openApp({ home: app.home });
  expect(await reopened.call('registries.list')).toMatchObject([
    { id: registryId, lastScanAt: expect.any(Number) },
  ]);
  expect((await reopened.call('registries.instances', { agentId })).entry.instances).toHaveLength(2);
  expect(nacos.requests).toEqual([]);
});

describe('what is left behind', () => {
  test("the nacos package sends no secret in a URL, no cloud key and not this machine's address", async () => {
    const keyServer = await startServer((_request, response) => response.end('{}'));
    onTestFinished(() => vi.unstubAllEnvs());
    vi.stubEnv('ALIBABA_CLOUD_ACCESS_KEY_ID', 'made-up-key');
    vi.stubEnv('ALIBABA_CLOUD_ACCESS_KEY_SECRET', 'made-up-secret');
    vi.stubEnv('ALIBABA_CLOUD_CREDENTIALS_URI', keyServer.url);
    const { nacos, operator, scan } = await connected({ version: '2.5.1' });
    await operator.register('orders', await startReplica(), { url: '/' });
    nacos.intercept = ({ path }) =>
      path.includes('/catalog/') ? { isRaw: true, status: 410, body: '' } : undefined;
    expect(await scan()).toMatchObject([{ cardFrom: 'live', seesDisabled: false }]);

    const [names, hosts] = ['/v1/ns/service/list', '/v1/ns/instance/list'].map((path) =>
      Object.keys(asked(nacos, path)[0].params),
    );
    expect(names).toEqual(['pageNo', 'pageSize', 'namespaceId', 'groupName']);
    expect(hosts).toEqual(['namespaceId', 'serviceName', 'clusters', 'udpPort', 'healthyOnly']);
    expect(keyServer.requests).toEqual([]);
    const urls = nacos.requests.map(({ url }) => url).join();
    for (const secret of [nacos.password, ...nacos.state.tokens.keys()]) expect(urls).not.toContain(secret);
  });

  test('closing in the middle of a scan leaves no socket and no timer', async () => {
    const { app, nacos, operator, scan } = await connected({ version: '2.5.1' });
    const silent = await startServer(() => {});
    await operator.register('silent', silent, { url: '/' });
    const count = (kind) => process.getActiveResourcesInfo().filter((name) => name.startsWith(kind)).length;
    const timers = count('Timeout');
    const scanning = scan().catch((error) => error.problem.code);
    await vi.waitUntil(() => silent.requests.length > 0);
    expect(count('TCPSocket')).toBeGreaterThan(0);

    await app.close();
    expect(await scanning).toBe('cancelled');
    expect(count('Timeout')).toBeLessThanOrEqual(timers);
    await vi.waitUntil(async () => (await nacos.openConnections()) === 0 && count('TCPSocket') === 0);
    expect(count('UDP')).toBe(0);
  });
});
