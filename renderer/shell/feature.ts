import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { Agent } from '#shared/api/agents';
import type { Handlers } from './commands';

export interface AgentTab {
  id: string;
  title: string;
  /** Card is 10, Chat 20, Traffic 80 and Settings 90. */
  order: number;
  /** For a tab that only some agents have. */
  appliesTo?(agent: Agent): boolean;
  View: ComponentType<{ agent: Agent }>;
}

interface Page {
  id: string;
  View: ComponentType;
  /** Lists the page in the sidebar. All traffic is last, at 90. */
  section?: { title: string; icon: LucideIcon; order: number };
}

/** What a folder adds to the window. It exports one as `feature` from its `feature.tsx`. */
export interface Feature {
  agentTabs?: AgentTab[];
  pages?: Page[];
  /** For commands of the list in shared/commands.ts. */
  commands?: Partial<Handlers>;
  /** Always mounted, below the title bar. It renders nothing while it has nothing to say. */
  Banner?: ComponentType;
}
