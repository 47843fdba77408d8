import type { CallResult } from '#main/a2a/client';
import type { AgentTarget } from '#main/agents/targets';
import { supports } from '#shared/a2a/codecs/index';
import type { ReplyFold } from '#shared/a2a/fold';
import { type Artifact, isSettled, isTerminal } from '#shared/a2a/model';
import type { Operation } from '#shared/a2a/operation';
import type { FollowMode } from '#shared/api/chat';
import { formatDuration } from '#shared/format';
import type { Problem, ProblemCode } from '#shared/problem';
import { type Outcome, problemOf } from './outcome';
import type { PushChannel } from './push';

export interface Following {
  by: FollowMode;
  push?: PushChannel;
  /** The send carried the push config. */
  registered?: boolean;
  /** Nobody asked for this, so it gives up on a task that stands still. */
  bounded?: boolean;
  /** Ask how the task stands, and no more. */
  once?: boolean;
}

/** What following needs of the turn that it serves. */
export interface Line {
  readonly fold: ReplyFold;
  readonly target: AgentTarget;
  readonly signal: AbortSignal;
  /** The answer is recorded under the turn, and folded into its reply. */
  call(operation: Operation): Promise<CallResult>;
  /** Tells the hosts how the task is being followed now. */
  show(by: FollowMode): void;
  /** Ends early when the run does, or when a delivery settles the task. */
  pause(ms: number): Promise<void>;
}

const pollMs = { first: 100, longest: 2000 };
/** An agent need not say that it cannot reach the receiver, so a pushed task is asked after as well. */
const pushCheckMs = 30_000;
const standstillMs = 10_000;
/** After this many subscriptions that broke at once, polling takes over. */
const briefSubscriptions = 3;
const retryMs = [250, 500, 1000];
/** The network layer has tried again after a reset already. */
const passingFailures: ProblemCode[] = ['refused', 'cut-short'];

/** The agent has nothing more to say to this turn. */
export function isOver({ current: { state }, awaitsUptake }: ReplyFold): boolean {
  return (isSettled(state) && !awaitsUptake) || state === 'unknown';
}

async function getTask(line: Line, taskId: string): Promise<{ problem?: Problem; artifacts?: Artifact[] }> {
  for (let tries = 0; ; tries++) {
    const result = await line.call({ name: 'get', taskId });
    const { event, exchangeId } = result.reader;
    const problem = problemOf(result);
    if (!problem) {
      const isOurs =
        (event?.kind === 'task' || event?.kind === 'status') && (event.taskId ?? taskId) === taskId;
      const message = 'Asked for the task, the agent answered with something else.';
      if (!isOurs) return { problem: { code: 'bad-reply', message, exchangeId } };
      return { artifacts: event.kind === 'task' ? event.artifacts : [] };
    }
    const wait = retryMs[tries];
    if (!wait || !passingFailures.includes(problem.code)) return { problem };
    await line.pause(wait);
    if (line.signal.aborted) return { problem };
  }
}

/** Changes whenever the task shows a sign of life. */
function pulseOf(result: unknown): string {
  return JSON.stringify(result, (key, value) => (key === 'from' ? undefined : value));
}

/**
 * Follows a task until it settles. Every round begins with a snapshot, and so the last one ends with one:
 * updates alone cannot prove that nothing was missed or repeated around a break.
 */
export async function follow(line: Line, taskId: string, following: Following): Promise<Outcome> {
  const { fold, target, signal } = line;
  const { by, push, registered, bounded, once } = following;
  const canSubscribe = by === 'subscribe' && supports(target.endpoint, 'subscribe');
  let subscriptionsLeft = canSubscribe ? briefSubscriptions : 0;
  // Before 1.0 a subscription need not open with the task, and on the Python SDK's server it doubles the stored
  // chunks. Unasked, we take that risk only when polling brings nothing.
  let prefersPolling = bounded && target.endpoint.version !== '1.0';
  let wait = pollMs.first;
  let heard = { pulse: '', at: performance.now() };

  // The config comes first, so that nothing falls between the snapshot and the first delivery.
  const registration =
    push && !registered ? await line.call({ name: 'createPush', taskId, config: push.config }) : undefined;

  while (!signal.aborted) {
    const wasOver = isOver(fold);
    const { problem, artifacts } = await getTask(line, taskId);
    // An agent may forget a task, and that takes nothing from an end which it has reported.
    const hasEnded = fold.ended || isTerminal(fold.current.state);
    if (problem) return hasEnded ? { phase: 'done' } : { phase: 'unknown', problem };
    // The last delivery overtook this snapshot, which may therefore be from before the end.
    if (!wasOver && isOver(fold) && !fold.isConfirmed) continue;
    if (isOver(fold) || once) return { phase: 'done' };
    if (registration?.problem) return { phase: 'stopped', problem: registration.problem };

    if (artifacts?.length === 0 && fold.reply.outputs.length > 0) prefersPolling = false;
    if (subscriptionsLeft > 0 && !prefersPolling) {
      line.show('subscribe');
      const began = performance.now();
      const { problem: broken, delivery } = await line.call({ name: 'subscribe', taskId });
      if (bounded && broken?.code === 'timeout') return { phase: 'unknown', problem: broken };
      // Proxies cut long streams as a matter of course, and that does not count against the agent.
      if (performance.now() - began < standstillMs) subscriptionsLeft--;
      if (broken && delivery === 'answered') subscriptionsLeft = 0;
      heard = { pulse: '', at: performance.now() };
      continue;
    }

    line.show(push ? 'push' : 'poll');
    await line.pause(push ? pushCheckMs : wait);
    wait = Math.min(wait * 2, pollMs.longest);
    if (!bounded && !fold.awaitsUptake) continue;
    const pulse = pulseOf(fold.reply);
    if (pulse !== heard.pulse) heard = { pulse, at: performance.now() };
    if (performance.now() - heard.at <= standstillMs) continue;
    prefersPolling = false;
    if (subscriptionsLeft === 0) {
      const message = `The agent has shown the task as ${fold.current.state}, unchanged, for ${formatDuration(standstillMs)}.`;
      return { phase: 'unknown', problem: { code: 'cut-short', message } };
    }
  }
  return { phase: 'unknown' };
}
