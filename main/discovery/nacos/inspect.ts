import pLimit from 'p-limit';
import { cardOf } from '#main/agents/agents';
import { cardAccess, cardFetchOptions } from '#main/agents/card-access';
import { factsOf } from '#main/agents/identity';
import type { Services } from '#main/services';
import type { Scanned } from '#main/workspace/registry-store';
import { offeredEndpoints } from '#shared/a2a/choose-endpoint';
import type { Endpoint } from '#shared/a2a/protocol';
import type { Entry, Instance, NacosSource } from '#shared/api/registries';
import type { Card } from '#shared/card/model';
import { excerpt } from '#shared/format';
import { Failure, type Problem } from '#shared/problem';
import { parseAddress } from '#shared/url';
import { toDocument } from '../card-document';
import type { FetchOptions } from '../card-fetch';
import { type Catalog, digestOf, type Registration } from './catalog';
import { disagreements, restlessMetadata } from './disagreements';
import { healthOf, metadataValue, takesCalls } from './instances';
import { type Site, troubleOf, type Visit, visit } from './visit';

const replicasAtOnce = 8;
const noCard = cardOf(undefined);

export function keyOf(source: NacosSource): string {
  return factsOf(source, noCard, undefined).location;
}

/** The entry of an agent that could not be read, or is no longer there. */
export function failedEntry(source: NacosSource, problem: Problem, readAt: number): Entry {
  const lists = { tags: [], instances: [], versions: [], findings: [] };
  const flags = { seesDisabled: true, needsInstances: false };
  return {
    key: keyOf(source),
    source,
    name: source.name,
    description: '',
    cardFrom: 'metadata',
    health: 'down',
    problem,
    readAt,
    ...lists,
    ...flags,
  };
}

/** Instances that take no calls are likely gone, and each would cost a timeout. */
function sitesOf({ instances, address }: Registration, stored: Card): Site[] {
  const [listed] = offeredEndpoints(stored).toSorted(
    (a, b) => Number(a.binding === 'grpc') - Number(b.binding === 'grpc'),
  );
  if (instances.length > 0) {
    const taking = instances.filter(takesCalls);
    const chosen = taking.length > 0 ? taking : instances.slice(0, 1);
    return chosen.map((instance) => ({
      ...instance,
      claimedVersion: instance.claimedVersion ?? listed?.version,
    }));
  }
  const url = address ?? listed?.url;
  if (!url) return [];
  const site = { id: parseAddress(url)?.host ?? url, url, healthy: true, metadata: {} };
  return [address ? site : { ...site, binding: listed?.binding, claimedVersion: listed?.version }];
}

/** An agent that is saved already is reached with its own settings, and its credentials where they may go. */
async function accessTo({ context, agents }: Services, key: string, { url }: Site): Promise<FetchOptions> {
  const [saved] = context.workspace.agents.at(key);
  if (!saved) return {};
  const origin = parseAddress(url)?.origin ?? '';
  const access = await cardAccess(context, origin, agents.load(saved.id)).catch((error) => {
    if (!(error instanceof Failure)) throw error;
    return cardFetchOptions(origin, [], saved.settings);
  });
  return { ...access, agentId: saved.id };
}

function tagsOf({ capabilities, skills }: Card, instances: Instance[]): string[] {
  const offered = Object.entries({ ...capabilities.other, ...capabilities }).flatMap(([name, value]) =>
    value === true ? name : [],
  );
  const registered = instances.flatMap(
    ({ metadata }) => metadataValue(metadata, 'capabilities')?.split(/[,，]/) ?? [],
  );
  const all = [...skills.flatMap(({ tags }) => tags), ...registered, ...offered];
  return [...new Set(all.map((tag) => excerpt(tag, 60)).filter(Boolean))];
}

/** A gateway has no card, and that is no fault. */
function problemOf(best: Visit | undefined, hasCard: boolean): Problem | undefined {
  const isCardless = !hasCard && best?.registered && best.connected && best.problem?.code === 'no-card';
  return isCardless ? undefined : best?.problem;
}

function spokenAt({ registered, verdict }: Visit): Endpoint | undefined {
  return registered && verdict?.kind === 'speaks' ? { ...registered, version: verdict.version } : registered;
}

function withVisits(instances: Instance[], visits: Visit[]): Instance[] {
  const byId = new Map(visits.map((each) => [each.site.id, each]));
  return instances.map((instance) => {
    const found = byId.get(instance.id);
    if (!found) return instance;
    const misplaced = found.verdict?.kind === 'missing' || undefined;
    return { ...instance, seen: { endpoints: found.endpoints, trouble: troubleOf(found), misplaced } };
  });
}

/** Holds what Nacos says of an agent against what its instances say. */
export async function inspect(
  services: Services,
  catalog: Catalog,
  registration: Registration,
  cardsOnly = false,
): Promise<Scanned> {
  const { source, cardText, versions, seesDisabled } = registration;
  const key = keyOf(source);
  const kept = cardText === undefined ? undefined : toDocument(Buffer.from(cardText));
  if (kept && !kept.parsed.ok) {
    const problem: Problem = {
      code: 'card-unreadable',
      message: `${source.name} cannot be read as a card. ${kept.parsed.message}`,
    };
    return {
      entry: failedEntry(source, problem, services.context.now()),
      registered: digestOf(registration),
    };
  }
  const stored = cardOf(kept);
  const sites = sitesOf(registration, stored);
  const plan = {
    name: stored.name || source.name,
    hasCard: kept !== undefined,
    replicaPorts: new Set(registration.instances.map(({ url }) => parseAddress(url)?.port ?? '')),
    cardsOnly,
  };
  const visits = await pLimit(replicasAtOnce).map(sites, async (site) => {
    const options = { ...(await accessTo(services, key, site)), signal: catalog.client.link.signal };
    return visit(services, site, { ...plan, options });
  });
  // The card that speaks for the agent is a well replica's, where there is one.
  visits.sort((a, b) => Number(Boolean(troubleOf(a))) - Number(Boolean(troubleOf(b))));

  const findings = disagreements(registration, kept?.parsed.ok ? kept.parsed.json : undefined, visits);
  if (source.listing === 'service' && !cardsOnly) {
    const reading = async (nth: 2 | 3) =>
      (await (nth === 2 ? catalog.again : catalog.again.again).outline(source)).instances;
    findings.push(...(await restlessMetadata(registration.instances, reading)));
  }

  const best = visits.find(({ live }) => live) ?? visits[0];
  const live = best?.live;
  const card = live?.card ?? stored;
  const instances = withVisits(registration.instances, visits);
  const endpoint = best?.endpoints[0] ?? (best && spokenAt(best)) ?? offeredEndpoints(stored)[0];
  // With no instance left, Nacos hands out the address in the stored card, and that may well answer.
  const answersItself = instances.length === 0 && visits.some((each) => !troubleOf(each));
  const needsInstances = registration.expectsInstances && !answersItself;
  const noInstance: Problem = { code: 'no-endpoint', message: `${source.name} has no instance in Nacos.` };

  const fallback = kept ? 'registry' : 'metadata';

  const entry: Entry = {
    key,
    source,
    name: excerpt(card.name, 200) || source.name,
    description: excerpt(card.description, 300),
    tags: tagsOf(card, instances),
    cardFrom: live ? 'live' : fallback,
    cardUrl: live?.url,
    endpoint,
    health: endpoint ? healthOf({ instances, needsInstances }, answersItself) : 'down',
    instances,
    seesDisabled,
    needsInstances,
    versions,
    findings,
    problem: needsInstances && instances.length === 0 ? noInstance : problemOf(best, plan.hasCard),
    readAt: services.context.now(),
  };

  return {
    entry,
    card: (live?.document ?? kept)?.bytes,
    fetch: live?.fetch,
    registered: digestOf(registration),
  };
}
