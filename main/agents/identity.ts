import { createHash } from 'node:crypto';
import { cardBase, locationOf } from '#main/discovery/locations';
import type { AgentFacts, AgentRecord, AgentStore } from '#main/workspace/agent-store';
import type { AgentSource } from '#shared/api/agents';
import type { Card } from '#shared/card/model';
import { excerpt } from '#shared/format';
import { parseAddress } from '#shared/url';

/**
 * Where an agent came from. A file's name or a paste says too little, since many agents have an
 * agent-card.json, so there the address that the card advertises and its name count too.
 */
function locate(source: AgentSource, card: Card, bytes: Buffer | undefined): string {
  if (source.kind === 'url') return locationOf(new URL(source.url));
  if (source.kind === 'endpoint') return `endpoint ${parseAddress(source.url)?.href}`;
  if (source.kind === 'demo') return 'demo';
  if (source.kind === 'nacos') {
    const { registryId, namespace, listing, group, name } = source;
    return JSON.stringify(['nacos', registryId, namespace, listing, group, name]);
  }
  const address =
    card.interfaces[0]?.url ??
    createHash('sha256')
      .update(bytes ?? '')
      .digest('hex');
  return JSON.stringify([source.kind === 'file' ? source.name : '', address, card.declaredId ?? card.name]);
}

/** Many cards can be served by one host, and with no name only the path tells them apart. */
function nameByAddress(address: string, { kind }: AgentSource): string | undefined {
  const url = parseAddress(address);
  return url && (kind === 'url' ? url.host + cardBase(url) : url.host);
}

export function factsOf(source: AgentSource, card: Card, bytes: Buffer | undefined): AgentFacts {
  const address = 'url' in source ? source.url : card.interfaces[0]?.url;
  const fallbackName = 'name' in source ? source.name : address && nameByAddress(address, source);
  const skills = card.skills.flatMap(({ name, tags }) => [name, ...tags]);
  return {
    location: locate(source, card, bytes),
    // Nacos says which agent it is. An id in the card may be a replica's, or new at each start.
    declaredId: source.kind === 'nacos' ? undefined : card.declaredId,
    source,
    name: excerpt(card.name, 200) || fallbackName || 'Unnamed agent',
    version: card.version,
    keywords: [
      card.name,
      address,
      card.description,
      ...card.interfaces.map(({ url }) => url),
      ...skills,
    ].join(' '),
    reachability: source.kind === 'url' || source.kind === 'demo' ? 'reachable' : 'unknown',
  };
}

/** The agent that was kept for this address when its card could not be read. */
export function findUnread(store: AgentStore, address: string | undefined): AgentRecord | undefined {
  if (address === undefined) return undefined;
  return store.at(locationOf(new URL(address))).find(({ cardId }) => cardId === undefined);
}

/** The same place, and no id that says otherwise. A name never decides. */
export function findSaved(store: AgentStore, { location, declaredId }: AgentFacts): AgentRecord | undefined {
  const here = store.at(location);
  return (
    here.find((agent) => agent.declaredId === declaredId) ??
    here.find((agent) => !agent.declaredId || !declaredId)
  );
}
