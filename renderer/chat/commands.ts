import { call } from '../api/client';
import { withAgent } from '../shell/commands';
import { agentInView, goToAgent, showConversation, useNavigation } from '../shell/navigation';
import { conversationOf, send } from './drafts';
import { runningTurn, useChat } from './store';

function startConversation(agentId: string) {
  showConversation(agentId, 'new');
  goToAgent(agentId, 'chat');
}

export const chatCommands = {
  'chat.new': withAgent(startConversation),
  'chat.send': () => (useNavigation.getState().tab === 'chat' ? withAgent(send)() : undefined),
  'chat.stop': () => {
    const turnId = runningTurn(useChat.getState(), conversationOf(agentInView() ?? ''));
    return turnId ? () => call('chat.stop', { turnId }) : undefined;
  },
};
