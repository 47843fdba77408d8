import { loadBinding } from '#main/a2a/bindings/index';
import { receiverFor } from '#main/a2a/client';
import { splitFrames } from '#main/net/framing';
import type { Workspace } from '#main/workspace/workspace';
import { codecFor } from '#shared/a2a/codecs/index';
import { ReplyFold } from '#shared/a2a/fold';
import type { EarlierTask } from '#shared/a2a/model';
import type { Operation } from '#shared/a2a/operation';
import type { Endpoint } from '#shared/a2a/protocol';
import type { ReplyStatus } from '#shared/a2a/reply';
import { ReplyReader } from '#shared/a2a/reply-reader';
import type { Turn } from '#shared/api/chat';
import { toProblem } from '#shared/problem';
import { interruption } from './outcome';
import { deliveryLabel, foldDelivery, readDelivery } from './push';

/** Goes on from the turn's saved reply. */
export function foldFor(workspace: Workspace, turn: Turn): ReplyFold {
  const earlier = workspace.chat.earlierTurnsOfTask(turn).map(({ reply }) => reply);
  return new ReplyFold(turn.reply, earlier);
}

/** A direct message completes a reply, but only the timeline holds the states of a task. */
export function taskIn(reply: ReplyStatus | undefined): EarlierTask | undefined {
  if (!reply?.taskId) return undefined;
  return { taskId: reply.taskId, contextId: reply.contextId, state: reply.timeline.at(-1)?.state };
}

/** The task that a turn continues, or else the one before it in its context. */
export function taskBefore({ chat }: Workspace, turn: Turn): EarlierTask | undefined {
  const { taskId, contextId } = turn.message;
  if (taskId) return taskIn(chat.earlierTurnsOfTask(turn).at(-1)?.reply);
  return contextId ? taskIn(chat.turns(turn.conversationId, turn.id, 1).turns[0]?.reply) : undefined;
}

/** The call that a recorded exchange was, if its answer is part of a reply. */
function operationOf(
  label: string,
  endpoint: Endpoint,
  { message, options }: Turn,
  taskId = '',
): Operation | undefined {
  const candidates: Operation[] = [
    { name: 'send', message, options },
    { name: 'stream', message, options },
    { name: 'subscribe', taskId },
    { name: 'get', taskId },
    { name: 'cancel', taskId },
  ];
  return candidates.find(({ name }) => codecFor(endpoint).operations[name]?.method === label);
}

/**
 * Rebuilds a turn whose process was killed: its saved reply, and then the frames and deliveries that were
 * recorded since. It makes no request.
 */
export async function recoverTurn(workspace: Workspace, turn: Turn): Promise<Turn> {
  const { traffic } = workspace;
  const fold = foldFor(workspace, turn);
  const foldedThrough = workspace.chat.foldedThrough(turn.id);
  const exchanges = traffic.list({ turnId: turn.id }, 0, -1).items.reverse();
  const findings = turn.findings.filter(({ exchangeId = 0 }) => exchangeId <= foldedThrough);
  let endedAt = turn.startedAt;
  let problem = interruption;

  for (const { id, purpose, request, response, startedAt } of exchanges) {
    endedAt = startedAt;
    if (id <= foldedThrough || !response || (response.status ?? 0) >= 300) continue;
    const endpoint = { ...turn.endpoint, ...purpose.protocol };
    if (purpose.label === deliveryLabel) {
      const event = readDelivery(traffic.requestBody(id), endpoint);
      if (event) foldDelivery(fold, { event, exchangeId: id, at: startedAt });
    }
    const operation = operationOf(purpose.label, endpoint, turn, fold.current.taskId);
    if (!operation) continue;
    if (!('message' in operation)) fold.resume(operation.name === 'subscribe' ? 'updates' : 'snapshot');
    const reader = new ReplyReader({ endpoint, operation, earlier: purpose.earlier }, fold);
    const receiver = receiverFor(reader, (await loadBinding(endpoint)).decoder(request.url));
    receiver.head(response, id, startedAt);
    try {
      for (const { bytes, firstFrame, at } of traffic.batches(id)) {
        receiver.frames(splitFrames(response.framing, bytes), firstFrame, at);
        endedAt = startedAt + Math.round(at);
      }
    } catch (error) {
      // A record that is past a limit ends the turn as it would have, and is not tried again at every start.
      problem = toProblem(error);
    }
    findings.push(...reader.findings);
  }

  fold.drain();
  const { reply } = fold;
  // A followed task is not done until the agent's snapshot has confirmed that nothing was missed.
  const isDone = fold.ended && fold.isConfirmed;
  return {
    ...turn,
    phase: isDone ? 'done' : 'unknown',
    problem: isDone ? undefined : problem,
    following: undefined,
    reply,
    findings,
    exchangeIds: exchanges.map(({ id }) => id),
    endedAt,
    revision: turn.revision + 1,
  };
}
