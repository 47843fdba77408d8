import type { CallResult } from '#main/a2a/client';
import { isTextStream } from '#main/net/framing';
import type { ReplyFold } from '#shared/a2a/fold';
import { isSettled } from '#shared/a2a/model';
import type { Notice } from '#shared/api/agents';
import type { TurnPhase } from '#shared/api/chat';
import { isUnreachable, type Problem } from '#shared/problem';

export interface Outcome {
  phase: Exclude<TurnPhase, 'running'>;
  problem?: Problem;
}

const keptHint = 'What had arrived is kept. The agent may have gone on with the task.';

export const interruption: Problem = {
  code: 'interrupted',
  message: 'A2A Loupe was closed before the answer was complete.',
  hint: keptHint,
};

/** A proxy gives these when it has lost the agent, which may have the message all the same. */
const gatewayStatuses = [502, 504];

function withNotices(problem: Problem, notices: Notice[]): Problem {
  if (!isUnreachable(problem) || notices.length === 0) return problem;
  const message = [problem.message, ...notices.map((notice) => notice.message)].join(' ');
  return {
    ...problem,
    message,
    hint: undefined,
    cliHint: undefined,
    remedies: notices.flatMap(({ remedies = [] }) => remedies),
  };
}

/** An agent that began to answer was reached, however the connection ended. */
export function problemOf({ problem, reader }: CallResult): Problem | undefined {
  return problem?.code === 'reset' && reader.head
    ? { ...problem, code: 'cut-short', hint: keptHint, cliHint: undefined }
    : problem;
}

/** How a call went. A stream that closes while the task still runs is a lost connection, not success. */
export function outcomeOf(result: CallResult, fold: ReplyFold, notices: Notice[]): Outcome {
  const { delivery, reader } = result;
  const problem = problemOf(result);
  if (problem) {
    if (delivery === 'broken') return fold.ended ? { phase: 'done' } : { phase: 'unknown', problem };
    // A stream that closes before its first event is whole has taken the message all the same.
    if (problem.code === 'bad-reply' && isTextStream(reader.head?.framing) && !reader.unusable?.json) {
      return { phase: 'unknown', problem: { hint: keptHint, ...problem, code: 'cut-short' } };
    }
    // An error in mid-stream ends the stream, and says nothing sure of a task that is under way.
    const isUnderWay = fold.current.taskId !== undefined && !isSettled(fold.current.state);
    const mayHaveArrived = isUnderWay || gatewayStatuses.includes(reader.head?.status ?? 0);
    return { phase: mayHaveArrived ? 'unknown' : 'failed', problem: withNotices(problem, notices) };
  }
  const { state } = fold.current;
  const wasStream = isTextStream(reader.head?.framing) || reader.call.operation.name === 'stream';
  if (!wasStream || fold.ended || isSettled(state) || reader.event?.kind === 'message')
    return { phase: 'done' };
  return {
    phase: 'unknown',
    problem: {
      code: 'cut-short',
      message: `The stream closed ${state ? `while the task was still ${state}` : 'with no word of how the task ended'}.`,
      hint: keptHint,
      exchangeId: reader.exchangeId,
    },
  };
}
