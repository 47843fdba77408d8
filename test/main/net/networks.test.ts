import { afterEach, describe, expect, it, vi } from 'vitest';
import { paths } from '#main/mock/card';
import { routeTo } from '#main/net/network';
import { closedPort, startServer } from '../../support/agents';
import { bytesOnDisk, openApp } from '../../support/app';
import { startProxy, startSdkAgent } from '../../support/network';
import { base64, createPki } from '../../support/pki';

const pki = createPki();
afterEach(() => vi.unstubAllEnvs());

const trust = (app) => app.call('network.trust', { name: 'ca.pem', base64: base64(pki.ca) });
const useProxy = (app, url, { password = undefined, ...more } = {}) =>
  app.call('network.setProxy', { proxy: { mode: 'manual', url, includesLoopback: true, ...more }, password });

describe.each(['jsonrpc', 'grpc'])('over %s', (binding) => {
  async function ask(app, origin) {
    const endpoint = { url: origin + (binding === 'grpc' ? '' : paths.jsonRpc), binding, version: '1.0' };
    const { candidate } = await app.call('discovery.fromEndpoint', { endpoint });
    const { id } = await app.call('agents.add', { token: candidate.token });
    const turn = await app.ask(id, 'hello');
    const { response } = await app.call('traffic.get', { exchangeId: turn.exchangeIds.at(-1) });
    return { ...turn, tls: response?.tls };
  }

  it('a private CA is named, and works once its file is trusted', async () => {
    const [app, origin] = [openApp(), await startSdkAgent(pki.server)];
    const { problem } = await ask(app, origin);
    expect(problem).toMatchObject({ code: 'tls', message: expect.stringContaining('CN=Test Root CA') });

    await trust(app);
    const { text, tls } = await ask(app, origin);
    expect(text).toContain('hello');
    expect(tls.chain.map(({ subject }) => subject)).toEqual(['CN=agent', 'CN=Test Root CA']);
    expect(tls).toMatchObject({ protocol: 'TLSv1.3', clientCertificateSent: false });
  });

  it.each([
    ['PEM', () => ({ files: [pki.client.key, pki.client.cert].map(base64) })],
    ['PKCS#12', () => ({ files: [base64(pki.client.pkcs12('open sesame'))], passphrase: 'open sesame' })],
  ])('mutual TLS works with a %s certificate, and not without', async (_format, files) => {
    const [app, origin] = [openApp(), await startSdkAgent(pki.mutual)];
    await trust(app);
    expect((await ask(app, origin)).problem.message).toContain('client certificate');

    await app.call('network.addClientCertificate', { address: origin, ...files() });
    expect(await ask(app, origin)).toMatchObject({ phase: 'done', tls: { clientCertificateSent: true } });
  });

  it('a certificate that the server never asked for does not count as sent', async () => {
    const [app, origin] = [openApp(), await startSdkAgent(pki.server)];
    await trust(app);
    const files = [base64(pki.client.cert + pki.client.key)];
    await app.call('network.addClientCertificate', { address: origin, files });
    expect(await ask(app, origin)).toMatchObject({ phase: 'done', tls: { clientCertificateSent: false } });
  });

  it.each([
    ['plain', undefined, undefined],
    ['TLS', pki.server, undefined],
    ['TLS, by a proxy that has TLS too,', pki.server, pki.server],
  ])('a %s call goes through a proxy with a login', async (_kind, tls, proxyTls) => {
    const [app, origin] = [openApp(), await startSdkAgent(tls)];
    const proxy = await startProxy({ login: 'pat:p@ss w0rd-of-the-proxy!', tls: proxyTls });
    await trust(app);
    await useProxy(app, proxy.url);
    expect((await ask(app, origin)).problem).toMatchObject({
      code: 'proxy',
      message: expect.stringContaining('wants a user name'),
    });

    await useProxy(app, proxy.url, { username: 'pat', password: 'p@ss w0rd-of-the-proxy!' });
    expect((await ask(app, origin)).text).toContain('hello');
    expect(proxy.asked.at(-1)).toMatch(tls || binding === 'grpc' ? /^CONNECT/ : /^POST http:/);
    expect(bytesOnDisk(app.home) + JSON.stringify(app.received)).not.toContain('w0rd-of');
  });

  it('a proxy that is down is blamed, and not the agent', async () => {
    const app = openApp();
    await useProxy(app, await closedPort());
    const { problem } = await ask(app, await startSdkAgent());
    expect(problem.message).toMatch(/^The proxy cannot be reached/);
  });
});

it('leaves the name of a host to the proxy, and still checks the certificate against it', async () => {
  const app = openApp();
  const [proxy, server] = [
    await startProxy(),
    await startServer((_, response) => response.end(), { tls: pki.server }),
  ];
  await trust(app);
  await useProxy(app, proxy.url);
  await app.call('discovery.fromUrl', { url: `https://agent.test:${server.port}` });
  expect(server.requests[0].headers.host).toBe(`agent.test:${server.port}`);
});

it('sends nothing to a server whose certificate has expired, unless verification is skipped', async () => {
  const app = openApp();
  const server = await startServer((_, response) => response.end(), { tls: pki.expiredServer() });
  await trust(app);
  expect((await app.call('discovery.fromUrl', { url: server.url })).problem.message).toContain('has expired');
  expect(server.requests).toEqual([]);

  const { attempts } = await app.call('discovery.fromUrl', { url: server.url, skipTlsVerification: true });
  const { response } = await app.call('traffic.get', { exchangeId: attempts[0].exchangeId });
  expect(response.tls.untrusted).toContain('has expired');
});

it("keeps a proxy's password from the next proxy, and out of the preferences when it is pasted", async () => {
  const app = openApp();
  await useProxy(app, 'http://pat:pasted-password@127.0.0.1:3128');
  expect(await app.call('network.status')).toMatchObject({
    hasProxyPassword: true,
    proxy: { username: 'pat' },
  });
  expect(bytesOnDisk(app.home)).not.toContain('pasted-password');
  await useProxy(app, '127.0.0.1:3129', { username: 'pat' });
  expect((await app.call('network.status')).hasProxyPassword).toBe(false);
});

it.each([
  ['a wrong passphrase', () => ({ files: [base64(pki.client.pkcs12('a'))], passphrase: 'b' }), /is wrong/],
  ['no passphrase', () => ({ files: [base64(pki.client.pkcs12('a'))] }), /needs its passphrase/],
  ['no key', () => ({ files: [base64(pki.client.cert)] }), /both/],
  ["another's key", () => ({ files: [pki.client.cert, pki.server.key].map(base64) }), /does not belong/],
  ['some other file', () => ({ files: [base64('hello')] }), /cannot be read/],
])('refuses a client certificate with %s', async (_fault, files, message) => {
  const adding = openApp().call('network.addClientCertificate', { address: '127.0.0.1', ...files() });
  await expect(adding).rejects.toThrow(message);
});

describe('the choice of a proxy', () => {
  const proxyOf = async (url, network = {}) => (await routeTo(network, new URL(url))).proxy?.origin;
  const environment = (variables) => {
    for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
    for (const [name, value] of Object.entries<string>(variables)) vi.stubEnv(name, value);
  };

  it.each([
    ['https://agent.test', 'http://secure.test:3128'],
    ['http://agent.test', 'http://plain.test:8080'],
    ['https://a.corp.test', undefined],
    ['https://notcorp.test', 'http://secure.test:3128'],
    ['http://localhost:9999', undefined],
  ])('follows the environment for %s', async (url, expected) => {
    environment({
      HTTPS_PROXY: 'secure.test:3128',
      http_proxy: 'http://plain.test:8080',
      NO_PROXY: 'corp.test',
    });
    expect(await proxyOf(url)).toBe(expected);
  });

  it('follows the system when the environment names none', async () => {
    environment({});
    const answering = (answer) => proxyOf('https://agent.test', { systemProxy: async () => answer });
    expect(await answering('PROXY pac.test:3128; DIRECT')).toBe('http://pac.test:3128');
    expect(await answering('DIRECT')).toBeUndefined();
    await expect(answering('SOCKS5 pac.test:1080')).rejects.toThrow('not an http or https address');
  });
});
