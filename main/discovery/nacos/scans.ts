import pLimit from 'p-limit';
import type { Services } from '#main/services';
import type { Scanned } from '#main/workspace/registry-store';
import type { Entry, NacosSource, ScanRequest, ScanSummary } from '#shared/api/registries';
import { Failure, fail, type Problem, toProblem } from '#shared/problem';
import { Catalog, declaresAgent, digestOf } from './catalog';
import { checkNamespace } from './connection-test';
import { Connections } from './connections';
import { failedEntry, inspect } from './inspect';
import { areSameInstances, takesCalls, withInstances } from './instances';
import { NacosAgents } from './nacos-agents';
import { namesIn, scopeOf } from './scope';
import { readNamespace } from './settings';

const agentsAtOnce = 128;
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
    const { registryId, probeAll, cardsOnly } = request;
    const connection = this.store.connection(registryId);
    const namespace = readNamespace(request.namespace, connection.namespace);
    const client = await this.connections.open(registryId, namespace, signal);
    const isEverything = namesIn(request.names).length + namesIn(request.configs).length === 0;
    const catalog = new Catalog(client, isEverything || namesIn(request.names).length > fewAgents);
    const { sources, problems, listsRead, covers } = await scopeOf(
      catalog,
      request,
      request.group?.trim() || connection.group,
    );
    if (isEverything && listsRead === 0 && problems[0]) throw new Failure(problems[0]);
    const before = this.store.entries({ registryId, namespace }).items;
    // No list shows which configs are cards, so those that were named once are read again.
    if (isEverything)
      sources.push(...before.map(({ source }) => source).filter(({ listing }) => listing === 'config'));

    const keys = new Set<string>();
    const failures: Problem[] = [];
    let done = 0;
    onProgress?.(done, sources.length);
    await forEach(sources, client.link.signal, async (source) => {
      const scanned = await this.guarded(source, catalog, failures, async () => {
        const registration = await catalog.read(source);
        const isAgent = declaresAgent(registration);
        if (!isAgent && isEverything && !probeAll) return undefined;
        if (!isAgent && !isEverything && registration.instances.length === 0) {
          fail(
            'not-found',
            `${namespace} has no agent named ${source.name}, and no instance of such a service in ${source.group}.`,
          );
        }
        const inspected = await inspect(this.services, catalog, registration, cardsOnly);
        return isAgent || !isEverything || inspected.fetch ? inspected : undefined;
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

  /** What goes wrong with one agent becomes its entry. */
  private async guarded(
    source: NacosSource,
    catalog: Catalog,
    failures: Problem[],
    work: () => Promise<Scanned | undefined>,
  ): Promise<Scanned | undefined> {
    try {
      return await work();
    } catch (error) {
      if (catalog.client.link.signal?.aborted) throw error;
      const problem = toProblem(error);
      failures.push(problem);
      return { entry: failedEntry(source, problem, this.services.context.now()) };
    }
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
