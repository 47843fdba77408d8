import type { Feature } from '../shell/feature';
import { ScenariosTab } from './scenarios-tab';

export const feature: Feature = {
  agentTabs: [{ id: 'scenarios', title: 'Scenarios', order: 55, View: ScenariosTab }],
};
