import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { isUnconfirmed } from '#shared/a2a/reply';
import { limits } from '#shared/limits';
import { answerIn, cardFor, events, legacyCardFor, startAgent } from '../../support/agents';
import { bytesOnDisk, openApp, tempDir } from '../../support/app';
import { runCli, startCli } from '../../support/cli';

const page = { offset: 0, limit: 100 };
const holding = (state, text, fields = {}) =>
  events.task(state, { artifacts: [{ artifactId: 'answer', parts: [{ text }] }], ...fields });

/** Each method has a list of answers, of which the last is repeated. A list in it is a stream. */
async function scripted(answers, options?) {
  const agent = await startAgent(({ json }, reply) => {
    const queue = answers[json.method] ?? [(to) => to.error(-32601, 'No such method')];
    const answer = queue.length > 1 ? queue.shift() : queue[0];
    if (typeof answer === 'function') return answer(reply, json.params);
    return Array.isArray(answer) ? reply.stream(answer) : reply.result(answer);
  }, options);
  return { ...agent, methods: () => agent.calls().map(({ json }) => json.method) };
}

async function setUp(answers, options?) {
  const app = openApp();
  const agent = await scripted(answers, options);
  const { id: agentId } = await app.add(agent.url);
  const unfinished = async () => (await app.call('tasks.known', { unfinished: true, ...page })).items;
  return { app, agent, agentId, unfinished };
}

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

describe('the push receiver', () => {
  const accepting = () => ({
    SendMessage: [events.task('submitted')],
    GetTask: [events.task('working').task, holding('completed', 'ha ha ha ').task],
  });
  async function webhookOf(agent) {
    await expect.poll(() => agent.methods()).toContain('GetTask');
    const { url, token } = agent.calls()[0].json.params.configuration.taskPushNotificationConfig;
    const post = async (body, headers: object = { authorization: `Bearer ${token}` }, to = url) =>
      (await fetch(to, { method: 'POST', headers: { ...headers }, body: JSON.stringify(body) })).status;
    return { url, token, post };
  }

  it('feeds the turn, marks repeats, records refusals, and keeps the token to itself', async () => {
    const { app, agent, agentId } = await setUp(accepting());
    expect(await app.call('receiver.status')).toBeNull();
    const { id } = await app.call('chat.send', {
      agentId,
      draft: { parts: [{ kind: 'text', text: 'hi' }] },
      options: {},
      follow: 'push',
    });
    const { url, token, post } = await webhookOf(agent);
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/push\//);

    const again = events.chunk('ha ', { append: true });
    expect([
      await post(events.chunk('ha ')),
      await post(again, { 'x-a2a-notification-token': token }),
      await post(again),
      await post(events.status('failed'), {}),
      await post(events.status('failed'), { 'x-a2a-notification-token': 'someone-elses-token' }),
      await post(events.status('failed'), undefined, `${url}0`),
      await post({ hello: token }),
      await post(events.task('failed', { id: 'another' })),
    ]).toEqual([200, 200, 200, 401, 401, 404, 400, 409]);
    expect(await app.turnWhen(id, ({ reply }) => reply.outputs[0]?.parts[0].text.length > 3)).toMatchObject({
      text: 'ha ha ',
      following: 'push',
    });

    await post({ kind: 'status-update', taskId: 'task-1', status: { state: 'completed' }, final: true });
    // The third "ha " looked like a repeat, and only the agent's snapshot can tell.
    expect(await app.turnWhen(id)).toMatchObject({ phase: 'done', text: 'ha ha ha ' });
    // That last delivery had the shape of 0.3.
    expect((await app.turnWhen(id)).findings.map(({ rule }) => rule)).toContain('push-payload');
    await post(events.status('working'));
    const { items } = await app.call('receiver.deliveries', page);
    expect(
      items
        .map(({ verdict }) => verdict)
        .reverse()
        .join(' '),
    ).toBe('accepted accepted repeat refused refused refused refused refused accepted late');
    for (const secret of [token, 'someone-elses-token']) {
      expect(bytesOnDisk(app.home) + JSON.stringify(app.received)).not.toContain(secret);
    }
  });

  it('asks again when the last delivery overtakes a snapshot that is on its way', async () => {
    let answerLate: () => void;
    const hold = (reply) => {
      answerLate = () => reply.result(events.task('working').task);
    };
    const GetTask = [hold, holding('completed', 'ha ha ha ').task];
    const { app, agent, agentId } = await setUp({ ...accepting(), GetTask });
    const draft = { parts: [{ kind: 'text', text: 'hi' }] };
    const { id } = await app.call('chat.send', { agentId, draft, options: {}, follow: 'push' });
    const { post } = await webhookOf(agent);
    const more = events.chunk('ha ', { append: true });
    for (const body of [events.chunk('ha '), more, more, events.status('completed')]) await post(body);
    answerLate();
    const { text, phase, reply } = await app.turnWhen(id);
    expect([text, phase, isUnconfirmed(reply)]).toEqual(['ha ha ha ', 'done', false]);
  });

  it('tells the page of each exchange once, however many deliveries there are', async () => {
    const { app, agent, agentId } = await setUp(accepting());
    const draft = { parts: [{ kind: 'text', text: 'hi' }] };
    const { id } = await app.call('chat.send', { agentId, draft, options: {}, follow: 'push' });
    const { post } = await webhookOf(agent);
    const updates = () => app.events.flatMap(({ update }) => update ?? []);
    for (const word of ['one ', 'two ', 'three ']) {
      await post(events.chunk(word, { append: word !== 'one ' }));
      await expect.poll(() => JSON.stringify(updates())).toContain(word);
    }
    await post(events.status('completed'));
    const { exchangeIds } = await app.turnWhen(id);
    await expect.poll(() => updates().at(-1).phase).toBe('done');

    const told = [];
    for (const { exchanges } of updates()) {
      expect(exchanges.from).toBe(told.length);
      told.push(...exchanges.ids);
    }
    expect(told.length).toBeGreaterThan(4);
    expect(told).toEqual(exchangeIds);
  });

  it('has recorded what it took, so that a killed process loses no delivery', async () => {
    const workspacePath = join(tempDir(), 'push.loupe');
    const agent = await scripted(accepting());
    const cli = startCli(['send', agent.url, 'hi', '--follow', 'push', '--workspace', workspacePath]);
    const { post } = await webhookOf(agent);
    const more = events.chunk('ha ', { append: true });
    expect(await post(events.task('failed', { id: 'another' }))).toBe(409);
    for (const body of [events.chunk('ha '), more, more]) await post(body);
    cli.child.kill('SIGKILL');
    await cli.result;
    expect(await openApp({ workspacePath }).turnWhen(1)).toMatchObject({ phase: 'unknown', text: 'ha ha ' });
    expect(
      (await runCli(['task', 'recover', '--workspace', workspacePath, '--json'])).json.results,
    ).toMatchObject([{ state: 'completed', text: 'ha ha ha ' }]);
  });

  it('does not keep a large body from a caller with no token', async () => {
    const app = openApp();
    const { url } = await app.call('receiver.start');
    await fetch(`${url}/push/x`, { method: 'POST', body: 'x'.repeat(100_000) }).catch(() => {});
    const [{ verdict, exchangeId }] = (await app.call('receiver.deliveries', page)).items;
    expect([verdict, await app.call('traffic.requestBody', { exchangeId })]).toEqual(['refused', null]);
  });

  it('refuses a delivery past the size limit before reading it, and takes the next', async () => {
    const { app, agent, agentId } = await setUp(accepting());
    const draft = { parts: [{ kind: 'text', text: 'hi' }] };
    await app.call('chat.send', { agentId, draft, options: {}, follow: 'push' });
    const { url, token, post } = await webhookOf(agent);
    const headers = { authorization: `Bearer ${token}`, 'content-length': limits.frameBytes + 1 };
    const large = request(url, { method: 'POST', headers }).on('error', () => {});
    large.flushHeaders();
    const [{ statusCode }] = await once(large, 'response');
    large.destroy();
    expect([statusCode, await post(events.chunk('ha '))]).toEqual([413, 200]);
    expect((await app.call('receiver.deliveries', page)).items[1].summary).toContain('128 MiB');
  });

  it('gives agents the public URL, and names what is wrong with an address', async () => {
    const app = openApp();
    await expect(app.call('receiver.start', { address: '0.0.0.0:0' })).rejects.toThrow(/No agent can call/);
    await expect(app.call('receiver.start', { address: 'localhost:99999' })).rejects.toThrow(
      /not an address/,
    );
    const { port } = await startAgent(() => {});
    await expect(app.call('receiver.start', { address: `${port}` })).rejects.toThrow(/in use/);
    expect(await app.call('receiver.start', { publicUrl: ' hooks.example.com/a2a/ ' })).toMatchObject({
      url: 'https://hooks.example.com/a2a',
    });
  });
});

it('sets and gets a push config on 0.1, which cannot list or delete one', async () => {
  let stored: object;
  const keep = (reply, params) => {
    stored = params;
    reply.result(params);
  };
  const { app, agentId } = await setUp(
    { 'tasks/pushNotification/set': [keep], 'tasks/pushNotification/get': [(reply) => reply.result(stored)] },
    { card: (url) => legacyCardFor(`${url}/rpc`, { protocolVersion: '0.1.0' }) },
  );
  const task = { agentId, taskId: 'old' };
  const config = { url: 'http://127.0.0.1/hook', token: 'my-own-push-token' };
  await app.call('push.create', { ...task, config });
  expect(stored).toEqual({ id: 'old', pushNotificationConfig: config });
  expect((await app.call('push.get', { ...task, configId: task.taskId })).config).toEqual({
    ...config,
    token: '********',
  });
  await expect(app.call('push.list', task)).rejects.toThrow('no way to list push configs');
  await expect(app.call('push.delete', { ...task, configId: 'a' })).rejects.toThrow('no way to delete');
  expect(bytesOnDisk(app.home)).not.toContain(config.token);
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

describe('comparing bindings', () => {
  it('finds that the six interfaces of the demo agree, files and data included', async () => {
    const app = openApp();
    const { id: agentId } = await app.call('agents.addDemo');
    await app.call('compare.run', { agentId, text: 'Report the sales' });
    const { rows } = await app.call('compare.latest', { agentId });
    expect(rows.map(({ turn, differs }) => [turn.reply.state, differs])).toEqual(
      Array(6).fill(['completed', []]),
    );
  });

  it('ignores ids, times and chunking, and points at the one that differs', async () => {
    const interfaces = (url) =>
      ['a', 'b', 'c'].map((path) => ({
        url: `${url}/${path}`,
        protocolBinding: 'JSONRPC',
        protocolVersion: '1.0',
      }));
    const stamp = (second) => `${crypto.randomUUID()} at 2026-01-01T00:00:0${second}Z`;
    const { agent } = await setUp(
      {
        SendStreamingMessage: [
          answerIn(`No ${stamp(1)}`),
          answerIn('Ye', `s ${stamp(2)}`),
          answerIn(`Yes ${stamp(3)}`),
        ],
      },
      { card: (url) => cardFor(url, { supportedInterfaces: interfaces(url) }) },
    );
    const { code, json } = await runCli(['compare', agent.url, 'hi', '--json']);
    expect([code, json.results.map(({ differs }) => differs)]).toEqual([1, [['answer'], [], []]]);
  });
});
