import type { Arrival } from '#main/agents/lookup';
import type { Services } from '#main/services';
import type { AgentRecord } from '#main/workspace/agent-store';
import type { Scanned, StoredEntry } from '#main/workspace/registry-store';
import type { Endpoint } from '#shared/a2a/protocol';
import type { AgentSettings, Reachability } from '#shared/api/agents';
import type { AgentInstances, Health } from '#shared/api/registries';
import { Failure, fail, type Problem, toProblem } from '#shared/problem';
import { toDocument } from '../card-document';
import { countCalls } from './balance';
import { Catalog } from './catalog';
import { Connections } from './connections';
import { inspect } from './inspect';
import { type Follows, Router } from './router';

export type { Follows };

export interface Route {
  endpoint: Endpoint;
  /** What a gateway is asked for, unless the user names another agent. */
  targetAgentId?: string;
}

const reachabilities: Record<Health, Reachability> = {
  healthy: 'reachable',
  degraded: 'failing',
  down: 'unreachable',
};

/** The saved agents that came from Nacos. */
export class NacosAgents {
  private readonly connections: Connections;

  constructor(private readonly services: Services) {
    this.connections = services.use(Connections);
  }

  private get store() {
    return this.connections.store;
  }

  /** Adds the entries of a scan as agents, from what the scan kept. */
  async add(keys: string[]): Promise<{ agentIds: string[]; problems: Problem[] }> {
    const agentIds: string[] = [];
    const problems: Problem[] = [];
    for (const key of keys) {
      try {
        agentIds.push((await this.services.intake.save(this.toArrival(this.store.get(key)))).agentId);
      } catch (error) {
        problems.push(toProblem(error));
      }
    }
    this.services.context.changed('scan');
    return { agentIds, problems };
  }

  /** Stores what has been read of an agent, and brings it up to date if it is a saved one. */
  async keep(scanned: Scanned): Promise<void> {
    this.remember(scanned);
    await this.updateSaved(scanned.entry.key);
  }

  /** Brings the saved agent of an entry up to date, if it has one. */
  async updateSaved(key: string): Promise<void> {
    const { workspace, changed } = this.services.context;
    const agentId = workspace.agents.at(key)[0]?.id;
    if (!agentId) return;
    const stored = this.store.get(key);
    if (this.isNews(stored, agentId)) await this.services.intake.save(this.toArrival(stored), agentId);
    else if (workspace.agents.setReachability(agentId, reachabilities[stored.entry.health]))
      changed('agents');
  }

  /** For a refresh. The instances and their health are kept even when no card can be had. */
  async readAgain(agentId: string, signal?: AbortSignal): Promise<Arrival> {
    const { source, location } = this.services.agents.record(agentId);
    if (source.kind !== 'nacos') fail('unsupported', 'This agent did not come from Nacos.');
    const catalog = new Catalog(
      await this.connections.open(source.registryId, source.namespace, signal),
      false,
    );
    this.remember(await inspect(this.services, catalog, await catalog.read(source)));
    const stored = this.store.get(location);
    if (!this.isNews(stored, agentId)) throw noCardOf(stored);
    return this.toArrival(stored);
  }

  instances(agentId: string): AgentInstances {
    const { source, location } = this.services.agents.record(agentId);
    if (source.kind !== 'nacos') fail('unsupported', 'This agent did not come from Nacos.');
    const connection = this.store.connection(source.registryId);
    const { entry, pinned } = this.store.get(location);
    return {
      entry,
      connection,
      pinned,
      activeCalls: countCalls(entry.instances, this.store.activeEndpoints(agentId)),
    };
  }

  pin(agentId: string, instanceId: string | undefined): void {
    const { entry } = this.instances(agentId);
    if (instanceId && !entry.instances.some(({ id }) => id === instanceId))
      fail('not-found', `${entry.name} has no instance ${instanceId}.`);
    this.store.pin(entry.key, instanceId);
    this.services.context.changed('scan');
  }

  /** Moves a call to one of the agent's instances. An address that the user typed stays as it is. */
  async route(
    agentId: string,
    endpoint: Endpoint,
    call: { endpoint?: Endpoint; follows?: Follows },
  ): Promise<Route> {
    const { record, card } = this.services.agents.load(agentId);
    const { source, location, settings } = record;
    const targetAgentId = endpoint.version === 'gateway' && source.kind === 'nacos' ? source.name : undefined;
    const stored = this.store.find(location);
    const isAdvertised = card.interfaces.some(({ url }) => url === endpoint.url);
    const isTyped =
      (call.endpoint ?? settings.choice?.manual) && !isAdvertised && endpoint.url !== stored?.givenUrl;
    // Taking a turn up again names that turn's own endpoint, which may well be the advertised one.
    const isExact = call.endpoint && !call.follows;
    if (!stored || isTyped || isExact) return { endpoint, targetAgentId };
    const url = await this.services.use(Router).urlFor(agentId, stored, endpoint, call.follows);
    return { endpoint: { ...endpoint, url }, targetAgentId };
  }

  /** An agent whose last instance has left keeps its description, which left with that instance. */
  remember(scanned: Scanned): void {
    const { entry } = scanned;
    const before = entry.endpoint || scanned.card ? undefined : this.store.find(entry.key)?.entry;
    const { name, description, tags } = before ?? entry;
    const needsInstances = entry.needsInstances || (before?.needsInstances ?? false);
    this.store.save({ ...scanned, entry: { ...entry, name, description, tags, needsInstances } });
    this.services.context.changed('scan');
  }

  /** A lesser description never replaces a card that the agent itself once served. */
  private isNews({ entry, card, fetch }: StoredEntry, agentId: string): boolean {
    const saved = this.services.agents.load(agentId);
    if (saved.fetch) return fetch !== undefined;
    return saved.document ? card !== undefined : Boolean(card ?? entry.endpoint);
  }

  private toArrival(stored: StoredEntry): Arrival {
    const { entry, card, fetch } = stored;
    if (!card && !entry.endpoint) throw noCardOf(stored);
    const saved = entry.agentId === undefined ? undefined : this.services.agents.record(entry.agentId);
    const settings = this.endpointSettings(stored, saved);
    return {
      source: entry.source,
      document: card && toDocument(card),
      fetch,
      settings,
      reachability: reachabilities[entry.health],
    };
  }

  /** With no card, the endpoint goes in the agent's settings. One that the user has put there stays. */
  private endpointSettings(
    { entry, card, givenUrl }: StoredEntry,
    saved: AgentRecord | undefined,
  ): AgentSettings | undefined {
    const choice = saved?.settings.choice;
    if (choice && choice.endpoint.url !== givenUrl) return undefined;
    const endpoint = card ? undefined : entry.endpoint;
    this.store.setGivenUrl(entry.key, endpoint?.url);
    return {
      choice: endpoint && {
        endpoint: { ...(choice?.endpoint ?? endpoint), url: endpoint.url },
        manual: true,
      },
    };
  }
}

function noCardOf({ entry }: StoredEntry): Failure {
  return new Failure(
    entry.problem ?? { code: 'no-card', message: `${entry.name} has neither a card nor an endpoint.` },
  );
}
