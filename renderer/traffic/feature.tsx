import { Activity } from 'lucide-react';
import { always } from '../shell/commands';
import type { Feature } from '../shell/feature';
import { showPage } from '../shell/navigation';
import { TrafficPage, TrafficTab } from './traffic-page';

export const feature: Feature = {
  agentTabs: [{ id: 'traffic', title: 'Traffic', order: 80, View: TrafficTab }],
  pages: [{ id: 'traffic', View: TrafficPage, section: { title: 'All traffic', icon: Activity, order: 90 } }],
  commands: { 'view.traffic': always(() => showPage('traffic')) },
};
