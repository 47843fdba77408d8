import { CircleCheck, ListChecks } from 'lucide-react';
import { useState } from 'react';
import type { Agent } from '#shared/api/agents';
import { plural } from '#shared/format';
import { Toolbar } from '../ui/layout';
import { Empty, Pending } from '../ui/states';
import { Segmented, Tabs } from '../ui/tabs';
import { KnownTasks } from './known-tasks';
import { Receiver } from './receiver';
import { RecoverButton, useUnknownCount } from './recovery';
import { RemoteTasks } from './remote-tasks';

const sources = [
  { id: 'known', title: 'In this workspace' },
  { id: 'remote', title: 'On the agent' },
] as const;

export function TasksTab({ agent: { id, endpoint, endpointProblem } }: { agent: Agent }) {
  const [source, setSource] = useState<'known' | 'remote'>('known');
  const none = (
    <Empty
      icon={ListChecks}
      title="No tasks yet"
      text="Each task that a message begins shows here, with its timeline."
    />
  );
  const remote = endpoint ? (
    <RemoteTasks key={id} agentId={id} endpoint={endpoint} />
  ) : (
    <Pending problem={endpointProblem} />
  );
  return (
    <>
      <Toolbar>
        <Segmented label="Which tasks" items={sources} value={source} onChange={(id) => setSource(id)} />
      </Toolbar>
      {source === 'known' ? <KnownTasks key={id} agentId={id} empty={none} /> : remote}
    </>
  );
}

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
