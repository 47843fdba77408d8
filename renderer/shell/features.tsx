import { Activity, type LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { Agent } from '#shared/api/agents';
import { agentCommands } from '../agents/commands';
import { SettingsTab } from '../agents/settings-tab';
import { CardTab } from '../card/card-tab';
import { ChatTab } from '../chat/chat-tab';
import { chatCommands } from '../chat/commands';
import { discoveryCommands } from '../discovery/commands';
import { DiscoveryPage } from '../discovery/discovery-page';
import { TrafficPage, TrafficTab } from '../traffic/traffic-page';
import { openDialog } from '../ui/dialog';
import { workspaceCommands } from '../workspace/commands';
import { always, type Handlers } from './commands';
import { showPage } from './navigation';
import { Palette } from './palette';

/** A feature joins the window by a line in one of these lists. */

export const agentTabs: { id: string; title: string; View: ComponentType<{ agent: Agent }> }[] = [
  { id: 'card', title: 'Card', View: CardTab },
  { id: 'chat', title: 'Chat', View: ChatTab },
  { id: 'traffic', title: 'Traffic', View: TrafficTab },
  { id: 'settings', title: 'Settings', View: SettingsTab },
];

/** Those with a `section` are listed in the sidebar. */
export const pages: { id: string; View: ComponentType; section?: { title: string; icon: LucideIcon } }[] = [
  { id: 'discovery', View: DiscoveryPage },
  { id: 'traffic', View: TrafficPage, section: { title: 'All traffic', icon: Activity } },
];

export const commandHandlers: Handlers = {
  ...workspaceCommands,
  ...discoveryCommands,
  ...agentCommands,
  ...chatCommands,
  'view.palette': always(() => openDialog(<Palette />)),
  'view.traffic': always(() => showPage('traffic')),
};
