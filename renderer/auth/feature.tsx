import type { Feature } from '../shell/feature';
import { AuthTab } from './auth-tab';
import { NetworkPage } from './network-page';

export const feature: Feature = {
  agentTabs: [{ id: 'auth', title: 'Auth', order: 80, View: AuthTab }],
  pages: [{ id: 'network', View: NetworkPage }],
};
