import { createServer } from 'node:http';
import { finished } from 'node:stream';
import { json } from 'node:stream/consumers';
import { afterAll, expect, test, vi } from 'vitest';
import { startDemoAgent } from '#main/mock/demo';
import { afterListening } from '#main/patience';
import { listenForTest } from '../../support/listen';
import { connect, interfaces, rpc } from '../../support/mock-wire';

const agent = await startDemoAgent();
const client = connect(agent.url, interfaces[0]);
afterAll(() => agent.close());

async function startReceiver({ answers = true } = {}) {
  const calls = [];
  const server = createServer(async (request, response) => {
    calls.push({ headers: request.headers, body: await json(request), socket: request.socket });
    if (answers) response.end();
  });
  const port = await listenForTest(server);
  return { url: `http://127.0.0.1:${port}/hook`, calls };
}

const eventually = (check) => vi.waitFor(check);

function sendWithPush(origin, text, taskPushNotificationConfig) {
  const message = { messageId: 'm', role: 'ROLE_USER', parts: [{ text }] };
  return rpc(origin, 'SendMessage', { message, configuration: { taskPushNotificationConfig } });
}

test('a 1.0 webhook gets each event in order, with the credentials and the token', async () => {
  const { url, calls } = await startReceiver();
  await sendWithPush(agent.url, 'book', {
    url,
    token: 't',
    authentication: { scheme: 'Bearer', credentials: 'c' },
  });
  await eventually(() =>
    expect(calls.map(({ body }) => Object.keys(body)[0])).toEqual(['task', 'statusUpdate']),
  );
  expect(calls[1].headers).toMatchObject({
    'content-type': 'application/a2a+json',
    authorization: 'Bearer c',
    'x-a2a-notification-token': 't',
  });
});

test('a config made in 0.3 gets whole 0.3 tasks, even when the task goes on in 1.0', async () => {
  const { url, calls } = await startReceiver();
  const { taskId } = await client.send('book');
  await rpc(
    agent.url,
    'tasks/pushNotificationConfig/set',
    { taskId, pushNotificationConfig: { url } },
    '0.3',
  );
  await client.send('2', { taskId });
  await eventually(() =>
    expect(calls.at(-1)?.body).toMatchObject({ kind: 'task', id: taskId, status: { state: 'completed' } }),
  );
  expect(calls.map(({ body }) => body.status.state)).toEqual(['working', 'working', 'completed']);
});

test('a deleted config is gone and gets no call, and deleting it again is harmless', async () => {
  const [deleted, kept] = [await startReceiver(), await startReceiver()];
  const { taskId } = await client.send('book');
  const call = (method, params) =>
    rpc(agent.url, `${method}TaskPushNotificationConfig`, { taskId, ...params });
  const { id } = (await call('Create', { url: deleted.url })).result;
  await call('Create', { url: kept.url });
  expect((await call('Get', { id })).result.url).toBe(deleted.url);
  expect(await call('Delete', { id })).toHaveProperty('result');
  expect(await call('Delete', { id })).toHaveProperty('result');
  expect((await call('Get', { id })).error.code).toBe(-32001);
  await client.send('2', { taskId });
  await eventually(() => expect(kept.calls).toHaveLength(3));
  expect(deleted.calls).toEqual([]);
});

test('a config without a web address is refused', async () => {
  expect((await sendWithPush(agent.url, 'hi', { url: 'nowhere' })).error.code).toBe(-32602);
});

test('closing the agent ends a call that the receiver never answers', async () => {
  const { url, calls } = await startReceiver({ answers: false });
  const other = await startDemoAgent();
  await sendWithPush(other.url, 'hi', { url });
  await eventually(() => expect(calls).toHaveLength(1));
  await other.close();
  // Sooner than the call's own time limit would end it.
  await new Promise((resolve, reject) => {
    const stop = afterListening(3000, () => reject(new Error('The call is still open.')));
    finished(calls[0].socket, () => resolve(stop()));
  });
  expect(calls).toHaveLength(1);
});
