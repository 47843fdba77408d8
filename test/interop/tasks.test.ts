import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { bindings } from '#shared/a2a/protocol';
import { startServer } from '../support/agents';
import { runCli } from '../support/cli';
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

  describe.each(bindings)(`on %s ${version}`, (binding) => {
    const choice = ['--binding', binding, '--protocol', version, '--json'];
    const send = (...args) => runCli(['send', agent.url, ...args, ...choice]);
    const task = (name, ...args) =>
      runCli(['task', name, agent.url, ...args, ...choice], { env: { HOOK_TOKEN: 'a-secret-push-token' } });

    test('a running task is got, given a push config and cancelled', async () => {
      const { taskId } = (await send('Work', '--no-wait')).json;
      expect((await task('get', taskId)).json).toMatchObject({ taskId, state: 'working' });

      const config = { id: 'mine', url: `${webhook.url}/${taskId}`, token: '********' };
      const created = await task('push-create', taskId, config.url, '--id', 'mine', '--token-env', 'HOOK_TOKEN');
      expect(created.json).toMatchObject({ config });
      expect((await task('push-get', taskId, 'mine')).json).toMatchObject({ config });
      expect((await task('push-list', taskId)).json).toMatchObject({ configs: [config] });
      await expect
        .poll(() => webhook.requests.find(({ path }) => path === `/${taskId}`)?.headers, { timeout: 5000 })
        .toMatchObject({ 'x-a2a-notification-token': 'a-secret-push-token' });
      expect((await task('push-delete', taskId, 'mine')).json).toMatchObject({ deleted: 'mine' });
      expect((await task('push-list', taskId)).json).toMatchObject({ configs: [] });

      expect(await task('cancel', taskId)).toMatchObject({ code: 0, json: { state: 'canceled' } });
    });

    test.each(['subscribe', 'poll', 'push'])('a task is followed by %s to its exact text', async (by) => {
      const { code, json } = await send('Slowly a a b b', '--follow', by);
      expect({ code, json }).toMatchObject({ code: 0, json: { state: 'completed', text: 'Slowly a a b b' } });
      expect(json.unconfirmed).toBeUndefined();
    });

    test('task subscribe joins a task that was begun elsewhere', async () => {
      const text = `Slowly${' a'.repeat(12)}`;
      const { taskId } = (await send(text, '--no-wait')).json;
      expect((await task('subscribe', taskId)).json).toMatchObject({ state: 'completed', text });
    });

    test(version === '1.0' ? 'tasks are listed by filter and by page' : 'listing is refused by name', async () => {
      if (version !== '1.0') return expect((await task('list')).json.error.code).toBe('unsupported');
      const { contextId, taskId: older } = (await send('One')).json;
      const { taskId: newer } = (await send('Fail', '--context', contextId)).json;
      const list = async (...args) => (await task('list', '--context', contextId, ...args)).json;
      const first = await list('--page-size', '1');
      expect(first).toMatchObject({ tasks: [{ taskId: newer }], totalSize: 2 });
      expect((await list('--page-token', first.nextPageToken)).tasks).toMatchObject([{ taskId: older }]);
      expect((await list('--state', 'completed', '--artifacts')).tasks).toMatchObject([{ text: 'You said: One' }]);
    });
  });
});
