import type { Net } from '#main/net/net';
import { offeredEndpoints } from '#shared/a2a/choose-endpoint';
import type { Endpoint } from '#shared/a2a/protocol';
import type { Card } from '#shared/card/model';
import { readCard } from '#shared/card/read';
import type { JsonObject } from '#shared/json';
import type { Problem } from '#shared/problem';
import { isLoopbackHost, isUnspecifiedHost, parseAddress } from '#shared/url';
import type { FetchOptions } from '../card-fetch';
import { discover, type Found } from '../discover';
import { standardCardPath } from '../locations';

export interface LiveCard extends Found {
  json: JsonObject;
  card: Card;
}

export interface CardSearch {
  live?: LiveCard;
  problem?: Problem;
  /** Whether a server is there at all. */
  connected: boolean;
}

async function search(net: Net, url: URL, options: FetchOptions, isExact: boolean): Promise<CardSearch> {
  const { found, problem, attempts } = await discover(net, url, {
    fetchOptions: () => options,
    only: ({ relation }) => !isExact || relation === 'exact',
  });
  const connected = attempts.some(({ status }) => status !== undefined);
  if (problem || !found?.document.parsed.ok) return { problem, connected };
  const { json } = found.document.parsed;
  return { live: { ...found, json, card: readCard(json) }, connected };
}

/** At an address that the metadata gives, just as if the user had typed it. */
export function cardAt(net: Net, address: string, options: FetchOptions): Promise<CardSearch> {
  return search(net, new URL(address), options, false);
}

/** One server may hold several agents, so a card above the endpoint has to be this one's. */
function describes({ name, interfaces }: Card, endpoint: URL, expectedName: string): boolean {
  const path = endpoint.pathname.replace(/\/+$/, '');
  // A longer path is the same endpoint under a context path that the registration forgot.
  const hasPath = interfaces.some(({ url }) =>
    parseAddress(url)?.pathname.replace(/\/+$/, '').endsWith(path),
  );
  return hasPath || name.toLowerCase() === expectedName.toLowerCase();
}

/** For an address that is an A2A endpoint. Its card is nearly always at the origin, so that comes first. */
export async function cardBeside(
  net: Net,
  address: string,
  name: string,
  options: FetchOptions,
): Promise<CardSearch> {
  const endpoint = new URL(address);
  const path = endpoint.pathname.replace(/\/+$/, '');
  const bases = [...new Set(['', path.replace(/\/[^/]*$/, ''), path])];
  let telling: Problem | undefined;
  for (const cardPath of [standardCardPath, '/.well-known/agent.json']) {
    for (const base of bases) {
      const result = await search(net, new URL(endpoint.origin + base + cardPath), options, true);
      if (!result.connected) return result;
      if (result.live && (base === path || describes(result.live.card, endpoint, name))) return result;
      if (result.problem?.code !== 'no-card') telling ??= result.problem;
    }
  }
  return {
    connected: true,
    problem: telling ?? { code: 'no-card', message: `${endpoint.host} serves no card for ${name}.` },
  };
}

/**
 * What a replica's own card offers, at that replica. Replicas tend to share one card that names `localhost`
 * or the first of them. An address on some other port is a front, such as a load balancer, and stays.
 */
export function endpointsAt(
  { card, fetch }: LiveCard,
  address: string,
  replicaPorts: Set<string>,
): Endpoint[] {
  const replica = new URL(address);
  return offeredEndpoints(card, fetch.url).map((endpoint) => {
    const url = parseAddress(endpoint.url);
    if (!url || url.host === replica.host) return endpoint;
    const meansItself =
      isUnspecifiedHost(url.hostname) || (isLoopbackHost(url.hostname) && !isLoopbackHost(replica.hostname));
    if (endpoint.binding !== 'grpc' && url.port && replicaPorts.has(url.port)) {
      return { ...endpoint, url: replica.origin + url.pathname + url.search };
    }
    if (!meansItself) return endpoint;
    url.hostname = replica.hostname;
    return { ...endpoint, url: url.href };
  });
}
