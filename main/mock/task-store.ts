import type { ListTasksRequest, ListTasksResponse, Task } from '@a2a-js/sdk';
import { RequestMalformedError } from '@a2a-js/sdk/errors';
import type { TaskStore } from '@a2a-js/sdk/server';
import { limits } from '#shared/limits';

const defaultCapacity = { tasks: 1000, bytes: 4 * limits.attachmentBytes };
const defaultPageSize = 50;

/** Holds the most recently changed tasks. The SDK's store never forgets one. */
export class RecentTasks implements TaskStore {
  /** Least recently changed first. */
  readonly #entries = new Map<string, { task: Task; bytes: number }>();
  readonly #onForget: (taskId: string) => void;
  readonly #capacity: typeof defaultCapacity;
  #bytes = 0;

  constructor(onForget: (taskId: string) => void, capacity = defaultCapacity) {
    this.#onForget = onForget;
    this.#capacity = capacity;
  }

  peek(taskId: string): Readonly<Task> | undefined {
    return this.#entries.get(taskId)?.task;
  }

  async load(taskId: string): Promise<Task | undefined> {
    const task = this.peek(taskId);
    return task && copy(task);
  }

  async save(task: Task): Promise<void> {
    this.#remove(task.id);
    const bytes = weigh(task);
    this.#entries.set(task.id, { task: copy(task), bytes });
    this.#bytes += bytes;
    for (const oldest of this.#entries.keys()) {
      const fits = this.#entries.size <= this.#capacity.tasks && this.#bytes <= this.#capacity.bytes;
      if (fits || oldest === task.id) break;
      this.#forget(oldest);
    }
  }

  async list(request: ListTasksRequest): Promise<ListTasksResponse> {
    const { pageSize = defaultPageSize, pageToken, includeArtifacts } = request;
    const matching = [...this.#entries.values()]
      .map(({ task }) => task)
      .filter((task) => matches(task, request))
      .sort((a, b) => (position(a) < position(b) ? 1 : -1));
    const cursor = pageToken && readPageToken(pageToken);
    const remaining = cursor ? matching.filter((task) => position(task) < cursor) : matching;
    const page = remaining.slice(0, pageSize);
    const last = remaining.length > pageSize ? page.at(-1) : undefined;
    return {
      tasks: page.map((task) => copy(includeArtifacts ? task : { ...task, artifacts: [] })),
      nextPageToken: last ? Buffer.from(position(last)).toString('base64url') : '',
      pageSize,
      totalSize: matching.length,
    };
  }

  clear(): void {
    for (const taskId of this.#entries.keys()) this.#forget(taskId);
  }

  #forget(taskId: string): void {
    this.#remove(taskId);
    this.#onForget(taskId);
  }

  #remove(taskId: string): void {
    this.#bytes -= this.#entries.get(taskId)?.bytes ?? 0;
    this.#entries.delete(taskId);
  }
}

/** The SDK changes a task's fields and its artifacts' fields in place, and nothing deeper. */
function copy(task: Task): Task {
  return { ...task, artifacts: task.artifacts.map((artifact) => ({ ...artifact })) };
}

/** Roughly the bytes that a value holds. */
function weigh(value: unknown): number {
  const slot = 16;
  if (typeof value === 'string' || value instanceof Uint8Array) return slot + value.length;
  if (typeof value !== 'object' || value === null) return slot;
  return Object.entries(value).reduce((sum, [key, child]) => sum + key.length + weigh(child), slot);
}

function matches(task: Task, { contextId, status, statusTimestampAfter }: ListTasksRequest): boolean {
  if (contextId && task.contextId !== contextId) return false;
  if (status && task.status?.state !== status) return false;
  // Despite its name, the bound includes the moment itself (ListTasksRequest in a2a.proto).
  return (
    !statusTimestampAfter || Date.parse(task.status?.timestamp ?? '') >= Date.parse(statusTimestampAfter)
  );
}

/** A place in the order, not a task: the next page is still right when that task has changed or gone. */
function position(task: Task): string {
  return `${task.status?.timestamp}|${task.id}`;
}

function readPageToken(token: string): string {
  const cursor = Buffer.from(token, 'base64url').toString();
  if (/^\d{4}-[\d:.T-]+Z\|./.test(cursor)) return cursor;
  throw new RequestMalformedError('pageToken is not a token that this agent gave out.');
}
