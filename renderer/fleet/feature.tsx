import { Table2 } from 'lucide-react';
import { call } from '../api/client';
import { always } from '../shell/commands';
import type { Feature } from '../shell/feature';
import { saveFile } from '../ui/files';
import { FleetPage } from './fleet-page';
import { askForList } from './import';
import { refreshAll, validateAll } from './store';

export const feature: Feature = {
  pages: [{ id: 'fleet', View: FleetPage, section: { title: 'Fleet', icon: Table2, order: 10 } }],
  commands: {
    'fleet.importList': always(askForList),
    'fleet.refresh': always(refreshAll),
    'fleet.validate': always(validateAll),
    'fleet.report': always(async () =>
      saveFile('fleet-report.html', await call('qa.report', { format: 'html' })),
    ),
  },
};
