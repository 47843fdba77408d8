import { type ListTasksRequest, type ListTasksResponse, type Task, taskStateToJSON } from '@a2a-js/sdk';
import { RequestMalformedError } from '@a2a-js/sdk/errors';
import { limits } from '#shared/limits';
import { snapshot } from './live-task';

const defaultCapacity = { tasks: 1000, bytes: 4 * limits.attachmentBytes };
const defaultPageSize = 50;

/** Holds the most recently changed tasks. The SDK's store never forgets one. */
export class RecentTasks {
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

  /** Keeps the task itself, not a copy. Only what was `added` to it since the last time is weighed. */
  save(task: Task, added: unknown = task): void {
    const bytes = (this.#entries.get(task.id)?.bytes ?? 0) + weigh(added);
    this.#remove(task.id);
    this.#entries.set(task.id, { task, bytes });
    this.#bytes += bytes;
    for (const oldest of this.#entries.keys()) {
      const fits = this.#entries.size <= this.#capacity.tasks && this.#bytes <= this.#capacity.bytes;
      if (fits || oldest === task.id) break;
      this.forget(oldest);
    }
  }

  list(request: ListTasksRequest): ListTasksResponse {
    const { pageSize = defaultPageSize, pageToken, includeArtifacts, historyLength } = request;
    checkFilter(request);
    const matching = [...this.#entries.values()]
      .map(({ task }) => task)
      .filter((task) => matches(task, request))
      .sort((a, b) => (position(a) < position(b) ? 1 : -1));
    const cursor = pageToken && readPageToken(pageToken);
    const remaining = cursor ? matching.filter((task) => position(task) < cursor) : matching;
    const page = remaining.slice(0, pageSize);
    const last = remaining.length > pageSize ? page.at(-1) : undefined;
    return {
      tasks: page.map((task) =>
        snapshot(includeArtifacts ? task : { ...task, artifacts: [] }, historyLength),
      ),
      nextPageToken: last ? Buffer.from(position(last)).toString('base64url') : '',
      pageSize,
      totalSize: matching.length,
    };
  }

  forget(taskId: string): void {
    this.#remove(taskId);
    this.#onForget(taskId);
  }

  #remove(taskId: string): void {
    this.#bytes -= this.#entries.get(taskId)?.bytes ?? 0;
    this.#entries.delete(taskId);
  }
}

function checkFilter({ pageSize = defaultPageSize, status, statusTimestampAfter }: ListTasksRequest): void {
  if (!Number.isInteger(pageSize) || pageSize < 1 || pageSize > 100) {
    throw new RequestMalformedError('pageSize must be from 1 to 100.');
  }
  if (status && taskStateToJSON(status) === 'UNRECOGNIZED') {
    throw new RequestMalformedError('status is not a task state.');
  }
  if (statusTimestampAfter && Number.isNaN(Date.parse(statusTimestampAfter))) {
    throw new RequestMalformedError('statusTimestampAfter is not an ISO 8601 time.');
  }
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
