import { Network } from 'lucide-react';
import type { Feature } from '../shell/feature';
import { AuthTab } from './auth-tab';
import { NetworkPage } from './network-page';

export const feature: Feature = {
  agentTabs: [{ id: 'auth', title: 'Auth', order: 70, View: AuthTab }],
  pages: [{ id: 'network', View: NetworkPage, section: { title: 'Network', icon: Network, order: 85 } }],
};
