import { VenetianMask } from 'lucide-react';
import { always, withAgent } from '../shell/commands';
import type { Feature } from '../shell/feature';
import { createAndStart } from './actions';
import { askForNew, MocksPage } from './mocks-page';

export const feature: Feature = {
  pages: [{ id: 'mocks', View: MocksPage, section: { title: 'Mocks', icon: VenetianMask, order: 35 } }],
  commands: {
    'fleet.newMock': always(askForNew),

    'agent.mock': withAgent((agentId) => createAndStart({ agentId })),
  },
};
