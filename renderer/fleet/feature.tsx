import { Table2 } from 'lucide-react';
import { always } from '../shell/commands';
import type { Feature } from '../shell/feature';
import { showPage } from '../shell/navigation';
import { FleetPage } from './fleet-page';
import { refreshAll, validateAll } from './store';

export const feature: Feature = {
  pages: [{ id: 'fleet', View: FleetPage, section: { title: 'Fleet', icon: Table2, order: 10 } }],
  commands: {
    'view.fleet': always(() => showPage('fleet')),
    'fleet.refresh': always(refreshAll),
    'fleet.validate': always(validateAll),
  },
};
