import type { Turn } from '#shared/api/chat';
import { CredentialsButton, wantsCredentials } from '../auth/credentials-button';
import { ProblemView } from '../ui/problem';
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

/** New credentials reach the agent with the next message to the task. */
export function AuthRequired({ turn: { id, agentId, conversationId, reply } }: { turn: Turn }) {
  const isLast = useChat(({ threads }) => threads[conversationId]?.turnIds.at(-1) === id);
  if (!isLast || reply.state !== 'auth-required') return null;
  const proceed = () => send(agentId, { ...noContent, text: 'Please continue.' });
  return (
    <ProblemView warning problem={{ message: 'The task is waiting for credentials.' }}>
      <CredentialsButton agentId={agentId} action="Continue the task" onContinue={proceed} />
    </ProblemView>
  );
}
