import { expect, test, vi } from 'vitest';
import { plainCard } from '#main/mock/card';
import { call, current, hello, post, startMock } from '../../support/mocks';

const send = (message, more = {}) => call('SendMessage', { message: { ...hello, ...message }, ...more });
const rpcPath = '/a2a/jsonrpc';

test.each([
  ['a correct call', rpcPath, send({}), current, []],
  ['no version', rpcPath, send({}), {}, ['request-version']],
  ['a patch number', rpcPath, send({}), { 'A2A-Version': '1.0.1' }, ['request-version']],
  ['a method of 0.3', rpcPath, call('tasks/get', { id: 'a' }), current, ['request-dialect']],
  ['a part of 0.3', rpcPath, send({ parts: [{ kind: 'text', text: 'a' }] }), current, ['request-dialect']],
  ['blocking', rpcPath, send({}, { configuration: { blocking: false } }), current, ['request-dialect']],
  ['the role of 0.3', rpcPath, send({ role: 'user' }), current, ['request-role']],
  [
    'snake_case',
    rpcPath,
    send({ messageId: undefined, message_id: 'm' }),
    current,
    ['request-message-id', 'request-names'],
  ],
  ['no parts', rpcPath, send({ parts: [] }), current, ['request-parts']],
  ['broken JSON', rpcPath, '{"jsonrpc":', current, ['request-envelope']],
  [
    'a form',
    rpcPath,
    send({}),
    { ...current, 'Content-Type': 'text/plain' },
    ['request-content-type', 'request-envelope'],
  ],
  ['parts on 0.3 HTTP+JSON', '/a2a/rest/v1/message:send', { message: hello }, {}, ['request-dialect']],
  ['/v1 on 1.0', '/a2a/rest/v1/message:send', { message: hello }, current, ['request-tenant']],
  ['another path', '/rpc', send({}), current, ['request-path']],
])('%s gives its findings', async (_name, path, body, headers, rules) => {
  const mock = await startMock();
  await (await post(mock.url + path, body, headers)).text();
  const [request] = await mock.requests();
  expect(request.findings.map(({ rule }) => rule)).toEqual(rules);
});

test('a refusal is kept beside the request', async () => {
  const mock = await startMock();
  await post(mock.url + rpcPath, call('GetTask', { id: 'gone' }), current);
  await vi.waitFor(async () =>
    expect((await mock.requests())[0]).toMatchObject({
      method: 'GetTask',
      status: '200',
      refusal: 'Task not found: gone',
    }),
  );
});

test('no credential reaches the window, wherever the client put it', async () => {
  const securitySchemes = { key: { apiKeySecurityScheme: { location: 'header', name: 'X-Odd-Name' } } };
  const mock = await startMock({ card: plainCard('Guarded', { securitySchemes }) });
  const headers = {
    ...current,
    Authorization: 'Bearer SECRET-bearer',
    'X-Odd-Name': 'SECRET1',
    Cookie: 'a=SECRET-cookie',
  };
  const configuration = { taskPushNotificationConfig: { url: mock.url, token: 'SECRET-push' } };
  const body = send({ taskId: 'SECRET-bearer', parts: [{ text: 'SECRET-cookie' }] }, { configuration });
  await post(`${mock.url}${rpcPath}?api_key=SECRET2`, body, headers);
  await post(mock.url + rpcPath, '{"token": "SECRET3" x', headers);
  const requests = await mock.requests();
  expect(requests[0].headers).toContainEqual(['Authorization', 'Bearer ********']);
  expect(JSON.stringify(requests)).not.toContain('SECRET');
});
