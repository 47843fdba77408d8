import { GetTaskRequest } from '@a2a-js/sdk';
import { LegacyA2AService } from '@a2a-js/sdk/compat/v0_3/server/grpc';
import { A2AService } from '@a2a-js/sdk/server/grpc';
import { afterAll, afterEach, describe, expect, test, vi } from 'vitest';
import { startDemoAgent } from '#main/mock/demo';
import { limits } from '#shared/limits';
import { collect, connect, grpc, http, interfaces, rpc } from '../../support/mock-wire';

const agent = await startDemoAgent();
const rpcUrl = `${agent.url}/a2a/jsonrpc`;
const restUrl = `${agent.url}/a2a/rest`;
const message = { messageId: 'm', role: 'ROLE_USER', parts: [{ text: 'hi' }] };
afterAll(() => agent.close());

// A caller's mistake must not put a stack trace in the terminal of whoever runs the agent.
const logged = vi.spyOn(console, 'error');
afterEach(() => expect(logged).not.toHaveBeenCalled());

describe.each(interfaces)('on $binding $version the agent', (target) => {
  const client = connect(agent.url, target);

  test('does not find an invented task', async () => {
    const notFound = { error: 'TASK_NOT_FOUND' };
    expect(await client.get('nope')).toEqual(notFound);
    expect(await client.cancel('nope')).toEqual(notFound);
    expect(await client.send('hi', { taskId: 'nope' })).toEqual(notFound);
    expect(await collect(client.subscribe('nope'))).toEqual([notFound]);
    expect(await collect(client.stream('hi', { taskId: 'nope' }))).toEqual([notFound]);
  });

  test('refuses to continue, cancel or subscribe to a completed task', async () => {
    const { taskId } = await client.send('hi');
    expect(await client.send('more', { taskId })).toEqual({ error: 'UNSUPPORTED_OPERATION' });
    expect(await client.cancel(taskId)).toEqual({ error: 'TASK_NOT_CANCELABLE' });
    expect(await collect(client.subscribe(taskId))).toEqual([{ error: 'UNSUPPORTED_OPERATION' }]);
  });

  test('refuses a second message to a task that is still working', async () => {
    const { taskId } = await client.send('work', { wait: false });
    expect(await client.send('more', { taskId })).toEqual({ error: 'UNSUPPORTED_OPERATION' });
    expect((await client.cancel(taskId)).state).toBe('canceled');
  });

  test.each([[[]], [[{}]]])('refuses the parts %j', async (parts) => {
    expect(await client.send(parts)).toEqual({ error: 'INVALID_PARAMS' });
    expect(await collect(client.stream(parts))).toEqual([{ error: 'INVALID_PARAMS' }]);
  });

  test('takes the media types of its card, however written, and no others', async () => {
    const send = (mediaType) => client.send([{ raw: 'aGk=', mediaType }]);
    expect((await send('Text/CSV; charset=utf-8')).state).toBe('completed');
    expect(await send('application/x-unheard-of')).toEqual({ error: 'CONTENT_TYPE_NOT_SUPPORTED' });
  });

  test('returns the whole history unless a send limits it', async () => {
    const { taskId, history } = await client.send('book', { historyLength: 1 });
    expect(history).toBe(1);
    expect((await client.get(taskId)).history).toBe(2);
  });
});

test.each(interfaces.filter(({ version }) => version === '0.3'))(
  '$binding 0.3 marks input-required as final',
  async (target) => {
    const events = await collect(connect(agent.url, target).stream('book input-required'));
    expect(events.filter(({ final }) => final)).toEqual([events.at(-1)]);
    expect(events.at(-1).state).toBe('input-required');
  },
);

describe.each(['1.0', '0.3'])('JSON-RPC %s', (version) => {
  const method = version === '1.0' ? 'GetTask' : 'tasks/get';
  const call = { jsonrpc: '2.0', id: 0, method, params: { id: 'nope' } };

  test.each([
    ['broken JSON', '{"jsonrpc":', -32700, null],
    ['a bare value', '5', -32600, null],
    ['a batch', [call], -32600, null],
    ['another jsonrpc version', { ...call, jsonrpc: '1.0' }, -32600, 0],
    ['no method', { ...call, method: undefined }, -32600, 0],
    ['an object as the id', { ...call, id: {} }, -32600, null],
    ['an unknown method without params', { jsonrpc: '2.0', id: 0, method: 'Dance' }, -32601, 0],
    ['params in a list', { ...call, params: ['nope'] }, -32602, 0],
    ['no params', { ...call, params: undefined }, -32602, 0],
    ['a number as the task id', { ...call, params: { id: 5 } }, -32602, 0],
    ['a negative history length', { ...call, params: { id: 'nope', historyLength: -1 } }, -32602, 0],
    ['an unknown field', { ...call, params: { id: 'nope', extra: 1 } }, -32001, 0],
  ])('answers %s', async (_name, body, code, id) => {
    const reply = await (await http(rpcUrl, { version, body })).json();
    expect(reply).toMatchObject({ jsonrpc: '2.0', id, error: { code, message: expect.any(String) } });
  });
});

describe('versions', () => {
  test('a patch number is ignored on every binding', async () => {
    expect((await rpc(agent.url, 'GetTask', { id: 'nope' }, '1.0.1')).error.code).toBe(-32001);
    expect((await rpc(agent.url, 'tasks/get', { id: 'nope' }, '0.3.0')).error.code).toBe(-32001);
    expect((await http(`${restUrl}/tasks`, { version: '1.0.1' })).status).toBe(200);
    const request = GetTaskRequest.fromJSON({ id: 'nope' });
    const [reply] = await collect(grpc(agent.url, A2AService.getTask, request, '1.0.1'));
    expect(reply.error.reason).toBe('TASK_NOT_FOUND');
  });

  test('an unknown one is refused on every binding', async () => {
    expect((await rpc(agent.url, 'GetTask', { id: 'nope' }, '9.9')).error.code).toBe(-32009);
    const { error } = await (await http(`${restUrl}/tasks`, { version: '9.9' })).json();
    expect(error).toMatchObject({ code: 400, details: [{ reason: 'VERSION_NOT_SUPPORTED' }] });
    const request = GetTaskRequest.fromJSON({ id: 'nope' });
    const [reply] = await collect(grpc(agent.url, A2AService.getTask, request, '9.9'));
    expect(reply.error.reason).toBe('VERSION_NOT_SUPPORTED');
  });

  test('none means 0.3, and a 1.0 call is told which header it lacks', async () => {
    const hint = { code: -32601, message: expect.stringContaining('A2A-Version: 1.0') };
    expect((await rpc(agent.url, 'GetTask', { id: 'nope' }, '')).error).toMatchObject(hint);
    expect(await (await http(`${restUrl}/tasks`, { version: '' })).json()).toMatchObject(hint);
  });

  test('a query parameter stands in for the header', async () => {
    expect((await http(`${restUrl}/tasks?A2A-Version=1.0`, { version: '' })).status).toBe(200);
  });

  test('each has its own error for the missing extended card', async () => {
    expect((await rpc(agent.url, 'GetExtendedAgentCard')).error.code).toBe(-32004);
    expect((await rpc(agent.url, 'agent/getAuthenticatedExtendedCard', undefined, '0.3')).error.code).toBe(
      -32007,
    );
  });
});

describe('HTTP+JSON errors are in the shape of the spec', () => {
  const send = (changes) => ['/message:send', { message: { ...message, ...changes } }];

  test.each([
    ['broken JSON', 400, '/message:send', '{'],
    ['no role', 400, ...send({ role: undefined })],
    ['no message id', 400, ...send({ messageId: undefined })],
    ['a number as text', 400, ...send({ parts: [{ text: 5 }] })],
    ['a null part', 400, ...send({ parts: [null] })],
    ['two contents in a part', 400, ...send({ parts: [{ text: 'a', data: {} }] })],
    ['broken base64', 400, ...send({ parts: [{ raw: 'not base64!' }] })],
    ['a file address that is no URL', 400, ...send({ parts: [{ url: 'no url' }] })],
    ['deep nesting', 400, ...send({ parts: [{ data: JSON.parse(`${'['.repeat(300)}${']'.repeat(300)}`) }] })],
    ['a broken escape in the path', 400, '/tasks/%E0%A4%A', undefined],
    ['an unknown path', 404, '/dance', undefined],
  ])('for %s', async (_name, status, path, body) => {
    const response = await http(restUrl + path, { body });
    expect(response.status).toBe(status);
    expect(response.headers.get('content-type')).toMatch(/^application\/a2a\+json/);
    expect((await response.json()).error).toMatchObject({ code: status, message: expect.any(String) });
  });
});

test('null optionals are accepted', async () => {
  const params = { message: { ...message, contextId: null, metadata: null }, configuration: null };
  expect((await rpc(agent.url, 'SendMessage', params)).result.task.status.state).toBe('TASK_STATE_COMPLETED');
});

test('null is a value for a data part', async () => {
  const { result } = await rpc(agent.url, 'SendMessage', {
    message: { ...message, parts: [{ data: null }] },
  });
  expect(result.task.artifacts[0].parts.at(-1)).toEqual({ data: null });
});

test('a reply in the wrong context is refused', async () => {
  const { taskId } = await connect(agent.url, interfaces[0]).send('book');
  const reply = await rpc(agent.url, 'SendMessage', { message: { ...message, taskId, contextId: 'other' } });
  expect(reply.error.code).toBe(-32602);
});

test('a file of exactly the limit is taken, and one byte more is refused by name', async () => {
  const send = (size) => {
    const parts = [{ raw: Buffer.alloc(size).toString('base64') }, { text: 'fail' }];
    return rpc(agent.url, 'SendMessage', {
      message: { ...message, parts },
      configuration: { historyLength: 0 },
    });
  };
  expect((await send(limits.attachmentBytes)).result.task.id).toBeTruthy();
  expect((await send(limits.attachmentBytes + 1)).error.message).toContain('64 MiB');
});

test('0.3 push configs take their task from the path and their id from config_id', async () => {
  const { taskId } = await connect(agent.url, interfaces[0]).send('hi');
  const parent = `tasks/${taskId}`;
  const pushNotificationConfig = { id: '', url: `${agent.url}/unused`, token: '' };
  const request = { parent, configId: 'first', config: { name: '', pushNotificationConfig } };
  await collect(grpc(agent.url, LegacyA2AService.createTaskPushNotificationConfig, request));
  const body = { pushNotificationConfig: { ...pushNotificationConfig, id: 'second' } };
  await http(`${restUrl}/v1/${parent}/pushNotificationConfigs`, { version: '0.3', body });

  const call = async (verb) =>
    (await rpc(agent.url, `tasks/pushNotificationConfig/${verb}`, { id: taskId }, '0.3')).result;
  expect((await call('list')).map((entry) => entry.pushNotificationConfig.id)).toEqual(['first', 'second']);
  expect((await call('get')).pushNotificationConfig.id).toBe('first');
});
