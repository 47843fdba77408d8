import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, onTestFinished } from 'vitest';
import { closeServers, events } from '../../support/agents';
import { tempDir } from '../../support/app';
import { runCli } from '../../support/cli';
import { startProxy } from '../../support/network';
import { clientSecret, startProvider } from '../../support/oidc';
import { createPki } from '../../support/pki';
import { securedBy, startSecuredAgent } from '../../support/secured';

afterEach(closeServers);

function fileWith(content) {
  const path = join(tempDir(), 'file');
  writeFileSync(path, content);
  return path;
}

it('reads secrets from variables and files, and masks their echo', async () => {
  const agent = await startSecuredAgent(securedBy([['bearer', 'header']]), ({ headers }, reply) =>
    reply.result(events.message(headers['x-key'])),
  );
  const key = fileWith('\uFEFFkey-from-a-file\r\n');
  const options = [
    '--auth',
    'bearer=env:TOKEN',
    '--auth',
    `header=file:${key}`,
    '--header',
    'X-Own: env:OWN',
    '--card-header',
    'X-Card: env:OWN',
  ];
  const { stdout } = await runCli(['send', agent.url, 'hello', ...options], {
    env: { TOKEN: 'Bearer t1', OWN: 'own' },
  });
  expect(stdout).toBe('***************\n');
  expect(agent.requests[0].headers['x-card']).toBe('own');
  expect(agent.calls()[0].headers).toMatchObject({
    authorization: 'Bearer t1',
    'x-key': 'key-from-a-file',
    'x-own': 'own',
  });
});

it.each([
  ['ghost=x', 2, 'does not declare a scheme named "ghost"'],
  ['bearer=env:NOT_SET', 2, 'The variable NOT_SET has no value'],
  ['a-token-alone', 2, 'is written SCHEME=env:VARIABLE'],
  ['bearer=x', 1, 'needs "header" together with bearer'],
])('refuses --auth %s, and sends nothing', async (value, exit, message) => {
  const agent = await startSecuredAgent(securedBy([['bearer', 'header']]));
  expect(await runCli(['send', agent.url, 'hello', '--auth', value])).toMatchObject({
    code: exit,
    stderr: expect.stringContaining(message),
  });
  expect(agent.calls()).toEqual([]);
});

it("exchanges an OAuth client's secret for a token", async () => {
  const provider = await startProvider();
  onTestFinished(provider.close);
  const sso = { openIdConnectSecurityScheme: { openIdConnectUrl: provider.discoveryUrl } };
  const agent = await startSecuredAgent(securedBy([['sso']], { sso }));
  await runCli(['send', agent.url, 'hello', '--client-id', 'machine', '--auth', 'sso=env:SECRET'], {
    env: { SECRET: clientSecret },
  });
  expect(await provider.accepts(agent.calls()[0].headers.authorization)).toBe(true);
});

it('reaches a mutual TLS agent with a private CA through the proxy of the environment', async () => {
  const [pki, proxy] = [createPki(), await startProxy({ login: 'pat:p@ss' })];
  const agent = await startSecuredAgent({}, undefined, { tls: pki.mutual });
  const address = proxy.url.replace('//', '//pat:p%40ss@');
  const env = { HTTPS_PROXY: address, https_proxy: address, NO_PROXY: '', no_proxy: '', PASS: 'pw' };
  const card = (...options) => runCli(['card', `https://agent.test:${agent.port}`, ...options], { env });
  expect((await card()).stderr).toMatch(/CN=Test Root CA[\s\S]*--ca FILE/);

  const ca = ['--ca', fileWith(pki.ca)];
  expect(
    (await card(...ca, '--cert', fileWith(pki.client.cert), '--cert-key', fileWith(pki.client.key))).code,
  ).toBe(0);
  expect(
    (await card(...ca, '--cert', fileWith(pki.client.pkcs12('pw')), '--passphrase', 'env:PASS')).code,
  ).toBe(0);
});

it('warns before a credential goes in clear to an address that is not local', async () => {
  const [agent, proxy] = [await startSecuredAgent(securedBy([['bearer']])), await startProxy()];
  const send = (url) =>
    runCli(['send', agent.url, 'hello', '--auth', 'bearer=t', '--endpoint', url, '--proxy', proxy.url]);
  expect((await send(`http://agent.test:${agent.port}/rpc`)).stderr).toContain('is not encrypted');
  expect((await send(`${agent.url}/rpc`)).stderr).not.toContain('is not encrypted');
  expect(agent.calls()).toHaveLength(2);
});
