import { CircleCheck } from 'lucide-react';
import { useState } from 'react';
import { plural } from '#shared/format';
import { Empty } from '../ui/states';
import { Tabs } from '../ui/tabs';
import { KnownTasks } from './known-tasks';
import { Receiver } from './receiver';
import { RecoverButton, useUnknownCount } from './recovery';

const views = [
  { id: 'unfinished', title: 'Unfinished' },
  { id: 'receiver', title: 'Push receiver' },
] as const;

export function TasksPage() {
  const [view, setView] = useState<'unfinished' | 'receiver'>('unfinished');
  const unknown = useUnknownCount();
  const none = (
    <Empty
      icon={CircleCheck}
      title="Nothing is unfinished"
      text="Tasks that run, wait for you or have an unknown outcome show here."
    />
  );
  return (
    <>
      <div className="flex h-11 shrink-0 items-center gap-3 pt-1 pr-2 pl-4">
        <h1 className="mr-auto text-lg font-semibold">Tasks</h1>
        {unknown ? (
          <>
            <span className="text-sm text-muted">{plural(unknown, 'unknown outcome')}</span>
            <RecoverButton />
          </>
        ) : null}
      </div>
      <Tabs label="Tasks" items={views} value={view} onChange={(id) => setView(id)}>
        {view === 'unfinished' ? <KnownTasks empty={none} /> : <Receiver />}
      </Tabs>
    </>
  );
}
