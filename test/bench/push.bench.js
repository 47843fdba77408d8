// An answer that arrives by push, one chunk to a delivery, beside a receiver that only parses each.
import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { cli } from '../e2e/support/host-process.js';
import { atTenTimes, expectCount, timeNode } from './measure.js';
import { lastWord } from './stream/answers.js';
import { cardOf } from './support/cards.js';
import { withJsonServer } from './support/json-server.js';
import { button, inWindow, openFirstAgent, tab, timeClick, withBrowser } from './support/window.js';

const bareReceiver = join(import.meta.dirname, 'support/bare-receiver.js');

async function post({ url, token }, event) {
  const headers = { 'content-type': 'application/a2a+json', authorization: `Bearer ${token}` };
  const [response] = await once(
    request(url, { method: 'POST', headers }).end(JSON.stringify(event)),
    'response',
  );
  await once(response.resume(), 'end');
  expectCount('The status of a delivery', response.statusCode, 200);
}

/** It sends each delivery when the one before has been answered. */
function pushingAgent(words) {
  const tasks = new Map();
  async function work(task, config) {
    const ids = { taskId: task.id, contextId: task.contextId };
    for (const [index, text] of words.entries()) {
      const artifact = { artifactId: 'answer', parts: [{ text }] };
      const flags = { append: index > 0, lastChunk: index === words.length - 1 };
      await post(config, { artifactUpdate: { ...ids, artifact, ...flags } });
    }
    task.artifacts = [{ artifactId: 'answer', parts: [{ text: words.join('') }] }];
    task.status = { state: 'TASK_STATE_COMPLETED' };
    await post(config, { statusUpdate: { ...ids, status: task.status } });
  }
  return ({ path, body }, url) => {
    if (path === '/.well-known/agent-card.json') {
      const card = JSON.parse(cardOf('Pusher', { url: `${url}/rpc` }));
      return { ...card, capabilities: { pushNotifications: true } };
    }
    if (path !== '/rpc') return undefined;
    const { id, method, params } = JSON.parse(body);
    if (method === 'GetTask') return { jsonrpc: '2.0', id, result: tasks.get(params.id) };
    const task = { id: `task-${tasks.size}`, contextId: 'context', status: { state: 'TASK_STATE_WORKING' } };
    tasks.set(task.id, task);
    setImmediate(work, task, params.configuration.taskPushNotificationConfig);
    return { jsonrpc: '2.0', id, result: { task } };
  };
}

function byWindow(browser, url) {
  const add = (call) => call('fleet.importList', { text: url });
  return inWindow(browser, add, async (page) => {
    await openFirstAgent(page);
    await tab(page, 'Chat');
    await button(page, 'Options').click();
    await page.getByLabel('Return without waiting').check();
    await page.getByLabel('Then follow the task').selectOption('push');
    await page.keyboard.press('Escape');
    await page.getByRole('textbox', { name: 'Message' }).fill('Go');
    return timeClick(page, button(page, 'Send'), '[role=log]', lastWord);
  });
}

export default function benchmark({ runs, size = 300 }) {
  return withBrowser((browser) =>
    atTenTimes('An answer by push', runs, [size, 'deliveries'], (count) => {
      const words = [...Array.from({ length: count - 2 }, (_, index) => `word${index} `), lastWord];
      const isRight = (out) => out === `${words.join('')}\n`;
      return withJsonServer(pushingAgent(words), async (url) => ({
        'bare receiver': await timeNode([bareReceiver, `${url}/rpc`], isRight),
        '`send --follow push`': await timeNode([cli, 'send', url, 'Go', '--follow', 'push'], isRight),
        window: await byWindow(browser, url),
      }));
    }),
  );
}
