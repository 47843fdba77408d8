import { ListChecks } from 'lucide-react';
import type { Feature } from '../shell/feature';
import { RecoveryBanner } from './recovery';
import { TasksPage } from './tasks-page';
import { TasksTab } from './tasks-tab';

export const feature: Feature = {
  agentTabs: [{ id: 'tasks', title: 'Tasks', order: 30, View: TasksTab }],
  pages: [
    {
      id: 'tasks',
      View: TasksPage,
      section: { title: 'Unfinished tasks', icon: ListChecks, order: 40, tool: true },
    },
  ],
  Banner: RecoveryBanner,
};
