import { Radar, SlidersHorizontal } from 'lucide-react';
import { useState } from 'react';
import type { Connection } from '#shared/api/registries';
import { cancelJob } from '../api/jobs';
import { Button } from '../ui/button';
import { Checkbox, TextField } from '../ui/field';
import { fieldsOf } from '../ui/form';
import { Popover } from '../ui/menu';
import { formatTime } from '../ui/time';
import { scan, useActivity } from './store';
import { WatchButton } from './watch';

const everything = { namespace: '', group: '', names: '', configs: '', probeAll: false };

export function ScanBar({ connection }: { connection: Connection }) {
  const { id, addresses, namespace, group, enabled, lastScanAt } = connection;
  const running = useActivity(id).scan;
  const [form, setForm] = useState(everything);
  const bind = fieldsOf(form, setForm);
  const changed = Object.values(form).filter(Boolean).length;
  const start = () =>
    scan({ ...form, registryId: id, names: form.names.split(/[,，]/), configs: form.configs.split(/[,，]/) });
  const facts = [
    addresses.map((address) => new URL(address).host).join(', '),
    form.namespace.trim() || namespace,
    form.group.trim() || group,
    lastScanAt ? `scanned ${formatTime(lastScanAt)}` : 'never scanned',
  ];

  return (
    <div className="flex h-11 shrink-0 items-center gap-1.5 border-b pr-2 pl-4">
      {running ? (
        <div className="flex min-w-0 flex-1 items-center gap-3 text-sm text-muted">
          <progress
            aria-label="Scan"
            className="h-1.5 w-40 accent-primary"
            value={running.total && running.done}
            max={running.total || 1}
          />
          {running.total === undefined ? 'Listing…' : `${running.done} of ${running.total}`}
        </div>
      ) : (
        <p className="min-w-0 flex-1 truncate text-sm text-muted">{facts.join(' · ')}</p>
      )}
      <WatchButton connection={connection} />
      <Popover
        label="What to scan"
        align="end"
        className="flex w-96 flex-col gap-3 p-3"
        trigger={
          <Button variant="ghost" icon={SlidersHorizontal}>
            {changed > 0 ? `Scope (${changed})` : 'Scope'}
          </Button>
        }
      >
        <div className="grid grid-cols-2 gap-3">
          <TextField label="Namespace" placeholder={namespace} {...bind('namespace')} />
          <TextField label="Group, or * for all" placeholder={group} {...bind('group')} />
        </div>
        <TextField
          label="Only these agents or services"
          placeholder="orders, GROUP@@stock"
          {...bind('names')}
        />
        <TextField
          label="Cards in the config centre"
          placeholder="card.json, GROUP@@card.json"
          {...bind('configs')}
        />
        <Checkbox
          label="Probe services with no A2A metadata"
          hint="Asks every one of them for a card."
          {...bind('probeAll')}
        />
      </Popover>
      {running ? (
        <Button onClick={() => cancelJob(running.jobId)}>Cancel</Button>
      ) : (
        <Button variant="primary" icon={Radar} disabled={!enabled} onClick={start}>
          Scan
        </Button>
      )}
    </div>
  );
}
