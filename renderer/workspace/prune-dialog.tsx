import { useState } from 'react';
import { formatBytes, plural } from '#shared/format';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { FormDialog } from '../ui/dialog';
import { Select } from '../ui/field';
import { toast } from '../ui/toast';

const ages = [
  { value: '30', label: 'Older than 30 days' },
  { value: '7', label: 'Older than 7 days' },
  { value: '1', label: 'Older than a day' },
  { value: '0', label: 'All of it' },
];

export function PruneDialog() {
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
