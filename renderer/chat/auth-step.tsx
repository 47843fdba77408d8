import type { Turn } from '#shared/api/chat';
import { CredentialsButton, WaitingForCredentials, wantsCredentials } from '../auth/credentials-button';
import { noContent } from './compose';
import { contentOf, send } from './drafts';
import { useChat } from './store';

/** For a message that was turned away for its credentials. */
export function SendAgainWithCredentials({ turn }: { turn: Turn }) {
  if (!wantsCredentials(turn.problem)) return null;
  const { agentId } = turn;
  return (
    <CredentialsButton
      agentId={agentId}
      action="Send again"
      onContinue={() => send(agentId, contentOf(turn))}
    />
  );
}

export function AuthRequired({ turn: { id, agentId, conversationId, reply } }: { turn: Turn }) {
  const isLast = useChat(({ threads }) => threads[conversationId]?.turnIds.at(-1) === id);
  if (!isLast || reply.state !== 'auth-required') return null;
  return (
    <WaitingForCredentials agentId={agentId} onContinue={(text) => send(agentId, { ...noContent, text })} />
  );
}
