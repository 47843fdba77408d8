import { Workflow } from 'lucide-react';
import type { Feature } from '../shell/feature';
import { TeamsPage } from './teams-page';

export const feature: Feature = {
  pages: [{ id: 'teams', View: TeamsPage, section: { title: 'Teams', icon: Workflow, order: 30 } }],
};
