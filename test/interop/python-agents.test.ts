/** The fixtures themselves, by plain requests, so that a failure elsewhere can be laid at the CLI's door. */

import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startServer } from '../support/agents';
import { http } from '../support/mock-wire';
import { pythonAgents, startPythonAgent } from './python';

describe.each(pythonAgents)('$name', (definition) => {
  let agent;
  beforeAll(async () => {
    agent = await startPythonAgent(definition);
  });
  afterAll(() => agent?.close());

  test.each(definition.versions)('pushes news of a long task on %s, and cancels it', async (version) => {
    const receiver = await startServer((_request, response) => response.end());
    onTestFinished(receiver.close);
    const webhook = { url: `${receiver.url}/` };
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
    await vi.waitFor(() => expect(receiver.requests.map(({ body }) => body).join()).toContain(id));
    const cancelled = await call(version === '1.0' ? 'CancelTask' : 'tasks/cancel', { id });
    expect(cancelled.status.state).toMatch(/canceled/i);
  });
});
