import type { Theme } from '#shared/api/app';
import { fail } from '#shared/problem';
import { call, isDesktop } from '../api/client';
import { always } from '../shell/commands';
import { useNavigation } from '../shell/navigation';
import { openDialog, prompt } from '../ui/dialog';
import { toast } from '../ui/toast';
import { exportWorkspace, importWorkspace } from './portable';
import { PruneDialog } from './prune-dialog';

async function saveCopy(path: string) {
  const saved = await call('workspace.saveCopy', { path });
  toast({ message: 'Saved a copy of the workspace.', hint: saved.path });
}

const purposes = {
  create: {
    title: 'New workspace',
    action: 'Create',
    work: (path: string) => call('workspace.create', { path }),
  },
  open: { title: 'Open workspace', action: 'Open', work: (path: string) => call('workspace.open', { path }) },
  saveCopy: { title: 'Save a copy', action: 'Save', work: saveCopy },
};

async function withPath(purpose: keyof typeof purposes) {
  const { title, action, work } = purposes[purpose];
  if (isDesktop) {
    const path = await call('workspace.pickPath', { purpose });
    if (path) await work(path);
    return;
  }
  const folder = useNavigation.getState().workspace?.replace(/[^\\/]*$/, '');
  prompt({
    title,
    action,
    description: 'A workspace is one .loupe file, on the machine where A2A Loupe is running.',
    label: 'Path',
    initial: folder,
    isPrefix: true,
    onSubmit(text) {
      const path = text.trim().replace(/^"(.*)"$/, '$1');
      if (path === '' || path === folder)
        fail('invalid-input', 'The path has no file name.', 'Add one, such as staging.loupe.');
      return work(path);
    },
  });
}

const setTheme = (theme: Theme) => always(() => call('app.setTheme', { theme }));

export const workspaceCommands = {
  'workspace.create': always(() => withPath('create')),
  'workspace.open': always(() => withPath('open')),
  'workspace.saveCopy': always(() => withPath('saveCopy')),
  'workspace.export': always(exportWorkspace),
  'workspace.import': always(importWorkspace),
  'workspace.prune': always(() => openDialog(<PruneDialog />)),
  'theme.system': setTheme('system'),
  'theme.light': setTheme('light'),
  'theme.dark': setTheme('dark'),
};
