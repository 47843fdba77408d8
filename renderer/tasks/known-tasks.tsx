import { MessagesSquare } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { protocolLabel } from '#shared/a2a/protocol';
import { answerText } from '#shared/a2a/reply';
import { excerpt } from '#shared/format';
import { AgentName } from '../agents/agent-name';
import { useQuery } from '../api/query';
import { openTurn } from '../chat/store';
import { Button, Spinner } from '../ui/button';
import { Findings } from '../ui/findings';
import { Facts, Page, Section } from '../ui/layout';
import { PagedList, usePaging } from '../ui/paged-list';
import { ProblemView } from '../ui/problem';
import { Split } from '../ui/split';
import { Pending } from '../ui/states';
import { formatTime } from '../ui/time';
import { followLabels, TaskActions } from './actions';
import { Outcome } from './outcome';
import { PushConfigs } from './push-configs';
import { Timeline } from './timeline';

function TaskDetail({ turnId }: { turnId: number }) {
  const { data: turn, problem } = useQuery('chat.turn', { turnId }, ['tasks', 'turns']);
  const spans = useQuery('tasks.timeline', { turnId }, ['tasks']).data ?? [];
  if (!turn || problem) return <Pending problem={problem} />;
  const { agentId, endpoint, phase, reply, following } = turn;
  const answer = excerpt(answerText(reply), 600);
  return (
    <Page label="Task">
      <div className="flex flex-col gap-3">
        <div className="flex items-center gap-2">
          <Outcome phase={phase} state={turn.settledAs ?? reply.state} />
          {following && <span className="text-sm text-muted">Following {followLabels[following]}</span>}
          <Button
            small
            variant="ghost"
            className="ml-auto"
            icon={MessagesSquare}
            onClick={() => openTurn(turn)}
          >
            Open the conversation
          </Button>
        </div>
        {turn.problem && <ProblemView warning problem={turn.problem} />}
        {phase !== 'failed' && <TaskActions turn={turn} />}
      </div>
      <Facts
        rows={[
          ['Agent', <AgentName key="name" agentId={agentId} />],
          ['Task id', reply.taskId ? <span className="wire">{reply.taskId}</span> : 'None arrived'],
          ['Context id', reply.contextId && <span className="wire">{reply.contextId}</span>],
          ['Interface', protocolLabel(endpoint)],
          ['Answer', phase !== 'running' && (answer || undefined)],
        ]}
      />
      {spans.length > 0 && (
        <Section title="Timeline">
          <Timeline spans={spans} live={phase === 'running'} />
        </Section>
      )}
      <Findings findings={turn.findings} />
      {reply.taskId && <PushConfigs agentId={agentId} taskId={reply.taskId} endpoint={endpoint} />}
    </Page>
  );
}

interface Props {
  /** With none, the unfinished tasks of every agent. */
  agentId?: string;
  empty: ReactNode;
}

/** The tasks in the workspace. Showing them makes no request. */
export function KnownTasks({ agentId, empty }: Props) {
  const paging = usePaging();
  const tasks = useQuery('tasks.known', { agentId, unfinished: !agentId, ...paging.range }, [
    'tasks',
    'turns',
    'agents',
  ]);
  // The choice stays when its task finishes and leaves the list, so that its end can be seen.
  const [turnId, setTurnId] = useState<number>();
  const first = tasks.data?.items[0];
  if (first && turnId === undefined) setTurnId(first.turnId);

  const list = (
    <PagedList
      label="Task list"
      paging={paging}
      query={tasks}
      rowHeight={48}
      rowClassName="border-b aria-selected:bg-accent-soft"
      isSelected={(task) => task.turnId === turnId}
      onSelect={(task) => setTurnId(task.turnId)}
      empty={empty}
    >
      {(task) => (
        <>
          <div className="min-w-0 flex-1">
            <p className="truncate">{task.title}</p>
            <p className="truncate text-sm text-muted">
              {formatTime(task.startedAt)} ·{' '}
              {agentId ? (
                (task.taskId ?? 'no task id')
              ) : (
                <AgentName key={task.agentId} agentId={task.agentId} />
              )}
            </p>
          </div>
          {task.phase === 'running' && <Spinner />}
          <Outcome phase={task.phase} state={task.state} />
        </>
      )}
    </PagedList>
  );
  return (
    <Split
      id="tasks"
      size="42%"
      first={list}
      second={turnId && <TaskDetail key={turnId} turnId={turnId} />}
    />
  );
}
