/** The fixtures themselves, by plain requests, so that a failure elsewhere can be laid at the CLI's door. */

import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { listenForTest } from '../support/listen';
import { http } from '../support/mock-wire';
import { pythonAgents, startPythonAgent } from './python';

describe.each(pythonAgents)('$name', (definition) => {
  let agent;
  beforeAll(async () => {
    agent = await startPythonAgent(definition);
  });
  afterAll(() => agent?.close());

  test.each(definition.versions)('pushes news of a long task on %s, and cancels it', async (version) => {
    const calls = [];
    const receiver = createServer(async (request, response) => {
      calls.push(await text(request));
      response.end();
    });
    const port = await listenForTest(receiver);
    const webhook = { url: `http://127.0.0.1:${port}/` };
    const call = async (method, params) => {
      const body = { jsonrpc: '2.0', id: 1, method, params };
      const { result, error } = await (await http(`${agent.url}/jsonrpc`, { version, body })).json();
      expect(error).toBeUndefined();
      return result.task ?? result;
    };

    const { id } =
      version === '1.0'
        ? await call('SendMessage', {
            message: { messageId: 'm', role: 'ROLE_USER', parts: [{ text: 'work' }] },
            configuration: { returnImmediately: true, taskPushNotificationConfig: webhook },
          })
        : await call('message/send', {
            message: {
              kind: 'message',
              messageId: 'm',
              role: 'user',
              parts: [{ kind: 'text', text: 'work' }],
            },
            configuration: { blocking: false, pushNotificationConfig: webhook },
          });
    await vi.waitFor(() => expect(calls.join()).toContain(id));
    const cancelled = await call(version === '1.0' ? 'CancelTask' : 'tasks/cancel', { id });
    expect(cancelled.status.state).toMatch(/canceled/i);
  });
});
