import { createServer } from 'node:http2';
import { UnsecuredJWT } from 'jose';
import { describe, expect, it } from 'vitest';
import { memoryKeychain } from '#main/auth/keychain';
import { cardFor, events, legacyCardFor, sendJson, startAgent, startServer } from '../../support/agents';
import { openApp } from '../../support/app';
import { listenForTest } from '../../support/listen';
import { base64, createPki } from '../../support/pki';
import { authFor, schemes, securedBy, startSecuredAgent } from '../../support/secured';

async function setUp(security, script?, app = openApp()) {
  const agent = await startSecuredAgent(security, script);
  return { app, agent, auth: await authFor(app, agent.url), lastHeaders: () => agent.calls().at(-1).headers };
}

/** Turns every call away, and keeps its path and headers. */
async function startRefuser(binding) {
  if (binding !== 'GRPC')
    return startServer((_request, response) =>
      response.writeHead(401, { 'www-authenticate': 'Bearer scope="orders"' }).end(),
    );
  const requests = [];
  const server = createServer().on('stream', (stream, headers) => {
    requests.push({ path: headers[':path'], headers });
    const status = {
      'content-type': 'application/grpc',
      'grpc-status': 16,
      'www-authenticate': 'Bearer scope="orders"',
    };
    stream
      .on('error', () => {})
      .resume()
      .respond(status, { endStream: true });
  });
  const port = await listenForTest(server);
  return { url: `http://127.0.0.1:${port}`, requests };
}

describe.each(['JSONRPC', 'HTTP+JSON', 'GRPC'])('on %s', (protocolBinding) => {
  it('each scheme goes where the card says, and a refusal names it and the challenge', async () => {
    const server = await startRefuser(protocolBinding);
    const supportedInterfaces = [{ url: server.url, protocolBinding, protocolVersion: '1.0' }];
    const { auth } = await setUp({
      ...securedBy([['bearer', 'header', 'query', 'cookie'], ['basic']]),
      supportedInterfaces,
    });
    expect((await auth.ask()).problem.hint).toBe(
      'No credentials were sent. It asks for: Bearer scope="orders"',
    );

    for (const [scheme, value] of Object.entries({
      bearer: ' bearer Bearer t1\n',
      header: 'h1',
      query: 'q 1',
      cookie: 'c1',
    })) {
      await auth.save(scheme, value);
    }
    await auth.call('auth.saveHeaders', { headers: { Cookie: 'theme=dark', 'X-Tenant': '1' } });
    expect((await auth.ask()).problem.hint).toContain(
      'Sent: bearer (HTTP Bearer), header (API key in the header X-Key)',
    );
    const { path, headers } = server.requests.at(-1);
    expect(headers).toMatchObject({
      authorization: 'Bearer t1',
      'x-key': 'h1',
      cookie: 'session=c1; theme=dark',
      'x-tenant': '1',
    });
    expect(headers.k ?? new URL(path, server.url).searchParams.get('k')).toBe('q 1');

    await auth.save('basic', 'pä:ss', 'pat');
    await auth.call('auth.choose', { requirement: ['basic'] });
    await auth.ask();
    expect(server.requests.at(-1).headers.authorization).toBe(`Basic ${base64('pat:pä:ss')}`);
    expect(server.requests.at(-1).headers['x-key']).toBeUndefined();
  });
});

it.each([
  ['0.3', { securitySchemes: { Bearer: { type: 'http', scheme: 'Bearer' } }, security: [{ Bearer: [] }] }],
  ['0.1', { protocolVersion: undefined, authentication: { schemes: ['Bearer'] } }],
])('fills the scheme of a %s card', async (_version, fields) => {
  const agent = await startAgent((_request, reply) => reply.error(-32603, 'No.'), {
    card: (url) => legacyCardFor(`${url}/rpc`, fields),
  });
  const auth = await authFor(openApp(), agent.url);
  await auth.save('Bearer', 'token');
  await auth.ask();
  expect(agent.calls()[0].headers.authorization).toBe('Bearer token');
});

it('sends nothing while a requirement is half filled, and nothing saved when the user picks none', async () => {
  const { agent, auth, lastHeaders } = await setUp(securedBy([['bearer', 'header']]));
  await auth.save('bearer', 'token');
  await expect(auth.ask()).rejects.toThrow('needs "header" together with bearer');
  expect(agent.calls()).toEqual([]);
  await auth.call('auth.choose', { requirement: [] });
  await auth.ask();
  expect(lastHeaders().authorization).toBeUndefined();
});

it('refuses by name a scheme that the card does not declare', async () => {
  const { auth } = await setUp(securedBy([['ghost']]));
  await expect(auth.save('ghost', 'x')).rejects.toThrow('does not declare a scheme named "ghost"');
  await expect(auth.call('auth.choose', { requirement: ['ghost'] })).rejects.toThrow('"ghost"');
});

it('sends a scheme that no requirement of the card names, as a skill may need it', async () => {
  const { auth, lastHeaders } = await setUp(securedBy([['bearer']]));
  await auth.save('bearer', 'token');
  await auth.save('header', 'key');
  await auth.ask();
  expect(lastHeaders()).toMatchObject({ authorization: 'Bearer token', 'x-key': 'key' });
});

it.each(['', 'Bearer ', 'two\nlines'])('refuses the token %j', async (value) => {
  const { auth } = await setUp(securedBy([['bearer']]));
  await expect(auth.save('bearer', value)).rejects.toThrow(/is empty|line break/);
});

it("shows a JWT's expiry and scopes", async () => {
  const { auth } = await setUp(securedBy([['bearer']]));
  await auth.save('bearer', new UnsecuredJWT({ scope: 'read write', exp: 2_000_000_000 }).encode());
  expect((await auth.status()).saved[0].token).toEqual({
    expiresAt: 2e12,
    scopes: ['read', 'write'],
    renews: false,
  });
});

it('presents the certificate of a mutual TLS scheme', async () => {
  const [app, pki] = [openApp(), createPki()];
  const server = await startSecuredAgent({}, undefined, { tls: pki.mutual });
  await app.call('network.trust', { name: 'ca.pem', base64: base64(pki.ca) });
  const { supportedInterfaces } = cardFor(`${server.url}/rpc`);
  const { auth } = await setUp({ ...securedBy([['mtls']]), supportedInterfaces }, undefined, app);
  expect((await auth.ask()).problem.code).toBe('tls');
  await auth.call('auth.saveCertificate', { files: [base64(pki.client.pkcs12('pw'))], passphrase: 'pw' });
  expect((await auth.ask()).text).toBe('Done.');
  expect((await auth.status()).saved[0].certificate.subject).toBe('CN=test client');
});

it('uses credentials for the card only when the user chooses', async () => {
  const { agent, auth } = await setUp(securedBy([['bearer']]));
  await auth.save('bearer', 'token');
  await auth.call('agents.refresh');
  expect(agent.requests.at(-1).headers.authorization).toBeUndefined();
  await auth.call('auth.useForCard', { forCard: true });
  await auth.call('agents.refresh');
  expect(agent.requests.at(-1).headers.authorization).toBe('Bearer token');
});

it('fetches the extended card, and says what it adds', async () => {
  const security = securedBy([['bearer']]);
  const { auth } = await setUp(security, ({ headers }, reply) => {
    if (!headers.authorization) return sendJson(reply.response, {}, 401);
    const card = cardFor(`http://${headers.host}/rpc`, security);
    reply.result({ ...card, skills: [...card.skills, { ...card.skills[0], id: 'refund', name: 'Refund' }] });
  });
  await expect(auth.call('auth.extendedCard')).rejects.toThrow('401');
  await auth.save('bearer', 'token');
  expect((await auth.call('auth.extendedCard')).changes).toMatchObject([
    { impact: 'compatible', pointer: '/skills/1' },
  ]);
});

it('leaves short values and user names in a reply', async () => {
  const { auth } = await setUp(securedBy([['basic', 'header']]), (_request, reply) =>
    reply.result(events.message('patricia.smith has 42 abc')),
  );
  await auth.save('basic', 'abc', 'patricia.smith');
  await auth.save('header', '42');
  expect((await auth.ask()).text).toBe('patricia.smith has 42 abc');
});

it('lists what another machine lacks, and removes the secrets with their agent', async () => {
  const { app, auth } = await setUp(securedBy([['bearer']], { bearer: schemes.bearer }));
  await auth.save('bearer', 'token');
  expect(await app.call('auth.needed')).toEqual([]);
  await app.close();

  const elsewhere = openApp({ home: app.home, keychain: memoryKeychain('Another machine.') });
  expect(await elsewhere.call('auth.needed')).toMatchObject([
    { agentName: 'Test agent', slot: 'scheme:bearer' },
  ]);
  await expect(elsewhere.ask(auth.agentId, 'hello')).rejects.toThrow('keychain has nothing for "bearer"');
  await elsewhere.close();

  await openApp({ home: app.home, keychain: app.keychain }).call('agents.remove', { agentId: auth.agentId });
  expect(await app.keychain.get(auth.agentId)).toBeUndefined();
});
