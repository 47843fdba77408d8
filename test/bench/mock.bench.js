// A mock that answers one message after another, and the list of the tasks that those leave on it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { atTenTimes, counted, inTempFolder, timeCount } from './measure.js';
import { cardOf } from './support/cards.js';
import { withMock } from './support/mock.js';
import {
  button,
  holds,
  inWindow,
  openFirstAgent,
  openPage,
  tab,
  timeClick,
  withBrowser,
} from './support/window.js';

const cardText = cardOf('Orders');

async function timeMessages(url, count) {
  const start = performance.now();
  for (let id = 0; id < count; id++) {
    const message = { messageId: String(id), role: 'ROLE_USER', parts: [{ text: `Parcel P${id}Q` }] };
    const response = await fetch(`${url}/a2a`, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json', 'A2A-Version': '1.0' },
      body: JSON.stringify({ jsonrpc: '2.0', id, method: 'SendMessage', params: { message } }),
    });
    const answer = (await response.json()).result.task.artifacts[0].parts.map(({ text }) => text).join('');
    if (!answer.includes(`P${id}Q`)) throw new Error(`The mock answered "${answer}" to message ${id}.`);
  }
  return { ms: performance.now() - start };
}

function byCommand(size) {
  return inTempFolder((folder) => {
    const card = join(folder, 'card.json');
    writeFileSync(card, cardText);
    return withMock(['--card', card], async (url) => ({
      '`mock`': await timeMessages(url, size),
      '`task list`': await timeCount(['task', 'list', url], ({ totalSize }) => totalSize, size),
    }));
  });
}

function byWindow(browser, size) {
  async function prepare(call) {
    const { id: mockId } = await call('mocks.create', { cardText });
    const { url } = await call('mocks.start', { mockId });
    await call('mocks.addAgent', { mockId });
    return url;
  }
  return inWindow(browser, prepare, async (page, _host, url) => {
    await openPage(page, 'Mocks');
    await button(page, 'Clear the requests').waitFor();
    const answering = await timeMessages(url, size);
    await page.waitForFunction(holds, ['[aria-label=Request]', `P${size - 1}Q`]);

    await openFirstAgent(page);
    await tab(page, 'Tasks');
    await page.getByRole('radio', { name: 'On the agent' }).click();
    return {
      'a mock in the window': answering,
      'its tasks in the window': await timeClick(
        page,
        button(page, 'List tasks'),
        'main',
        `of ${counted(size)} tasks`,
      ),
    };
  });
}

// A mock keeps 1,000 tasks.
export default function benchmark({ runs, size = 100 }) {
  return withBrowser((browser) =>
    atTenTimes('A mock, with its requests in view', runs, [size, 'messages'], async (count) => ({
      ...(await byCommand(count)),
      ...(await byWindow(browser, count)),
    })),
  );
}
