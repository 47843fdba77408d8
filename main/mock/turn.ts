import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Artifact, Message, Part, TaskState, type TaskStatus } from '@a2a-js/sdk';
import { AgentEvent, type ExecutionEventBus, type RequestContext } from '@a2a-js/sdk/server';

export function textPart(text: string, mediaType?: string): Part {
  return Part.fromJSON({ text, mediaType });
}

export function filePart(filename: string, mediaType: string, bytes: Buffer): Part {
  return { content: { $case: 'raw', value: bytes }, filename, mediaType, metadata: undefined };
}

export function dataPart(data: unknown): Part {
  return Part.fromJSON({ data, mediaType: 'application/json' });
}

/** One message to an agent, and the means to answer it. */
export class Turn {
  readonly #request: RequestContext;
  readonly #bus: ExecutionEventBus;
  readonly #stop = new AbortController();
  #state = TaskState.TASK_STATE_SUBMITTED;

  constructor(request: RequestContext, bus: ExecutionEventBus) {
    this.#request = request;
    this.#bus = bus;
  }

  get text(): string {
    const { parts } = this.#request.userMessage;
    return parts.flatMap(({ content }) => (content?.$case === 'text' ? [content.value] : [])).join('\n');
  }

  /** The file and data parts of the message. */
  get attachments(): Part[] {
    return this.#request.userMessage.parts.filter(({ content }) => content?.$case !== 'text');
  }

  /** Whether the message answers a question that this task asked. */
  get isReply(): boolean {
    return this.#request.task !== undefined;
  }

  get isWaiting(): boolean {
    return this.#state === TaskState.TASK_STATE_INPUT_REQUIRED;
  }

  get isStopped(): boolean {
    return this.#stop.signal.aborted;
  }

  /** Every stream opens with the task (§3.1.2). */
  open(): void {
    const { taskId, contextId, task, userMessage } = this.#request;
    this.#bus.publish(
      AgentEvent.task({
        id: taskId,
        contextId,
        status: this.#enter(task ? TaskState.TASK_STATE_WORKING : TaskState.TASK_STATE_SUBMITTED),
        history: task?.history ?? [userMessage],
        artifacts: [],
        metadata: undefined,
      }),
    );
  }

  /** Throws once the task is cancelled, which ends the turn. */
  async wait(milliseconds: number): Promise<void> {
    await sleep(milliseconds, undefined, { signal: this.#stop.signal });
  }

  working(note?: string): void {
    this.#update(TaskState.TASK_STATE_WORKING, note);
  }

  ask(question: string): void {
    this.#update(TaskState.TASK_STATE_INPUT_REQUIRED, question);
  }

  fail(explanation: string): void {
    this.#update(TaskState.TASK_STATE_FAILED, explanation);
  }

  cancel(): void {
    this.#update(TaskState.TASK_STATE_CANCELED);
  }

  stop(): void {
    this.#stop.abort();
  }

  /** Sends one artifact, a chunk at a time, and completes the task. */
  async answer(name: string, chunks: Part[][], pauseMs = 0): Promise<void> {
    const { taskId, contextId } = this.#request;
    const artifact = Artifact.fromJSON({ artifactId: randomUUID(), name });
    for (const [index, parts] of chunks.entries()) {
      if (pauseMs > 0) await this.wait(pauseMs);
      this.#bus.publish(
        AgentEvent.artifactUpdate({
          taskId,
          contextId,
          artifact: { ...artifact, parts },
          append: index > 0,
          lastChunk: index === chunks.length - 1,
          metadata: undefined,
        }),
      );
    }
    this.#update(TaskState.TASK_STATE_COMPLETED);
  }

  #update(state: TaskState, text?: string): void {
    const { taskId, contextId } = this.#request;
    const status = this.#enter(state, text);
    this.#bus.publish(AgentEvent.statusUpdate({ taskId, contextId, status, metadata: undefined }));
  }

  #enter(state: TaskState, text?: string): TaskStatus {
    this.#state = state;
    const message = text === undefined ? undefined : this.#say(text);
    return { state, message, timestamp: new Date().toISOString() };
  }

  #say(text: string): Message {
    const { taskId, contextId } = this.#request;
    return Message.fromJSON({
      messageId: randomUUID(),
      role: 'ROLE_AGENT',
      taskId,
      contextId,
      parts: [{ text }],
    });
  }
}
