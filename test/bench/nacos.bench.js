// The whole `nacos scan` process over many slow agents, beside a bare loop that takes them one at a time.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import { cli } from '../e2e/support/host-process.js';
import { startFakeNacos } from '../support/nacos/fake.js';
import { operate } from '../support/nacos/operator.js';
import { compare, inTempFolder } from './measure.js';

const answerMs = 50;
const cardPath = '/.well-known/agent-card.json';

/** Each has a port of its own, so that no connection serves two agents. Every answer takes 50 ms. */
async function startAgent(name) {
  const server = createServer((request, response) => {
    const error = { jsonrpc: '2.0', id: null, error: { code: -32001, message: 'Task not found' } };
    const body = { [cardPath]: card, '/rpc': error }[request.url];
    request.resume();
    setTimeout(() => response.writeHead(body ? 200 : 404).end(JSON.stringify(body ?? {})), answerMs);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const card = {
    name,
    description: 'Answers slowly.',
    version: '1.0.0',
    protocolVersion: '0.3.0',
    url: `http://127.0.0.1:${server.address().port}/rpc`,
    preferredTransport: 'JSONRPC',
    capabilities: {},
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: [{ id: 'echo', name: 'Echo', description: 'Repeats a message.', tags: ['echo'] }],
  };
  return { card, server };
}

/** As Nexent scans: the registry's card by name, then the live one, and nothing more. */
async function oneAtATime(nacos, names) {
  const headers = { authorization: `Bearer ${[...nacos.state.tokens.keys()][0]}` };
  const start = performance.now();
  for (const name of names) {
    const query = new URLSearchParams({ namespaceId: 'public', agentName: name });
    const { data } = await (await fetch(`${nacos.url}/v3/admin/ai/a2a?${query}`, { headers })).json();
    const live = await (await fetch(new URL(cardPath, data.url))).json();
    if (live.name !== name) throw new Error(`${name} gave another card.`);
  }
  return { ms: performance.now() - start };
}

async function scan(nacos, size, flags, home) {
  const args = [cli, 'nacos', 'scan', nacos.url, '--username', nacos.username, '--json', ...flags];
  const env = { ...process.env, A2A_LOUPE_HOME: home, NACOS_PASSWORD: nacos.password };
  const start = performance.now();
  const { stdout } = await promisify(execFile)(process.execPath, args, {
    env,
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  const ms = performance.now() - start;
  const good = JSON.parse(stdout).agents.filter(
    (each) => each.healthy && each.cardFrom === 'live' && each.findings.length === 0,
  );
  if (good.length !== size) throw new Error(`The scan found ${good.length} of ${size} agents well.`);
  return { ms };
}

export default async function benchmark({ runs, size = 1000 }) {
  const nacos = await startFakeNacos();
  const names = Array.from({ length: size }, (_, index) => `agent-${index}`);
  const agents = await Promise.all(names.map(startAgent));
  try {
    const operator = await operate(nacos, 'public');
    for (const { card } of agents) await operator.publishAgent(card);
    const timed =
      (...flags) =>
      () =>
        inTempFolder((home) => scan(nacos, size, flags, home));
    // It takes nearly a minute and is nearly all waiting, so it runs once.
    const baseline = await oneAtATime(nacos, names);
    await compare(`nacos scan: ${size} agents that answer in ${answerMs} ms`, runs, [
      { name: 'one at a time', run: () => baseline },
      { name: 'scan --cards-only', target: 1 / 20, run: timed('--cards-only') },
      { name: 'scan, all checks', target: 1 / 20, run: timed() },
    ]);
  } finally {
    for (const { server } of agents) server.close().closeAllConnections();
    await nacos.close();
  }
}
