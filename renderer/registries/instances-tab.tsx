import { ServerOff } from 'lucide-react';
import type { Agent } from '#shared/api/agents';
import { plural } from '#shared/format';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { Button } from '../ui/button';
import { Page, Section, Toolbar } from '../ui/layout';
import { ProblemView } from '../ui/problem';
import { Empty, Pending } from '../ui/states';
import { formatTime } from '../ui/time';
import { report } from '../ui/toast';
import { Disagreements, Versions } from './entry-view';
import { InstanceList } from './instance-list';
import { HealthBadge } from './labels';
import { useWatch, WatchButton } from './watch';

const automatic =
  'A new conversation goes to the healthy, enabled instance with the fewest active calls, and stays with it.';

export function InstancesTab({ agent }: { agent: Agent }) {
  const { data, problem } = useQuery('registries.instances', { agentId: agent.id }, [
    'scan',
    'registries',
    'turns',
  ]);
  const watchProblem = useWatch(data?.connection);
  if (!data || problem) return <Pending problem={problem} />;
  const { entry, connection, pinned, activeCalls } = data;
  const pin = (instanceId?: string) => report(call('registries.pin', { agentId: agent.id, instanceId }));

  return (
    <>
      <Toolbar>
        <HealthBadge health={entry.health} />
        <span className="min-w-0 flex-1 truncate text-muted">
          {connection.name} · {connection.enabled ? `read ${formatTime(entry.readAt)}` : 'switched off'}
        </span>
        {pinned && (
          <Button small onClick={() => pin()}>
            Let the app choose
          </Button>
        )}
        <WatchButton connection={connection} />
      </Toolbar>
      <Page label="Instances in Nacos">
        {watchProblem && <ProblemView warning problem={watchProblem} />}
        {entry.instances.length === 0 && (
          <Empty
            icon={ServerOff}
            title="No instances"
            text={
              entry.needsInstances
                ? 'None is registered in Nacos, so there is nowhere to send a message.'
                : 'Nacos has only an address for this agent, and calls go there.'
            }
          />
        )}
        <Section
          title="Instances"
          count={entry.instances.length}
          text={pinned ? `New conversations go to ${pinned}.` : automatic}
        >
          <InstanceList
            entry={entry}
            extra={({ id }) => (
              <>
                {Boolean(activeCalls[id]) && (
                  <span className="text-sm text-muted">{plural(activeCalls[id] ?? 0, 'active call')}</span>
                )}
                <Button
                  small
                  variant={pinned === id ? 'primary' : 'plain'}
                  aria-pressed={pinned === id}
                  onClick={() => pin(pinned === id ? undefined : id)}
                >
                  {pinned === id ? 'Chosen' : 'Call this one'}
                </Button>
              </>
            )}
          />
        </Section>
        <Disagreements entry={entry} />
        <Versions entry={entry} />
      </Page>
    </>
  );
}
