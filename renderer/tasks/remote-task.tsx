import { RefreshCw } from 'lucide-react';
import { useState } from 'react';
import { isTerminal } from '#shared/a2a/model';
import type { Endpoint } from '#shared/a2a/protocol';
import type { FollowMode } from '#shared/api/chat';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { Metadata, Parts } from '../chat/parts';
import { openTurn } from '../chat/store';
import { inspectInDialog } from '../traffic/exchange-dialog';
import { Button } from '../ui/button';
import { Capped } from '../ui/capped';
import { Findings } from '../ui/findings';
import { Facts, Page, Section } from '../ui/layout';
import { Pending } from '../ui/states';
import { askToCancel, FollowMenu } from './actions';
import { StateBadge } from './outcome';
import { PushConfigs } from './push-configs';

interface Props {
  agentId: string;
  taskId: string;
  endpoint: Endpoint;
}

function Snapshot({ agentId, taskId, endpoint, reload }: Props & { reload(): void }) {
  const { data, problem } = useQuery('tasks.get', { agentId, taskId });
  if (!data) return <Pending problem={problem} />;
  const { task, findings, exchangeId } = data;
  const { state, message, timestamp } = task.status;
  const follow = async (by: FollowMode) => openTurn(await call('tasks.adopt', { agentId, taskId, by }));
  const cancel = () => askToCancel(() => call('tasks.cancel', { agentId, taskId }).then(reload));
  return (
    <Page label="Task">
      <div className="flex flex-wrap items-center gap-1.5">
        <span className="mr-auto">
          <StateBadge state={state} />
        </span>
        <Button small icon={RefreshCw} onClick={reload}>
          Get again
        </Button>
        {!isTerminal(state) && <FollowMenu endpoint={endpoint} onFollow={follow} />}
        {!isTerminal(state) && (
          <Button small onClick={cancel}>
            Cancel task…
          </Button>
        )}
        {exchangeId && (
          <Button small onClick={() => inspectInDialog({ exchangeId })}>
            Show the exchange
          </Button>
        )}
      </div>
      <Facts
        wire
        rows={[
          ['Task id', taskId],
          ['Context id', task.contextId],
          ['Changed', timestamp],
        ]}
      />
      {message && (
        <Section title="Status message">
          <Parts agentId={agentId} parts={message.parts} />
        </Section>
      )}
      <Section title="Artifacts" count={task.artifacts.length}>
        <Capped items={task.artifacts}>{({ parts }) => <Parts agentId={agentId} parts={parts} />}</Capped>
      </Section>
      <Section title="History" count={task.history.length}>
        <Capped items={task.history}>
          {({ role, parts }) => (
            <div className="flex gap-3">
              <span className="w-10 shrink-0 text-muted">{role}</span>
              <div className="flex min-w-0 flex-col gap-1">
                <Parts verbatim agentId={agentId} parts={parts} />
              </div>
            </div>
          )}
        </Capped>
      </Section>
      <Metadata of={task} />
      <Findings findings={findings} />
      <PushConfigs agentId={agentId} taskId={taskId} endpoint={endpoint} />
    </Page>
  );
}

/** One task, as the agent has it now. */
export function RemoteTask(props: Props) {
  const [round, setRound] = useState(0);
  return <Snapshot key={round} {...props} reload={() => setRound(round + 1)} />;
}
