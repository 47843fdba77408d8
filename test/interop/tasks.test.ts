import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { bindings } from '#shared/a2a/protocol';
import { startServer } from '../support/agents';
import { runCli } from '../support/cli';
import { http } from '../support/mock-wire';
import { pythonAgents, startPythonAgent } from './python';

describe.each(pythonAgents)('$name', (definition) => {
  // The agent with both versions is here for its 0.3 side.
  const version = definition.versions.at(-1);
  let agent;
  let webhook;
  beforeAll(async () => {
    agent = await startPythonAgent(definition);
    webhook = await startServer((_request, response) => response.end());
  });
  afterAll(() => Promise.all([agent?.close(), webhook?.close()]));

  const isOldSdk = definition.sdk === '0.3.26';

  /** The old server stores each chunk once more for a subscriber, and we show what it has stored. */
  async function textAfterSubscribing(id, sent) {
    if (!isOldSdk) return sent;
    const body = { jsonrpc: '2.0', id: 1, method: 'tasks/get', params: { id } };
    const { result } = await (await http(`${agent.url}/jsonrpc`, { version, body })).json();
    return expect.toBeOneOf([sent, result.artifacts[0].parts.map(({ text }) => text).join('')]);
  }

  test('a stream that a proxy cuts is rejoined to its exact text, with one send', async () => {
    const proxy = await startServer(async ({ json }, response) => {
      const answer = await http(`${agent.url}/jsonrpc`, { version, body: json });
      response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type') });
      for await (const bytes of answer.body) {
        response.write(bytes);
        if (json.params.message && Buffer.from(bytes).includes('"b "')) break;
      }
      response.end();
    });
    const text = 'Slowly a a b c c d d';
    const choice = ['--endpoint', proxy.url, '--binding', 'jsonrpc', '--protocol', version];
    expect(await runCli(['send', agent.url, text, ...choice])).toMatchObject({
      code: 0,
      stdout: `${text}\n`,
    });
    expect(proxy.requests.filter(({ json }) => json.params.message)).toHaveLength(1);
    expect(proxy.requests.length).toBeGreaterThan(1);
    await proxy.close();
  });

  describe.each(bindings)(`on %s ${version}`, (binding) => {
    const choice = ['--binding', binding, '--protocol', version, '--json'];
    const send = (...args) => runCli(['send', agent.url, ...args, ...choice]);
    const task = (name, ...args) =>
      runCli(['task', name, agent.url, ...args, ...choice], { env: { HOOK_TOKEN: 'a-secret-push-token' } });

    test('a running task is got, given a push config and cancelled', async () => {
      const { taskId } = (await send('Work', '--no-wait')).json;
      expect((await task('get', taskId)).json).toMatchObject({ taskId, state: 'working' });

      const config = { id: 'mine', url: `${webhook.url}/${taskId}`, token: '********' };
      const created = await task(
        'push-create',
        taskId,
        config.url,
        '--id',
        'mine',
        '--token',
        'env:HOOK_TOKEN',
      );
      expect(created.json).toMatchObject({ config });
      expect((await task('push-get', taskId, 'mine')).json).toMatchObject({ config });
      await expect
        .poll(() => webhook.requests.find(({ path }) => path === `/${taskId}`)?.headers)
        .toMatchObject({ 'x-a2a-notification-token': 'a-secret-push-token' });
      const listed = await task('push-list', taskId);
      const deleted = await task('push-delete', taskId, 'mine');
      if (isOldSdk && binding !== 'jsonrpc') {
        // This server implements neither on these two bindings.
        expect([listed, deleted]).toMatchObject(
          Array(2).fill({ code: 1, json: { error: { message: expect.any(String) } } }),
        );
      } else {
        expect([listed.json, deleted.json]).toMatchObject([{ configs: [config] }, { deleted: 'mine' }]);
        expect((await task('push-list', taskId)).json).toMatchObject({ configs: [] });
      }

      expect(await task('cancel', taskId)).toMatchObject({ code: 0, json: { state: 'canceled' } });
    });

    test.each(['subscribe', 'poll', 'push'])('a task is followed by %s to its end', async (by) => {
      const sent = 'Slowly a a b b';
      const { code, json } = await send(sent, '--follow', by);
      const text = by === 'subscribe' ? await textAfterSubscribing(json.taskId, sent) : sent;
      expect({ code, json }).toMatchObject({ code: 0, json: { state: 'completed', text } });
      expect(json.unconfirmed).toBeUndefined();
    });

    test('task subscribe joins a task that was begun elsewhere', async () => {
      const text = `Slowly${' a'.repeat(12)}`;
      const { taskId } = (await send(text, '--no-wait')).json;
      const { json } = await task('subscribe', taskId);
      expect(json).toMatchObject({ state: 'completed', text: await textAfterSubscribing(taskId, text) });
    });

    test(
      version === '1.0' ? 'tasks are listed by filter and by page' : 'listing is refused by name',
      async () => {
        if (version !== '1.0') return expect((await task('list')).json.error.code).toBe('unsupported');
        const { contextId, taskId: older } = (await send('One')).json;
        const { taskId: newer } = (await send('Fail', '--context', contextId)).json;
        const list = async (...args) => (await task('list', '--context', contextId, ...args)).json;
        const first = await list('--page-size', '1');
        expect(first).toMatchObject({ tasks: [{ taskId: newer }], totalSize: 2 });
        expect((await list('--page-token', first.nextPageToken)).tasks).toMatchObject([{ taskId: older }]);
        expect((await list('--state', 'completed', '--artifacts')).tasks).toMatchObject([
          { text: 'You said: One' },
        ]);
      },
    );
  });
});
