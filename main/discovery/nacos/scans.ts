import type { Services } from '#main/services';
import { BulkRecorder } from '#main/workspace/bulk-recorder';
import type { Scanned } from '#main/workspace/registry-store';
import type { Entry, NacosSource, ScanRequest, ScanSummary } from '#shared/api/registries';
import { Failure, fail, type Problem, toProblem } from '#shared/problem';
import { Catalog, declaresAgent, fewAgents } from './catalog';
import { checkNamespace } from './connection-test';
import { Connections } from './connections';
import { forEach } from './for-each';
import { failedEntry, inspect, keyOf } from './inspect';
import { NacosAgents } from './nacos-agents';
import { groupsLeftOut, isOfEverything, namesIn, scopeOf } from './scope';
import { defaultGroup, readNamespace } from './settings';

const lingerMs = 250;

export interface ScanOptions {
  signal?: AbortSignal;
  /** `entry` is absent for a service that is no agent. */
  onProgress?(done: number, total: number, entry?: Entry): void;
}

/** Finds the agents of a registry. */
export class Scans {
  private readonly connections: Connections;
  private readonly agents: NacosAgents;

  constructor(private readonly services: Services) {
    this.connections = services.use(Connections);
    this.agents = services.use(NacosAgents);
  }

  private get store() {
    return this.connections.store;
  }

  /** One failure never stops it. It fails when nothing at all could be read. */
  async scan(request: ScanRequest, options: ScanOptions = {}): Promise<ScanSummary> {
    const { context } = this.services;
    const recorder = new BulkRecorder(context.workspace, context.now, () => context.changed('traffic'));
    const inBulk = this.services.recordingTo(recorder);
    try {
      return await this.scanThrough(inBulk, recorder, request, options);
    } finally {
      // Closing a connection to each agent takes a while, so the result goes first.
      setTimeout(() => inBulk.context.net.close(), lingerMs).unref();
      await recorder.commit();
    }
  }

  private async scanThrough(
    services: Services,
    recorder: BulkRecorder,
    request: ScanRequest,
    { signal, onProgress }: ScanOptions,
  ): Promise<ScanSummary> {
    const { registryId } = request;
    const connection = this.store.connection(registryId);
    const namespace = readNamespace(request.namespace, connection.namespace);
    const client = await this.connections.open(registryId, namespace, signal, services.context);
    const catalog = new Catalog(client, isOfEverything(request) || namesIn(request.names).length > fewAgents);
    const before = this.store.entries({ registryId, namespace }).items;
    const wantedGroup = request.group?.trim() || connection.group;
    const { sources, problems, group, covers } = await scopeOf(catalog, request, wantedGroup, before);

    const keys = new Set<string>();
    const failures: Problem[] = [];
    let done = 0;
    onProgress?.(done, sources.length);
    await forEach(sources, client.link.signal, async (source) => {
      const scanned = await this.examine(services, catalog, source, request).catch((error) => {
        if (client.link.signal?.aborted) throw error;
        failures.push(toProblem(error));
        return this.afterFailure(source, toProblem(error));
      });
      await recorder.commit(scanned && (() => this.agents.remember(scanned)));
      if (scanned) {
        await this.agents.updateSaved(scanned.entry.key);
        keys.add(scanned.entry.key);
      }
      onProgress?.(++done, sources.length, scanned?.entry);
    });

    if (failures[0] && failures.length === sources.length) throw new Failure(failures[0]);
    for (const entry of before) if (covers(entry.source) && !keys.has(entry.key)) await this.forget(entry);
    if (sources.length === 0) problems.push(...checkNamespace(namespace, await client.namespaces()));
    if (isOfEverything(request)) {
      // Any other group was chosen, and so were the ones that it leaves out.
      const isUnchosen = wantedGroup === defaultGroup && !request.group?.trim();
      if (isUnchosen) problems.push(...(await groupsLeftOut(catalog, group)));
      this.store.noteScope(registryId, namespace, group);
    }
    await recorder.commit();
    this.store.noteScan(registryId, this.services.context.now(), problems);
    this.services.context.changed('registries', 'scan');
    return { keys: [...keys], group, problems };
  }

  /** Nothing for a service that is no agent. */
  private async examine(
    services: Services,
    catalog: Catalog,
    source: NacosSource,
    request: ScanRequest,
  ): Promise<Scanned | undefined> {
    const registration = await catalog.read(source);
    const look = () => inspect(services, catalog, registration, request.cardsOnly);
    if (declaresAgent(registration)) return look();

    const hasInstances = registration.instances.length > 0;
    if (!isOfEverything(request)) {
      const { namespace, group, name } = source;
      const message = `${namespace} has no agent named ${name}, and no instance of ${group}@@${name}.`;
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

  /** The entry of a saved agent stays, to say that it has gone. */
  private async forget({ key, source, agentId }: Entry): Promise<void> {
    if (!agentId) return this.store.remove(key);
    const problem: Problem = {
      code: 'not-found',
      message: `${source.name} is no longer registered in Nacos.`,
    };
    await this.agents.keep({ entry: failedEntry(source, problem, this.services.context.now()) });
  }
}
