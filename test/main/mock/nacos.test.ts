import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { plainCard } from '#main/mock/card';
import { legacyCardFor } from '../../support/agents';
import { startCli } from '../../support/cli';
import { closeWithTest, startMock } from '../../support/mocks';
import { fakeVersions, startFakeNacos } from '../../support/nacos/fake.js';
import { eventually, mockContract } from '../../support/nacos/mock-contract';
import { startReplica } from '../../support/nacos/services';
import { connectTo } from '../../support/nacos/steps';

describe.each(fakeVersions)('in a fake Nacos %s', (version) => {
  let nacos;
  beforeAll(async () => {
    nacos = await startFakeNacos({ version });
  });
  afterAll(() => nacos.close());
  mockContract(() => nacos, { version });
});

test('a mock registers again when Nacos has forgotten it, and leaves when the workspace closes', async () => {
  const nacos = closeWithTest(await startFakeNacos());
  const { app, registryId } = await connectTo(nacos);
  const hosts = () => [...nacos.state.services.values()].flatMap((service) => [...service.hosts.keys()]);
  const { url } = await startMock({ app, nacos: { registryId, register: 'service' } });
  nacos.state.services.clear();
  await eventually(() => expect(hosts()).toEqual([new URL(url).host]));
  await app.close();
  expect(hosts()).toEqual([]);
});

// Windows has no signals to catch.
test.skipIf(process.platform === 'win32')(
  'a mock that is interrupted while it registers still leaves',
  async () => {
    const nacos = closeWithTest(await startFakeNacos());
    const args = ['mock', '--nacos', nacos.url, '--username', nacos.username];
    const { child, result } = startCli(args, { env: { NACOS_PASSWORD: nacos.password } });
    nacos.intercept = ({ method, path }) => {
      if (method === 'POST' && path.endsWith('/instance') && !child.killed) child.kill('SIGINT');
    };
    expect((await result).code).toBe(0);
    expect([...nacos.state.services.values()].flatMap(({ hosts }) => [...hosts.keys()])).toEqual([]);
  },
);

test("a mock removes the card that it registered, and never changes or removes another's", async () => {
  const nacos = closeWithTest(await startFakeNacos());
  const { app, operator, registryId } = await connectTo(nacos);
  const real = await startReplica({ card: { name: 'Real', version: '1.0.0' } });
  await operator.publishAgent(real.card, { servers: [real] });
  const cards = () => JSON.stringify([...nacos.state.agents.values()].map((agent) => [...agent.cards]));
  const before = cards();
  for (const name of ['Real', 'Ours']) {
    const { mockId } = await startMock({
      app,
      card: plainCard(name),
      nacos: { registryId, register: 'a2a' },
    });
    expect(cards() === before).toBe(name === 'Real');
    await app.call('mocks.stop', { mockId });
    expect(cards()).toBe(before);
  }
});

test('Nacos 2 is said to have no A2A registry, and the mock is not left running', async () => {
  const { app, registryId } = await connectTo(closeWithTest(await startFakeNacos({ version: '2.5.1' })));
  await expect(startMock({ app, nacos: { registryId, register: 'a2a' } })).rejects.toThrow(
    'has no A2A registry',
  );
  expect((await app.call('mocks.list'))[0].url).toBeUndefined();
});

test('heartbeats are not recorded as traffic, and coming and going are', async () => {
  const nacos = closeWithTest(await startFakeNacos());
  const { app, registryId } = await connectTo(nacos);
  const recorded = async () => (await app.call('traffic.list', { offset: 0, limit: 1 })).total;
  const { mockId } = await startMock({ app, nacos: { registryId, register: 'service' } });
  const before = await recorded();
  await eventually(() => expect(nacos.requests.at(-1).params.heartBeat).toBe('true'));
  await app.call('mocks.stop', { mockId });
  expect(await recorded()).toBe(before + 1);
});

test('on 3.3 a mock registers each of its bindings, and each is an instance of its own', async () => {
  const { app, registryId, scan } = await connectTo(
    closeWithTest(await startFakeNacos({ version: '3.3.0' })),
  );
  const { url } = await startMock({ app, nacos: { registryId, register: 'a2a' } });
  const [{ instances }] = await scan();
  const { host } = new URL(url);
  expect(instances.map(({ id }) => id)).toEqual([`${host} gRPC`, `${host} HTTP+JSON`, `${host} JSON-RPC`]);
});

const oldCard = legacyCardFor('http://localhost/a2a');
test.each([
  ['1.0', {}, { contextPath: '/app' }, 'nacos-endpoint-404'],
  ['0.3', { card: oldCard }, { contextPath: '/app' }, 'nacos-endpoint-404'],
  ['gateway', { source: { gateway: true } }, { contextPath: '/app' }, 'nacos-endpoint-404'],
  ['0.3', { card: oldCard }, { error: 503 }, 'nacos-health'],
])('a %s mock that no call gets through to is down in a scan', async (_version, kind, faults, rule) => {
  const { app, registryId, scan } = await connectTo(closeWithTest(await startFakeNacos()));
  await startMock({ app, ...kind, faults, nacos: { registryId, register: 'service' } });
  expect(await scan()).toMatchObject([{ health: 'down', findings: [{ rule }] }]);
});
