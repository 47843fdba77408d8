import type { Feature } from '../shell/feature';
import { CompareTab } from './compare-tab';

export const feature: Feature = {
  agentTabs: [
    {
      id: 'compare',
      title: 'Compare',
      order: 60,
      View: CompareTab,
      appliesTo: ({ card }) => card.interfaces.length > 1,
    },
  ],
};
