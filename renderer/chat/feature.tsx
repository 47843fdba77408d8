import type { Feature } from '../shell/feature';
import { ChatTab } from './chat-tab';
import { chatCommands } from './commands';

export const feature: Feature = {
  agentTabs: [{ id: 'chat', title: 'Chat', order: 20, View: ChatTab }],
  commands: chatCommands,
};
