import { asArray, asObject, asString, isObject, type JsonObject } from '#shared/json';
import { parseAddress } from '#shared/url';
import type { NacosLink } from './link';
import { type Host, readHost } from './naming';
import { everyV3Page } from './pages';
import { NacosFailure } from './reply';

export const endpointGroup = 'agent-endpoints';
const base = '/v3/admin/ai/a2a';

export interface RegisteredAgent {
  name: string;
  /** `SERVICE` agents are called at their live endpoints, and `URL` ones where their card says. */
  hasEndpoints: boolean;
  versions: { version: string; latest: boolean }[];
}

export const endpointKey = (name: string) => `__nacos.agent.endpoint.${name}__`;

/** Up to 3.2, the endpoints of each version are the instances of the service with this name. */
export function endpointService(agentName: string, version: string): string {
  const unsafe = /[^\p{L}.:-]/gu;
  const encoded = agentName.replace(
    unsafe,
    (character) => `_${String(character.charCodeAt(0)).padStart(3, '0')}`,
  );
  return `${encoded === agentName ? agentName : `____:${encoded}`}::${version}`;
}

/** Nacos writes `null` for each field that the card did not have. */
function withoutNulls(json: unknown): unknown {
  if (Array.isArray(json)) return json.map(withoutNulls);
  if (!isObject(json)) return json;
  const present = Object.entries(json).filter(([, value]) => value !== null);
  return Object.fromEntries(present.map(([key, value]) => [key, withoutNulls(value)]));
}

/** An endpoint of the Agent API, in the form that the earlier versions give. */
function toHost(endpoint: JsonObject): Host[] {
  const url = parseAddress(asString(endpoint.uri) ?? '');
  if (!url) return [];
  const isSecure = url.protocol === 'https:';
  const metadata = {
    ...asObject(endpoint.metadata),
    [endpointKey('path')]: url.pathname + url.search,
    [endpointKey('transport')]: endpoint.transport ?? null,
    [endpointKey('supportTls')]: isSecure,
  };
  return [readHost({ ...endpoint, ip: url.hostname, port: url.port || (isSecure ? 443 : 80), metadata })];
}

/** The A2A registry of one namespace, from Nacos 3.1. */
export class A2aRegistry {
  constructor(
    private readonly link: NacosLink,
    private readonly namespaceId: string,
  ) {}

  /** Every agent, or the one with this name. */
  async list(name?: string): Promise<RegisteredAgent[]> {
    const { link, namespaceId } = this;
    const items = await everyV3Page(link, {
      action: `list the A2A registry of ${namespaceId}`,
      path: `${base}/list`,
      // With no `agentName` at all, 3.1 lists nothing.
      params: { namespaceId, search: name ? 'accurate' : 'blur', agentName: name ?? '' },
    });
    const agents = items.map((item) => ({
      name: asString(item.name) ?? '',
      hasEndpoints: item.registrationType === 'SERVICE',
      versions: asArray(item.versionDetails)
        .filter(isObject)
        .map(({ version }) => ({
          version: String(version),
          latest: version === (item.latestPublishedVersion ?? item.version),
        })),
    }));
    return agents.filter((agent) => name === undefined || agent.name === name);
  }

  /** The latest card, with the addresses that it was registered with: those do not change between reads. */
  async card(agentName: string): Promise<JsonObject> {
    const params = { namespaceId: this.namespaceId, agentName, registrationType: 'URL' };
    const data = await this.link.data({ action: `read the card of ${agentName}`, path: base, params });
    const { registrationType: _type, latestVersion: _latest, ...card } = asObject(withoutNulls(data)) ?? {};
    return card;
  }

  /** From 3.3. */
  async runtimeHosts(agentName: string, version: string): Promise<Host[]> {
    const params = { namespaceId: this.namespaceId, agentName, version, protocol: 'a2a' };
    const data = await this.link
      .data({ action: `read the endpoints of ${agentName}`, path: '/v3/client/ai/agents', params })
      .catch((error) => {
        if (!(error instanceof NacosFailure && error.status === 404)) throw error;
      });
    const under = (json: unknown, key: string) => asArray(asObject(json)?.[key]).filter(isObject);
    return under(data, 'callInterfaces')
      .flatMap((each) => under(each, 'endpointSets'))
      .filter(({ source }) => source === 'RUNTIME')
      .flatMap((set) => under(set, 'endpoints'))
      .flatMap(toHost);
  }
}
