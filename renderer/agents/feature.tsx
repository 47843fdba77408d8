import type { Feature } from '../shell/feature';
import { agentCommands } from './commands';
import { SettingsTab } from './settings-tab';

export const feature: Feature = {
  agentTabs: [{ id: 'settings', title: 'Settings', order: 90, View: SettingsTab }],
  commands: agentCommands,
};
