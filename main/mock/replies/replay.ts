import { randomUUID } from 'node:crypto';
import { setImmediate as otherWork } from 'node:timers/promises';
import { Artifact, type Message as SdkMessage } from '@a2a-js/sdk';
import type { Message } from '#shared/a2a/model';
import type { RecordedTurn, Step } from '#shared/mock';
import type { Turn } from '../turn';
import { toSdkPart, toSdkState } from './parts';

const keptContexts = 1000;
/** A replay with no pauses lets other calls in after this many steps. */
const stepsInARow = 200;

const plain = (text: string) => text.trim().replace(/\s+/g, ' ').toLowerCase();

function compose(turn: Turn, { parts, metadata, extensions = [] }: Message): SdkMessage {
  return { ...turn.compose(parts.map(toSdkPart)), metadata, extensions };
}

function perform(step: Step, turn: Turn): void {
  const { outlet } = turn;
  if (step.kind === 'status') {
    const { state, message } = step.status;
    const said =
      message && message.role === 'agent' && message.parts.length > 0 ? compose(turn, message) : undefined;
    outlet.status(toSdkState(state === 'unknown' ? 'working' : state), said, step.metadata);
    return;
  }
  // A message that cannot be the whole answer is an artifact of the task.
  const {
    id = randomUUID(),
    parts,
    ...fields
  } = step.kind === 'artifact' ? step.artifact : { parts: step.parts };
  const { append, lastChunk } = step.kind === 'artifact' ? step : { append: false, lastChunk: true };
  if (parts.length === 0) return;
  const artifact = { ...Artifact.fromJSON({ ...fields, artifactId: id }), parts: parts.map(toSdkPart) };
  outlet.chunk({ artifact, append, lastChunk, metadata: step.metadata });
}

/** Answers as an agent once did, under new task, context and message ids. */
export class Replay {
  readonly #turns: RecordedTurn[];
  readonly #inputs: string[];
  /** For each context, the turn that it has come to. Oldest first. */
  readonly #positions = new Map<string, number>();

  constructor(turns: RecordedTurn[]) {
    this.#turns = turns;
    this.#inputs = turns.map(({ input }) => plain(input));
  }

  async answer(turn: Turn, atOnce = false): Promise<void> {
    const steps = this.#turns[this.#choose(turn)]?.steps ?? [];
    const began = performance.now();
    const reach = async ({ at }: Step) => {
      // Measured from the start, so that the timer's lateness does not add up.
      const ahead = at - (performance.now() - began);
      if (!atOnce && ahead > 0) await turn.wait(ahead);
    };
    const [first] = steps;
    if (first?.kind === 'message' && steps.length === 1 && turn.outlet.direct) {
      await reach(first);
      return turn.outlet.direct(compose(turn, first));
    }

    turn.enter(toSdkState(turn.isReply ? 'working' : 'submitted'));
    for (const [index, step] of steps.entries()) {
      await reach(step);
      if (index % stepsInARow === 0) await otherWork();
      if (turn.signal.aborted) return;
      perform(step, turn);
    }
    if (steps.some(({ kind }) => kind !== 'message')) turn.fail('The recording ends before the task did.');
  }

  /** The next turn with the same text. With none, the next in order, so that any message gets an answer. */
  #choose({ message: { contextId }, text, isReply }: Turn): number {
    const start = this.#positions.get(contextId) ?? 0;
    const inOrder = this.#turns.map((_turn, offset) => (start + offset) % this.#turns.length);
    const fitting = inOrder.filter((index) => this.#turns[index]?.continues === isReply);
    const input = plain(text);
    const chosen = fitting.find((index) => this.#inputs[index] === input) ?? fitting[0] ?? inOrder[0] ?? 0;

    this.#positions.delete(contextId);
    this.#positions.set(contextId, chosen + 1);
    const [oldest] = this.#positions.keys();
    if (oldest && this.#positions.size > keptContexts) this.#positions.delete(oldest);
    return chosen;
  }
}
