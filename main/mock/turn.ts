import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Artifact, Message, Part, type TaskArtifactUpdateEvent, TaskState } from '@a2a-js/sdk';

export function textPart(text: string, mediaType?: string): Part {
  return Part.fromJSON({ text, mediaType });
}

export function filePart(filename: string, mediaType: string, bytes: Buffer): Part {
  return { content: { $case: 'raw', value: bytes }, filename, mediaType, metadata: undefined };
}

export function dataPart(data: unknown): Part {
  return { ...Part.fromJSON({ mediaType: 'application/json' }), content: { $case: 'data', value: data } };
}

export type Chunk = Pick<TaskArtifactUpdateEvent, 'append' | 'lastChunk' | 'metadata'> & {
  artifact: Artifact;
};
type Metadata = Message['metadata'];

/** Where a turn's answer goes. The task begins with the first status or chunk. */
export interface Outlet {
  status(state: TaskState, message?: Message, metadata?: Metadata): void;
  chunk(chunk: Chunk): void;
  /** Answers with no task. Absent where the protocol, or a task that has begun, rules that out. */
  direct?(message: Message): void;
}

/** Answers one message. A task that it leaves running is completed. */
export type Respond = (turn: Turn) => Promise<void> | void;

/** One message to an agent, and the means to answer it. */
export class Turn {
  constructor(
    /** It has the ids of its task and its context. */
    readonly message: Message,
    /** Whether the message answers a question that this task asked. */
    readonly isReply: boolean,
    readonly outlet: Outlet,
    /** Aborts when the task is cancelled or forgotten. */
    readonly signal: AbortSignal,
  ) {}

  get text(): string {
    const { parts } = this.message;
    return parts.flatMap(({ content }) => (content?.$case === 'text' ? [content.value] : [])).join('\n');
  }

  /** The file and data parts of the message. */
  get attachments(): Part[] {
    return this.message.parts.filter(({ content }) => content?.$case !== 'text');
  }

  /** Throws once the task is cancelled, which ends the turn. */
  async wait(milliseconds: number): Promise<void> {
    await sleep(milliseconds, undefined, { signal: this.signal });
  }

  working(note?: string): void {
    this.enter(TaskState.TASK_STATE_WORKING, note === undefined ? [] : [textPart(note)]);
  }

  ask(question: string): void {
    this.enter(TaskState.TASK_STATE_INPUT_REQUIRED, [textPart(question)]);
  }

  fail(explanation: string): void {
    this.enter(TaskState.TASK_STATE_FAILED, [textPart(explanation)]);
  }

  enter(state: TaskState, parts: Part[] = []): void {
    this.outlet.status(state, parts.length > 0 ? this.compose(parts) : undefined);
  }

  /** Sends one artifact, a chunk at a time, and completes the task. */
  async answer(name: string, chunks: Part[][], pauseMs = 0): Promise<void> {
    const artifact = Artifact.fromJSON({ artifactId: randomUUID(), name });
    for (const [index, parts] of chunks.entries()) {
      if (pauseMs > 0) await this.wait(pauseMs);
      this.outlet.chunk({
        artifact: { ...artifact, parts },
        append: index > 0,
        lastChunk: index === chunks.length - 1,
        metadata: undefined,
      });
    }
    this.enter(TaskState.TASK_STATE_COMPLETED);
  }

  /** A message of the agent in this task. */
  compose(parts: Part[]): Message {
    const { taskId, contextId } = this.message;
    return { ...Message.fromJSON({ messageId: randomUUID(), role: 'ROLE_AGENT', taskId, contextId }), parts };
  }
}
