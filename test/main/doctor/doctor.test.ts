import { networkInterfaces } from 'node:os';
import { Server, ServerCredentials, status } from '@grpc/grpc-js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { connectionSteps, toDiagnosis } from '#main/doctor/steps';
import { startDemoAgent } from '#main/mock/demo';
import { cardFor, closedPort, legacyCardFor, sendJson, startAgent, startServer } from '../../support/agents';
import { openApp } from '../../support/app';
import { runCli } from '../../support/cli';
import { answer, behave, misdirected, privateAuthority, token } from '../../support/field-agents';
import { base64, createPki } from '../../support/pki';

const hasIpv6 = Object.values(networkInterfaces())
  .flat()
  .some(({ address }) => address === '::1');
const causeOf = ({ steps }) => steps.find(({ outcome }) => outcome === 'fail');
const outcomes = ({ steps }) => steps.map(({ name, outcome }) => `${name} ${outcome}`).join(', ');
const offering = (url, protocolBinding, protocolVersion = '1.0') =>
  cardFor(url, { supportedInterfaces: [{ url, protocolBinding, protocolVersion }] });

async function examine(url, app = openApp()) {
  return app.call('doctor.ofAgent', { agentId: (await app.add(url)).id });
}

/** A port that speaks gRPC alone, and knows no task. */
async function grpcOnly(host = '127.0.0.1') {
  const server = new Server();
  const same = (bytes) => bytes;
  const refuse = (_call, done) => done({ code: status.NOT_FOUND, details: 'No such task' });
  server.register('/lf.a2a.v1.A2AService/GetTask', refuse, same, same, 'unary');
  onTestFinished(() => server.forceShutdown());
  const port = await new Promise((resolve) =>
    server.bindAsync(`${host}:0`, ServerCredentials.createInsecure(), (_error, bound) => resolve(bound)),
  );
  return `${host}:${port}`;
}

describe('the doctor', () => {
  it('passes the demo agent on every interface, which names an unknown task alike on each', async () => {
    const demo = await startDemoAgent();
    onTestFinished(() => demo.close());
    const app = openApp();
    const { id: agentId, card } = await app.add(demo.url);
    expect(card.interfaces).toHaveLength(6);
    for (const { url, binding, version } of card.interfaces) {
      const choice = { endpoint: { url, binding, version }, manual: false };
      await app.call('agents.configure', { agentId, settings: { choice } });
      expect(outcomes(await app.call('doctor.ofAgent', { agentId })), `${binding} ${version}`).toBe(
        'dns pass, tcp pass, tls skipped, card pass, address pass, path pass, binding pass, version pass, auth pass',
      );
      expect((await app.ask(agentId, 'hi', { taskId: 'invented' })).problem.reason).toBe('TASK_NOT_FOUND');
    }
  });

  it('stops at the cause', async () => {
    expect(outcomes(await openApp().call('doctor.ofAddress', { url: await closedPort() }))).toMatch(
      /^dns pass, tcp fail(, \w+ skipped){7}$/,
    );
    const unknownName = connectionSteps(new URL('https://agent.test'), { code: 'dns', message: '' }, true);
    expect(outcomes(toDiagnosis(unknownName))).toMatch(/^dns fail(, \w+ skipped){8}$/);
  });

  it('only reads, and sends no credential to an address that it guessed', async () => {
    const { url, origin, requests } =
      await misdirected['sits behind a gateway that routes another path'].start();
    const endpoint = `${origin}/pub/int/?key=${token}`;
    const { json } = await runCli([
      'doctor',
      url,
      '--json',
      '--endpoint',
      endpoint,
      '--header',
      `X-Key: ${token}`,
    ]);
    expect(causeOf(json).name).toBe('path');
    const withToken = requests.filter((request) => JSON.stringify(request).includes(token));
    expect(withToken.map(({ path }) => path)).toEqual([`/pub/int/?key=${token}`]);
    const methods = new Set(requests.map(({ method, json }) => json?.method ?? method));
    expect([...methods].sort()).toEqual(['GET', 'GetTask', 'tasks/get']);
  });

  it("presents the machine's client certificate to the agent's own path alone", async () => {
    const pki = createPki();
    const presented = new Set();
    const { url, requests } = await startAgent(
      ({ path }, { response }) => {
        if (response.socket.authorized) presented.add(path);
        response.writeHead(404).end();
      },
      { tls: { ...pki.mutual, rejectUnauthorized: false } },
    );
    const app = openApp();
    await app.call('network.trust', { name: 'ca.pem', base64: base64(pki.ca) });
    const files = [pki.client.cert, pki.client.key].map(base64);
    await app.call('network.addClientCertificate', { address: url, files });
    expect(causeOf(await examine(url, app)).name).toBe('path');
    expect(requests.map(({ path }) => path)).toContain('/a2a');
    expect([...presented]).toEqual(['/rpc']);
  });

  it('goes past the card of an agent that is not saved, and saves nothing', async () => {
    const app = openApp();
    const { url } = await misdirected['sits behind a gateway that routes another path'].start();
    const [{ endpoint }] = causeOf(await app.call('doctor.ofAddress', { url })).remedies;
    const choice = { endpoint, manual: true };
    expect(outcomes(await app.call('doctor.ofAddress', { url, choice }))).toMatch(/auth pass$/);
    expect((await app.call('agents.list', { offset: 0, limit: 1 })).total).toBe(0);
    expect((await app.ask((await app.add(url, { choice })).id, 'hi')).text).toBe(answer);

    const guarded = await startAgent((_request, { response }) => response.writeHead(401).end());
    const { steps } = await app.call('doctor.ofAddress', { url: guarded.url });
    expect(steps.at(-1)).toMatchObject({ outcome: 'skipped', message: expect.stringContaining('Auth tab') });
  });

  it('stops at auth on a 401, and claims nothing of what lies behind it', async () => {
    const { url } = await startAgent((_request, { response }) => response.writeHead(401).end());
    expect(outcomes(await examine(url))).toMatch(
      /path skipped, binding skipped, version skipped, auth fail$/,
    );
  });

  it('finds the version that an agent really speaks', async () => {
    const diagnosis = await examine((await startAgent(behave, { card: legacyCardFor })).url);
    expect(causeOf(diagnosis)).toMatchObject({
      name: 'version',
      remedies: [{ endpoint: { version: '1.0' } }],
    });
  });

  it('does not condemn an agent that only takes messages', async () => {
    const { url } = await startAgent((_request, reply) => reply.error(-32601, 'Method not found'));
    expect(outcomes(await examine(url))).toMatch(/binding pass, version skipped, auth skipped$/);
  });

  it('finds JSON-RPC on an HTTP/1 port that the card calls gRPC', async () => {
    const { url } = await startAgent(behave, { card: (origin) => offering(origin, 'GRPC') });
    expect(causeOf(await examine(url))).toMatchObject({
      name: 'binding',
      remedies: [{ endpoint: { binding: 'jsonrpc' } }],
    });
  });

  it('finds gRPC on a port that the card calls JSON-RPC', async () => {
    const address = await grpcOnly();
    const { url } = await startAgent(behave, { card: () => cardFor(`http://${address}`) });
    expect(causeOf(await examine(url))).toMatchObject({
      name: 'binding',
      remedies: [{ endpoint: { binding: 'grpc' } }],
    });
  });

  it('offers to call a gRPC port that can serve no card', async () => {
    const address = await grpcOnly();
    const { code, json } = await runCli(['doctor', address, '--json']);
    expect([code > 0, causeOf(json).name]).toEqual([true, 'card']);
    expect(causeOf(json).fix).toContain(`--no-card 'http://${address}/' --binding grpc --protocol 1.0`);
  });

  it('calls a gRPC interface that is written with a scheme and a path', async () => {
    const address = await grpcOnly();
    const { url } = await startAgent(behave, { card: () => offering(`http://${address}/a2a`, 'GRPC') });
    expect(outcomes(await examine(url))).toMatch(/auth pass$/);
  });

  it('finds the endpoint when the card gives the address of one operation', async () => {
    const { url } = await startAgent(
      (request, reply) =>
        request.path === '/agents/a' ? behave(request, reply) : reply.response.writeHead(400).end(),
      { card: (origin) => cardFor(`${origin}/agents/a/v1/message:stream`) },
    );
    expect(causeOf(await examine(url))).toMatchObject({
      name: 'path',
      remedies: [{ label: 'Use /agents/a' }],
    });
  });

  it('looks past a card that has gone only when it was a call that failed', async () => {
    const endpoint = await startAgent(behave);
    const site = await startAgent(behave, { card: () => cardFor(`${endpoint.url}/rpc`) });
    const app = openApp();
    const { id: agentId } = await app.add(site.url);
    await site.close();
    expect(causeOf(await app.call('doctor.ofAgent', { agentId })).name).toBe('tcp');
    expect(outcomes(await app.call('doctor.ofAgent', { agentId, afterCall: true }))).toMatch(
      /card skipped.*auth pass$/,
    );
  });

  it('offers plain HTTP for a port that speaks no TLS', async () => {
    const { url } = await startAgent(behave);
    const diagnosis = await openApp().call('doctor.ofAddress', { url: url.replace('http', 'https') });
    expect(causeOf(diagnosis)).toMatchObject({ name: 'tls', cardUrl: `${url}/` });
  });

  it('can be cancelled', async () => {
    const app = openApp();
    const { url } = await startAgent(() => app.call('jobs.cancel', { jobId: 'job' }));
    const { id: agentId } = await app.add(url);
    await expect(app.call('doctor.ofAgent', { agentId, jobId: 'job' })).rejects.toMatchObject({
      problem: { code: 'cancelled' },
    });
  });
});

describe('an address', () => {
  it('with no scheme may turn out to be TLS', async () => {
    const url = (await privateAuthority()).url.replace('https://', '');
    const app = openApp();
    expect(causeOf(await app.call('doctor.ofAddress', { url }))).toMatchObject({ name: 'tls', code: 'tls' });
    const { id } = await app.add(url, { skipTlsVerification: true });
    expect((await app.ask(id, 'hi')).text).toBe(answer);
  });

  it.skipIf(!hasIpv6)('may be an IPv6 literal, on HTTP and on gRPC', async () => {
    const app = openApp();
    const { url } = await startAgent(behave, { host: '::1' });
    expect((await app.ask((await app.add(url.replace('http://', ''))).id, 'hi')).text).toBe(answer);
    const card = offering(await grpcOnly('[::1]'), 'GRPC');
    const site = await startServer((_request, response) => sendJson(response, card), { host: '::1' });
    expect(outcomes(await examine(site.url, app))).toMatch(/auth pass$/);
  });
});

it('a file that crashes a 0.3 REST agent is named as the likely cause, with JSON-RPC on offer', async () => {
  const card = (origin) =>
    legacyCardFor(origin, {
      preferredTransport: 'HTTP+JSON',
      additionalInterfaces: [{ url: `${origin}/rpc`, transport: 'JSONRPC' }],
    });
  const { url } = await startAgent(
    (_request, { response }) => sendJson(response, { message: 'unknown exception' }, 500),
    { card },
  );
  const app = openApp();
  const { id } = await app.add(url);
  expect((await app.ask(id, '', { parts: [{ kind: 'file', base64: '/wA=' }] })).problem).toMatchObject({
    hint: expect.stringContaining('base64 text'),
    remedies: [{ endpoint: { url: `${url}/rpc`, binding: 'jsonrpc' } }],
  });
  expect((await app.ask(id, 'hi')).problem.remedies).toBeUndefined();
});
