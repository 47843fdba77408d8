import { createHash } from 'node:crypto';
import type { Entry, Instance, NacosSource } from '#shared/api/registries';
import { cardLikeness } from '#shared/card/recognise';
import { parseObject } from '#shared/json-limits';
import { fail } from '#shared/problem';
import { endpointGroup, endpointService, type RegisteredAgent } from './a2a-registry';
import type { NacosClient } from './client';
import { cardAddressIn, endpointInstances, metadataValue, serviceInstance } from './instances';
import { memo } from './memo';
import type { Metadata, Service, ServiceName } from './naming';
import { ignoreRefusal } from './reply';
import { everyGroup } from './settings';

/** All that Nacos says of one agent. */
export interface Registration extends Pick<Entry, 'source' | 'instances' | 'seesDisabled' | 'versions'> {
  /** The card that Nacos keeps. */
  cardText?: string;
  /** Where a service's own metadata says that the agent is. */
  address?: string;
  /** It is meant to have instances. */
  expectsInstances: boolean;
}

/** For more agents than this, reading whole lists is cheaper than asking after each. */
export const fewAgents = 5;

const byId = (instances: Instance[]) => instances.sort((a, b) => a.id.localeCompare(b.id));

export function digestOf({ cardText, address }: Pick<Registration, 'cardText' | 'address'>): string {
  return createHash('sha256')
    .update(JSON.stringify([cardText, address]))
    .digest('hex');
}

/** No key is agreed for a whole card, so any value that is one counts. So does metadata that is a card, flattened. */
function cardIn(metadata: Metadata): string | undefined {
  const isCard = (text: string) => /^\s*\{/.test(text) && cardLikeness(parseObject(text) ?? {}) === 'card';
  const whole = Object.values(metadata).find(isCard);
  if (whole || !metadata.name || !metadata.skills?.startsWith('[')) return whole;
  const fields = Object.entries(metadata).map(([key, text]) => [
    key,
    /^[[{]/.test(text) ? (parseObject(`{"value":${text}}`)?.value ?? text) : text,
  ]);
  return JSON.stringify(Object.fromEntries(fields));
}

/** Whether a plain service says that it is an agent. */
export function declaresAgent({ instances, cardText, address }: Registration): boolean {
  const declares = ({ metadata, url }: Instance) =>
    metadataValue(metadata, 'a2a_endpoint') ?? cardAddressIn(metadata, url);
  return Boolean(cardText ?? address) || instances.some(declares);
}

/** One reading of a namespace. Nothing is asked for twice, so a later reading takes a new catalog. */
export class Catalog {
  private next: Catalog | undefined;
  private hasEveryGroup = false;
  readonly services = memo(async (group: string) => {
    const listed = await this.client.naming.list(group);
    this.hasEveryGroup ||= group === everyGroup;
    return listed;
  });
  private readonly servicesByName = memo(async (group: string) => {
    const listed = await this.services(this.hasEveryGroup ? everyGroup : group).catch(ignoreRefusal);
    const own = listed?.filter((service) => service.group === group);
    return own && new Map(own.map((service) => [service.name, service]));
  });
  private readonly agentsByName = memo(
    async () => new Map((await this.client.agents.list()).map((agent) => [agent.name, agent])),
  );

  /** `inBulk` reads whole lists, which pays for more than a few agents. */
  constructor(
    readonly client: NacosClient,
    private readonly inBulk: boolean,
  ) {}

  /** The reading after this one. */
  get again(): Catalog {
    this.next ??= new Catalog(this.client, this.inBulk);
    return this.next;
  }

  async agentNames(): Promise<string[]> {
    return [...(await this.agentsByName('')).keys()];
  }

  async agent(name: string): Promise<RegisteredAgent | undefined> {
    return this.inBulk ? (await this.agentsByName('')).get(name) : (await this.client.agents.list(name))[0];
  }

  async read(source: NacosSource): Promise<Registration> {
    const outline = await this.outline(source);
    if (source.listing !== 'a2a') return outline;
    return { ...outline, cardText: JSON.stringify(await this.client.agents.card(source.name), null, 2) };
  }

  /** The same less the A2A registry's card, which takes a request for each agent. */
  async outline(source: NacosSource): Promise<Registration> {
    const { listing, group, name, namespace } = source;
    const bare = { source, instances: [], versions: [], seesDisabled: true, expectsInstances: false };
    if (listing === 'a2a') return { ...bare, ...(await this.ofAgent(source)) };
    if (listing === 'config') {
      const cardText = await this.client.config(group, name);
      if (cardText === undefined)
        fail('not-found', `${namespace} has no config ${name} in the group ${group}.`);
      return { ...bare, cardText };
    }
    const { metadata, hosts, isWhole } = await this.service({ group, name });
    const instances = byId(hosts.map((host) => serviceInstance(host, metadata)));
    const cardText = [...instances.map((each) => each.metadata), metadata].map(cardIn).find(Boolean);
    const address = cardAddressIn(metadata);
    return { ...bare, instances, cardText, address, seesDisabled: isWhole, expectsInstances: !address };
  }

  private async ofAgent({ name, namespace }: NacosSource): Promise<Partial<Registration>> {
    const agent =
      (await this.agent(name)) ??
      fail('not-found', `The A2A registry of ${namespace} no longer has ${name}.`);
    const { hasAgentApi } = await this.client.link.server();
    const hostsOf = async (version: string) => {
      if (!agent.hasEndpoints) return { hosts: [], isWhole: true };
      if (hasAgentApi) return { hosts: await this.client.agents.runtimeHosts(name, version), isWhole: false };
      return this.service({ group: endpointGroup, name: endpointService(name, version) });
    };
    const versions = await Promise.all(
      agent.versions.map(async (each) => {
        const { hosts, isWhole } = await hostsOf(each.version);
        return { ...each, isWhole, instances: byId(endpointInstances(hosts)) };
      }),
    );
    const current = versions.find(({ latest }) => latest);
    return {
      instances: current?.instances ?? [],
      seesDisabled: current?.isWhole ?? true,
      expectsInstances: agent.hasEndpoints,
      versions: versions.map(({ version, latest, instances }) => ({
        version,
        latest,
        endpoints: instances.map(({ url }) => url),
      })),
    };
  }

  private async service(wanted: ServiceName): Promise<Service> {
    const listed = this.inBulk ? await this.servicesByName(wanted.group) : undefined;
    const found = listed?.get(wanted.name);
    if (found && 'hosts' in found) return found;
    if (listed && !found) return { ...wanted, metadata: {}, hosts: [], isWhole: true };
    return this.client.naming.service(wanted);
  }
}
