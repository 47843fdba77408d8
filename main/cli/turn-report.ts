import { answerOf, answerText, isUnconfirmed, unconfirmedWarning } from '#shared/a2a/reply';
import { spansOf } from '#shared/a2a/timeline';
import type { Turn } from '#shared/api/chat';
import { exitCodes, findingLines, printJson, reportFailure, tell } from './output';

export function resultOf({ reply, endpoint, findings, phase }: Turn) {
  return {
    // The last state that we saw may be long out of date once the answer has broken off.
    state:
      phase === 'unknown' || phase === 'stopped'
        ? 'unknown'
        : (reply.state ?? (phase === 'done' ? 'unknown' : undefined)),
    text: answerText(reply),
    taskId: reply.taskId,
    contextId: reply.contextId,
    binding: endpoint.binding,
    protocolVersion: endpoint.version,
    findings,
    timeline: spansOf(reply.timeline),
    unconfirmed: isUnconfirmed(reply) || undefined,
    parts: answerOf(reply).flatMap(({ parts }) => parts.filter((part) => part.kind !== 'text')),
  };
}

export function reportTurn(turn: Turn, { json }: { json?: boolean }): void {
  const { reply, problem, phase } = turn;
  const { state, taskId, contextId } = reply;
  if (!json) {
    for (const finding of turn.findings) tell(findingLines(finding));
    if (isUnconfirmed(reply)) tell(unconfirmedWarning);
    const ids = [taskId && `--task ${taskId}`, contextId && `--context ${contextId}`]
      .filter(Boolean)
      .join(' ');
    if (state && state !== 'completed')
      tell(`The task is ${problem ? 'last known as ' : ''}${state}. ${ids}`.trim());
  }
  if (problem) reportFailure(problem, { json, arrived: json ? resultOf(turn) : undefined });
  else if (json) printJson(resultOf(turn));

  const hasFailed = state === 'failed' || state === 'rejected' || state === 'canceled';
  if (hasFailed || phase === 'unknown') process.exitCode = exitCodes.no;
}
