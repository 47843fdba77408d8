import { expect, test, vi } from 'vitest';
import { call, current, hello, post, rpc, startMock } from '../../support/mocks';

/** Asks on each interface with these faults on, and then checks that the mock is well again with them off. */
async function turnsWith(faults) {
  const mock = await startMock();
  await mock.configure({ faults });
  const turns = [];
  for (const endpoint of mock.endpoints) {
    await mock.use(endpoint);
    turns.push(await mock.ask('Hello to you'));
  }
  const requests = await mock.requests();
  await mock.configure({ faults: {} });
  expect((await mock.ask('again')).text).toBe('You said: again');
  return { turns, requests };
}

test.each([
  [-32001, 'TASK_NOT_FOUND'],
  [-32603, 'INTERNAL_ERROR'],
])('the error %i is the same on every interface', async (error, reason) => {
  const { turns } = await turnsWith({ error });
  expect(turns.map(({ problem }) => problem.reason)).toEqual(Array(6).fill(reason));
});

test('an HTTP status has its counterpart on gRPC', async () => {
  const { requests } = await turnsWith({ error: 429 });
  const statuses = requests.filter(({ binding }) => binding).map(({ status }) => status);
  expect(new Set(statuses)).toEqual(new Set(['429', 'RESOURCE_EXHAUSTED']));
});

test('auth is demanded though the card declares none', async () => {
  const { turns } = await turnsWith({ auth: true });
  expect(turns.map(({ problem }) => problem.code)).toEqual(Array(6).fill('unauthorized'));
});

test('a cut stream gives its first events and then breaks, and the task goes on', async () => {
  const { url } = await startMock({ faults: { cutAfter: 2 } });
  const response = await post(
    `${url}/a2a/jsonrpc`,
    call('SendStreamingMessage', { message: hello }),
    current,
  );
  let text = '';
  const reading = async () => {
    for await (const piece of response.body.pipeThrough(new TextDecoderStream())) text += piece;
  };
  await expect(reading()).rejects.toThrow('terminated');
  const events = text.trim().split('\n\n');
  expect(events).toHaveLength(2);
  const { id } = JSON.parse(events[0].slice('data: '.length)).result.task;
  expect((await rpc(`${url}/a2a/jsonrpc`, 'GetTask', { id })).result.status.state).toBe(
    'TASK_STATE_COMPLETED',
  );
});

test('streams are cut on every interface', async () => {
  const { requests } = await turnsWith({ cutAfter: 1 });
  const streams = requests.filter(({ method, path }) => /stream/i.test(method ?? path));
  expect(streams.map(({ status }) => status).sort()).toEqual([
    ...Array(4).fill('Broken off'),
    'UNAVAILABLE',
    'UNAVAILABLE',
  ]);
});

test('a delayed call waits unanswered, while the card and later calls do not', async () => {
  const mock = await startMock({ faults: { delayMs: 3_600_000 } });
  rpc(`${mock.url}/a2a/jsonrpc`, 'SendMessage', { message: hello }).catch(() => {});
  await vi.waitUntil(async () => (await mock.requests())[0]?.method === 'SendMessage');
  expect((await fetch(`${mock.url}/.well-known/agent-card.json`)).status).toBe(200);
  await mock.configure({ faults: {} });
  expect((await mock.ask('again')).text).toBe('You said: again');
  expect((await mock.requests()).find(({ method }) => method === 'SendMessage').status).toBeUndefined();
});

test('under a context path the agent is not where its card says', async () => {
  const mock = await startMock({ faults: { contextPath: ' shop/ ' } });
  expect((await mock.ask('Hello')).phase).toBe('failed');
  expect((await mock.requests())[0].findings).toMatchObject([
    { rule: 'request-path', fix: expect.stringContaining('/shop/a2a/jsonrpc') },
  ]);
  await mock.use({ url: `${mock.url}/shop/a2a/rest`, binding: 'http+json', version: '1.0' });
  expect((await mock.ask('Hello')).text).toBe('You said: Hello');
});

test('a fault that makes no sense is named, and changes nothing', async () => {
  const mock = await startMock();
  await expect(mock.configure({ faults: { error: 200 } })).rejects.toThrow(
    'at faults.error: Give a JSON-RPC code',
  );
  expect((await mock.ask('Hello')).text).toBe('You said: Hello');
});
