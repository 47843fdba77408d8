import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http2';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startDemoAgent } from '#main/mock/demo';
import { answerIn, cardFor, closedPort, startAgent, startServer } from '../../support/agents';
import { bytesOnDisk, openApp, tempDir } from '../../support/app';

const require = createRequire(import.meta.url);
const secret = 'token-that-must-not-show';
const awkward = `It's "quoted", $(touch pwned) \`touch pwned\` $HOME \\n!\nsecond line 世界`;

/** An agent that wants a key, and one message that has been sent to it. */
async function sentWithKey(location = 'header', name = 'X-Key') {
  const app = openApp();
  const security = {
    securitySchemes: { key: { apiKeySecurityScheme: { location, name } } },
    securityRequirements: [{ schemes: { key: {} } }],
  };
  const agent = await startAgent((_request, reply) => reply.stream(answerIn('Hi')), {
    card: (url) => cardFor(`${url}/rpc`, security),
  });
  const { id: agentId } = await app.add(agent.url);
  await app.call('auth.save', { agentId, origin: agent.url, scheme: 'key', value: secret });
  const [exchangeId] = (await app.ask(agentId, awkward)).exchangeIds;
  return { app, agent, agentId, exchangeId };
}

async function sentToDemo(binding, version) {
  const app = openApp();
  const demo = await startDemoAgent();
  onTestFinished(() => demo.close());
  const { id: agentId } = await app.add(demo.url);
  const { url } = (await app.call('agents.get', { agentId })).card.interfaces.find(
    (each) => each.binding === binding,
  );
  await app.call('agents.configure', {
    agentId,
    settings: { choice: { endpoint: { url, binding, version }, manual: true } },
  });
  return { app, exchangeId: (await app.ask(agentId, 'Original')).exchangeIds[0] };
}

async function resend(app, exchangeId, change = (_draft) => ({})) {
  const draft = await app.call('traffic.draft', { exchangeId });
  const sent = await app.call('traffic.resend', { exchangeId, draft: { ...draft, ...change(draft) } });
  return vi.waitUntil(async () => {
    const exchange = await app.call('traffic.get', sent);
    return exchange.judged && exchange;
  });
}

async function runCopied(app, exchangeId, env = {}, before = '') {
  const cwd = tempDir();
  writeFileSync(join(cwd, 'copied.sh'), before + (await app.call('traffic.command', { exchangeId })));
  const { stdout } = await promisify(execFile)('sh', ['copied.sh'], {
    cwd,
    env: { PATH: process.env.PATH, ...env },
  });
  expect(existsSync(join(cwd, 'pwned'))).toBe(false);
  return stdout;
}

describe.skipIf(process.platform === 'win32')('a copied command, run in a POSIX shell,', () => {
  test.each(['header', 'query'])(
    'repeats a request with quotes, $() and newlines, and a key in the %s',
    async (location) => {
      const { app, agent, exchangeId } = await sentWithKey(location);
      await expect(runCopied(app, exchangeId)).rejects.toThrow('A2A_X_KEY');
      await runCopied(app, exchangeId, { A2A_X_KEY: secret });
      const [original, repeated] = agent
        .calls()
        .map(({ headers: { connection: _own, ...headers }, ...call }) => ({ ...call, headers }));
      expect(repeated).toEqual(original);
      expect(repeated.json.params.message.parts[0].text).toBe(awkward);
      expect(JSON.stringify(app.received)).not.toContain(secret);
    },
  );

  test.each([`@/no/such/file\n${awkward}\n`, 'a\0b\r\n\x1b[2J', 'long '.repeat(40_000)])(
    'repeats the raw body %#',
    async (body) => {
      const { app, agent, exchangeId } = await sentWithKey();
      const { id } = await resend(app, exchangeId, () => ({ body, headers: "X-Note: it's $(touch pwned)" }));
      await runCopied(app, id);
      expect(agent.calls()[2]).toMatchObject({ body, headers: { 'x-note': "it's $(touch pwned)" } });
    },
  );

  test('gives grpcurl the message as JSON, the address and the method', async () => {
    const { app, exchangeId } = await sentToDemo('grpc', '1.0');
    const printed = await runCopied(app, exchangeId, {}, 'grpcurl() { printf "%s\\0" "$@"; }\n');
    const args = printed.split('\0').slice(0, -1);
    expect(JSON.parse(args[args.indexOf('-d') + 1]).message.parts).toEqual([{ text: 'Original' }]);
    expect([args[0], ...args.slice(-2)]).toEqual([
      '-plaintext',
      expect.stringMatching(/^[\w.]+:\d+$/),
      'lf.a2a.v1.A2AService/SendStreamingMessage',
    ]);
    expect(args).not.toContain('-proto=a2a.proto');
    expect(
      await runCopied(app, exchangeId, { A2A_PROTO_DIR: 'my protos' }, 'grpcurl() { printf "%s|" "$@"; }\n'),
    ).toContain('|-import-path=my protos|-proto=a2a.proto|');
  });
});

describe('a resend', () => {
  test.each(['header', 'query'])(
    'goes out malformed as typed, with the key back in the %s and never shown',
    async (location) => {
      const { app, agent, exchangeId } = await sentWithKey(location);
      const resent = await resend(app, exchangeId, () => ({ body: ' {"broken": ' }));
      const [original, call] = agent.calls();
      expect(call).toMatchObject({ body: ' {"broken": ', path: original.path });
      expect(call.headers['x-key'] ?? call.path).toContain(secret);
      expect(call.headers.traceparent).not.toBe(original.headers.traceparent);
      expect(resent.purpose).toMatchObject({ resendOf: exchangeId, label: 'POST' });
      expect(JSON.stringify(app.received) + bytesOnDisk(app.home)).not.toContain(secret);
    },
  );

  test.each(['header', 'query'])('takes no key in the %s to another origin', async (location) => {
    const { app, agent, exchangeId } = await sentWithKey(location);
    const other = await startServer((_request, response) => response.end());
    await expect(
      resend(app, exchangeId, ({ url }) => ({ url: url.replace(agent.url, other.url) })),
    ).rejects.toThrow(`goes only to ${agent.url}`);
    const { id } = await resend(app, exchangeId, () => ({ url: other.url, headers: '' }));
    await expect(resend(app, id, () => ({ headers: 'X-Key: ********' }))).rejects.toThrow();
    await resend(app, id);
    expect(other.requests).toHaveLength(2);
    expect(JSON.stringify(other.requests)).not.toContain(secret);
  });

  test('of a card fetch has the card headers, and not the credentials for calls', async () => {
    const { app, agent, agentId } = await sentWithKey();
    await app.add(agent.url, { cardHeaders: { 'X-Card': 'for-the-card-only' } });
    const { cardExchangeId } = await app.call('agents.get', { agentId });
    const { response } = await resend(app, cardExchangeId);
    const { method, headers } = agent.requests.at(-1);
    expect([response.status, method, headers['x-card'], headers['x-key']]).toEqual([
      200,
      'GET',
      'for-the-card-only',
      undefined,
    ]);
    expect(bytesOnDisk(app.home)).not.toContain('for-the-card-only');
  });

  test("records no webhook's token, typed into the request or listed in the answer", async () => {
    const { app, exchangeId } = await sentToDemo('jsonrpc', '1.0');
    const { agentId } = (await app.call('traffic.get', { exchangeId })).purpose;
    const { taskId } = (
      await app.ask(agentId, 'Work for 60 seconds', { options: { returnImmediately: true } })
    ).reply;
    const { url } = await app.call('receiver.start');
    const calling = (method, params) => () => ({
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
    });
    await resend(
      app,
      exchangeId,
      calling('CreateTaskPushNotificationConfig', { taskId, url, token: secret }),
    );
    const { id } = await resend(app, exchangeId, calling('ListTaskPushNotificationConfigs', { taskId }));
    expect((await app.call('push.list', { agentId, taskId })).configs).toHaveLength(1);
    expect(bytesOnDisk(app.home)).not.toContain(secret);
    await expect(app.call('traffic.draft', { exchangeId: id })).rejects.toThrow('was not recorded');
  });

  test('of a list of push configs is kept out of the record as the original was, and neither is blamed for the mask', async () => {
    const { app, exchangeId } = await sentToDemo('http+json', '1.0');
    const { agentId } = (await app.call('traffic.get', { exchangeId })).purpose;
    const { taskId } = (
      await app.ask(agentId, 'Work for 60 seconds', { options: { returnImmediately: true } })
    ).reply;
    const { url } = await app.call('receiver.start');
    await app.call('push.create', { agentId, taskId, config: { url, token: secret } });
    const listed = await app.call('push.list', { agentId, taskId });
    expect(await resend(app, listed.exchangeId)).toMatchObject({ response: { status: 200 }, findings: [] });
    expect(bytesOnDisk(app.home)).not.toContain(secret);
  });

  test.each(['header', 'query'])(
    'keeps off the disk a key typed over the mask of an oddly named %s',
    async (location) => {
      const { app, agent, exchangeId } = await sentWithKey(location, 'badge');
      const typed = (text) => text.replace(/\*{8}/, 'typed-by-the-user');
      await resend(app, exchangeId, ({ url, headers }) => ({ url: typed(url), headers: typed(headers) }));
      const { headers, path } = agent.calls()[1];
      expect(headers.badge ?? path).toContain('typed-by-the-user');
      expect(bytesOnDisk(app.home)).not.toContain('typed-by-the-user');
    },
  );

  test('leaves out a deleted credential, and keeps a typed one off the disk', async () => {
    const { app, agent, exchangeId } = await sentWithKey();
    await resend(app, exchangeId, () => ({ headers: ' Authorization:  Bearer typed-by-the-user \r\n' }));
    expect(agent.calls()[1].headers).toMatchObject({ authorization: 'Bearer typed-by-the-user' });
    expect(agent.calls()[1].headers).not.toHaveProperty('x-key');
    expect(bytesOnDisk(app.home)).not.toContain('typed-by-the-user');
  });

  test.each(
    ['1.0', '0.3'].flatMap((version) =>
      ['jsonrpc', 'http+json', 'grpc'].map((binding) => [binding, version]),
    ),
  )('is answered and judged on %s %s', async (binding, version) => {
    const { app, exchangeId } = await sentToDemo(binding, version);
    const { id, findings } = await resend(app, exchangeId, ({ body }) => ({
      body: body.replace('Original', 'Edited'),
    }));
    expect(findings).toEqual([]);
    const transcript = await app.call('traffic.transcript', { exchangeId: id });
    expect(transcript).toMatch(/"text": "Edited".*completed/is);
  });

  test('sends gRPC bytes that are no message, and to a method that does not exist', async () => {
    const { app, exchangeId } = await sentToDemo('grpc', '1.0');
    const garbage = { body: '/////w==', encoding: 'base64' };
    await expect(resend(app, exchangeId, () => ({ body: '{' }))).rejects.toThrow('must be a JSON object');
    expect((await resend(app, exchangeId, () => garbage)).grpcStatus.name).toBe('INTERNAL');
    const { id, grpcStatus } = await resend(app, exchangeId, ({ url }) => ({ ...garbage, url: `${url}Not` }));
    expect(grpcStatus.name).toBe('UNIMPLEMENTED');
    expect(await app.call('traffic.draft', { exchangeId: id })).toMatchObject(garbage);
  });
});

test('a HAR of streams, gRPC and failures passes the schema of the format', async () => {
  const ajv = addFormats(new Ajv({ strict: false }));
  ajv.addMetaSchema(require('ajv/dist/refs/json-schema-draft-06.json'));
  ajv.addSchema(Object.values(require('har-schema')));
  const keyed = await sentWithKey('query');
  const url = `${await closedPort()}/a|b?c[]={d}&e=100%`;
  await resend(keyed.app, keyed.exchangeId, () => ({ url }));

  const texts = [
    await keyed.app.call('traffic.har'),
    await (await sentToDemo('grpc', '1.0')).app.call('traffic.har'),
  ];
  for (const text of texts) {
    ajv.validate('har.json#', JSON.parse(text));
    expect(ajv.errors).toBeNull();
    expect(text).not.toContain(secret);
  }
  const [sent, failed] = JSON.parse(texts[0]).log.entries.slice(-2);
  expect(sent.request.postData.text).toBe(keyed.agent.calls()[0].body);
  expect(sent.response.content.text).toContain('TASK_STATE_COMPLETED');
  expect(failed.response).toMatchObject({ status: 0, _error: expect.stringContaining('refused') });
  expect(ajv.validate('har.json#', { log: { version: '1.2' } })).toBe(false);
});

test("a HAR has the HTTP status of a proxy that answers a gRPC call in the agent's place", async () => {
  const proxy = createServer((_request, response) => response.writeHead(502).end());
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const { app, exchangeId } = await sentToDemo('grpc', '1.0');
  await resend(app, exchangeId, ({ url }) => ({ url: url.replace(/:\d+/, `:${proxy.address().port}`) }));

  const { entries } = JSON.parse(await app.call('traffic.har')).log;
  expect(entries.slice(-2).map(({ response }) => response.status)).toEqual([200, 502]);
});
