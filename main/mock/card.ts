import { type Binding, isBinding, isVersion, protocolLabel, type Version } from '#shared/a2a/protocol';
import type { Card } from '#shared/card/model';
import { valueAt } from '#shared/card/pointer';
import { readCard } from '#shared/card/read';
import { type ListedInterface, listInterfaces } from '#shared/card/read-interfaces';
import { readVersion } from '#shared/card/read-version';
import { asArray, type JsonObject } from '#shared/json';
import { parseAddress, parseUrl } from '#shared/url';

/** Where a mock has its interfaces when no card says. */
export const paths = { card: '/.well-known/agent-card.json', jsonRpc: '/a2a/jsonrpc', rest: '/a2a/rest' };

export const cardPaths = [paths.card, '/.well-known/agent.json'];

/** An interface that the mock serves. */
export interface Served {
  binding: Binding;
  version: Version;
  /** With no slash at its end. */
  path: string;
  tenant?: string;
}

/** Both current versions on all three bindings. The host is a stand-in, as any card's is to a mock. */
export const everyInterface = ['1.0', '0.3'].flatMap((protocolVersion) => [
  { url: `http://localhost${paths.jsonRpc}`, protocolBinding: 'JSONRPC', protocolVersion },
  { url: `http://localhost${paths.rest}`, protocolBinding: 'HTTP+JSON', protocolVersion },
  { url: 'localhost:80', protocolBinding: 'GRPC', protocolVersion },
]);

/** A card for a mock that stands in for no agent in particular. `fields` replace the defaults. */
export function plainCard(name: string, fields: JsonObject = {}): JsonObject {
  return {
    name,
    description: 'A mock agent.',
    supportedInterfaces: everyInterface,
    version: '1.0.0',
    capabilities: { streaming: true, pushNotifications: true },
    defaultInputModes: ['text/plain', 'application/json', 'text/*', 'image/*', 'application/pdf'],
    defaultOutputModes: ['text/plain', 'application/json'],
    skills: [{ id: 'answer', name: 'Answer', description: 'Answers any message.', tags: ['mock'] }],
    ...fields,
  };
}

/** A gateway has no card. This one is never served, and only tells a mock to be one. */
export function gatewayCard(name: string, url = 'http://localhost/a2a/rpc'): JsonObject {
  return plainCard(name, {
    supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: 'gateway' }],
    capabilities: {},
  });
}

function isServable(entry: ListedInterface): entry is ListedInterface & Pick<Served, 'binding' | 'version'> {
  if (entry.version === 'gateway') return entry.binding === 'jsonrpc';
  return isBinding(entry.binding) && isVersion(entry.version);
}

const interfacesOf = (json: JsonObject) => listInterfaces(json, readVersion(json));

/** A card that names no interface that we speak gets one, or nobody could call its mock. */
function callable(json: JsonObject): JsonObject {
  if (interfacesOf(json).some(isServable)) return json;
  const withUrl = { ...json, url: `http://localhost${paths.jsonRpc}` };
  if (!json.url && readVersion(json) !== '1.0' && interfacesOf(withUrl).some(isServable)) return withUrl;
  return { ...json, supportedInterfaces: [everyInterface[0], ...asArray(json.supportedInterfaces)] };
}

/** Each interface with its path and query. Two bindings that only their hosts kept apart get a path each. */
function placed(entries: ListedInterface[]): { entry: ListedInterface; path: string; query: string }[] {
  const owners = new Map<string, ListedInterface>();
  return entries.map((entry) => {
    if (entry.binding === 'grpc') return { entry, path: '', query: '' };
    const address = parseAddress(entry.url) ?? parseUrl(entry.url, 'http://localhost');
    const path = address?.pathname.startsWith('/') ? address.pathname : '/';
    const owner = owners.get(path) ?? entry;
    owners.set(path, owner);
    const clashes = owner.binding !== entry.binding && owner.url !== entry.url;
    const ownPath = `${withoutEndSlash(path)}/${entry.binding.toLowerCase().replace(/\W+/g, '-')}`;
    return { entry, path: clashes ? ownPath : path, query: address?.search ?? '' };
  });
}

export function withoutEndSlash(path: string): string {
  return path.endsWith('/') ? path.slice(0, -1) : path;
}

/** An agent's card as its mock serves it: the same in all but the addresses and the signatures. */
export class MockCard {
  readonly model: Card;
  readonly served: Served[];
  /** What the card declares and the mock cannot do. */
  readonly notices: string[];
  readonly lastModified = new Date().toUTCString();
  readonly #json: JsonObject;
  readonly #places: ReturnType<typeof placed>;

  constructor({ signatures: _overOtherAddresses, ...original }: JsonObject) {
    this.#json = callable(original);
    this.model = readCard(this.#json);
    this.#places = placed(interfacesOf(this.#json));
    this.served = this.#places.flatMap(({ entry, path }) =>
      isServable(entry)
        ? [
            {
              binding: entry.binding,
              version: entry.version,
              tenant: entry.tenant,
              path: withoutEndSlash(path),
            },
          ]
        : [],
    );
    const unserved = this.#places.filter(({ entry }) => !isServable(entry));
    this.notices = [
      ...new Set(unserved.map(({ entry }) => `A mock does not speak ${protocolLabel(entry)}.`)),
    ];
    if (this.#json !== original)
      this.notices.push('The card has no interface to serve, so JSON-RPC was added.');
    if (this.model.securitySchemes.some(({ kind }) => kind === 'mutualTls')) {
      this.notices.push('A mock has no TLS. A bearer token stands in for the client certificate.');
    }
  }

  get isGateway(): boolean {
    return this.served.every(({ version }) => version === 'gateway');
  }

  /** Even an interface that is not served points here, so that no client falls back on the real agent. */
  at(host: string): JsonObject {
    const json = structuredClone(this.#json);
    for (const { entry, path, query } of this.#places) {
      const holder = valueAt(json, entry.path.slice(0, -1)) as JsonObject;
      holder[String(entry.path.at(-1))] = entry.binding === 'grpc' ? host : `http://${host}${path}${query}`;
    }
    return json;
  }
}
