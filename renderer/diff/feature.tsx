import { GitCompareArrows } from 'lucide-react';
import { always } from '../shell/commands';
import type { Feature } from '../shell/feature';
import { showPage } from '../shell/navigation';
import { DiffPage } from './diff-page';
import { VersionsTab } from './versions-tab';

export const feature: Feature = {
  agentTabs: [
    {
      id: 'versions',
      title: 'Versions',
      order: 40,
      appliesTo: ({ cardId }) => cardId !== undefined,
      View: VersionsTab,
    },
  ],
  pages: [
    { id: 'diff', View: DiffPage, section: { title: 'Diff', icon: GitCompareArrows, order: 62 } },
  ],
  commands: { 'view.diff': always(() => showPage('diff')) },
};
