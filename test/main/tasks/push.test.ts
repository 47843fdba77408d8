import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { isUnconfirmed } from '#shared/a2a/reply';
import { limits } from '#shared/limits';
import { events, legacyCardFor, startAgent } from '../../support/agents';
import { bytesOnDisk, openApp, tempDir } from '../../support/app';
import { runCli, startCli } from '../../support/cli';

import { holding, page, scripted, setUp } from './setup';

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
