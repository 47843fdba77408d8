import type { JsonObject } from '../json';
import { limits } from '../limits';
import { checkAnswerBytes, checkAnswerCount, weigh } from './answer-size';
import { type ChunkFault, noFaults, OutputList } from './artifacts';
import {
  type AgentEvent,
  isInterrupted,
  isSettled,
  isTerminal,
  type Message,
  type Part,
  type Task,
  type TaskStatus,
} from './model';
import {
  applyPatches,
  emptyReply,
  type FrameRef,
  keptProgressNotes,
  type Output,
  type ProgressNote,
  type Reply,
  type ReplyPatch,
  type ReplyStatus,
} from './reply';

const keptStateChanges = 200;

/** The text parts of a message are not chunks, so words must not run together across them. */
function separateText(parts: Part[]): Part[] {
  return parts.map((part, index) => {
    const before = parts[index - 1];
    const touches =
      part.kind === 'text' &&
      before?.kind === 'text' &&
      /\S\S/.test(before.text.slice(-1) + part.text.slice(0, 1));
    return touches ? { ...part, text: `\n${part.text}` } : part;
  });
}

function toOutput(message: Message, source: Output['source'], from: FrameRef): Output {
  const { messageId: id, extensions, metadata } = message;
  return { id, parts: separateText(message.parts), extensions, metadata, source, complete: true, from };
}

/** How a task is heard of again: by asking for it, or by its updates, subscribed to or pushed. */
export type Resumption = 'snapshot' | 'updates';

/** Folds the events that answer one message into its reply, at a cost per event that does not grow. */
export class ReplyFold {
  private folded: Reply;
  private status: ReplyStatus;
  private statusChanged = false;
  private readonly outputs: OutputList;
  private notes: ProgressNote[] = [];
  private noteCount: number;
  /** Polling and snapshots repeat the status message that was last seen. */
  private lastNote: { messageId?: string; parts: string } | undefined;
  private readonly messageIds = new Set<string | undefined>();
  private endedByUpdate = false;
  private resumed: Resumption | undefined;
  private readonly earlierQuestions: Set<string | undefined>;
  private hasTask: boolean;
  /** The size of each note that is kept, and of them all with the metadata. */
  private readonly noteSizes: number[] = [];
  private statusBytes = 0;

  /** Whether the latest event says that nothing more will come. A snapshot of a waiting task does not. */
  ended = false;

  /** Goes on from `reply`. `earlier` holds the replies to previous messages of the same task. */
  constructor(reply: Reply = emptyReply, earlier: Reply[] = []) {
    const { outputs, progress, progressCount, ...status } = reply;
    this.folded = reply;
    this.status = status;
    this.noteCount = progressCount;
    this.hasTask = status.timeline.length > 0;
    this.outputs = new OutputList(earlier.flatMap((each) => each.outputs));
    this.outputs.restore(outputs);
    for (const { source, id } of outputs) if (source === 'message') this.messageIds.add(id);
    const note = progress.at(-1);
    this.lastNote = note && { parts: JSON.stringify(note.parts) };
    this.earlierQuestions = new Set(earlier.map((each) => each.closing?.id).filter(Boolean));
  }

  /** The reply as of the last `drain`. */
  get reply(): Reply {
    return this.folded;
  }

  get current(): Readonly<ReplyStatus> {
    return this.status;
  }

  /** The task still shows the question that this turn's message answers. */
  get awaitsUptake(): boolean {
    const { state, closing } = this.status;
    return isInterrupted(state) && this.earlierQuestions.has(closing?.id);
  }

  /** False when the last word came by a subscription or a delivery, which may have missed something. */
  get isConfirmed(): boolean {
    return !this.endedByUpdate;
  }

  /** What follows is not the answer to the send, so it may repeat, skip or trail what has been folded. */
  resume(by: Resumption): void {
    this.resumed = by;
    this.outputs.noteBreak(by === 'snapshot' && this.ended && this.endedByUpdate);
  }

  /** `at` is when the event arrived, in milliseconds since the epoch. Fails once the answer is past a limit. */
  apply(event: AgentEvent, from: FrameRef, at: number): ChunkFault[] {
    const faults = this.take(event, from, at);
    checkAnswerBytes(this.outputs.bytes + this.statusBytes);
    return faults;
  }

  /** What changed since the last call. */
  drain(): ReplyPatch[] {
    const patches = this.outputs.drain();
    if (this.statusChanged) patches.push({ op: 'status', status: this.status });
    if (this.notes.length > 0) patches.push({ op: 'progress', notes: this.notes, count: this.noteCount });
    this.statusChanged = false;
    this.notes = [];
    if (patches.length > 0) this.folded = applyPatches(this.folded, patches);
    return patches;
  }

  private take(event: AgentEvent, from: FrameRef, at: number): ChunkFault[] {
    if (event.kind === 'message' && event.role === 'user' && this.hasTask) return noFaults;
    if (this.resumed && this.isStray(event)) return noFaults;
    this.identify(event);
    if (event.kind === 'artifact') {
      return this.outputs.chunk(event.artifact, event.append, event.lastChunk, from);
    }
    if (event.kind === 'message') {
      this.messageIds.add(event.messageId);
      this.outputs.add(toOutput(event, 'message', from));
      if (!this.hasTask) this.update({ state: 'completed' });
      return noFaults;
    }
    const { state } = event.status;
    if (event.metadata) this.mergeMetadata(event.metadata);
    if (this.resumed && this.isOutdated(event.status)) {
      if (event.kind === 'task') this.outputs.snapshot(event.artifacts, false, from);
      return noFaults;
    }
    this.applyStatus(event.status, event.kind === 'task', from, at);
    if (event.kind === 'task') this.applySnapshot(event, from);
    this.endedByUpdate = this.resumed === 'updates';
    this.ended =
      isTerminal(state) || (event.kind === 'status' && (event.final || state === 'input-required'));
    return noFaults;
  }

  private update(change: Partial<ReplyStatus>): void {
    this.status = { ...this.status, ...change };
    this.statusChanged = true;
  }

  private mergeMetadata(added: JsonObject): void {
    const metadata = { ...this.status.metadata, ...added };
    checkAnswerCount(Object.keys(metadata).length, limits.metadataKeys, 'metadata keys');
    this.statusBytes += weigh(metadata) - weigh(this.status.metadata);
    this.update({ metadata });
  }

  private identify({ taskId, contextId }: AgentEvent): void {
    if (taskId && !this.status.taskId) this.update({ taskId });
    if (contextId && !this.status.contextId) this.update({ contextId });
  }

  private isStray(event: AgentEvent): boolean {
    const { taskId } = this.status;
    if (taskId && event.taskId && event.taskId !== taskId) return true;
    if (this.resumed === 'snapshot') return event.kind === 'artifact' || event.kind === 'message';
    return event.kind === 'message' && event.messageId !== undefined && this.messageIds.has(event.messageId);
  }

  /** A store may lag behind its stream, and deliveries may overtake each other. */
  private isOutdated({ state, timestamp = '' }: TaskStatus): boolean {
    const latest = this.status.timeline.at(-1);
    if (!latest || latest.state === state) return false;
    if (isTerminal(latest.state)) return true;
    if (isTerminal(state)) return false;
    const goesBack = state === 'submitted' && latest.state === 'working';
    return goesBack || Date.parse(timestamp) < Date.parse(latest.timestamp ?? '');
  }

  private applyStatus(
    { state, message, timestamp }: TaskStatus,
    isSnapshot: boolean,
    from: FrameRef,
    at: number,
  ): void {
    const { closing, timeline, state: before } = this.status;
    if (state !== before || !this.hasTask) {
      // A question that the task has moved on from is no longer its answer.
      if (closing && before && !this.earlierQuestions.has(closing.id))
        this.note(before, closing.parts, closing.from);
      this.update({
        state,
        closing: undefined,
        timeline: [...timeline, { state, at, timestamp }].slice(-keptStateChanges),
      });
      this.lastNote = undefined;
    }
    this.hasTask = true;
    if (!message || message.parts.length === 0) return;

    // With no state to say that more will come, the message may be all the answer there is.
    if (isSettled(state) || state === 'unknown') {
      this.update({ closing: toOutput(message, 'status', from) });
    } else if (message.role === 'agent') {
      const parts = separateText(message.parts);
      const note = { messageId: message.messageId, parts: JSON.stringify(parts) };
      const mayRepeat = isSnapshot || note.messageId === this.lastNote?.messageId;
      if (!mayRepeat || note.parts !== this.lastNote?.parts) this.note(state, parts, from);
      this.lastNote = note;
    }
  }

  private applySnapshot({ artifacts, history, status }: Task, from: FrameRef): void {
    this.outputs.snapshot(artifacts, isSettled(status.state), from);
    // Some agents leave their answer nowhere but at the end of the history.
    const last = history.at(-1);
    const unanswered = this.outputs.isEmpty && !this.status.closing && this.noteCount === 0;
    if (unanswered && isSettled(status.state) && last?.role === 'agent') {
      this.update({ closing: toOutput(last, 'status', from) });
    }
  }

  private note(state: ProgressNote['state'], parts: Part[], from: FrameRef): void {
    this.noteCount++;
    const size = weigh(parts);
    const dropped = this.noteSizes.push(size) > keptProgressNotes ? this.noteSizes.shift() : 0;
    this.statusBytes += size - (dropped ?? 0);
    if (this.notes.push({ state, parts, from }) > keptProgressNotes) this.notes.shift();
  }
}
