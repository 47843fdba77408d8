import { setTimeout as sleep } from 'node:timers/promises';
import type { A2AClient, CallResult } from '#main/a2a/client';
import type { AgentTarget } from '#main/agents/targets';
import type { Context } from '#main/context';
import { progressOf } from '#main/workspace/chat-store';
import type { ReplyFold } from '#shared/a2a/fold';
import { isSettled, isTerminal } from '#shared/a2a/model';
import type { Operation, Send } from '#shared/a2a/operation';
import type { Turn } from '#shared/api/chat';
import type { Finding } from '#shared/finding';
import { toProblem } from '#shared/problem';
import { interruption, type Outcome, outcomeOf } from './outcome';

const frameMs = 16;
/** How long a stream may stay open after its last word. */
const lingerMs = 2000;
const cancelTimeoutMs = 10_000;
const pollMs = { first: 100, longest: 2000 };

/** One message on its way, from the send to the end of its answer. */
export class TurnRun {
  private readonly listening = new AbortController();
  private ending: 'stopped' | 'interrupted' | undefined;
  private findingLists: Finding[][] = [];
  private publishTimer: NodeJS.Timeout | undefined;
  private lingerTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly context: Context,
    private readonly client: A2AClient,
    private readonly target: AgentTarget,
    private readonly fold: ReplyFold,
    /** As of the last update that was published. */
    public turn: Turn,
  ) {}

  /** Never rejects: whatever happens becomes the turn's outcome. */
  async run(send: Send, streams: boolean): Promise<Turn> {
    let outcome: Outcome;
    try {
      outcome = await this.converse(send, streams);
    } catch (error) {
      outcome = { phase: this.turn.exchangeIds.length > 0 ? 'unknown' : 'failed', problem: toProblem(error) };
    }
    clearTimeout(this.lingerTimer);
    this.publish({ ...outcome, endedAt: this.context.now() });
    return this.turn;
  }

  /** `stopped` also asks the agent to cancel the task. `interrupted` leaves it running. */
  end(reason: 'stopped' | 'interrupted'): void {
    this.ending ??= reason;
    this.listening.abort();
  }

  private async converse(send: Send, streams: boolean): Promise<Outcome> {
    const { fold, target } = this;
    const result = await this.call({ name: streams ? 'stream' : 'send', ...send }, this.listening.signal);
    let outcome = outcomeOf(result, fold, target.notices);

    // Older agents and gateways hand back a running task although we asked to wait, even to a stream call.
    const gotPlainTask = result.reader.head?.framing !== 'sse' && result.reader.event?.kind === 'task';
    const shouldPoll = gotPlainTask && !result.problem && !send.options.returnImmediately && !this.isOver;
    if (shouldPoll) outcome = await this.poll();

    if (!this.ending || outcome.phase === 'done') return outcome;
    if (this.ending === 'interrupted') return { phase: 'unknown', problem: interruption };
    return this.cancel(fold.current.taskId ?? send.message.taskId);
  }

  private get isOver(): boolean {
    const { state, taskId } = this.fold.current;
    return isSettled(state) || state === 'unknown' || !taskId;
  }

  private async poll(): Promise<Outcome> {
    const { signal } = this.listening;
    for (let wait = pollMs.first; !this.isOver; wait = Math.min(wait * 2, pollMs.longest)) {
      await sleep(wait, undefined, { signal }).catch(() => {});
      if (signal.aborted) return { phase: 'unknown' };
      const { problem } = await this.call({ name: 'get', taskId: this.fold.current.taskId ?? '' }, signal);
      if (problem) return { phase: 'unknown', problem };
    }
    return { phase: 'done' };
  }

  private async cancel(taskId: string | undefined): Promise<Outcome> {
    if (!taskId) {
      const message = 'Stopped before the agent named its task, so it could not be asked to cancel.';
      return { phase: 'stopped', problem: { code: 'cancelled', message } };
    }
    const { problem } = await this.call({ name: 'cancel', taskId }, undefined, cancelTimeoutMs);
    if (isTerminal(this.fold.current.state)) return { phase: 'done' };
    const message = `Stopped listening, but the agent did not confirm the cancellation. ${problem?.message ?? ''}`;
    return {
      phase: 'stopped',
      problem: { code: 'cancelled', message: message.trim(), exchangeId: problem?.exchangeId },
    };
  }

  private async call(
    operation: Operation,
    signal?: AbortSignal,
    silenceMs = this.target.silenceMs,
  ): Promise<CallResult> {
    const earlier = this.findingLists;
    const result = await this.client.call({ ...this.target, silenceMs }, operation, {
      fold: this.fold,
      turnId: this.turn.id,
      signal,
      onExchange: (id) => {
        this.turn = { ...this.turn, exchangeIds: [...this.turn.exchangeIds, id] };
        this.publishSoon();
      },
      onProgress: ({ findings }) => {
        this.findingLists = [...earlier, findings];
        clearTimeout(this.lingerTimer);
        if (this.fold.ended) this.lingerTimer = setTimeout(() => this.listening.abort(), lingerMs);
        this.publishSoon();
      },
    });
    this.findingLists = [...earlier, result.findings];
    return result;
  }

  private publishSoon(): void {
    this.publishTimer ??= setTimeout(() => this.publish(), frameMs);
  }

  /** Tells the hosts what has changed. The frames behind it are in the record already. */
  private publish(ending?: Outcome & { endedAt: number }): void {
    clearTimeout(this.publishTimer);
    this.publishTimer = undefined;
    const patches = this.fold.drain();
    const before = this.turn.reply;
    const { reply } = this.fold;
    // Polling meets the same fault again and again.
    const unique = new Map(
      this.findingLists
        .flat()
        .reverse()
        .map((each) => [each.rule + each.message, { ...each }]),
    );
    const findings = [...unique.values()].reverse();
    this.turn = { ...this.turn, ...ending, reply, findings, revision: this.turn.revision + 1 };

    if (ending || reply.state !== before.state || reply.taskId !== before.taskId) this.save();
    const { id: turnId, conversationId } = this.turn;
    this.context.emit({
      type: 'turn',
      update: { turnId, conversationId, patches, ...progressOf(this.turn) },
    });
  }

  private save(): void {
    try {
      this.context.workspace.chat.saveTurn(this.turn);
    } catch (error) {
      this.turn = { ...this.turn, problem: toProblem(error) };
    }
  }
}
