/** What must hold against any Nacos. It runs on the fake for each version, and on the real server. */
import { describe, expect, test, vi } from 'vitest';
import { closedPort } from '../agents';
import { bytesOnDisk } from '../app';
import { runCli } from '../cli';
import { connectionContract } from './connection-contract';
import { gatewayMetadata, startGateway, startReplica } from './services';
import { connectTo, rulesOf } from './steps';

const eventually = (check) => vi.waitFor(check, { interval: 100 });

/** `server()` gives `{url, consoleUrl, version, username, password}`. */
export function nacosContract(server, { version, loginForAll }) {
  const isV3 = version.startsWith('3');
  const connect = (options?) => connectTo(server(), options);

  connectionContract(server, { isV3, loginForAll });

  describe.each(['admin', 'reader'])('as %s', (as) => {
    test('a scan finds plain services by each kind of metadata, and says which card it used', async () => {
      const { operator, scan } = await connect({ as });
      const start = (name) => startReplica({ card: { name } });
      const [byAgent, byUrl, byCard, silent] = await Promise.all(['A', 'B', 'C', 'Silent'].map(start));
      const cardless = await startReplica({ card: null });
      await operator.register('a', byAgent);
      await operator.describe('a', { agent_url: byAgent.url });
      await operator.register('b', byUrl, { url: byUrl.url }, { clusterName: 'east' });
      await operator.register('c', byCard, { a2a_card_url: '/.well-known/agent-card.json' });
      await operator.register('d', cardless, { agent_card: JSON.stringify({ ...cardless.card, name: 'D' }) });
      await operator.register('e', await startGateway(['e']), gatewayMetadata());
      await operator.register('silent', silent);
      await operator.register('elsewhere', byUrl, { url: byUrl.url }, { groupName: 'OTHER' });

      expect(await scan()).toMatchObject([
        {
          name: 'A',
          cardFrom: 'live',
          health: 'healthy',
          findings: [],
          endpoint: { url: `${byAgent.url}/rpc` },
        },
        { name: 'B', cardFrom: 'live', health: 'healthy', findings: [] },
        { name: 'C', cardFrom: 'live', health: 'healthy', findings: [] },
        { name: 'D', cardFrom: 'registry', health: 'healthy' },
        {
          name: 'e',
          cardFrom: 'metadata',
          tags: ['inventory', 'forecast'],
          endpoint: { version: 'gateway' },
        },
      ]);
      expect(silent.requests).toEqual([]);
      const wider = await scan({ probeAll: true, group: '*' });
      expect(wider.map(({ source }) => source.name).sort()).toEqual([
        'a',
        'b',
        'c',
        'd',
        'e',
        'elsewhere',
        'silent',
      ]);
    });

    test('instances show with their health, weight and metadata, disabled ones too', async () => {
      const { operator, scan } = await connect({ as });
      const [up, off, sick] = await Promise.all([startReplica(), startReplica(), startReplica()]);
      await operator.register('orders', up, { url: '/', zone: 'a' }, { weight: 3 });
      await operator.register('orders', off, { url: '/' }, { enabled: false });
      await operator.register('orders', sick, { url: '/' }, { healthy: false });
      const [entry] = await scan({ names: ['orders'] });
      const at = ({ port }) => entry.instances.find(({ id }) => id === `127.0.0.1:${port}`);
      expect(entry).toMatchObject({ health: 'degraded', seesDisabled: true });
      expect(at(up)).toMatchObject({ healthy: true, enabled: true, weight: 3, metadata: { zone: 'a' } });
      expect([at(off).enabled, at(sick).healthy]).toEqual([false, false]);
    });

    test('a card in the config centre is found, and followed when it changes', async () => {
      const { operator, scan, entries, poll } = await connect({ as });
      const { card } = await startReplica({ card: null });
      await operator.publishConfig('card.json', `\uFEFF${JSON.stringify(card)}`, 'CARDS');
      await eventually(async () => {
        expect(await scan({ configs: ['CARDS@@card.json', 'absent.json'] })).toMatchObject([
          { name: 'absent.json', problem: { code: 'not-found' } },
          { name: card.name, cardFrom: 'registry', health: 'healthy' },
        ]);
      });
      await operator.publishConfig('card.json', JSON.stringify({ ...card, name: 'Renamed' }), 'CARDS');
      await eventually(async () => {
        await poll();
        expect((await entries())[1].name).toBe('Renamed');
      });
    });

    if (isV3) {
      test("the A2A registry gives versions and endpoints, and Nacos's own rewriting is no finding", async () => {
        const { operator, scan, onboard, app } = await connect({ as });
        const extras = {
          version: '2.0.0',
          'x-team': 'sales',
          signatures: [{ protected: 'e30', signature: 'c2ln' }],
        };
        const servers = await Promise.all([startReplica({ card: extras }), startReplica({ card: extras })]);
        const old = await startReplica();
        await operator.publishAgent(old.card, { servers: [old] });
        await operator.publishAgent(servers[0].card, { servers, isNewVersion: true });
        const [entry, ...others] = await eventually(async () => {
          const found = await scan({ group: '*' });
          expect(found[0].versions).toHaveLength(2);
          return found;
        });
        expect(others).toEqual([]);
        expect(entry).toMatchObject({ name: 'Orders 2', cardFrom: 'live', health: 'healthy', findings: [] });
        expect(entry.versions[0]).toEqual({ version: '1.0.0', latest: false, endpoints: [`${old.url}/rpc`] });
        expect(entry.instances.map(({ url }) => url).sort()).toEqual(
          servers.map(({ url }) => `${url}/rpc`).sort(),
        );

        const agentId = await onboard({ names: ['Orders 2'] });
        const answers = [await app.ask(agentId, 'hi'), await app.ask(agentId, 'hi')].map(({ text }) => text);
        expect(answers.sort()).toEqual(servers.map(({ answer }) => answer).sort());
        expect(await app.call('agents.refresh', { agentId })).toEqual({ changed: false });
      });
    }
  });

  if (isV3) {
    test("a stale card is a finding, and a dead agent falls back to the registry's card", async () => {
      const { operator, scan } = await connect();
      const live = await startReplica({ card: { name: 'Live' } });
      const skills = [
        ...live.card.skills,
        { id: 'refund', name: 'Refund', description: 'Refunds.', tags: ['money'] },
      ];
      await operator.publishAgent({ ...live.card, skills });
      await operator.publishAgent({ ...live.card, name: 'Dead', url: `${await closedPort()}/rpc` });
      const [dead, stale] = await eventually(async () => {
        const found = await scan();
        expect(found.map(({ cardFrom }) => cardFrom)).toEqual(['registry', 'live']);
        return found;
      });
      expect(dead).toMatchObject({ health: 'down', problem: { code: 'refused' } });
      expect(stale.findings).toMatchObject([
        { rule: 'nacos-card-stale', level: 'error', message: expect.stringMatching(/refund/i) },
      ]);
    });
  }

  test('each disagreement is a finding that says what to change', async () => {
    const { operator, scan } = await connect();
    const described = { a2a_endpoint: '/rpc', a2a_protocol_version: '0.3.0', capabilities: 'x' };
    const add = async (name, options, metadata = {}) =>
      operator.register(name, await startReplica({ ...options, card: { name, ...options.card } }), {
        ...described,
        ...metadata,
      });
    await add('context', { path: '/shop/rpc' });
    await add('health', { health: { path: '/actuator/health', status: 503, says: 'DOWN' } });
    await operator.register('hung-up', { port: Number(new URL(await closedPort()).port) }, described);
    await add('keys', {}, { capabilities: ' ' });
    await add('replicas', {});
    await add('replicas', { card: { skills: [] } });
    await add('version', {}, { a2a_protocol_version: '1.0' });

    const found = await scan();
    expect(found.map((entry) => [entry.name, rulesOf(entry)])).toEqual([
      ['context', ['nacos-endpoint-404']],
      ['health', ['nacos-health']],
      ['hung-up', ['nacos-health']],
      ['keys', ['nacos-metadata-missing']],
      ['replicas', ['nacos-replicas-differ']],
      ['version', ['nacos-protocol-version']],
    ]);
    expect(found[0].findings[0].fix).toContain('/shop/rpc');
    expect(found[1]).toMatchObject({
      health: 'down',
      findings: [{ message: expect.stringContaining('/actuator/health answers DOWN') }],
    });
    expect(found[5].findings[0].fix).toBe('Register the protocol version as 0.3.');
  });

  test('a gateway is added once however often it restarts, answers, and is seen to leave', async () => {
    const { app, operator, onboard, poll, entries } = await connect();
    const first = await startGateway(['stock']);
    await operator.register('stock', first, gatewayMetadata());
    const agentId = await onboard();
    expect((await app.ask(agentId, 'hi')).text).toContain('stock got "hi"');

    const second = await startGateway(['stock']);
    await first.close();
    await operator.deregister('stock', first);
    await operator.register('stock', second, gatewayMetadata());
    expect(await onboard()).toBe(agentId);
    expect((await app.call('agents.list', { offset: 0, limit: 10 })).total).toBe(1);
    expect((await app.ask(agentId, 'again')).text).toContain('stock got "again"');

    await operator.deregister('stock', second);
    await poll();
    expect(await entries()).toMatchObject([{ agentId, instances: [], health: 'down' }]);
    expect((await app.call('agents.get', { agentId })).reachability).toBe('unreachable');
    await expect(app.send(agentId, 'anyone?')).rejects.toThrow(
      'stock has no healthy, enabled instance in Nacos.',
    );
  });

  if (!loginForAll) {
    test('with no login, a server at its factory default shows what it allows', async () => {
      const { app, operator, scan, check } = await connect({ as: 'nobody' });
      const replica = await startReplica();
      await operator.register('orders', replica, { agent_url: replica.url });
      const hasV1 = /^(2|3\.1)/.test(version);
      expect((await check()).outcome).toBe(hasV1 ? 'ok' : 'login-needed');
      expect(await scan(hasV1 ? {} : { names: ['orders'] })).toMatchObject([
        { cardFrom: 'live', seesDisabled: !isV3 },
      ]);
      const [{ scanProblems }] = await app.call('registries.list');
      expect(scanProblems.map(({ message }) => message)).toEqual(
        isV3 ? [expect.stringContaining('wants a login to list the A2A registry')] : [],
      );
    });
  }

  test('neither the password nor a token reaches the record or the window', async () => {
    const { app, operator, scan, check, draft } = await connect({ as: 'reader' });
    await operator.register('stock', await startGateway(['stock']), gatewayMetadata());
    await check();
    await scan();
    const { items } = await app.call('traffic.list', { offset: 0, limit: 1000 });
    const authorizations = items.flatMap(({ request }) =>
      request.headers.filter(([name]) => /^authorization$/i.test(name)),
    );
    expect(new Set(authorizations.map(([, value]) => value))).toEqual(new Set(['********']));
    await app.close();
    const everything = bytesOnDisk(app.home) + JSON.stringify(app.received);
    expect(everything).toContain('Nacos: log in');
    // A real token is a JWT, and the fake keeps its own.
    for (const secret of [
      draft.password,
      'accessToken',
      'eyJhbGci',
      ...(server().state?.tokens.keys() ?? []),
    ]) {
      expect(everything.includes(secret), secret).toBe(false);
    }
  });

  test('the command line tests and scans', async () => {
    const { operator, draft } = await connect({ as: 'reader' });
    const replica = await startReplica();
    await operator.register('orders', replica, { agent_url: replica.url });
    await operator.register('gone', replica, { agent_url: await closedPort() });
    const run = (verb, password = draft.password) =>
      runCli(
        ['nacos', verb, server().url, '--namespace', draft.namespace, '--username', draft.username, '--json'],
        { env: { NACOS_PASSWORD: password } },
      );
    expect(await run('test')).toMatchObject({ code: 0, json: { ok: true, version: server().version } });
    expect(await run('test', 'not-the-password')).toMatchObject({
      code: 1,
      json: { outcome: 'wrong-password', error: { code: 'unauthorized' } },
    });
    expect(await run('scan')).toMatchObject({
      code: 0,
      json: {
        agents: [
          { name: 'gone', healthy: false, error: { code: 'refused' } },
          { name: 'Orders 2', url: `${replica.url}/rpc`, healthy: true },
        ],
      },
    });
  });
}
