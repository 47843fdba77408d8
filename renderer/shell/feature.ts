import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { Agent } from '#shared/api/agents';
import type { CommandId } from '#shared/commands';
import type { Handlers } from './commands';

/** A tab or a page is named by its command, so none can be out of reach of the menu and the palette. */
type Named<Kind extends string, Id = CommandId> = Id extends `${Kind}.${infer Name}` ? Name : never;

export interface AgentTab {
  id: Named<'tab'>;
  title: string;
  /** Using the agent is up to 40, testing it up to 70, and setting it up comes last. */
  order: number;
  /** For a tab that only some agents have. */
  appliesTo?(agent: Agent): boolean;
  View: ComponentType<{ agent: Agent }>;
}

export interface Page {
  /** Discovery is reached by entering an address. */
  id: Named<'page'> | 'discovery';
  View: ComponentType;
  /** Lists the page in the sidebar. Tools come last, and shrink to their icons in a low window. */
  section?: { title: string; icon: LucideIcon; order: number; tool?: boolean };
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
