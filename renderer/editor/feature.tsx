import { FilePen } from 'lucide-react';
import { always, withAgent } from '../shell/commands';
import type { Feature } from '../shell/feature';
import { showPage } from '../shell/navigation';
import { EditorPage } from './editor-page';
import { openAgentCard } from './store';

export const feature: Feature = {
  pages: [{ id: 'editor', View: EditorPage, section: { title: 'Editor', icon: FilePen, order: 60 } }],
  commands: { 'view.editor': always(() => showPage('editor')), 'agent.editCard': withAgent(openAgentCard) },
};
