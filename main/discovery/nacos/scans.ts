import pLimit from 'p-limit';
import type { Services } from '#main/services';
import type { Scanned } from '#main/workspace/registry-store';
import type { Entry, NacosSource, ScanRequest, ScanSummary } from '#shared/api/registries';
import { Failure, fail, type Problem, toProblem } from '#shared/problem';
import { Catalog, declaresAgent, digestOf } from './catalog';
import { checkNamespace } from './connection-test';
import { Connections } from './connections';
import { failedEntry, inspect, keyOf } from './inspect';
import { areSameInstances, takesCalls, withInstances } from './instances';
import { NacosAgents } from './nacos-agents';
import { isOfEverything, namesIn, scopeOf } from './scope';
import { readNamespace } from './settings';

const agentsAtOnce = 256;
/** For more agents than this, reading whole lists is cheaper than asking after each. */
const fewAgents = 5;
const recheckMs = 30_000;

export interface ScanOptions {
  signal?: AbortSignal;
  /** `entry` is absent for a service that is no agent. */
  onProgress?(done: number, total: number, entry?: Entry): void;
}

/** Lets all of the work end before any failure is thrown, so that none of it outlives the call. */
async function forEach<Item>(
  items: Item[],
  signal: AbortSignal | undefined,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const limit = pLimit(agentsAtOnce);
  const results = await Promise.allSettled(
    items.map((item) => limit(() => (signal?.aborted ? undefined : work(item)))),
  );
  if (signal?.aborted) fail('cancelled', 'Cancelled.');
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

/** A call may have come upon a new instance. And Nacos would not show that one it always thought healthy has recovered. */
function needsVisit({ instances, readAt }: Entry, now: number): boolean {
  return instances.filter(takesCalls).some(({ seen }) => !seen || (seen.trouble && now - readAt > recheckMs));
}

/** Finds the agents of a registry, and keeps what is known of them up to date. */
export class Scans {
  private readonly connections: Connections;

  constructor(private readonly services: Services) {
    this.connections = services.use(Connections);
  }

  private get store() {
    return this.connections.store;
  }

  /** One failure never stops it. It fails when nothing at all could be read. */
  async scan(request: ScanRequest, { signal, onProgress }: ScanOptions = {}): Promise<ScanSummary> {
    const { registryId } = request;
    const connection = this.store.connection(registryId);
    const namespace = readNamespace(request.namespace, connection.namespace);
    const client = await this.connections.open(registryId, namespace, signal);
    const catalog = new Catalog(client, isOfEverything(request) || namesIn(request.names).length > fewAgents);
    const before = this.store.entries({ registryId, namespace }).items;
    const group = request.group?.trim() || connection.group;
    const { sources, problems, covers } = await scopeOf(catalog, request, group, before);

    const keys = new Set<string>();
    const failures: Problem[] = [];
    let done = 0;
    onProgress?.(done, sources.length);
    await forEach(sources, client.link.signal, async (source) => {
      const scanned = await this.examine(catalog, source, request).catch((error) => {
        if (client.link.signal?.aborted) throw error;
        failures.push(toProblem(error));
        return this.afterFailure(source, toProblem(error));
      });
      if (scanned) {
        await this.keep(scanned);
        keys.add(scanned.entry.key);
      }
      onProgress?.(++done, sources.length, scanned?.entry);
    });

    if (failures[0] && failures.length === sources.length) throw new Failure(failures[0]);
    for (const entry of before) if (covers(entry.source) && !keys.has(entry.key)) await this.forget(entry);
    if (sources.length === 0) problems.push(...checkNamespace(namespace, await client.namespaces()));
    this.store.noteScan(registryId, this.services.context.now(), problems);
    this.services.context.changed('registries', 'scan');
    return { keys: [...keys], problems };
  }

  /** One round of watching. Only an agent whose instances or config have changed is contacted. */
  async poll(registryId: string, signal?: AbortSignal): Promise<void> {
    const entries = this.store.entries({ registryId }).items;
    for (const namespace of new Set(entries.map(({ source }) => source.namespace))) {
      const client = await this.connections.open(registryId, namespace, signal);
      const watched = entries.filter(({ source }) => source.namespace === namespace);
      const catalog = new Catalog(client, watched.length > fewAgents);
      await forEach(watched, client.link.signal, (entry) => this.follow(catalog, entry));
    }
  }

  private async follow(catalog: Catalog, entry: Entry): Promise<void> {
    const { key, source } = entry;
    const { now, changed } = this.services.context;
    const outline = await catalog.outline(source).catch((error) => {
      if (toProblem(error).code !== 'not-found') throw error;
      return toProblem(error);
    });
    const stored = this.store.find(key);
    if (!stored) return;
    if ('code' in outline) {
      if (entry.problem?.code !== 'not-found')
        await this.keep({ entry: failedEntry(source, outline, now()) });
      return;
    }
    const isSameCard =
      source.listing === 'a2a'
        ? JSON.stringify(outline.versions) === JSON.stringify(entry.versions)
        : digestOf(outline) === stored.registered;
    if (!isSameCard || needsVisit(entry, now()) || !areSameInstances(outline.instances, entry.instances)) {
      return this.keep(await inspect(this.services, catalog, await catalog.read(source)));
    }
    const updated = withInstances(entry, outline.instances, entry.readAt);
    if (JSON.stringify(updated.instances) === JSON.stringify(entry.instances)) return;
    this.store.save({ ...stored, entry: updated });
    changed('scan');
  }

  /** Nothing for a service that is no agent. */
  private async examine(
    catalog: Catalog,
    source: NacosSource,
    request: ScanRequest,
  ): Promise<Scanned | undefined> {
    const registration = await catalog.read(source);
    const look = () => inspect(this.services, catalog, registration, request.cardsOnly);
    if (declaresAgent(registration)) return look();

    const hasInstances = registration.instances.length > 0;
    if (!isOfEverything(request)) {
      const { namespace, group, name } = source;
      const message = `${namespace} has no agent named ${name}, and no instance of such a service in ${group}.`;
      return hasInstances ? look() : fail('not-found', message);
    }
    // A service that a probe once showed to be an agent still is one.
    const known = this.store.find(keyOf(source));
    if (hasInstances && (known?.fetch || known?.entry.agentId)) return look();
    const probed = request.probeAll ? await look() : undefined;
    return probed?.fetch && probed;
  }

  /** A read that failed says nothing of the agent, so what was known of it stays. */
  private afterFailure(source: NacosSource, problem: Problem): Scanned {
    const known = problem.code === 'not-found' ? undefined : this.store.find(keyOf(source));
    if (known) return { ...known, entry: { ...known.entry, problem } };
    return { entry: failedEntry(source, problem, this.services.context.now()) };
  }

  private keep(scanned: Scanned): Promise<void> {
    return this.services.use(NacosAgents).keep(scanned);
  }

  /** The entry of a saved agent stays, to say that it has gone. */
  private async forget({ key, source, agentId }: Entry): Promise<void> {
    if (!agentId) return this.store.remove(key);
    const problem: Problem = {
      code: 'not-found',
      message: `${source.name} is no longer registered in Nacos.`,
    };
    await this.keep({ entry: failedEntry(source, problem, this.services.context.now()) });
  }
}
