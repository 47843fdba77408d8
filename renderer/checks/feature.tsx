import { ShieldCheck } from 'lucide-react';
import { withAgent } from '../shell/commands';
import type { Feature } from '../shell/feature';
import { showAgent } from '../shell/navigation';
import { ChecksPage } from './checks-page';
import { ChecksTab } from './checks-tab';
import { check } from './store';

export const feature: Feature = {
  agentTabs: [
    {
      id: 'checks',
      title: 'Checks',
      order: 50,
      View: ChecksTab,
      appliesTo: ({ source }) => source.kind !== 'endpoint',
    },
  ],
  pages: [
    { id: 'conformance', View: ChecksPage, section: { title: 'Conformance', icon: ShieldCheck, order: 12 } },
  ],
  commands: {
    'agent.check': withAgent((agentId) => {
      showAgent(agentId, 'checks');
      return check({ agentId });
    }),
  },
};
