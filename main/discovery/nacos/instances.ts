import { type Binding, bindingLabel } from '#shared/a2a/protocol';
import type { Entry, Health, Instance } from '#shared/api/registries';
import { isWebUrl, parseAddress, parseUrl, urlHost } from '#shared/url';
import { endpointKey } from './a2a-registry';
import type { Host, Metadata } from './naming';

/** Most exact first. */
const cardAddressKeys = ['a2a_card_url', 'agent_url', 'url'];

/** The value under this key, whatever its letter case and separators: Spring and YAML rewrite both. */
export function metadataValue(metadata: Metadata, key: string): string | undefined {
  const squash = (name: string) => name.toLowerCase().replace(/[\s._-]/g, '');
  const found = metadata[key] ?? Object.entries(metadata).find(([name]) => squash(name) === squash(key))?.[1];
  return found?.trim() || undefined;
}

/** A path is read from the instance's own origin. */
function resolve(text: string, origin: string | undefined): string | undefined {
  const url = text.startsWith('/') ? parseUrl(text, origin) : parseAddress(text);
  return url && isWebUrl(url.href) ? url.href : undefined;
}

/** Where the metadata says that the agent or its card is. */
export function cardAddressIn(metadata: Metadata, origin?: string): string | undefined {
  return cardAddressKeys.flatMap((key) => resolve(metadataValue(metadata, key) ?? '', origin) ?? [])[0];
}

function bindingOf(transport = ''): Binding {
  if (/grpc/i.test(transport)) return 'grpc';
  return /rest|http.?json$/i.test(transport) ? 'http+json' : 'jsonrpc';
}

function addressOf({ ip, port }: Host): string {
  return `${urlHost(ip)}:${port}`;
}

function basics(host: Host): Omit<Instance, 'url'> {
  const { cluster, weight, healthy, enabled, metadata } = host;
  return {
    id: addressOf(host) + (cluster === 'DEFAULT' ? '' : ` (${cluster})`),
    weight,
    healthy,
    enabled,
    metadata,
  };
}

const withSlash = (path: string) => (path === '' || path.startsWith('/') ? path : `/${path}`);

function endpointInstance(host: Host): Instance {
  const read = (name: string) => host.metadata[endpointKey(name)] || undefined;
  const isSecure = read('supportTls') === 'true' || read('protocol')?.toLowerCase() === 'https';
  const query = read('query');
  return {
    ...basics(host),
    url: `${isSecure ? 'https' : 'http'}://${addressOf(host)}${withSlash(read('path') ?? '')}${query ? `?${query}` : ''}`,
    binding: bindingOf(read('transport')),
    claimedVersion: read('protocolVersion'),
  };
}

/** The endpoints of an agent in the A2A registry. One port may have one for each transport. */
export function endpointInstances(hosts: Host[]): Instance[] {
  const instances = hosts.map(endpointInstance);
  const counts = new Map<string, number>();
  for (const { id } of instances) counts.set(id, (counts.get(id) ?? 0) + 1);
  return instances.map((each) =>
    counts.get(each.id) === 1 ? each : { ...each, id: `${each.id} ${bindingLabel(each.binding ?? '')}` },
  );
}

/** An instance of a plain service, whose metadata adds to the service's. */
export function serviceInstance(host: Host, serviceMetadata: Metadata): Instance {
  const metadata = { ...serviceMetadata, ...host.metadata };
  // Spring Cloud writes `secure`.
  const origin = `${metadata.secure === 'true' ? 'https' : 'http'}://${addressOf(host)}`;
  const path = metadataValue(metadata, 'a2a_endpoint');
  const instance = {
    ...basics(host),
    metadata,
    claimedVersion: metadataValue(metadata, 'a2a_protocol_version'),
  };
  if (!path) return { ...instance, url: cardAddressIn(metadata, origin) ?? origin };
  return { ...instance, url: isWebUrl(path) ? path : origin + withSlash(path), binding: 'jsonrpc' };
}

/** Nacos would hand it to a client. A weight of 0 is how an instance is drained. */
export function takesCalls({ healthy, enabled, weight }: Instance): boolean {
  return healthy && enabled && weight > 0;
}

/** `isWell` speaks for an agent that has an address of its own. */
export function healthOf(
  { instances, needsInstances }: Pick<Entry, 'instances' | 'needsInstances'>,
  isWell: boolean,
): Health {
  if (instances.length === 0) return isWell && !needsInstances ? 'healthy' : 'down';
  const wanted = instances.filter(({ enabled, weight }) => enabled && weight > 0);
  const well = wanted.filter(({ healthy, seen }) => healthy && !seen?.trouble);
  if (well.length === 0) return 'down';
  return well.length === wanted.length ? 'healthy' : 'degraded';
}

/** Whether calls would go to the same places. Metadata that does not bear on that may differ. */
export function areSameInstances(a: Instance[], b: Instance[]): boolean {
  const outline = (instances: Instance[]) =>
    JSON.stringify(
      instances.map((each) => [
        each.id,
        each.url,
        each.binding,
        each.claimedVersion,
        each.healthy,
        each.enabled,
        each.weight,
      ]),
    );
  return outline(a) === outline(b);
}

/** The entry with these instances. What was seen of each stays, while it is registered as it was. */
export function withInstances(entry: Entry, fresh: Instance[], readAt: number): Entry {
  const before = new Map(entry.instances.map((instance) => [instance.id, instance]));
  const instances = fresh.map((instance) => {
    const known = before.get(instance.id);
    return known && areSameInstances([known], [instance]) ? { ...instance, seen: known.seen } : instance;
  });
  const updated = { ...entry, instances, readAt };
  return { ...updated, health: healthOf(updated, entry.health !== 'down') };
}
