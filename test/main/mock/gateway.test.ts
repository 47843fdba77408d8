import { expect, test } from 'vitest';
import { runCli, startCli } from '../../support/cli';
import { call, closeWithTest, post, startMock } from '../../support/mocks';
import { startFakeNacos } from '../../support/nacos/fake.js';
import { eventually } from '../../support/nacos/mock-contract';
import { gatewayMetadata, startGateway } from '../../support/nacos/services';
import { connectTo } from '../../support/nacos/steps';

const source = { gateway: true };

test('a gateway takes a task at once, and gives its text and data when it is polled', async () => {
  const replies = [{ text: 'Reserved.', data: { sku: '{{data.sku}}' }, workMs: 300 }];
  const { url } = await startMock({ source, replies });
  const result = async (method, params) =>
    (await (await post(`${url}/a2a/rpc`, call(method, params))).json()).result;
  const { taskId, status } = await result('tasks/send', { targetAgentId: 'stock', input: { sku: 'A1' } });
  expect(status).toBe('CREATED');
  await eventually(async () =>
    expect(await result('tasks/get', { taskId })).toEqual({
      taskId,
      status: 'COMPLETED',
      result: 'Reserved.',
      sku: 'A1',
    }),
  );
  expect((await fetch(`${url}/.well-known/agent-card.json`)).status).toBe(404);
});

test('a gateway gives its errors an HTTP status, and says what a request lacks', async () => {
  const { url, requests, configure } = await startMock({ source });
  const refusal = async (method, params) => {
    const response = await post(`${url}/a2a/rpc`, call(method, params));
    return [response.status, (await response.json()).error.code];
  };
  expect(await refusal('tasks/send', { input: 'Hello' })).toEqual([400, -32600]);
  expect((await requests())[0].findings).toMatchObject([{ message: 'The request has no targetAgentId.' }]);
  expect(await refusal('message/send', {})).toEqual([400, -32601]);
  expect(await refusal('tasks/get', { id: 'unknown' })).toEqual([400, -32600]);
  await configure({ faults: { error: -32001 } });
  expect(await refusal('tasks/send', { targetAgentId: 'stock', input: 'Hello' })).toEqual([404, -32001]);
});

test('a gateway from Nacos is replayed as a gateway, and registers as one', async () => {
  const { app, operator, registryId, onboard } = await connectTo(closeWithTest(await startFakeNacos()));
  await operator.register('stock', await startGateway(['stock']), gatewayMetadata());
  const agentId = await onboard();
  const { text } = await app.ask(agentId, 'How many?');
  const [{ id: conversationId }] = (await app.call('chat.conversations', { agentId, offset: 0, limit: 1 }))
    .items;
  const nacos = { registryId, register: 'service', service: 'stand-in' };
  await startMock({ app, source: { agentId, conversationId }, nacos });

  const { keys } = await app.call('registries.scan', { registryId, names: ['stand-in'] });
  expect(await app.call('registries.entry', { key: keys[0] })).toMatchObject({
    cardFrom: 'metadata',
    health: 'healthy',
    endpoint: { version: 'gateway' },
  });
  const { agentIds } = await app.call('registries.add', { keys });
  expect((await app.ask(agentIds[0], 'How many?')).text).toBe(text);
});

test('mock --gateway answers send --protocol gateway', async () => {
  const { child, result } = startCli(['mock', '--gateway', '--reply', 'Got {{input}}']);
  const url = await new Promise((resolve) => child.stdout.once('data', (line) => resolve(`${line}`.trim())));
  const sent = await runCli(['send', `${url}/a2a/rpc`, 'it', '--protocol', 'gateway', '--target-agent', 'x']);
  child.kill('SIGINT');
  await result;
  expect(sent).toMatchObject({ code: 0, stdout: 'Got it\n' });
});
