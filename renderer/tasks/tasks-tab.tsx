import { ListChecks } from 'lucide-react';
import { useState } from 'react';
import type { Agent } from '#shared/api/agents';
import { Toolbar } from '../ui/layout';
import { Empty, Pending } from '../ui/states';
import { Segmented } from '../ui/tabs';
import { KnownTasks } from './known-tasks';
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
