import { describe, expect, test } from 'vitest';
import { MockCard, plainCard } from '#main/mock/card';
import { readCard } from '#shared/card/read';
import { validateCard } from '#shared/card/validate';
import { cardFor, legacyCardFor } from '../../support/agents';
import { call, current, hello, post, rpc, startMock } from '../../support/mocks';

const far = 'https://agent.example';
const at = (path, protocolBinding, protocolVersion, more = {}) => ({
  url: far + path,
  protocolBinding,
  protocolVersion,
  ...more,
});
const fetchCard = async (url, headers = {}) =>
  (await fetch(`${url}/.well-known/agent-card.json`, { headers })).json();

const cards = {
  'every interface': plainCard('Plain'),
  tenants: cardFor('', {
    supportedInterfaces: ['JSONRPC', 'HTTP+JSON', 'GRPC'].map((binding, index) =>
      at(`/api/${index}`, binding, '1.0', { tenant: 'acme' }),
    ),
  }),
  '0.3 at the root': legacyCardFor(`${far}/`, {
    additionalInterfaces: [
      { url: 'https://rest.example/', transport: 'HTTP+JSON' },
      { url: 'grpc.example:443', transport: 'GRPC' },
    ],
  }),
  '0.2': legacyCardFor(`${far}/a2a?key=1`, { protocolVersion: '0.2.5' }),
  '0.1': legacyCardFor(`${far}/a2a/`, { protocolVersion: '0.1.0' }),
  'no address': { name: 'Bare', capabilities: { streaming: true } },
};

test.each(Object.entries(cards))(
  'a mock of a card with %s echoes on each interface, with no finding',
  async (_name, card) => {
    const mock = await startMock({ card });
    expect(mock.endpoints.length).toBe(Math.max(readCard(card).interfaces.length, 1));
    for (const endpoint of mock.endpoints) {
      await mock.use(endpoint);
      for (const stream of [true, false]) {
        const turn = await mock.ask('Hello there', { options: { stream } });
        expect([endpoint, turn.problem, turn.text, turn.findings]).toEqual([
          endpoint,
          undefined,
          'You said: Hello there',
          [],
        ]);
      }
    }
    expect((await mock.requests()).flatMap(({ findings }) => findings)).toEqual([]);
  },
);

test('the card keeps every field but its addresses and its signatures', async () => {
  const kept = cardFor(`${far}/v1/rpc?x=1`, { 'x-team': { a: [1] }, documentationUrl: `${far}/docs` });
  const { url } = await startMock({
    card: { ...kept, signatures: [{ protected: 'e30', signature: 'c2ln' }] },
  });
  const [first] = kept.supportedInterfaces;
  expect(await fetchCard(url)).toEqual({
    ...kept,
    supportedInterfaces: [{ ...first, url: `${url}/v1/rpc?x=1` }],
  });
});

test('an interface that cannot be served is named, and does not lead to the real agent', () => {
  const card = new MockCard(cardFor('', { supportedInterfaces: [at('/ws', 'WEBSOCKET', '1.0')] }));
  expect(card.notices).toEqual([
    'A mock does not speak WEBSOCKET 1.0.',
    expect.stringContaining('JSON-RPC was added'),
  ]);
  expect(JSON.stringify(card.at('here:1'))).not.toContain('agent.example');
});

test('what the card does not declare is not served', async () => {
  const mock = await startMock({ card: cardFor(`${far}/rpc`, { capabilities: {} }) });
  const code = async (...args) => (await rpc(`${mock.url}/rpc`, ...args)).error.code;
  expect(await code('message/send', {}, {})).toBe(-32009);
  expect(await code('SendStreamingMessage', { message: hello })).toBe(-32004);
  expect(await code('CreateTaskPushNotificationConfig', { taskId: 't', url: mock.url })).toBe(-32003);
  expect(await code('GetExtendedAgentCard', {})).toBe(-32004);
  expect(await code('SendMessage', { message: hello, tenant: 'other' })).toBe(-32602);
  expect((await post(`${mock.url}/rpc/message:send`, { message: hello }, current)).status).toBe(404);
  await mock.use({ url: mock.url, binding: 'grpc', version: '1.0' });
  expect((await mock.ask('Hello')).problem.reason).toBe('METHOD_NOT_FOUND');
});

test('a required extension is demanded', async () => {
  const uri = 'https://example.org/ext/v1';
  const { url } = await startMock({
    card: cardFor(far, { capabilities: { extensions: [{ uri, required: true }] } }),
  });
  expect((await rpc(url, 'SendMessage', { message: hello })).error.code).toBe(-32008);
  const response = await post(url, call('SendMessage', { message: hello }), {
    ...current,
    'A2A-Extensions': uri,
  });
  expect(response.headers.get('a2a-extensions')).toBe(uri);
});

test('0.1 keeps the id that the client chose, and one push config for it', async () => {
  const card = { ...cards['0.1'], capabilities: { pushNotifications: true } };
  const { url } = await startMock({
    card,
    replies: [{ when: 'ask', state: 'input-required', text: 'Which?' }],
  });
  const send = (text) =>
    rpc(
      `${url}/a2a`,
      'tasks/send',
      { id: 'mine', sessionId: 's', message: { role: 'user', parts: [{ type: 'text', text }] } },
      {},
    );
  expect((await send('ask')).result).toMatchObject({
    id: 'mine',
    sessionId: 's',
    status: { state: 'input-required' },
  });
  expect((await send('this')).result.artifacts).toMatchObject([
    { index: 0, parts: [{ type: 'text' }, {}, {}] },
  ]);
  const config = { id: 'mine', pushNotificationConfig: { url: `${url}/hook` } };
  expect((await rpc(`${url}/a2a`, 'tasks/pushNotification/set', config, {})).result).toEqual(config);
  expect((await rpc(`${url}/a2a`, 'tasks/pushNotification/get', { id: 'mine' }, {})).result).toEqual(config);
});

describe('a card that declares auth', () => {
  const card = plainCard('Guarded', {
    capabilities: { extendedAgentCard: true },
    securitySchemes: {
      key: { apiKeySecurityScheme: { location: 'header', name: 'X-Pass' } },
      basic: { httpAuthSecurityScheme: { scheme: 'basic' } },
      oauth: {
        oauth2SecurityScheme: {
          flows: { clientCredentials: { tokenUrl: `${far}/token`, scopes: { read: 'Reads.' } } },
        },
      },
    },
    securityRequirements: [
      { schemes: { key: {} } },
      { schemes: { basic: {} } },
      { schemes: { oauth: { list: ['read'] } } },
    ],
  });

  test('refuses a call with no credential on every interface', async () => {
    const mock = await startMock({ card });
    for (const endpoint of mock.endpoints) {
      await mock.use(endpoint);
      const { problem, findings } = await mock.ask('Hello');
      expect([problem.code, findings]).toEqual(['unauthorized', []]);
    }
  });

  test('takes its own credential in any declared scheme, and others only when told to', async () => {
    const mock = await startMock({ card });
    const statusWith = async (headers) =>
      (await fetch(`${mock.url}/a2a/rest/tasks`, { headers: { ...current, ...headers } })).status;
    expect(await statusWith({ 'X-Pass': 'mock-credential' })).toBe(200);
    expect(await statusWith({ Authorization: `Basic ${btoa('anyone:mock-credential')}` })).toBe(200);
    expect(await statusWith({ Authorization: 'Bearer mock-credential' })).toBe(200);
    expect(await statusWith({ Authorization: 'Bearer made-up' })).toBe(401);
    await mock.configure({ anyCredential: true });
    expect([await statusWith({ Authorization: 'Bearer made-up' }), await statusWith({})]).toEqual([200, 401]);
  });

  test('is translated for 0.3 clients, and is its own extended card', async () => {
    const { url } = await startMock({ card });
    const legacy = await fetchCard(url);
    expect(legacy.securitySchemes.key).toEqual({ type: 'apiKey', in: 'header', name: 'X-Pass' });
    expect(legacy.security).toEqual([{ key: [] }, { basic: [] }, { oauth: ['read'] }]);
    expect(validateCard(JSON.stringify(legacy)).filter(({ level }) => level !== 'info')).toEqual([]);
    const { result } = await rpc(
      `${url}/a2a/jsonrpc`,
      'GetExtendedAgentCard',
      {},
      { ...current, 'X-Pass': 'mock-credential' },
    );
    expect(result).toEqual(await fetchCard(url, current));
  });
});
