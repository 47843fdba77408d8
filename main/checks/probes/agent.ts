import { isDeepStrictEqual } from 'node:util';
import { cardAccess, networkOptionsOf } from '#main/agents/card-access';
import { toDocument } from '#main/discovery/card-document';
import { cardBase, isOlderCardPath, standardCardPath } from '#main/discovery/locations';
import { Redactor } from '#main/net/redactor';
import type { Completion } from '#main/net/request';
import { textOf } from '#shared/a2a/model';
import { allVersions, only10 } from '#shared/a2a/rules/rule';
import type { HeaderList } from '#shared/api/traffic';
import { cardLikeness } from '#shared/card/recognise';
import { headerValue } from '#shared/headers';
import { limits } from '#shared/limits';
import { Failure } from '#shared/problem';
import { isLocalHost } from '#shared/url';
import type { AgentTrial } from './agent-trial';
import type { Answer } from './answer';
import { plainRead } from './gate';
import { Halt, skip } from './ledger';
import { type AgentProbe, since03 } from './probe';
import { Trial } from './trial';
import { firstResult, taskIdOf } from './work';

/** Probes of the agent as a whole. */

const current: HeaderList = [['A2A-Version', '1.0']];
const acceptJson: HeaderList = [['Accept', 'application/json']];
const cardRead = { method: 'GET', kind: 'guess', limit: { bytes: limits.cardBytes, of: 'a card' } } as const;

function cardUrl({ examined }: AgentTrial): URL {
  return new URL(examined.agent.fetch?.url ?? skip('The card was not fetched from the agent.'));
}

async function fetchCard(trial: AgentTrial, url: URL, headers: HeaderList) {
  const { services, agent, settings, signal } = trial.examined;
  try {
    const { timeoutMs, ...access } = await cardAccess(services.context, url.origin, agent, { own: settings });
    const response = await services.context.net.read({
      ...access,
      purpose: { label: 'Agent Card', agentId: agent.record.id },
      ...cardRead,
      url: new Redactor(access.secrets).reveal(url.href),
      headers: [...acceptJson, ...headers],
      timeout: { ms: timeoutMs ?? limits.cardTimeoutMs, of: 'whole' },
      signal,
    });
    if (response.exchangeId) trial.exchangeIds.add(response.exchangeId);
    const { parsed } = toDocument(response.body);
    const isCard = response.status === 200 && parsed.ok && cardLikeness(parsed.json) === 'card';
    return { ...response, card: isCard ? parsed.json : undefined };
  } catch (error) {
    throw error instanceof Failure ? new Halt(error.message) : error;
  }
}

/** Port 80 may be another's server, so it gets no credential and no part of the card's address but its host. */
async function askPlainPort(trial: AgentTrial, { hostname }: URL): Promise<Completion & { status: number }> {
  const { services, agent, settings, probing } = trial.examined;
  try {
    return await services.context.net.read({
      purpose: { label: 'Plain HTTP', agentId: agent.record.id },
      ...cardRead,
      url: `http://${hostname}${standardCardPath}`,
      headers: acceptJson,
      network: { ...networkOptionsOf({ ...agent.record.settings, ...settings }), anonymous: true },
      timeout: { ms: limits.cardTimeoutMs, of: 'whole' },
      // A firewall often drops what comes to this port, and the run does not wait for that.
      signal: probing,
    });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (error.problem.exchangeId) trial.exchangeIds.add(error.problem.exchangeId);
    return skip('Plain HTTP gave no answer during the run, so no redirect was seen.');
  }
}

async function judgeRedirect(trial: AgentTrial, url: URL): Promise<void> {
  if (isLocalHost(url.hostname)) return;
  if (url.protocol === 'http:') {
    // A card that was confirmed by a 304 keeps the address that it first came from.
    const plain = await fetchCard(trial, url, current);
    const message = 'The card is served over plain HTTP, which does not redirect to HTTPS.';
    return void trial.expect(!plain.card || plain.url.startsWith('https:'), message, plain, 'info');
  }
  const { source } = trial.examined.agent.record;
  if (source.kind === 'url' && source.url.startsWith('http:')) return;
  if (url.port) skip('Plain HTTP was not tried, since its port is unknown. Check the http:// address.');
  const plain = await askPlainPort(trial, url);
  for (const { exchangeId } of [...plain.redirects, plain]) if (exchangeId) trial.exchangeIds.add(exchangeId);
  const isRedirected = plain.url.startsWith('https:');
  // Another error may be that of a proxy on our side.
  if (!isRedirected && plain.status >= 400 && plain.status !== 404)
    skip(`Plain HTTP gave HTTP ${plain.status}, so no redirect was seen.`);
  trial.expect(isRedirected, 'The host answers plain HTTP, and does not redirect to HTTPS.', plain, 'info');
}

export const cardDiscovery: AgentProbe = {
  id: 'card-discovery',
  level: 'error',
  spec: '§8.1, §8.2',
  versions: allVersions,
  effect: 'none',
  summary:
    'The card is at the well-known address. Only at an older name is a warning, and only elsewhere is info, as is a public host whose plain HTTP does not redirect to HTTPS.',
  async run(trial) {
    const url = cardUrl(trial);
    const { fetch, card } = trial.examined.agent;
    const standard = new URL(url);
    standard.pathname = cardBase(url) + standardCardPath;
    const proof = { exchangeId: fetch?.exchangeId };
    if (proof.exchangeId) trial.exchangeIds.add(proof.exchangeId);
    await trial.parts(() => judgeRedirect(trial, url));
    // The address that was asked may have redirected to the one that answered.
    const wasStandard = !fetch?.findings.some(({ rule }) => rule === trial.probe.id);
    const isStandard = wasStandard || (await fetchCard(trial, standard, current)).card !== undefined;
    if (!isOlderCardPath(url))
      return void trial.expect(
        isStandard,
        'The card is not at a well-known address, so clients must be given its URL.',
        proof,
        'info',
      );
    // Before 0.3 the older name was the right one.
    const level = card.protocolVersion === '1.0' || card.protocolVersion === '0.3' ? 'warning' : 'info';
    trial.expect(
      isStandard,
      'The card is only at an older address. Newer clients look for agent-card.json.',
      proof,
      level,
    );
  },
};

export const cardRevalidate: AgentProbe = {
  id: 'card-revalidate',
  level: 'info',
  spec: '§8.6',
  versions: only10,
  effect: 'none',
  summary: 'A conditional fetch gives 304, and a card that varies by version says so in `Vary`.',
  async run(trial) {
    const url = cardUrl(trial);
    const [fresh, legacy] = await Promise.all([fetchCard(trial, url, current), fetchCard(trial, url, [])]);
    if (!fresh.card) skip(`Fetching the card again gave HTTP ${fresh.status}.`);
    const { headers } = fresh.head;
    const vary = headers.filter(([name]) => /^vary$/i.test(name)).join();
    if (legacy.card && !isDeepStrictEqual(legacy.card, fresh.card) && !/a2a-version|\*/i.test(vary)) {
      // A card that differs every time does not vary by version.
      const isSteady = isDeepStrictEqual((await fetchCard(trial, url, current)).card, fresh.card);
      trial.expect(!isSteady, 'The card differs by A2A-Version, but Vary does not say so.', fresh);
    }
    const etag = headerValue(headers, 'etag');
    const validator =
      etag ??
      headerValue(headers, 'last-modified') ??
      skip('The card has no ETag or Last-Modified: see card-cache.');
    const again = await fetchCard(trial, url, [
      ...current,
      [etag ? 'If-None-Match' : 'If-Modified-Since', validator],
    ]);
    if (again.card && !isDeepStrictEqual(again.card, fresh.card))
      skip('The card changed between two fetches.');
    trial.expect(
      again.status === 304,
      `A conditional fetch of the unchanged card gave ${again.status}, not 304.`,
      again,
    );
  },
};

/** What every binding can carry of a task. */
function essence({ task }: Answer) {
  return {
    state: task?.status.state,
    context: task?.contextId,
    artifacts: task?.artifacts.map(({ id, parts }) => [id, parts.length, textOf(parts)]),
  };
}

async function compareBindings(
  trial: AgentTrial,
  [first, ...others]: { name: string; on: Trial }[],
): Promise<void> {
  if (!first) return;
  const taskId = taskIdOf(await first.on.use(firstResult));
  const original = await first.on.call({ name: 'get', taskId });
  if (!original.ok) skip('The task cannot be read back: see get-task.');
  const error = await first.on.use(plainRead);
  await trial.each(others, async ({ name, on }) => {
    const copy = await on.call({ name: 'get', taskId });
    const pair = `${first.name} and ${name}`;
    if (trial.expect(copy.ok, `A task made on ${first.name} gave ${copy.outcome} on ${name}.`, copy))
      trial.expect(
        isDeepStrictEqual(essence(copy), essence(original)),
        `One task reads differently on ${pair}.`,
        copy,
      );
    const otherError = await on.use(plainRead);
    const isSame = error.is('TASK_NOT_FOUND') === otherError.is('TASK_NOT_FOUND');
    trial.expect(isSame, `An unknown task gives different errors on ${pair}.`, otherError);
  });
}

export const bindingsAgree: AgentProbe = {
  id: 'bindings-agree',
  level: 'error',
  spec: '§5.1; 0.3§3.4.1',
  versions: since03,
  effect: 'task',
  summary: 'One task, and one error, read the same on every binding of a version.',
  async run(trial) {
    // Another version or tenant may rightly have tasks of its own.
    const groups = new Map<string, { name: string; on: Trial }[]>();
    for (const [name, link] of await trial.examined.links) {
      const { version, tenant = '', binding } = link.target.endpoint;
      const group = groups.get(`${version} ${tenant}`) ?? [];
      if (!group.some(({ on }) => on.endpoint.binding === binding))
        group.push({ name, on: new Trial(trial.probe, link) });
      groups.set(`${version} ${tenant}`, group);
    }
    const comparable = [...groups.values()].filter((group) => group.length > 1);
    if (comparable.length === 0) skip('Fewer than two bindings of one version answered.');
    await trial.each(comparable, (group) => compareBindings(trial, group));
    for (const { on } of comparable.flat()) for (const id of on.exchangeIds) trial.exchangeIds.add(id);
  },
};
