import type { Binding } from '../a2a/protocol';
import { asArray, asObject, asString, isObject, type JsonObject } from '../json';
import { isWebUrl, parseUrl } from '../url';
import type { CardInterface, CardVersion } from './model';
import { type Path, toPointer } from './pointer';
import { declaredVersion, majorMinor } from './read-version';
import { field, keyOf, squash } from './spelling';

/** How a card spells each core binding. */
export const bindingNames: Record<Binding, string> = {
  jsonrpc: 'JSONRPC',
  'http+json': 'HTTP+JSON',
  grpc: 'GRPC',
};

const bindingAliases = new Map<string, Binding>([
  ['jsonrpc', 'jsonrpc'],
  ['jsonrpc2', 'jsonrpc'],
  ['jsonrpc20', 'jsonrpc'],
  ['httpjsonrpc', 'jsonrpc'],
  ['httpjson', 'http+json'],
  ['rest', 'http+json'],
  ['httprest', 'http+json'],
  ['grpc', 'grpc'],
]);

/** Keys of `endpoints` that name no binding, and so mean the default one. */
const plainEndpointKey = /^(https?|httpstreaming|httppolling|a2a|rpc|default|url)$/;

function coreBinding(name: string): Binding | undefined {
  return bindingAliases.get(squash(name));
}

/** An interface, with where it stands in the card. Repeats are still there. */
export interface ListedInterface extends Omit<CardInterface, 'pointer'> {
  path: Path;
}

type Source = CardInterface['source'];

export function listInterfaces(json: JsonObject, cardVersion: CardVersion): ListedInterface[] {
  const declared = declaredVersion(json);
  const version = declared && /^\d/.test(declared) ? declared : cardVersion;
  const main = trimmed(json.url);
  const preferred = readBinding(field(json, 'preferredTransport'));
  return [
    ...fromList(json, 'supportedInterfaces', version),
    ...fromList(json, 'endpoints', version),
    ...fromEndpointMap(json, version),
    ...(main ? [{ url: main, binding: preferred, version, source: 'url' as const, path: ['url'] }] : []),
    ...fromList(json, 'additionalInterfaces', version),
  ];
}

export function interfaceKey({ binding, version, tenant, url }: Omit<CardInterface, 'pointer'>): string {
  return `${binding}\n${version}\n${tenant ?? ''}\n${url}`;
}

export function readInterfaces(json: JsonObject, version: CardVersion): CardInterface[] {
  const distinct = new Map<string, CardInterface>();
  for (const { path, ...entry } of listInterfaces(json, version)) {
    const key = interfaceKey(entry);
    if (!distinct.has(key)) distinct.set(key, { ...entry, pointer: toPointer(path) });
  }
  if (distinct.size > 0) return [...distinct.values()];
  const url = trimmed(asObject(json.provider)?.url);
  return url ? [{ url, binding: 'jsonrpc', version, source: 'provider', pointer: '/provider/url' }] : [];
}

function fromList(json: JsonObject, source: Source, version: string): ListedInterface[] {
  const key = keyOf(json, source);
  const found: ListedInterface[] = [];
  for (const [index, item] of asArray(json[key]).entries()) {
    const entry = readEntry(item, [key, index], source, version);
    if (entry) found.push(entry);
  }
  return found;
}

/** Cards also use `endpoints` for prose and for other protocols, so an entry must name a binding or be a URL. */
function fromEndpointMap(json: JsonObject, version: string): ListedInterface[] {
  return Object.entries(asObject(json.endpoints) ?? {}).flatMap(([key, item]) => {
    const name = plainEndpointKey.test(squash(key)) ? undefined : key;
    const entry = readEntry(item, ['endpoints', key], 'endpoints', version, name);
    if (!entry || (name && !coreBinding(entry.binding) && !isWebUrl(entry.url))) return [];
    const resolved = entry.url.startsWith('/') ? parseUrl(entry.url, trimmed(json.url)) : undefined;
    return [{ ...entry, url: resolved?.href ?? entry.url }];
  });
}

function readEntry(
  item: unknown,
  path: Path,
  source: Source,
  version: string,
  name?: string,
): ListedInterface | undefined {
  const entry = isObject(item) ? item : { url: item };
  const url = trimmed(entry.url);
  if (!url) return undefined;
  const tenant = asString(entry.tenant);
  return {
    url,
    binding: readBinding(
      field(entry, 'protocolBinding') || entry.transport || entry.protocol || entry.type || name,
    ),
    version: majorMinor(field(entry, 'protocolVersion')) ?? version,
    ...(tenant && { tenant }),
    source,
    path: entry === item ? [...path, 'url'] : path,
  };
}

function readBinding(value: unknown): string {
  const name = trimmed(value);
  return name ? (coreBinding(name) ?? name) : 'jsonrpc';
}

function trimmed(value: unknown): string | undefined {
  return asString(value)?.trim() || undefined;
}
