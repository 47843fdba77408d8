// A Nacos scan of many slow agents, by command and in the window, beside a loop that takes them one at a time.
import { cli } from '../e2e/support/host-process.js';
import { startFakeNacos } from '../support/nacos/fake.js';
import { operate } from '../support/nacos/operator.js';
import { compare, inTempFolder, oneAtATime, timeNode } from './measure.js';
import { answerMs, cardPath, withSlowAgents } from './support/slow-agents.js';
import { button, inWindow, timeInPage, withBrowser, withCalls } from './support/window.js';

const target = 1 / 20;

/** As Nexent scans: the registry's card by name, then the live one, and nothing more. */
async function visit(nacos, name) {
  const headers = { authorization: `Bearer ${[...nacos.state.tokens.keys()][0]}` };
  const query = new URLSearchParams({ namespaceId: 'public', agentName: name });
  const { data } = await (await fetch(`${nacos.url}/v3/admin/ai/a2a?${query}`, { headers })).json();
  const live = await (await fetch(new URL(cardPath, data.url))).json();
  if (live.name !== name) throw new Error(`${name} gave another card.`);
}

function byCommand(nacos, size, ...flags) {
  const args = [cli, 'nacos', 'scan', nacos.url, '--username', nacos.username, '--json', ...flags];
  const isWell = (agent) => agent.healthy && agent.cardFrom === 'live' && agent.findings.length === 0;
  const isRight = (output) => JSON.parse(output).agents.filter(isWell).length === size;
  return inTempFolder((home) =>
    timeNode(args, isRight, { A2A_LOUPE_HOME: home, NACOS_PASSWORD: nacos.password }),
  );
}

/** Runs in the page. */
function scanHasEnded() {
  const text = [...document.querySelectorAll('p')].map((line) => line.textContent).join('\n');
  return !document.querySelector('progress') && text.includes('· scanned ');
}

function byWindow(browser, { url, username, password }, size) {
  let registryId;
  const connect = async (call) => {
    registryId = (await call('registries.save', { draft: { addresses: url, username, password } })).id;
  };
  return inWindow(browser, connect, async (page, host) => {
    await page.getByRole('button', { name: 'Registries' }).click();
    const timed = await timeInPage(page, 'click', () => button(page, 'Scan').click(), scanHasEnded);
    const keys = await withCalls(host, (call) => call('registries.keys', { registryId, health: 'healthy' }));
    if (keys.length !== size) throw new Error(`The scan found ${keys.length} of ${size} agents well.`);
    return timed;
  });
}

export default async function benchmark({ runs, size = 1000 }) {
  const nacos = await startFakeNacos();
  const scan = async (browser, agents) => {
    const operator = await operate(nacos, 'public');
    for (const { card } of agents) await operator.publishAgent(card);
    const title = `Nacos scan: ${size.toLocaleString('en')} agents that answer in ${answerMs} ms`;
    await compare(title, Math.min(runs, 3), [
      oneAtATime(agents, ({ card }) => visit(nacos, card.name)),
      { name: 'nacos scan --cards-only', target, run: () => byCommand(nacos, size, '--cards-only') },
      { name: 'nacos scan', target, run: () => byCommand(nacos, size) },
      { name: 'window', target, run: () => byWindow(browser, nacos, size) },
    ]);
  };
  try {
    await withBrowser((browser) => withSlowAgents(size, (agents) => scan(browser, agents)));
  } finally {
    await nacos.close();
  }
}
