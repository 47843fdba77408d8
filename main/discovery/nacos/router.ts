import type { Services } from '#main/services';
import type { StoredEntry } from '#main/workspace/registry-store';
import { isTerminal } from '#shared/a2a/model';
import { type Endpoint, protocolLabel } from '#shared/a2a/protocol';
import type { Entry, Instance } from '#shared/api/registries';
import { Failure, fail } from '#shared/problem';
import { parseAddress } from '#shared/url';
import { isAt, leastBusy, urlAt } from './balance';
import { Catalog } from './catalog';
import { Connections } from './connections';
import { takesCalls, withInstances } from './instances';

const cacheMs = 10_000;
/** A call does not wait longer than this for Nacos. */
const patienceMs = 3000;

/** What a call goes on with. It stays with the instance that had that. */
export interface Follows {
  conversationId?: number;
  taskId?: string;
  contextId?: string;
  /** No call follows, so no instance loses its turn. */
  isTrial?: boolean;
}

/** Chooses the instance for each call to an agent from Nacos. */
export class Router {
  private readonly connections: Connections;
  private readonly readings = new Map<string, { at: number; done: Promise<void> }>();
  private readonly lastChosen = new Map<string, string>();

  constructor(private readonly services: Services) {
    this.connections = services.use(Connections);
  }

  async urlFor(
    agentId: string,
    { entry: known }: StoredEntry,
    endpoint: Endpoint,
    follows: Follows = {},
  ): Promise<string> {
    const { store } = this.connections;
    await this.freshen(known);
    const { entry, pinned } = store.get(known.key);
    const { instances, name } = entry;

    const earlier = this.earlierCall(agentId, follows);
    if (earlier) {
      const home = instances.find((instance) => isAt(instance, earlier.url));
      if (home) return urlAt(home, endpoint) ?? earlier.url;
      // An instance that is shutting down deregisters first, and may still answer for its tasks.
      if (follows.conversationId === undefined) return earlier.url;
      if (entry.needsInstances) {
        const message = `This conversation is with the instance ${parseAddress(earlier.url)?.host}, which has left Nacos.`;
        fail(
          'no-endpoint',
          message,
          'Start a new conversation: another instance would not know its tasks or its context.',
        );
      }
    }
    if (instances.length === 0 && !entry.needsInstances) return endpoint.url;

    const chosen = pinned
      ? instances.find(({ id }) => id === pinned)
      : this.choose(agentId, instances, endpoint);
    if (chosen && !follows.isTrial) this.lastChosen.set(agentId, chosen.id);
    const url = chosen && urlAt(chosen, endpoint);
    if (url) return url;
    if (pinned) {
      const trouble = chosen ? `does not offer ${protocolLabel(endpoint)}` : 'has left Nacos';
      fail(
        'no-endpoint',
        `The chosen instance ${pinned} ${trouble}.`,
        'Choose another under Instances, or let the app choose.',
      );
    }
    // The card may offer a binding that no instance registers.
    if (instances.some(takesCalls)) return endpoint.url;
    return fail(
      'no-endpoint',
      `${name} has no healthy, enabled instance in Nacos.`,
      'Start one, or choose one under Instances.',
    );
  }

  private choose(agentId: string, instances: Instance[], endpoint: Endpoint): Instance | undefined {
    const able = instances.filter((instance) => takesCalls(instance) && urlAt(instance, endpoint));
    return leastBusy(able, this.connections.store.activeEndpoints(agentId), this.lastChosen.get(agentId));
  }

  private earlierCall(agentId: string, { conversationId, ...given }: Follows): Endpoint | undefined {
    const { store } = this.connections;
    const position = conversationId ? this.services.context.workspace.chat.position(conversationId) : {};
    const taskId = given.taskId ?? (isTerminal(position.state) ? undefined : position.taskId);
    const contextId = given.contextId ?? position.contextId;
    const byTask = taskId ? store.endpointWith(agentId, 'task_id', taskId) : undefined;
    return byTask ?? (contextId ? store.endpointWith(agentId, 'context_id', contextId) : undefined);
  }

  /** Calls that come together share one reading. */
  private async freshen(entry: Entry): Promise<void> {
    if (entry.source.listing === 'config') return;
    const now = this.services.context.now();
    const last = this.readings.get(entry.key);
    if (now - Math.max(last?.at ?? 0, entry.readAt) < cacheMs) return last?.done;
    const done = this.readInstances(entry);
    this.readings.set(entry.key, { at: now, done });
    return done;
  }

  /** While Nacos is away or switched off, calls go on with the last list, as its own clients' do. */
  private async readInstances({ key, source }: Entry): Promise<void> {
    const { connections } = this;
    const { now, changed } = this.services.context;
    try {
      const client = await connections.open(
        source.registryId,
        source.namespace,
        AbortSignal.timeout(patienceMs),
      );
      const { instances } = await new Catalog(client, false).outline(source);
      const stored = connections.store.get(key);
      connections.store.save({ ...stored, entry: withInstances(stored.entry, instances, now()) });
      changed('scan');
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
    }
  }
}
