import type { A2AClient, CallResult } from '#main/a2a/client';
import type { AgentTarget } from '#main/agents/targets';
import type { Context } from '#main/context';
import { isTextStream } from '#main/net/framing';
import { afterListening } from '#main/patience';
import type { ReplyFold } from '#shared/a2a/fold';
import { isTerminal } from '#shared/a2a/model';
import type { Operation, Send } from '#shared/a2a/operation';
import type { FollowMode, Turn } from '#shared/api/chat';
import type { Finding } from '#shared/finding';
import { type Problem, toProblem } from '#shared/problem';
import { type Following, follow, isOver, type Line } from './follow';
import { locateTask, presumedTaskId } from './locate';
import { interruption, type Outcome, outcomeOf } from './outcome';
import { foldDelivery, type PushChannel, type Pushed } from './push';
import { taskBefore, taskIn } from './replay';
import { turnEvent } from './update';

const frameMs = 16;
/** How long a stream may stay open after its last word. */
const lingerMs = 2000;
const cancelTimeoutMs = 10_000;

/** `stopped` also asks the agent to cancel the task. The others leave it running. */
export type Ending = 'stopped' | 'left' | 'interrupted';

const leaving: Problem = { code: 'cancelled', message: 'No longer followed. The task is left to the agent.' };

/** One spell of listening to a turn: from its send, or from taking it up again, to the end of its answer. */
export class TurnRun implements Line {
  private readonly listening = new AbortController();
  readonly signal = this.listening.signal;
  private ending: Ending | undefined;
  private findingLists: Finding[][];
  private publishedExchanges = 0;
  private publishTimer: NodeJS.Timeout | undefined;
  private wake = () => {};

  constructor(
    private readonly context: Context,
    private readonly client: A2AClient,
    readonly target: AgentTarget,
    readonly fold: ReplyFold,
    /** As of the last update that was published. */
    public turn: Turn,
  ) {
    this.findingLists = [turn.findings];
    // Its own copy, since it grows in place.
    this.turn = { ...turn, exchangeIds: [...turn.exchangeIds] };
  }

  send(send: Send, streams: boolean, following?: Following): Promise<Turn> {
    return this.run(() => this.converse(send, streams, following), following?.push);
  }

  resume(following: Following): Promise<Turn> {
    const cleared = { problem: undefined, endedAt: undefined, settledAs: undefined };
    this.turn = { ...this.turn, ...cleared, phase: 'running', following: following.by };
    this.save();
    this.publish();
    return this.run(() => this.rejoin(following), following.push);
  }

  end(reason: Ending): void {
    this.ending ??= reason;
    this.listening.abort();
    this.wake();
  }

  async call(operation: Operation, silenceMs = this.target.silenceMs): Promise<CallResult> {
    const { fold } = this;
    const subscribes = operation.name === 'subscribe';
    if (!('message' in operation)) fold.resume(subscribes ? 'updates' : 'snapshot');
    const place = this.findingLists.push([]) - 1;
    const lingering = new AbortController();
    let stopLingering: (() => void) | undefined;
    try {
      const result = await this.client.call({ ...this.target, silenceMs }, operation, {
        fold,
        turnId: this.turn.id,
        earlier: taskIn(fold.current) ?? taskBefore(this.context.workspace, this.turn),
        signal: operation.name === 'cancel' ? undefined : AbortSignal.any([this.signal, lingering.signal]),
        onExchange: (id) => this.noteExchange(id),
        onProgress: ({ findings }) => {
          this.findingLists[place] = findings;
          stopLingering?.();
          if (subscribes ? isOver(fold) : fold.ended)
            stopLingering = afterListening(lingerMs, () => lingering.abort());
          this.publishSoon();
        },
      });
      this.findingLists[place] = result.findings;
      return result;
    } finally {
      stopLingering?.();
    }
  }

  show(following: FollowMode): void {
    if (following === this.turn.following) return;
    this.turn = { ...this.turn, following };
    this.save();
    this.publishSoon();
  }

  pause(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, this.signal.aborted ? 0 : ms);
      this.wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  /** Never rejects: whatever happens becomes the turn's outcome. */
  private async run(work: () => Promise<Outcome>, push?: PushChannel): Promise<Turn> {
    const stopTaking = push?.open(this, (pushed) => this.take(pushed));
    let outcome: Outcome;
    try {
      outcome = await work();
      if (this.ending && outcome.phase !== 'done') outcome = await this.breakOff(this.ending);
    } catch (error) {
      const mayHaveLeft = this.turn.following || this.turn.exchangeIds.length > 0;
      outcome = { phase: mayHaveLeft ? 'unknown' : 'failed', problem: toProblem(error) };
    }
    stopTaking?.();
    this.publish({ ...outcome, following: undefined, endedAt: this.context.now() });
    return this.turn;
  }

  private async converse(send: Send, streams: boolean, following?: Following): Promise<Outcome> {
    const result = await this.call({ name: streams ? 'stream' : 'send', ...send });
    let outcome = outcomeOf(result, this.fold, this.target.notices);
    if (this.ending) return outcome;
    if (outcome.problem && (outcome.phase === 'failed' || !result.reader.event)) {
      const { advise } = await import('#main/doctor/advise');
      const problem = await advise(
        this.context,
        this.client,
        this.target,
        result,
        outcome.problem,
        this.signal,
      );
      outcome = { ...outcome, problem };
    }

    if (outcome.problem?.code === 'cut-short') {
      const rejoined = await this.rejoin({ by: 'subscribe', ...following, bounded: true });
      if (!rejoined.problem) return rejoined;
      // The break is the cause. What came of asking again is only the next step.
      const withSequel = (hint?: string) => hint && `${hint} ${rejoined.problem?.message}`;
      const { hint, cliHint } = outcome.problem;
      return {
        phase: 'unknown',
        problem: { ...outcome.problem, hint: withSequel(hint), cliHint: withSequel(cliHint) },
      };
    }
    const { state, taskId } = this.fold.current;
    if (result.problem || !taskId || !state || result.reader.event?.kind === 'message') return outcome;
    // Deliveries may have overtaken this answer, and what they brought has to be confirmed.
    if (following) return this.rejoin({ ...following, registered: true });

    // Older agents and gateways hand back a running task although we asked to wait, even to a stream call.
    const gotPlainTask = !isTextStream(result.reader.head?.framing) && result.reader.event?.kind === 'task';
    const isRunning = !isOver(this.fold) && !this.fold.awaitsUptake;
    return gotPlainTask && isRunning && !send.options.returnImmediately
      ? this.rejoin({ by: 'poll' })
      : outcome;
  }

  private async rejoin(following: Following): Promise<Outcome> {
    this.show(following.by);
    // A search meets other tasks too, so its answers are no part of this turn.
    const ask = (operation: Operation) => this.client.call(this.target, operation, { signal: this.signal });
    const found = this.fold.current.taskId ?? (await locateTask(this.turn, ask));
    return typeof found === 'string' ? follow(this, found, following) : { phase: 'unknown', problem: found };
  }

  private async breakOff(ending: Ending): Promise<Outcome> {
    if (ending === 'interrupted') return { phase: 'unknown', problem: interruption };
    if (ending === 'left') return { phase: 'stopped', problem: leaving };
    const taskId = this.fold.current.taskId ?? presumedTaskId(this.turn);
    if (!taskId) {
      const message = 'Stopped before the agent named its task, so it could not be asked to cancel.';
      return { phase: 'stopped', problem: { code: 'cancelled', message } };
    }
    const { problem } = await this.call({ name: 'cancel', taskId }, cancelTimeoutMs);
    if (isTerminal(this.fold.current.state)) return { phase: 'done' };
    const message = `Stopped listening, but the agent did not confirm the cancellation. ${problem?.message ?? ''}`;
    return {
      phase: 'stopped',
      problem: { code: 'cancelled', message: message.trim(), exchangeId: problem?.exchangeId },
    };
  }

  private take(pushed: Pushed): void {
    foldDelivery(this.fold, pushed);
    if (pushed.findings?.length) this.findingLists.push(pushed.findings);
    if (pushed.exchangeId) this.noteExchange(pushed.exchangeId);
    this.publishSoon();
    if (isOver(this.fold)) this.wake();
  }

  private noteExchange(id: number): void {
    this.turn.exchangeIds.push(id);
    this.publishSoon();
  }

  private publishSoon(): void {
    this.publishTimer ??= setTimeout(() => this.publish(), frameMs);
  }

  /** Tells the hosts what has changed. The frames behind it are in the record already. */
  private publish(ending?: Outcome & Partial<Turn>): void {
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
    this.context.emit(turnEvent(this.turn, patches, this.publishedExchanges));
    this.publishedExchanges = this.turn.exchangeIds.length;
  }

  private save(): void {
    try {
      this.context.workspace.chat.saveTurn(this.turn);
      this.context.changed('tasks');
    } catch (error) {
      this.turn = { ...this.turn, problem: toProblem(error) };
    }
  }
}
