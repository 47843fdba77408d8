import { decoderOf, recordedFrames } from '#main/traffic/frames';
import type { Workspace } from '#main/workspace/workspace';
import { codecFor } from '#shared/a2a/codecs/index';
import { ReplyFold } from '#shared/a2a/fold';
import {
  type AgentEvent,
  isInterrupted,
  isSettled,
  type Part,
  type Task,
  type TaskStatus,
} from '#shared/a2a/model';
import { unwrap } from '#shared/a2a/payload';
import { payloadReaderFor } from '#shared/a2a/read';
import { answerOf, type Reply } from '#shared/a2a/reply';
import type { Turn } from '#shared/api/chat';
import type { RecordedTurn, Step } from '#shared/mock';
import { fail } from '#shared/problem';

async function* recordedEvents(workspace: Workspace, turn: Turn) {
  for (const exchange of workspace.traffic.list({ turnId: turn.id }, 0, -1).items.reverse()) {
    const endpoint = { ...turn.endpoint, ...exchange.purpose.protocol };
    if (!exchange.purpose.protocol || (exchange.response?.status ?? 0) >= 300) continue;
    const decode = await decoderOf(exchange);
    const reader = payloadReaderFor(endpoint);
    const events: { event: AgentEvent; at: number }[] = [];
    for (const { frame, at } of recordedFrames(workspace.traffic, exchange)) {
      for (const content of decode(frame).map(unwrap)) {
        if ('error' in content) continue;
        const event = codecFor(endpoint).readEvent?.(content.result) ?? reader.event(content.result);
        if (event) events.push({ event, at: Math.round(exchange.startedAt - turn.startedAt + at) });
      }
    }
    yield events;
  }
}

const nowhere = { frame: 0 };

/**
 * Turns what an agent sent, in any version and by stream or by polling, into the updates of a correct
 * stream. The fold says what is new in a snapshot, and which chunks repeat what came before.
 */
class Script {
  readonly steps: Step[] = [];
  readonly #fold: ReplyFold;
  /** The fold has no id for an artifact that came without one. */
  #unnamed = 0;
  #lastStatus = '';
  #hasTask = false;

  constructor(earlier: Reply[]) {
    this.#fold = new ReplyFold(undefined, earlier);
  }

  /** `goesOn` when more events follow it in its exchange. */
  add(event: AgentEvent, at: number, goesOn: boolean): void {
    if (event.kind === 'task') {
      this.#addSnapshot(event, at, goesOn);
      return;
    }
    const faults = this.#fold.apply(event, nowhere, at);
    if (event.kind === 'message') {
      if (event.role === 'agent' || !this.#hasTask) this.steps.push({ ...event, at });
      return;
    }
    this.#hasTask = true;
    if (event.kind === 'status') {
      this.#addStatus(event.status, at, event.metadata);
      return;
    }
    const { artifact, append } = event;
    const beginsAnother = !append || faults.includes('no-id');
    if (artifact.id === undefined && beginsAnother) this.#unnamed++;
    const repeats = faults.includes('repeats-whole');
    const parts: Part[] = artifact.parts.map((part) =>
      repeats && part.kind === 'text' ? { ...part, text: '' } : part,
    );
    const id = artifact.id ?? `artifact-${this.#unnamed}`;
    this.steps.push({ ...event, artifact: { ...artifact, id, parts }, at });
  }

  #addSnapshot(task: Task & { kind: 'task' }, at: number, goesOn: boolean): void {
    this.#hasTask = true;
    this.#fold.drain();
    this.#fold.apply(task, nowhere, at);
    for (const patch of this.#fold.drain()) {
      if (patch.op !== 'output') continue;
      const { source: _source, from: _from, complete, ...output } = patch.output;
      // The fold joins text parts, and a replay should give them as they came.
      const namesakes = task.artifacts.filter(({ id }) => id === output.id);
      const original = namesakes.length === 1 ? namesakes[0] : undefined;
      const id = (original && output.id) ?? `artifact-${patch.index + 1}`;
      const artifact = { ...(original ?? output), id };
      this.steps.push({ kind: 'artifact', artifact, append: false, lastChunk: complete, at });
    }
    // Some agents leave their answer at the end of the history, where the fold has found it.
    const closing = this.#fold.current.closing;
    const message = task.status.message ?? (closing && { role: 'agent' as const, parts: closing.parts });
    // The snapshot that opens a continued task may still show the question that has just been answered.
    const isStale = this.steps.length === 0 && goesOn && isInterrupted(task.status.state);
    if (!isStale) this.#addStatus({ ...task.status, message }, at, task.metadata, true);
  }

  #addStatus(status: TaskStatus, at: number, metadata?: Task['metadata'], mayRepeat = false): void {
    const key = JSON.stringify([status.state, status.message?.parts]);
    if (mayRepeat && key === this.#lastStatus) return;
    this.#lastStatus = key;
    this.steps.push({ kind: 'status', status, final: false, metadata, at });
  }
}

/** For a turn whose traffic was pruned, or whose answer came by webhook: the saved reply, all at its end. */
function stepsOfReply({ reply, startedAt, endedAt = startedAt }: Turn): Step[] {
  const at = endedAt - startedAt;
  const { outputs, closing, state = 'unknown', timeline } = reply;
  if (timeline.length === 0 && outputs.length > 0) {
    return [{ kind: 'message', role: 'agent', parts: answerOf(reply).flatMap(({ parts }) => parts), at }];
  }
  const artifacts = outputs.map(({ id, name, description, parts, metadata }, index): Step => {
    const artifact = { id: id ?? `artifact-${index + 1}`, name, description, parts, metadata };
    return { kind: 'artifact', artifact, append: false, lastChunk: true, at };
  });
  const message = closing && { role: 'agent' as const, parts: closing.parts };
  return [...artifacts, { kind: 'status', status: { state, message }, final: true, at }];
}

function settles(steps: Step[]): boolean {
  const isDirect = steps.length > 0 && steps.every(({ kind }) => kind === 'message');
  return isDirect || steps.some((step) => step.kind === 'status' && isSettled(step.status.state));
}

async function stepsOf(workspace: Workspace, turn: Turn): Promise<Step[]> {
  const script = new Script(workspace.chat.earlierTurnsOfTask(turn).map(({ reply }) => reply));
  for await (const events of recordedEvents(workspace, turn)) {
    for (const [index, { event, at }] of events.entries()) script.add(event, at, index < events.length - 1);
  }
  const isWhole = settles(script.steps) || (script.steps.length > 0 && !isSettled(turn.reply.state));
  return isWhole ? script.steps : stepsOfReply(turn);
}

/** The answered messages of a conversation, read from the workspace alone. */
export async function readRecording(workspace: Workspace, conversationId: number): Promise<RecordedTurn[]> {
  const { turns } = workspace.chat.turns(conversationId, Number.MAX_SAFE_INTEGER, -1);
  const answered = turns.filter(
    ({ phase, reply }) => phase !== 'running' && (reply.state || reply.outputs.length > 0),
  );
  if (answered.length === 0) {
    fail(
      'invalid-input',
      'That conversation has no answer to replay.',
      'Send a message, and wait for its answer.',
    );
  }
  const recording: RecordedTurn[] = [];
  for (const turn of answered) {
    const texts = turn.message.parts.flatMap((part) => (part.kind === 'text' ? [part.text] : []));
    recording.push({
      input: texts.join('\n'),
      continues: Boolean(turn.message.taskId),
      steps: await stepsOf(workspace, turn),
    });
  }
  return recording;
}
