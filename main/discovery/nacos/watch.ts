import type { Services } from '#main/services';
import type { Entry } from '#shared/api/registries';
import { toProblem } from '#shared/problem';
import { Catalog, declaresAgent, digestOf, fewAgents } from './catalog';
import { Connections } from './connections';
import { forEach } from './for-each';
import { failedEntry, inspect, keyOf } from './inspect';
import { areSameInstances, takesCalls, withInstances } from './instances';
import { NacosAgents } from './nacos-agents';
import { scopeOf } from './scope';

const recheckMs = 30_000;

/** A call may have come upon a new instance. And Nacos would not show that one it always thought healthy has recovered. */
function needsVisit({ instances, readAt }: Entry, now: number): boolean {
  return instances.filter(takesCalls).some(({ seen }) => !seen || (seen.trouble && now - readAt > recheckMs));
}

/** Keeps the results of scans up to date, a round at a time. */
export class Watch {
  private readonly connections: Connections;
  private readonly agents: NacosAgents;
  /** When each service was last found to be no agent. On 2.x, each look costs requests of its own. */
  private readonly passedOver = new Map<string, number>();

  constructor(private readonly services: Services) {
    this.connections = services.use(Connections);
    this.agents = services.use(NacosAgents);
  }

  /** Only an agent that is new, or whose instances or config have changed, is contacted. */
  async poll(registryId: string, signal?: AbortSignal): Promise<void> {
    const { store } = this.connections;
    const entries = store.entries({ registryId }).items;
    const scopes = store.scopes(registryId);
    for (const namespace of new Set([...entries.map(({ source }) => source.namespace), ...scopes.keys()])) {
      const client = await this.connections.open(registryId, namespace, signal);
      client.link.isRecorded = false;
      const watched = entries.filter(({ source }) => source.namespace === namespace);
      const group = scopes.get(namespace);
      const catalog = new Catalog(client, group !== undefined || watched.length > fewAgents);
      const scope = group === undefined ? undefined : await scopeOf(catalog, { registryId }, group, []);
      const known = new Set(watched.map(({ key }) => key));
      const unknown = (scope?.sources ?? []).filter((source) => !known.has(keyOf(source)));
      const steps = [
        ...watched.map((entry) => () => this.follow(catalog, entry)),
        ...unknown.map((source) => () => this.meet(catalog, source)),
      ];
      await forEach(steps, client.link.signal, (step) => step());
    }
  }

  private async meet(catalog: Catalog, source: Entry['source']): Promise<void> {
    const key = keyOf(source);
    const now = this.services.context.now();
    if (now - (this.passedOver.get(key) ?? 0) < recheckMs) return;
    const registration = await catalog.read(source);
    if (declaresAgent(registration)) {
      await this.agents.keep(await inspect(this.services, catalog, registration));
    } else if (registration.instances.length > 0) this.passedOver.set(key, now);
  }

  private async follow(catalog: Catalog, entry: Entry): Promise<void> {
    const { key, source } = entry;
    const { store } = this.connections;
    const { now, changed } = this.services.context;
    const outline = await catalog.outline(source).catch((error) => {
      if (toProblem(error).code !== 'not-found') throw error;
      return toProblem(error);
    });
    const stored = store.find(key);
    if (!stored) return;
    if ('code' in outline) {
      if (entry.problem?.code !== 'not-found')
        await this.agents.keep({ entry: failedEntry(source, outline, now()) });
      return;
    }
    const isSameCard =
      source.listing === 'a2a'
        ? JSON.stringify(outline.versions) === JSON.stringify(entry.versions)
        : digestOf(outline) === stored.registered;
    if (!isSameCard || needsVisit(entry, now()) || !areSameInstances(outline.instances, entry.instances)) {
      return this.agents.keep(await inspect(this.services, catalog, await catalog.read(source)));
    }
    const updated = withInstances(entry, outline.instances, entry.readAt);
    if (JSON.stringify(updated.instances) === JSON.stringify(entry.instances)) return;
    store.save({ ...stored, entry: updated });
    changed('scan');
  }
}
