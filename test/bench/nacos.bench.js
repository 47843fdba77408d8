// A Nacos scan of many slow agents, by command and in the window, beside a loop that takes them one at a time.
import { cli } from '../e2e/support/host-process.js';
import { startFakeNacos } from '../support/nacos/fake.js';
import { operate } from '../support/nacos/operator.js';
import { compare, counted, expectCount, inTempFolder, oneAtATime, timeNode } from './measure.js';
import { answerMs, atTwoSizes, cardPath } from './support/slow-agents.js';
import { button, inWindow, timeInPage, withBrowser, withCalls } from './support/window.js';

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
    expectCount('Healthy agents', keys.length, size);
    return timed;
  });
}

async function scan(browser, runs, agents, target) {
  const nacos = await startFakeNacos();
  const size = agents.length;
  try {
    const operator = await operate(nacos, 'public');
    for (const { card } of agents) await operator.publishAgent(card);
    await compare(`Nacos scan: ${counted(size)} agents that answer in ${answerMs} ms`, Math.min(runs, 3), [
      oneAtATime(agents, ({ card }) => visit(nacos, card.name)),
      { name: 'nacos scan --cards-only', target, run: () => byCommand(nacos, size, '--cards-only') },
      { name: 'nacos scan', target, run: () => byCommand(nacos, size) },
      { name: 'window', target, run: () => byWindow(browser, nacos, size) },
    ]);
  } finally {
    await nacos.close();
  }
}

export default function benchmark({ runs, size = 1000 }) {
  return withBrowser((browser) => atTwoSizes(size, (agents, target) => scan(browser, runs, agents, target)));
}
