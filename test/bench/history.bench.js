// One agent's many messages in the window: its tasks, its traffic, a search of that, and a HAR file.
import { atTenTimes } from './measure.js';
import { withFloods } from './stream/floods.js';
import { addAgents, askEach } from './support/fill.js';
import {
  button,
  holds,
  inWindow,
  openFirstAgent,
  tab,
  timeDownload,
  timeInPage,
  withBrowser,
} from './support/window.js';

const chunksPerAnswer = 20;
const rowsOf = (list) => `[aria-label="${list}"] [role=option]`;

function round(browser, url, size) {
  async function prepare(call) {
    const [agentId] = await addAgents(call, 1, { url });
    await askEach(call, Array(size).fill(agentId));
  }
  return inWindow(browser, prepare, async (page) => {
    const timeTab = (name, selector, text) =>
      timeInPage(page, 'pointerdown', () => tab(page, name), holds, [selector, text]);
    // Only the oldest message has this word.
    const search = () => page.getByRole('searchbox', { name: 'Search traffic' }).fill('P0Q');
    const entries = (text) => JSON.parse(text).log.entries.length;
    await openFirstAgent(page);
    return {
      'the Tasks tab': await timeTab('Tasks', rowsOf('Task list'), `P${size - 1}Q`),
      'the Traffic tab': await timeTab('Traffic', rowsOf('Exchanges'), 'SendStreamingMessage'),
      'a HAR file': await timeDownload(
        page,
        button(page, 'Export all that pass the filter as HAR'),
        entries,
        size,
      ),
      'searching the traffic': await timeInPage(page, 'input', search, holds, [
        rowsOf('Matching exchanges'),
        'P0Q',
      ]),
    };
  });
}

export default function benchmark({ runs, size = 200 }) {
  return withBrowser((browser) =>
    withFloods('prose', [chunksPerAnswer], ({ url, title }) =>
      atTenTimes(`An agent's history, with answers of ${title}`, runs, [size, 'messages'], (count) =>
        round(browser, `${url}/rpc`, count),
      ),
    ),
  );
}
