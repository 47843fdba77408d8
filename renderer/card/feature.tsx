import { call } from '../api/client';
import { withAgent } from '../shell/commands';
import type { Feature } from '../shell/feature';
import { saveFile } from '../ui/files';
import { CardTab } from './card-tab';

export const feature: Feature = {
  agentTabs: [{ id: 'card', title: 'Card', order: 10, View: CardTab }],
  commands: {
    'agent.report': withAgent(async (agentId) =>
      saveFile('agent-report.html', await call('qa.report', { agentId, format: 'html' })),
    ),
  },
};
