import type { Chat } from '#main/chat/chat';
import { isInterrupted, type Part, type TaskState, textOf } from '#shared/a2a/model';
import { answerOf, answerText, outputSeparator } from '#shared/a2a/reply';
import type { Turn } from '#shared/api/chat';
import { excerpt } from '#shared/format';
import type { Problem } from '#shared/problem';
import type { Hop, HopState } from '#shared/team';

const endings: Partial<Record<TaskState, HopState>> = {
  'input-required': 'waiting',
  'auth-required': 'waiting',
  completed: 'completed',
  failed: 'failed',
  rejected: 'failed',
  canceled: 'canceled',
};

function stateOfTurn({ phase, settledAs, message, reply }: Turn): HopState {
  if (phase === 'running') return 'running';
  if (phase === 'failed') return 'call-failed';
  // A question stands even if the agent cannot show its task again. After an answer, it may be the old one.
  if (phase === 'unknown' && !message.taskId && isInterrupted(reply.state)) return 'waiting';
  if (phase === 'unknown' || phase === 'stopped') return 'unknown';
  return endings[settledAs ?? reply.state ?? 'unknown'] ?? 'unknown';
}

function problemOfTurn(turn: Turn): Problem | undefined {
  if (turn.problem || stateOfTurn(turn) !== 'failed') return turn.problem;
  const reason = excerpt(textOf(turn.reply.closing?.parts ?? []) || answerText(turn.reply), 300);
  const verdict = turn.reply.state === 'rejected' ? 'rejected' : 'failed';
  return {
    code: 'agent-error',
    message: `The agent ${verdict} the task${reason ? `: ${reason}` : '.'}`,
    exchangeId: turn.exchangeIds.at(-1),
  };
}

/**
 * The hop as its conversation has it now. The user may have answered or recovered it in the chat, and may
 * have talked on there: whatever follows the task's end is no part of the hop.
 */
export function readHop(chat: Chat, hop: Hop): Hop {
  const { turns } = chat.turns(hop.conversationId ?? 0, undefined, Number.MAX_SAFE_INTEGER);
  let [latest] = turns;
  if (!latest) {
    const problem: Problem = { code: 'not-found', message: 'Its conversation is not in this workspace.' };
    return { ...hop, state: 'unknown', turnIds: [], problem };
  }
  const own = [latest];
  let problem = problemOfTurn(latest);
  for (const turn of turns.slice(1)) {
    if (!isInterrupted(latest.reply.state)) break;
    problem = problemOfTurn(turn);
    // An answer that never arrived leaves the question open.
    if (turn.phase === 'failed') continue;
    latest = turn;
    own.push(turn);
  }
  return {
    ...hop,
    state: stateOfTurn(latest),
    endedAt: latest.endedAt,
    turnIds: own.map(({ id }) => id),
    url: latest.endpoint.url,
    findings: own.reduce((sum, { findings }) => sum + findings.length, 0),
    problem,
  };
}

/** One text, then the files and the data. Many agents read only a message's first text part. */
export function joinParts(...groups: Part[][]): Part[] {
  const text = groups
    .map(textOf)
    .filter((each) => each.trim() !== '')
    .join(outputSeparator);
  return [...asParts(text), ...groups.flat().filter(({ kind }) => kind !== 'text')];
}

export function asParts(text: string): Part[] {
  return text.trim() === '' ? [] : [{ kind: 'text', text }];
}

/** The member's answer, with the artifacts that it gave before it asked anything, and without its questions. */
export function outputOf(chat: Chat, { turnIds }: Hop): Part[] {
  const groups: Part[][] = [];
  const byArtifact = new Map<string | undefined, number>();
  for (const turnId of turnIds) {
    const { reply } = chat.turn(turnId);
    const isLast = turnId === turnIds.at(-1);
    for (const { id, source, continues, parts } of answerOf(reply)) {
      if (!isLast && source !== 'artifact') continue;
      const known = source === 'artifact' && (id || continues) ? byArtifact.get(id) : undefined;
      const index = known ?? groups.length;
      groups[index] = continues ? [...(groups[index] ?? []), ...parts] : parts;
      if (source === 'artifact') byArtifact.set(id, index);
    }
  }
  return joinParts(...groups);
}
