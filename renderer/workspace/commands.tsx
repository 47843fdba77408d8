import { useState } from 'react';
import type { Theme } from '#shared/api/app';
import { formatBytes, plural } from '#shared/format';
import { fail } from '#shared/problem';
import { call, isDesktop } from '../api/client';
import { useQuery } from '../api/query';
import { always } from '../shell/commands';
import { useNavigation } from '../shell/navigation';
import { FormDialog, openDialog, prompt } from '../ui/dialog';
import { Select } from '../ui/field';
import { toast } from '../ui/toast';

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
    onSubmit(text) {
      const path = text.trim().replace(/^"(.*)"$/, '$1');
      if (path === '' || path === folder)
        fail('invalid-input', 'The path has no file name.', 'Add one, such as staging.loupe.');
      return work(path);
    },
  });
}

const ages = [
  { value: '30', label: 'Older than 30 days' },
  { value: '7', label: 'Older than 7 days' },
  { value: '1', label: 'Older than a day' },
  { value: '0', label: 'All of it' },
];

function PruneDialog() {
  const workspace = useQuery('app.info', {}).data?.workspace;
  const trafficBytes = useQuery('workspace.trafficBytes', {}).data;
  const [days, setDays] = useState('30');

  async function prune() {
    const { exchanges } = await call('workspace.prune', { olderThanDays: Number(days) });
    toast({ message: `Deleted ${plural(exchanges, 'exchange')}.` });
  }

  return (
    <FormDialog
      danger
      title="Prune traffic"
      description="Recorded requests and responses are deleted for good. Agents, cards and chats stay."
      action="Delete traffic"
      onSubmit={prune}
    >
      <Select
        label="Traffic to delete"
        hint={
          workspace && trafficBytes !== undefined
            ? `Traffic takes ${formatBytes(trafficBytes)} of this workspace’s ${formatBytes(workspace.bytes)}.`
            : undefined
        }
        options={ages}
        value={days}
        onChange={setDays}
      />
    </FormDialog>
  );
}

const setTheme = (theme: Theme) => always(() => call('app.setTheme', { theme }));

export const workspaceCommands = {
  'workspace.create': always(() => withPath('create')),
  'workspace.open': always(() => withPath('open')),
  'workspace.saveCopy': always(() => withPath('saveCopy')),
  'workspace.prune': always(() => openDialog(<PruneDialog />)),
  'theme.system': setTheme('system'),
  'theme.light': setTheme('light'),
  'theme.dark': setTheme('dark'),
};
