import { ShieldCheck } from 'lucide-react';
import { call } from '../api/client';
import { always, withAgent } from '../shell/commands';
import type { Feature } from '../shell/feature';
import { showAgent, showPage } from '../shell/navigation';
import { ChecksPage } from './checks-page';
import { ChecksTab } from './checks-tab';
import { askToCheck } from './fleet-dialog';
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
    'fleet.check': always(async () => {
      showPage('conformance');
      const { total } = await call('conformance.overview', { offset: 0, limit: 1 });
      if (total > 0) askToCheck(total);
    }),
    'agent.check': withAgent((agentId) => {
      showAgent(agentId, 'checks');
      return check({ agentId });
    }),
  },
};
