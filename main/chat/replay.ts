import { loadBinding } from '#main/a2a/bindings/index';
import { receiverFor } from '#main/a2a/client';
import { splitFrames } from '#main/net/framing';
import type { Workspace } from '#main/workspace/workspace';
import { ReplyFold } from '#shared/a2a/fold';
import { emptyReply } from '#shared/a2a/reply';
import { ReplyReader } from '#shared/a2a/reply-reader';
import type { Turn } from '#shared/api/chat';
import { interruption } from './outcome';

export function foldFor(workspace: Workspace, turn: Turn): ReplyFold {
  const earlier = workspace.chat.earlierTurnsOfTask(turn).map(({ reply }) => reply);
  return new ReplyFold(emptyReply, earlier);
}

/** Rebuilds, from its recorded frames, a turn whose process was killed. It makes no request. */
export async function recoverTurn(workspace: Workspace, turn: Turn): Promise<Turn> {
  const { endpoint, message, options } = turn;
  const fold = foldFor(workspace, turn);
  const binding = await loadBinding(endpoint);
  const exchanges = workspace.traffic.list({ turnId: turn.id }, 0, -1).items.reverse();
  const recovered: Turn = { ...turn, findings: [], exchangeIds: exchanges.map(({ id }) => id) };
  let endedAt = turn.startedAt;

  for (const { id, request, response, startedAt } of exchanges) {
    if (!response || (response.status ?? 0) >= 300) continue;
    const name = response.framing === 'body' ? 'send' : 'stream';
    const reader = new ReplyReader({ endpoint, operation: { name, message, options } }, fold);
    const receiver = receiverFor(reader, binding.decoder(request.url));
    receiver.head(response, id, startedAt);
    for (const { bytes, firstFrame, at } of workspace.traffic.batches(id)) {
      receiver.frames(splitFrames(response.framing, bytes), firstFrame, at);
      endedAt = startedAt + Math.round(at);
    }
    recovered.findings.push(...reader.findings);
  }

  fold.drain();
  const outcome = fold.ended
    ? ({ phase: 'done' } as const)
    : ({ phase: 'unknown', problem: interruption } as const);
  return { ...recovered, ...outcome, reply: fold.reply, endedAt, revision: turn.revision + 1 };
}
