import type { Conversation } from '#shared/api/chat';
import { call } from '../api/client';
import { showAgent } from '../shell/navigation';
import { prompt } from '../ui/dialog';
import { select } from './store';

export function askToSaveAsScenario({ id, agentId, title }: Conversation) {
  prompt({
    title: 'Save as a scenario',
    description: 'Each message becomes a turn that expects what came back this time. You can then edit both.',
    label: 'Name',
    initial: title,
    action: 'Save',
    async onSubmit(name) {
      select(agentId, await call('scenarios.fromConversation', { conversationId: id, name }));
      showAgent(agentId, 'scenarios');
    },
  });
}
