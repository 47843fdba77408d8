import { EventEmitter, on } from 'node:events';
import { type Artifact, type Message, type StreamResponse, type Task, TaskState } from '@a2a-js/sdk';
import { extractErrorMessage } from '@a2a-js/sdk/errors';
import { isSettled } from '#shared/a2a/model';
import { stateOf } from './states';
import { type Chunk, type Outlet, type Respond, Turn } from './turn';

export type TaskEvent = NonNullable<StreamResponse['payload']>;

/**
 * A task, and those who listen to it. The SDK's own handler copies the whole task for each event, so that
 * 2,000 chunks take it seconds. Here an event costs the same however many came before it.
 */
export class LiveTask {
  readonly task: Task;
  readonly #artifacts = new Map<string, Artifact>();
  readonly #listeners = new EventEmitter().setMaxListeners(0);
  readonly #onEvent: (event: TaskEvent) => void;
  #turn = new AbortController();
  #hasJustOpened = false;

  constructor(id: string, contextId: string, onEvent: (event: TaskEvent) => void) {
    this.task = { id, contextId, status: undefined, artifacts: [], history: [], metadata: undefined };
    this.#onEvent = onEvent;
  }

  /** The events from now until the task has next settled. */
  listen(): AsyncIterableIterator<[TaskEvent]> {
    return on(this.#listeners, 'event', { close: ['end'] }) as AsyncIterableIterator<[TaskEvent]>;
  }

  /** Never rejects: a fault in `respond` fails the task. */
  async take(received: Message, respond: Respond, mayAnswerDirectly: boolean): Promise<void> {
    const { task } = this;
    const message = { ...received, taskId: task.id, contextId: task.contextId };
    const isReply = task.status !== undefined;
    this.#turn = new AbortController();
    const { signal } = this.#turn;
    task.history.push(message);
    if (isReply) this.#open(TaskState.TASK_STATE_WORKING);

    const outlet: Outlet = {
      status: (...update) => signal.aborted || this.#setStatus(...update),
      chunk: (chunk) => signal.aborted || this.#addChunk(chunk),
      direct: mayAnswerDirectly && !isReply ? (answer) => this.#answerDirectly(answer) : undefined,
    };
    const turn = new Turn(message, isReply, outlet, signal);
    try {
      await respond(turn);
      turn.enter(TaskState.TASK_STATE_COMPLETED);
    } catch (error) {
      turn.fail(`The mock could not answer: ${extractErrorMessage(error)}`);
    }
  }

  cancel(): void {
    this.#setStatus(TaskState.TASK_STATE_CANCELED);
  }

  /** Ends the turn and its streams. */
  stop(): void {
    this.#turn.abort();
    this.#listeners.emit('end');
  }

  /** Every stream opens with the task (§3.1.2). */
  #open(state: TaskState): void {
    this.task.status = { state, message: undefined, timestamp: new Date().toISOString() };
    this.#publish({ $case: 'task', value: snapshot(this.task) });
  }

  #setStatus(state: TaskState, message?: Message, metadata?: Task['metadata']): void {
    const { task } = this;
    if (!task.status) this.#open(TaskState.TASK_STATE_SUBMITTED);
    if (metadata) task.metadata = { ...task.metadata, ...metadata };
    // The task has just said so itself.
    if (state === task.status?.state && this.#hasJustOpened && !message) return;
    const status = { state, message, timestamp: new Date().toISOString() };
    task.status = status;
    if (message) task.history.push(message);
    this.#publish({
      $case: 'statusUpdate',
      value: { taskId: task.id, contextId: task.contextId, status, metadata },
    });
    if (isSettled(stateOf(task))) this.stop();
  }

  #addChunk(chunk: Chunk): void {
    const { task } = this;
    if (!task.status) this.#open(TaskState.TASK_STATE_SUBMITTED);
    const { artifactId, parts } = chunk.artifact;
    const held = this.#artifacts.get(artifactId);
    const copy = { ...chunk.artifact, parts: [...parts] };
    if (!held) {
      this.#artifacts.set(artifactId, copy);
      task.artifacts.push(copy);
    } else if (chunk.append) {
      for (const part of parts) held.parts.push(part);
      held.name ||= copy.name;
      if (copy.metadata) held.metadata = { ...held.metadata, ...copy.metadata };
    } else {
      Object.assign(held, copy);
    }
    const append = chunk.append && held !== undefined;
    this.#publish({
      $case: 'artifactUpdate',
      value: { ...chunk, append, taskId: task.id, contextId: task.contextId },
    });
  }

  #answerDirectly(message: Message): void {
    this.#publish({ $case: 'message', value: { ...message, taskId: '' } });
    this.stop();
  }

  #publish(event: TaskEvent): void {
    this.#hasJustOpened = event.$case === 'task';
    this.#onEvent(event);
    this.#listeners.emit('event', event);
  }
}

/** A copy that later events leave alone. */
export function snapshot(task: Task, historyLength?: number): Task {
  const { history, artifacts } = task;
  return {
    ...task,
    history: history.slice(Math.max(history.length - (historyLength ?? history.length), 0)),
    artifacts: artifacts.map((artifact) => ({ ...artifact, parts: [...artifact.parts] })),
  };
}
