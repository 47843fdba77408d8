import { Workflow } from 'lucide-react';
import { always } from '../shell/commands';
import type { Feature } from '../shell/feature';
import { showPage } from '../shell/navigation';
import { edit } from './store';
import { TeamsPage } from './teams-page';

export const feature: Feature = {
  pages: [{ id: 'teams', View: TeamsPage, section: { title: 'Teams', icon: Workflow, order: 30 } }],
  commands: {
    'fleet.newTeam': always(() => {
      showPage('teams');
      edit('new');
    }),
  },
};
