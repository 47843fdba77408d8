import { createServer } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { paths } from '#main/mock/card';
import { cardFor, sendJson, startServer } from '../../../support/agents';
import { openApp } from '../../../support/app';
import { listenForTest } from '../../../support/listen';
import { startProxy, startSdkAgent } from '../../../support/network';
import { base64, createPki } from '../../../support/pki';
import { schemes, securedBy } from '../../../support/secured';
import { bent, checkAt } from './setup';

const pki = createPki();
const trust = (app) => app.call('network.trust', { name: 'ca.pem', base64: base64(pki.ca) });

describe('an agent that declares mutual TLS', () => {
  const files = [base64(pki.client.cert + pki.client.key)];

  async function behindTls(tls) {
    const origin = await startSdkAgent(tls);
    const supportedInterfaces = [
      ['JSONRPC', paths.jsonRpc],
      ['HTTP+JSON', paths.rest],
      ['GRPC', ''],
    ].map(([protocolBinding, path]) => ({ url: origin + path, protocolBinding, protocolVersion: '1.0' }));
    const card = () => ({ ...securedBy([['mtls']], { mtls: schemes.mtls }), supportedInterfaces });
    const { app, agentId, check } = await bent(() => {}, { card });
    await trust(app);
    const saveCertificate = () => app.call('auth.saveCertificate', { agentId, origin, files });
    return { app, origin, check, saveCertificate };
  }
  const outcomes = ({ cells }, id) => cells.filter(({ rule }) => rule === id).map(({ outcome }) => outcome);
  const thrice = (outcome) => [outcome, outcome, outcome];

  test('fails nothing with its certificate, on all three bindings', async () => {
    const { check, saveCertificate } = await behindTls(pki.mutual);
    await saveCertificate();
    const run = await check({ allowTasks: true });
    expect(run.cells.filter(({ outcome }) => outcome === 'fail')).toEqual([]);
    for (const id of ['auth-enforced', 'send-basic', 'subscribe-live'])
      expect(outcomes(run, id), id).toEqual(thrice('pass'));
  });

  test('gives one failure without a certificate, which names it', async () => {
    const run = await (await behindTls(pki.mutual)).check();
    expect(run.failed).toEqual(['iface-answers']);
    expect(run.cells.find(({ outcome }) => outcome === 'fail').reason).toMatch('certificate');
    expect(outcomes(run, 'task-not-found')).toEqual(thrice('skipped'));
  });

  test('fails auth-enforced if it serves a caller with no certificate', async () => {
    const { check, saveCertificate } = await behindTls({ ...pki.mutual, rejectUnauthorized: false });
    await saveCertificate();
    expect((await check()).failed).toEqual(thrice('auth-enforced'));
  });

  test("is not accused of that when the machine's certificate goes with every request", async () => {
    const { app, origin, check } = await behindTls(pki.mutual);
    await app.call('network.addClientCertificate', { address: origin, files });
    const run = await check();
    expect(run.failed).toEqual([]);
    expect(outcomes(run, 'auth-enforced')).toEqual(thrice('skipped'));
  });
});

describe('the redirect from HTTP to HTTPS', () => {
  const named = ({ url }) => url.replace('127.0.0.1', 'agent.test');
  const serveCard = (request, response, origin) =>
    request.path.endsWith('agent-card.json')
      ? sendJson(response, cardFor(`${origin}/rpc`))
      : sendJson(response, {}, 404);

  async function discoveryAt(url, own = undefined) {
    const [app, proxy] = [openApp(), own ?? (await startProxy())];
    await trust(app);
    await app.call('network.setProxy', { proxy: { mode: 'manual', url: proxy.url } });
    return { ...(await (await checkAt(url, {}, app)).check()).cell('card-discovery'), asked: proxy.asked };
  }

  test('is noted when a public address lacks it, and not asked of a local one', async () => {
    const plain = await startServer(serveCard);
    expect((await discoveryAt(named(plain))).findings).toMatchObject([
      { level: 'info', message: expect.stringContaining('does not redirect to HTTPS') },
    ]);
    expect((await discoveryAt(plain.url)).findings).toEqual([]);
  });

  test('passes when it is there, and is not looked for beside an unusual port', async () => {
    const secure = await startServer(serveCard, { tls: pki.server });
    const plain = await startServer(({ path }, response) =>
      response.writeHead(301, { location: named(secure) + path }).end(),
    );
    const redirected = await discoveryAt(named(plain));
    expect([redirected.outcome, redirected.findings, redirected.reason]).toEqual(['pass', [], undefined]);

    const direct = await discoveryAt(named(secure));
    expect(direct).toMatchObject({ outcome: 'pass', reason: expect.stringContaining('HTTP was not tried') });
    expect(new Set(direct.asked)).toEqual(new Set([`CONNECT agent.test:${secure.port}`]));
  });

  /** A proxy plays both usual ports of agent.test. The agent answers no call until `plain` lets it. */
  async function onUsualPorts(plain) {
    let release = () => {};
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    const secure = await startServer(
      async (request, response) => {
        if (request.path === '/moved') return response.end('Here', release);
        if (request.method === 'GET') return serveCard(request, response, 'https://agent.test');
        await released;
        const error = { code: -32001, message: 'No such task.' };
        sendJson(response, { jsonrpc: '2.0', id: request.json?.id ?? null, error });
      },
      { tls: pki.server },
    );
    const asked = [];
    const proxy = createServer(({ url, headers }, response) => {
      asked.push({ url, authorization: headers.authorization });
      plain(response, release);
    });
    proxy.on('connect', (_request, socket) => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      pipeline(socket, connect(secure.port, '127.0.0.1'), socket, () => {});
    });
    const url = `http://127.0.0.1:${await listenForTest(proxy)}`;
    return discoveryAt('https://me:secret@agent.test/team/.well-known/agent-card.json', {
      url,
      asked,
    });
  }

  test('is looked for on port 80 of an HTTPS host, which is told no secret', async () => {
    const cell = await onUsualPorts((response, release) => response.end('Welcome', release));
    expect(cell.findings).toMatchObject([
      { level: 'info', message: expect.stringContaining('not redirect') },
    ]);
    expect(cell.asked).toEqual([{ url: 'http://agent.test/.well-known/agent-card.json' }]);
  });

  test('passes when port 80 redirects', async () => {
    const cell = await onUsualPorts((response) =>
      response.writeHead(301, { location: 'https://agent.test/moved' }).end(),
    );
    expect([cell.outcome, cell.findings, cell.reason]).toEqual(['pass', [], undefined]);
  });

  test('is said to be unseen when port 80 is silent', async () => {
    const cell = await onUsualPorts((_response, release) => release());
    expect([cell.findings, cell.reason]).toEqual([[], expect.stringContaining('no answer during the run')]);
  });
});
