import { describe, expect, test } from 'vitest';
import { runCli } from '../../../support/cli';
import { gatewayMetadata, startGateway, startReplica } from '../../../support/nacos/services';
import { asked, connected, movableClock, withReplicas } from './setup';

const idOf = ({ port }) => `127.0.0.1:${port}`;
const calledIn = (replicas, turn) => replicas.find(({ url }) => turn.endpoint.url.startsWith(`${url}/`));

describe('choosing an instance', () => {
  test('goes by the fewest active calls', async () => {
    const { app, agentId, replicas } = await withReplicas();
    const waiting = await app.send(agentId, 'wait');
    const busy = calledIn(replicas, waiting);
    const idle = replicas.find((each) => each !== busy);
    for (const _ of [1, 2, 3]) expect((await app.ask(agentId, 'hi')).text).toBe(idle.answer);
    expect((await app.call('registries.instances', { agentId })).activeCalls).toEqual({
      [idOf(busy)]: 1,
      [idOf(idle)]: 0,
    });
  });

  test('spreads calls that start together', async () => {
    const { app, agentId, replicas } = await withReplicas();
    const turns = await Promise.all([1, 2, 3, 4].map(() => app.send(agentId, 'wait')));
    expect(turns.filter((turn) => calledIn(replicas, turn) === replicas[0])).toHaveLength(2);
  });

  test.each([{ healthy: false }, { enabled: false }, { weight: 0 }])(
    'passes over %o, unless the user chooses it',
    async (fields) => {
      const { app, operator, agentId, replicas } = await withReplicas();
      await operator.register('orders', replicas[0], { agent_url: replicas[0].url }, fields);
      await app.call('agents.refresh', { agentId });
      for (const _ of [1, 2]) expect((await app.ask(agentId, 'hi')).text).toBe(replicas[1].answer);
      await app.call('registries.pin', { agentId, instanceId: idOf(replicas[0]) });
      expect((await app.ask(agentId, 'hi')).text).toBe(replicas[0].answer);
    },
  );

  test('keeps a conversation with its instance, and says so when that has left', async () => {
    const { app, operator, agentId, replicas, poll } = await withReplicas();
    const first = await app.ask(agentId, 'hi');
    const { conversationId } = first;
    for (const _ of [1, 2])
      expect((await app.ask(agentId, 'more', { conversationId })).text).toBe(first.text);
    expect((await app.ask(agentId, 'by id', { contextId: first.reply.contextId })).text).toBe(first.text);

    await operator.deregister('orders', calledIn(replicas, first));
    await poll();
    await expect(app.send(agentId, 'more', { conversationId })).rejects.toThrow(/which has left Nacos/);
    expect((await app.ask(agentId, 'anew')).text).not.toBe(first.text);
  });

  test('reaches each replica although all serve one card, and the real path when the registered one is wrong', async () => {
    const { app, operator, onboard } = await connected();
    const first = await startReplica({ path: '/shop/rpc' });
    const second = await startReplica({ path: '/shop/rpc', card: { url: first.card.url } });
    await operator.publishAgent(first.card, { servers: [first, second], path: '/rpc' });
    const agentId = await onboard();
    const answers = [await app.ask(agentId, 'hi'), await app.ask(agentId, 'hi')].map(({ text }) => text);
    expect(answers.sort()).toEqual([first.answer, second.answer].sort());
  });

  test('keeps the list for 10 s, and goes on with it while Nacos is away', async () => {
    const advance = movableClock();
    const { app, nacos, operator, agentId, replicas } = await withReplicas();
    const newcomer = await startReplica();
    for (const replica of replicas) await operator.deregister('orders', replica);
    await operator.register('orders', newcomer, { agent_url: newcomer.url });
    nacos.requests.length = 0;
    expect((await app.ask(agentId, 'hi')).text).not.toBe(newcomer.answer);

    advance(10_000);
    const turns = await Promise.all([app.ask(agentId, 'hi'), app.ask(agentId, 'hi')]);
    expect(turns.map(({ text }) => text)).toEqual([newcomer.answer, newcomer.answer]);
    expect(asked(nacos, '/service/list')).toHaveLength(1);

    await nacos.close();
    advance(10_000);
    expect((await app.ask(agentId, 'hi')).text).toBe(newcomer.answer);
  });

  test('asks after a task at the instance that has it', async () => {
    const { app, operator, onboard } = await connected();
    const gateways = [await startGateway(['stock']), await startGateway(['stock'])];
    for (const gateway of gateways) await operator.register('stock', gateway, gatewayMetadata());
    const agentId = await onboard();
    const options = { returnImmediately: true };
    const turns = [await app.ask(agentId, 'a', { options }), await app.ask(agentId, 'b', { options })];
    expect(calledIn(gateways, turns[0])).not.toBe(calledIn(gateways, turns[1]));
    for (const { id, reply } of turns.reverse()) {
      expect((await app.call('tasks.get', { agentId, taskId: reply.taskId })).task.status.state).toBe(
        'working',
      );
      await app.call('tasks.follow', { turnId: id, by: 'poll' });
      await app.turnWhen(id, (turn) => turn.reply.state === 'completed');
    }
  });

  test('leaves an endpoint that the user typed alone', async () => {
    const { app, agentId } = await withReplicas();
    const mine = await startReplica();
    const endpoint = { url: `${mine.url}/rpc`, binding: 'jsonrpc', version: '0.3' };
    await app.call('agents.configure', { agentId, settings: { choice: { endpoint, manual: true } } });
    await app.call('agents.refresh', { agentId });
    expect((await app.ask(agentId, 'hi')).text).toBe(mine.answer);
  });
});

test('a refresh reads instances and health again, and keeps the card when no replica gives one', async () => {
  const { app, agentId, replicas } = await withReplicas();
  await replicas[0].close();
  await app.call('agents.refresh', { agentId });
  expect((await app.call('agents.get', { agentId })).reachability).toBe('failing');
  for (const _ of [1, 2]) expect((await app.ask(agentId, 'hi')).text).toBe(replicas[1].answer);

  await replicas[1].close();
  await expect(app.call('agents.refresh', { agentId })).rejects.toThrow(/refused the connection/);
  expect((await app.call('registries.instances', { agentId })).entry.health).toBe('down');
  expect(await app.call('agents.get', { agentId })).toMatchObject({
    card: { name: 'Orders 2' },
    reachability: 'unreachable',
  });
});

test('watching contacts no agent while nothing changes', async () => {
  const { poll, replicas } = await withReplicas();
  for (const { requests } of replicas) requests.length = 0;
  await poll();
  expect(replicas.flatMap(({ requests }) => requests)).toEqual([]);
});

describe('the gateway dialect', () => {
  async function withGateway() {
    const { app, operator, onboard } = await connected();
    const gateway = await startGateway(['stock', 'prices']);
    await operator.register('stock', gateway, gatewayMetadata());
    const agentId = await onboard();
    gateway.requests.length = 0;
    return { app, gateway, agentId };
  }

  test('sends JSON as the input of the named service, and polls to the end', async () => {
    const { app, gateway, agentId } = await withGateway();
    const turn = await app.ask(agentId, '', { parts: [{ kind: 'data', data: { sku: 7 } }] });
    expect(turn).toMatchObject({
      phase: 'done',
      reply: { state: 'completed' },
      findings: [],
      text: expect.stringContaining('stock got {"sku":7}'),
    });
    const [send, ...polls] = gateway.calls().map(({ json }) => [json.method, json.params]);
    const { taskId } = turn.reply;
    expect(send).toEqual(['tasks/send', { targetAgentId: 'stock', input: { sku: 7 } }]);
    expect(polls).toEqual([1, 2].map(() => ['tasks/get', { id: taskId, taskId }]));
  });

  test('takes another target, and reports an unknown one, a failure and a file', async () => {
    const { app, agentId } = await withGateway();
    expect((await app.ask(agentId, 'hi', { options: { targetAgentId: 'prices' } })).text).toContain(
      'prices got',
    );
    expect((await app.ask(agentId, 'hi', { options: { targetAgentId: 'nobody' } })).problem.message).toMatch(
      /target agent not found/i,
    );
    expect((await app.ask(agentId, 'fail')).reply.state).toBe('failed');
    await expect(app.send(agentId, '', { parts: [{ kind: 'file', base64: 'AA==' }] })).rejects.toThrow(
      /no files/,
    );
  });

  test('works from the command line with no Nacos', async () => {
    const gateway = await startGateway(['stock']);
    const result = await runCli([
      'send',
      `${gateway.url}/a2a/rpc`,
      'hi',
      '--protocol',
      'gateway',
      '--target-agent',
      'stock',
      '--json',
    ]);
    expect(result).toMatchObject({
      code: 0,
      json: { state: 'completed', text: expect.stringContaining('stock got "hi"') },
    });
  });
});
