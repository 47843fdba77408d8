import { Boxes } from 'lucide-react';
import { always } from '../shell/commands';
import type { Feature } from '../shell/feature';
import { showPage } from '../shell/navigation';
import { openDialog } from '../ui/dialog';
import { ConnectionDialog } from './connection-dialog';
import { InstancesTab } from './instances-tab';
import { RegistriesPage } from './registries-page';

export const feature: Feature = {
  agentTabs: [
    {
      id: 'instances',
      title: 'Instances',
      order: 75,
      appliesTo: ({ source }) => source.kind === 'nacos',
      View: InstancesTab,
    },
  ],
  pages: [
    { id: 'registries', View: RegistriesPage, section: { title: 'Registries', icon: Boxes, order: 20 } },
  ],
  commands: {
    'fleet.connect': always(() => {
      showPage('registries');
      openDialog(<ConnectionDialog />);
    }),
  },
};
