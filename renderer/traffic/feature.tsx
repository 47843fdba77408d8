import { Activity } from 'lucide-react';
import type { Feature } from '../shell/feature';
import { TrafficPage, TrafficTab } from './traffic-page';

export const feature: Feature = {
  agentTabs: [{ id: 'traffic', title: 'Traffic', order: 40, View: TrafficTab }],
  pages: [
    {
      id: 'traffic',
      View: TrafficPage,
      section: { title: 'All traffic', icon: Activity, order: 50, tool: true },
    },
  ],
};
