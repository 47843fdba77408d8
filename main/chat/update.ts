import { progressOf } from '#main/workspace/chat-store';
import type { ReplyPatch } from '#shared/a2a/reply';
import type { Turn } from '#shared/api/chat';
import type { AppEvent } from '#shared/api/index';

/** For hosts that hold the turn at the revision before, with its first `knownExchanges` exchanges. */
export function turnEvent(turn: Turn, patches: ReplyPatch[], knownExchanges: number): AppEvent {
  const { exchangeIds, ...progress } = progressOf(turn);
  const exchanges = { from: knownExchanges, ids: exchangeIds.slice(knownExchanges) };
  const { id: turnId, conversationId } = turn;
  return { type: 'turn', update: { turnId, conversationId, patches, exchanges, ...progress } };
}
