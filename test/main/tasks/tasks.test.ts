import { describe, expect, it } from 'vitest';
import { isUnconfirmed } from '#shared/a2a/reply';
import { events, legacyCardFor } from '../../support/agents';
import { bytesOnDisk, openApp } from '../../support/app';
import { runCli } from '../../support/cli';

import { holding, setUp } from './setup';

describe('a dropped stream', () => {
  const repeating = () => ({
    SendStreamingMessage: [[events.task('working'), events.chunk('one ')]],
    GetTask: [holding('working', 'one two ').task, holding('completed', 'one two three').task],
    SubscribeToTask: [
      [
        holding('working', 'one two '),
        events.chunk('two ', { append: true }),
        events.chunk('three', { append: true }),
        events.status('completed'),
      ],
    ],
  });

  it('is rejoined by send, which prints the exact text though the subscription repeats a chunk', async () => {
    const { agent } = await setUp(repeating());
    expect(await runCli(['send', agent.url, 'hi'])).toMatchObject({ code: 0, stdout: 'one two three\n' });
    expect(agent.methods()).toEqual(['SendStreamingMessage', 'GetTask', 'SubscribeToTask', 'GetTask']);
  });

  it('keeps what it heard, and says that it is unconfirmed, when the agent stores no artifacts', async () => {
    const { app, agentId } = await setUp({
      SendStreamingMessage: [[events.task('working'), events.chunk('one ')]],
      GetTask: [events.task('working').task, events.task('completed').task],
      SubscribeToTask: [[events.chunk('three', { append: true }), events.status('completed')]],
    });
    const { text, phase, reply } = await app.ask(agentId, 'hi');
    expect([text, phase, isUnconfirmed(reply)]).toEqual(['one three', 'done', true]);
  });

  it('is cut short, with exit 1, and leaves the agent reached', async () => {
    const cut = (reply) => {
      reply.emit(events.task('working'), events.chunk('half'));
      reply.response.socket.end();
    };
    const { app, agent, agentId } = await setUp({ SendStreamingMessage: [cut] });
    expect(await runCli(['send', agent.url, 'hi', '--json'])).toMatchObject({
      code: 1,
      json: { state: 'unknown', text: 'half', error: { code: 'cut-short' } },
    });
    await app.ask(agentId, 'hi');
    expect((await app.call('agents.get', { agentId })).reachability).not.toBe('unreachable');
  });

  it('is unknown, not failed, after an error in mid-stream, and keeps an end that the agent later forgets', async () => {
    const breaking = (reply) => {
      reply.emit(events.task('working'));
      reply.response.end('data: {"jsonrpc":"2.0","id":null,"error":{"code":-32603,"message":"Oops"}}\n\n');
    };
    const { app, agentId, unfinished } = await setUp({
      SendStreamingMessage: [breaking],
      GetTask: [holding('completed', 'Whole').task, (reply) => reply.error(-32001, 'Gone')],
    });
    const { id: turnId } = await app.ask(agentId, 'hi');
    expect(await unfinished()).toMatchObject([{ turnId, phase: 'unknown' }]);
    for (const name of ['tasks.recover', 'tasks.follow']) {
      await app.call(name, { turnId });
      expect(await app.turnWhen(turnId)).toMatchObject({ phase: 'done', text: 'Whole' });
    }
  });

  it('is found in 0.1 by the id that we gave it', async () => {
    const task = (reply, { id }) =>
      reply.result({
        id,
        status: { state: 'completed' },
        artifacts: [{ index: 0, parts: [{ type: 'text', text: 'Old' }] }],
      });
    const { app, agentId } = await setUp(
      {
        'tasks/sendSubscribe': [
          (reply) => {
            reply.write(': hello\n\n');
            reply.response.socket.end();
          },
        ],
        'tasks/get': [task],
      },
      { card: (url) => legacyCardFor(`${url}/rpc`, { protocolVersion: '0.1.0' }) },
    );
    expect(await app.ask(agentId, 'hi')).toMatchObject({ phase: 'done', text: 'Old' });
  });
});

describe('a task that goes on in a later turn', () => {
  const asking = [holding('input-required', 'Draft. ', { message: 'More?' })];
  const drop = (reply) => reply.response.destroy();

  it('gives that turn only what it added, and the earlier turn nothing', async () => {
    const { app, agentId } = await setUp({
      SendStreamingMessage: [asking, [events.status('working'), events.chunk('Mo', { append: true })]],
      GetTask: [holding('completed', 'Draft. More.').task],
    });
    const first = await app.ask(agentId, 'Write');
    const second = await app.ask(agentId, 'Yes', { conversationId: first.conversationId });
    expect(second).toMatchObject({ phase: 'done', text: 'More.' });
    await expect(app.call('tasks.follow', { turnId: first.id })).rejects.toThrow(/later message/);
    const spans = await app.call('tasks.timeline', { turnId: second.id });
    expect(spans.map(({ state }) => state)).toEqual(['input-required', 'working', 'completed']);
  });

  it('stays unknown while the task shows no sign of the message, until the user settles it', async () => {
    const { app, agentId, unfinished } = await setUp({
      SendStreamingMessage: [asking, drop],
      GetTask: [asking[0].task],
    });
    const first = await app.ask(agentId, 'Write');
    const { id: turnId } = await app.ask(agentId, 'Yes', { conversationId: first.conversationId });
    await app.call('tasks.recover');
    expect(await app.turnWhen(turnId)).toMatchObject({ phase: 'unknown', problem: { code: 'not-found' } });
    expect(await unfinished()).toMatchObject([{ turnId }]);
    await app.call('tasks.settle', { turnId, outcome: 'unsent' });
    expect(await unfinished()).toMatchObject([{ turnId: first.id, state: 'input-required' }]);
    await app.call('tasks.settle', { turnId: first.id, outcome: 'canceled' });
    expect(await unfinished()).toEqual([]);
  });
});

it('lists the tasks of an agent that wraps each of them', async () => {
  const { app, agentId } = await setUp({ ListTasks: [{ tasks: [events.task('working')] }] });
  expect((await app.call('tasks.list', { agentId, filter: {} })).tasks).toMatchObject([
    { taskId: 'task-1', status: { state: 'working' } },
  ]);
});

describe('on each interface of the demo', () => {
  it.each([0, 1, 2, 3, 4, 5])('number %i follows, gets, cancels and configures push', async (index) => {
    const app = openApp();
    const { id: agentId, card } = await app.call('agents.addDemo');
    const { url, binding, version } = card.interfaces[index];
    await app.call('agents.configure', {
      agentId,
      settings: { choice: { endpoint: { url, binding, version }, manual: false } },
    });
    const start = (text, follow?) =>
      app.call('chat.send', {
        agentId,
        draft: { parts: [{ kind: 'text', text }] },
        options: { returnImmediately: true },
        follow,
      });

    const plain = await app.send(agentId, 'Stream a guide');
    const followed = await Promise.all(
      ['subscribe', 'poll', 'push'].map((by) => start('Stream a guide', by)),
    );
    const { text } = await app.turnWhen(plain.id);
    for (const { id } of followed) expect(await app.turnWhen(id)).toMatchObject({ phase: 'done', text });

    const working = await app.turnWhen((await start('Work for 60 seconds')).id);
    const task = { agentId, taskId: working.reply.taskId };
    const { url: receiver } = await app.call('receiver.status');
    const config = { id: 'mine', url: `${receiver}/elsewhere`, token: 'my-own-push-token' };
    const masked = { ...config, token: '********' };
    expect((await app.call('push.create', { ...task, config })).config).toEqual(masked);
    expect((await app.call('push.get', { ...task, configId: 'mine' })).config).toEqual(masked);
    expect((await app.call('push.list', task)).configs).toEqual([masked]);
    await app.call('push.delete', { ...task, configId: 'mine' });
    expect((await app.call('push.list', task)).configs).toEqual([]);
    expect(bytesOnDisk(app.home) + JSON.stringify(app.received)).not.toContain(config.token);

    const pushConfig = { ...config, token: 'Zq~7!' };
    const short = await app.ask(agentId, 'Hello', { options: { pushConfig } });
    const { json } = await app.call('traffic.requestBody', { exchangeId: short.exchangeIds[0] });
    expect([json.includes('"token":"********"'), json.includes('Hello')]).toEqual([true, true]);
    const { configs } = await app.call('push.list', { agentId, taskId: short.reply.taskId });
    expect(configs).toEqual([masked]);
    expect(bytesOnDisk(app.home) + JSON.stringify(app.received)).not.toContain(pushConfig.token);

    expect((await app.call('tasks.cancel', task)).task.status.state).toBe('canceled');
    expect((await app.turnWhen(working.id)).reply.state).toBe('canceled');
    await expect(app.call('tasks.get', { agentId, taskId: 'invented' })).rejects.toThrow(/not found/i);
  });
});
