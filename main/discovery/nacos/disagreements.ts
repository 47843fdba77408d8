import { protocolLabel } from '#shared/a2a/protocol';
import type { Instance } from '#shared/api/registries';
import type { CardChange } from '#shared/card/diff/change';
import type { Finding } from '#shared/finding';
import { excerpt, plural } from '#shared/format';
import type { JsonObject } from '#shared/json';
import { cardDrift, registryDrift } from './card-drift';
import type { Registration } from './catalog';
import { metadataValue } from './instances';
import { troubleOf, type Visit } from './visit';

/** Where Nacos and the agent say different things. Each finding says what to change. */

const recommendedKeys = ['a2a_protocol_version', 'capabilities'];
const contextPathKeys = ['context-path', 'server.servlet.context-path', 'servlet.context-path'];

const levelOf = ({ impact }: CardChange) =>
  impact === 'breaking' || impact === 'security' ? 'error' : 'warning';

const staleFixes = {
  a2a: 'Publish the card under a new version, or update it in Nacos: registering the same name and version again changes nothing.',
  service: "Update the card in the service's metadata, or give a2a_card_url in its place.",
  config: 'Publish the live card to this config.',
};

function staleCard({ source }: Registration, stored: JsonObject | undefined, visits: Visit[]): Finding[] {
  const live = visits.find((each) => each.live)?.live;
  if (!stored || !live) return [];
  const changes = source.listing === 'a2a' ? registryDrift(stored, live.json) : cardDrift(stored, live.json);
  return changes.map((change) => ({
    rule: 'nacos-card-stale',
    level: levelOf(change),
    message: `The live card has moved on from the one in Nacos. ${change.message}`,
    pointer: change.pointer,
    fix: staleFixes[source.listing],
    exchangeId: live.fetch.exchangeId,
  }));
}

function differingReplicas(visits: Visit[]): Finding[] {
  const [first, ...others] = visits.flatMap(({ site, live }) => (live ? [{ site, live }] : []));
  if (!first) return [];
  return others.flatMap(({ site, live }) => {
    const [gravest, ...rest] = cardDrift(first.live.json, live.json);
    if (!gravest) return [];
    const more = rest.length > 0 ? ` And ${plural(rest.length, 'more difference')}.` : '';
    return {
      rule: 'nacos-replicas-differ',
      level: levelOf(gravest),
      message: `${site.id} serves another card than ${first.site.id}. ${gravest.message}${more}`,
      pointer: gravest.pointer,
      fix: 'Finish the rollout, or register each build under a version of its own.',
      exchangeId: live.fetch.exchangeId,
    };
  });
}

function notFound({ site, registered, verdict, endpoints }: Visit): Finding[] {
  if (verdict?.kind !== 'missing' || !registered) return [];
  const advertised = endpoints.find(
    ({ binding, url }) => binding === registered.binding && url !== registered.url,
  );
  const contextPath = contextPathKeys.map((key) => metadataValue(site.metadata, key)).find(Boolean);
  const contextAdvice = `Check the port, and put the servlet context path${contextPath ? ` (${excerpt(contextPath, 60)})` : ''} in front of the registered path.`;
  return [
    {
      rule: 'nacos-endpoint-404',
      level: 'error',
      message: `The registered endpoint ${registered.url} gives 404.`,
      fix: advertised ? `Register ${advertised.url}, which is what its card advertises.` : contextAdvice,
      exchangeId: verdict.exchangeId,
    },
  ];
}

function wrongProtocol({ site, registered, verdict }: Visit): Finding[] {
  if (verdict?.kind !== 'speaks' || !registered) return [];
  const { exchangeId, version } = verdict;
  const rule = 'nacos-protocol-version';
  if (version !== 'gateway') {
    const message = `${site.id} is listed as ${protocolLabel(registered)}, but refuses that and speaks ${version}.`;
    return [
      { rule, level: 'error', message, fix: `Register the protocol version as ${version}.`, exchangeId },
    ];
  }
  if (!site.claimedVersion) return [];
  const message = `${site.id} is registered as A2A ${excerpt(site.claimedVersion, 20)}, but answers as a hand-written gateway does.`;
  return [
    {
      rule,
      level: 'warning',
      message,
      fix: 'Serve it with an A2A SDK: standard clients cannot call it.',
      exchangeId,
    },
  ];
}

function falseHealth(visit: Visit): Finding[] {
  const { site, verdict, complaint, problem } = visit;
  const trouble = verdict?.kind === 'missing' ? complaint?.message : troubleOf(visit);
  if (!trouble || !site.healthy) return [];
  return [
    {
      rule: 'nacos-health',
      level: 'error',
      message: `Nacos has ${site.id} as healthy, but it is not. ${trouble}`,
      fix: 'A heartbeat shows only that the process runs. Check the registered address, and deregister or disable the instance while it cannot serve.',
      exchangeId: complaint?.exchangeId ?? verdict?.exchangeId ?? problem?.exchangeId,
    },
  ];
}

function missingKeys({ instances }: Registration): Finding[] {
  const described = instances.filter(({ metadata }) => metadataValue(metadata, 'a2a_endpoint'));
  return recommendedKeys.flatMap((key) => {
    const lacking = described.filter(({ metadata }) => !metadataValue(metadata, key));
    const [first] = lacking;
    if (!first) return [];
    return {
      rule: 'nacos-metadata-missing',
      level: 'warning',
      message: `The metadata of ${lacking.length > 1 ? plural(lacking.length, 'instance') : first.id} has no ${key}.`,
      fix: `Register ${key} beside a2a_endpoint, so that clients need not guess it.`,
    };
  });
}

export function disagreements(
  registration: Registration,
  stored: JsonObject | undefined,
  visits: Visit[],
): Finding[] {
  const ofInstances = registration.instances.length > 0 ? visits : [];
  return [
    ...ofInstances.flatMap(falseHealth),
    ...visits.flatMap(notFound),
    ...visits.flatMap(wrongProtocol),
    ...staleCard(registration, stored, visits),
    ...differingReplicas(visits),
    ...missingKeys(registration),
  ];
}

function changedKeys(before: Instance[], after: Instance[]): string[] {
  const later = new Map(after.map(({ id, metadata }) => [id, metadata]));
  return before.flatMap(({ id, metadata }) => {
    const next = later.get(id) ?? metadata;
    return Object.keys(metadata).filter((key) => next[key] !== metadata[key]);
  });
}

/** One change may be a restart, so it takes two in three readings. The third is made only after a change. */
export async function restlessMetadata(
  first: Instance[],
  reading: (nth: 2 | 3) => Promise<Instance[]>,
): Promise<Finding[]> {
  const second = await reading(2);
  const once = new Set(changedKeys(first, second));
  if (once.size === 0) return [];
  const twice = new Set(changedKeys(second, await reading(3)).filter((key) => once.has(key)));
  return [...twice].map((key) => ({
    rule: 'nacos-metadata-unstable',
    level: 'warning',
    message: `The metadata key ${excerpt(key, 60)} changes on every read.`,
    fix: 'Work its value out once, at start-up. Each change is pushed to every subscriber.',
  }));
}
