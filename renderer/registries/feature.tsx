import { Boxes } from 'lucide-react';
import type { Feature } from '../shell/feature';
import { InstancesTab } from './instances-tab';
import { RegistriesPage } from './registries-page';

export const feature: Feature = {
  agentTabs: [
    {
      id: 'instances',
      title: 'Instances',
      order: 35,
      appliesTo: ({ source }) => source.kind === 'nacos',
      View: InstancesTab,
    },
  ],
  pages: [
    { id: 'registries', View: RegistriesPage, section: { title: 'Registries', icon: Boxes, order: 20 } },
  ],
};
