import { always } from '../shell/commands';
import type { Feature } from '../shell/feature';
import { exportWorkspace, importWorkspace } from './portable';
import { ScenariosTab } from './scenarios-tab';

export const feature: Feature = {
  agentTabs: [{ id: 'scenarios', title: 'Scenarios', order: 55, View: ScenariosTab }],
  commands: { 'workspace.export': always(exportWorkspace), 'workspace.import': always(importWorkspace) },
};
