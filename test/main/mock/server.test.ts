import { once } from 'node:events';
import { get } from 'node:http';
import { afterAll, expect, test, vi } from 'vitest';
import { startDemoAgent } from '#main/mock/demo';
import { validateCard } from '#shared/card/validate';
import { connect, http, interfaces } from '../../support/mock-wire';

const agent = await startDemoAgent();
const cardUrl = `${agent.url}/.well-known/agent-card.json`;
const port = Number(new URL(agent.url).port);
afterAll(() => agent.close());

/** Unlike fetch, node:http sends the Host and cache headers that it is given and no others. */
async function statusWith(headers) {
  const [response] = await once(get(cardUrl, { headers, agent: false }), 'response');
  return response.resume().statusCode;
}

// First, so that no idle socket of another test is in the count.
test('closing in the middle of streams leaves no socket or timer, and frees the port', async () => {
  const open = () => process.getActiveResourcesInfo().filter((name) => /TCP|Timeout/.test(name)).length;
  const before = open();
  const busy = await startDemoAgent();
  const streams = interfaces.map((target) => connect(busy.url, target).stream('Work for 600 seconds'));
  await Promise.all(streams.map((stream) => stream.next()));
  await busy.close();
  await Promise.allSettled(streams.map((stream) => stream.return()));
  // The wait's own two timers are in the count.
  await vi.waitFor(() => expect(open()).toBeLessThanOrEqual(before + 2));
  await (await startDemoAgent({ port: Number(new URL(busy.url).port) })).close();
});

test('the card lists six interfaces, with JSON-RPC 1.0 first', async () => {
  const card = await (await http(cardUrl)).json();
  expect(card.name).toBe('Demo agent');
  expect(card.supportedInterfaces).toMatchObject(
    interfaces.map(({ version, binding }) => ({ protocolVersion: version, protocolBinding: binding })),
  );
});

test('a caller that names no version gets a 0.3 card', async () => {
  const card = await (await fetch(cardUrl)).json();
  expect(card.protocolVersion).toBe('0.3.0');
  expect(card.additionalInterfaces[0]).toEqual({ url: card.url, transport: card.preferredTransport });
});

test.each(['1.0', '0.3'])('the %s card has no error or warning', async (version) => {
  const findings = validateCard(await (await http(cardUrl, { version })).text());
  expect(findings.filter(({ level }) => level !== 'info')).toEqual([]);
});

test('the card can be cached and revalidated, for each version apart', async () => {
  const { headers } = await http(cardUrl);
  expect(headers.get('cache-control')).toMatch(/max-age=\d+/);
  expect(headers.get('vary')).toBe('A2A-Version');
  expect(await statusWith({ 'if-none-match': headers.get('etag'), 'a2a-version': '1.0' })).toBe(304);
  expect(await statusWith({ 'if-none-match': headers.get('etag') })).toBe(200);
});

test.each([
  [{ host: `localhost:${port}` }, 200],
  [{ origin: 'http://localhost:5173' }, 200],
  [{ host: `pages.example:${port}` }, 403],
  [{ host: '127.0.0.1.pages.example' }, 403],
  [{ origin: 'https://pages.example' }, 403],
  [{ origin: 'null' }, 403],
])('a request with %j gets %i', async (headers, status) => {
  expect(await statusWith(headers)).toBe(status);
});

test('a port in use, or no port at all, is named', async () => {
  await expect(startDemoAgent({ port })).rejects.toMatchObject({
    problem: { code: 'invalid-input', message: `Port ${port} is already in use on 127.0.0.1.` },
  });
  await expect(startDemoAgent({ port: 70000 })).rejects.toThrow('70000 is not a port number');
});
