import { call } from '../api/client';
import { withAgent } from '../shell/commands';
import { agentInView, showAgent, showConversation, useNavigation } from '../shell/navigation';
import { requestFocus } from '../ui/focus';
import { conversationOf, send } from './drafts';
import { runningTurn, useChat } from './store';

function startConversation(agentId: string) {
  showConversation(agentId, 'new');
  showAgent(agentId, 'chat');
  requestFocus('message');
}

export const chatCommands = {
  'chat.new': withAgent(startConversation),
  'chat.send': () => (useNavigation.getState().tab === 'chat' ? withAgent(send)() : undefined),
  'chat.stop': () => {
    const turnId = runningTurn(useChat.getState(), conversationOf(agentInView() ?? ''));
    return turnId ? () => call('chat.stop', { turnId }) : undefined;
  },
};
