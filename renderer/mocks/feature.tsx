import { VenetianMask } from 'lucide-react';
import { always, withAgent } from '../shell/commands';
import type { Feature } from '../shell/feature';
import { showPage } from '../shell/navigation';
import { createAndStart } from './actions';
import { MocksPage } from './mocks-page';

export const feature: Feature = {
  pages: [{ id: 'mocks', View: MocksPage, section: { title: 'Mocks', icon: VenetianMask, order: 35 } }],
  commands: {
    'view.mocks': always(() => showPage('mocks')),
    'agent.mock': withAgent((agentId) => createAndStart({ agentId })),
  },
};
