import { FilePen } from 'lucide-react';
import { withAgent } from '../shell/commands';
import type { Feature } from '../shell/feature';
import { EditorPage } from './editor-page';
import { openAgentCard } from './store';

export const feature: Feature = {
  pages: [
    {
      id: 'editor',
      View: EditorPage,
      section: { title: 'Card editor', icon: FilePen, order: 60, tool: true },
    },
  ],
  commands: { 'agent.editCard': withAgent(openAgentCard) },
};
