// The window on a workspace of 5,000 agents and 1,000,000 frames, beside an empty one and one of 5 agents.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { inTempFolder, summarise } from './measure.js';
import { lastWord } from './stream/answers.js';
import { withFloods } from './stream/floods.js';
import { addAgents, askEach, nameOf } from './support/fill.js';
import { holds, timeInPage, withBrowser, withCalls, withHost, withPage } from './support/window.js';

const chunksPerAnswer = 1000;
const agentsPerAnswer = 5;
const agentRows = '[role=listbox][aria-label=Agents] [role=option]';

/** Fills a workspace through the app's own calls. The first agents each get one streamed answer. */
async function fill(call, url, agentCount, answerCount) {
  const agentIds = await addAgents(call, agentCount, { url: `${url}/rpc` });
  await askEach(call, agentIds.slice(0, answerCount));
}

async function use(page) {
  const agent = (index) => page.locator(agentRows).nth(index);
  await agent(0).click();
  await page.getByRole('tab', { name: 'Chat' }).click();
  await page.getByRole('log').getByText(lastWord).waitFor();
  const showSecond = () => agent(1).click();
  const switching = await timeInPage(page, 'pointerup', showSecond, holds, ['[role=log]', 'P1Q']);

  const filter = () => page.getByRole('searchbox', { name: 'Filter agents' }).fill(nameOf(3));
  const isFirstRow = ([rows, name]) => document.querySelector(rows)?.textContent.includes(name);
  const filtering = await timeInPage(page, 'input', filter, isFirstRow, [agentRows, nameOf(3)]);

  // The word is in one of the oldest chats and in no card, which is the longest way to a first result.
  await page.keyboard.press('ControlOrMeta+k');
  const search = () => page.getByRole('dialog').getByRole('combobox').fill('P2Q');
  const searching = await timeInPage(page, 'input', search, holds, ['[role=dialog] [role=option]', 'P2Q']);
  return { switching, filtering, searching };
}

/** From starting the host until the page lists the agents. Each visit has the workspace as it was filled. */
function visit(browser, { home, agentCount }) {
  return inTempFolder(async (spare) => {
    cpSync(home, spare, { recursive: true });
    const timed = await withPage(browser, (page) => {
      const start = performance.now();
      return withHost(home, async (host) => {
        await page.goto(host.url, { waitUntil: 'commit' });
        await page.waitForFunction(holds, agentCount > 0 ? [agentRows, nameOf(0)] : ['p', 'None yet.']);
        const opening = { ms: performance.now() - start };
        return { opening, ...(agentCount > 0 && (await use(page))) };
      });
    });
    cpSync(spare, home, { recursive: true });
    return timed;
  });
}

async function measure(browser, folder, url, runs, size) {
  const frames = (size / agentsPerAnswer) * chunksPerAnswer;
  const workspaces = [
    { name: 'empty', agentCount: 0, answerCount: 0 },
    { name: '5 agents', agentCount: 5, answerCount: 5 },
    {
      name: `${size.toLocaleString('en')} agents, ${frames.toLocaleString('en')} frames`,
      agentCount: size,
      answerCount: size / agentsPerAnswer,
    },
  ].map((each, index) => ({ ...each, home: join(folder, String(index)), visits: [] }));

  for (const { home, agentCount, answerCount } of workspaces) {
    await withHost(home, (host) => withCalls(host, (call) => fill(call, url, agentCount, answerCount)));
  }
  for (let round = 0; round < runs; round++) {
    for (const workspace of workspaces) workspace.visits.push(await visit(browser, workspace));
  }

  const [empty, small, large] = workspaces;
  const show = (title, step, baseline, target) => {
    const caseOf = ({ name, visits }) => ({ name, samples: visits.map((each) => each[step]) });
    summarise(`A large workspace: ${title}`, [caseOf(baseline), { ...caseOf(large), target }]);
  };
  show('opening', 'opening', empty, 1.5);
  show('switching agent', 'switching', small, 3);
  show('filtering', 'filtering', small, 3);
  show('the first search result', 'searching', small, 3);
}

export default function benchmark({ runs, size = 5000 }) {
  return withBrowser((browser) =>
    withFloods('prose', [chunksPerAnswer], ({ url }) =>
      inTempFolder((folder) => measure(browser, folder, url, Math.min(runs, 3), size)),
    ),
  );
}
