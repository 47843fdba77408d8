import { GitCompareArrows } from 'lucide-react';
import type { Feature } from '../shell/feature';
import { DiffPage } from './diff-page';
import { VersionsTab } from './versions-tab';

export const feature: Feature = {
  agentTabs: [
    {
      id: 'versions',
      title: 'Versions',
      order: 70,
      appliesTo: ({ cardId }) => cardId !== undefined,
      View: VersionsTab,
    },
  ],
  pages: [
    {
      id: 'diff',
      View: DiffPage,
      section: { title: 'Card diff', icon: GitCompareArrows, order: 62, tool: true },
    },
  ],
};
