import { ChevronDown, RefreshCw } from 'lucide-react';
import { supports } from '#shared/a2a/codecs/index';
import { isSettled, isTerminal } from '#shared/a2a/model';
import type { Endpoint } from '#shared/a2a/protocol';
import type { FollowMode, Turn } from '#shared/api/chat';
import { useAction } from '../api/action';
import { call } from '../api/client';
import { Button } from '../ui/button';
import { confirm } from '../ui/dialog';
import { Menu, MenuItem, MenuLabel } from '../ui/menu';
import { ProblemView } from '../ui/problem';

export const followLabels: Record<FollowMode, string> = {
  subscribe: 'by subscription',
  poll: 'by polling',
  push: 'by push',
};

const settlements = [
  ['completed', 'It completed'],
  ['failed', 'It failed'],
  ['canceled', 'It was canceled'],
  ['unsent', 'The agent never got it'],
] as const;

export function FollowMenu({
  endpoint,
  onFollow,
}: {
  endpoint: Endpoint;
  onFollow(by: FollowMode): unknown;
}) {
  const ways = [
    { by: 'subscribe', operation: 'subscribe', detail: 'A stream of its updates' },
    { by: 'poll', operation: 'get', detail: 'Ask every two seconds' },
    { by: 'push', operation: 'createPush', detail: 'The agent calls this app’s receiver' },
  ] as const;
  return (
    <Menu
      trigger={
        <Button small>
          Follow <ChevronDown />
        </Button>
      }
    >
      {ways.map(({ by, operation, detail }) => (
        <MenuItem
          key={by}
          detail={detail}
          disabled={!supports(endpoint, operation)}
          onSelect={() => onFollow(by)}
        >
          Follow {followLabels[by]}
        </MenuItem>
      ))}
    </Menu>
  );
}

export function askToCancel(onSubmit: () => unknown) {
  confirm({
    title: 'Cancel this task?',
    description: 'The agent is asked to stop working on it. This cannot be undone.',
    action: 'Cancel the task',
    danger: true,
    onSubmit,
  });
}

/** What can be done about a turn's task. None of it sends the message again. */
export function TaskActions({ turn }: { turn: Turn }) {
  const { id: turnId, agentId, phase, reply, endpoint, following } = turn;
  const { taskId } = reply;
  const action = useAction((work: () => unknown) => work());
  const follow = (by?: FollowMode) => action.run(() => call('tasks.follow', { turnId, by }));
  const isRunning = phase === 'running';
  const isLost = phase === 'unknown' || phase === 'stopped';
  const isOpen = isLost || (phase !== 'settled' && !isTerminal(reply.state));

  function cancel(id: string) {
    askToCancel(() =>
      isRunning ? call('chat.stop', { turnId }) : call('tasks.cancel', { agentId, taskId: id, turnId }),
    );
  }

  return (
    <>
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        {!isRunning && (isOpen || phase === 'settled') && (
          <Button
            small
            icon={RefreshCw}
            busy={action.busy}
            onClick={() => action.run(() => call(isLost ? 'tasks.recover' : 'tasks.follow', { turnId }))}
          >
            {isLost && !taskId ? 'Look for the task' : 'Ask the agent'}
          </Button>
        )}
        {taskId && isOpen && !isSettled(reply.state) && (!isRunning || following) && (
          <FollowMenu endpoint={endpoint} onFollow={follow} />
        )}
        {following && (
          <Button small onClick={() => action.run(() => call('tasks.leave', { turnId }))}>
            Stop following
          </Button>
        )}
        {taskId && isOpen && (
          <Button small onClick={() => cancel(taskId)}>
            Cancel task…
          </Button>
        )}
        {isOpen && !isRunning && (
          <Menu
            trigger={
              <Button small>
                Settle by hand <ChevronDown />
              </Button>
            }
          >
            <MenuLabel>Only this workspace is changed</MenuLabel>
            {settlements.map(([outcome, label]) => (
              <MenuItem
                key={outcome}
                disabled={outcome === 'unsent' && taskId !== undefined}
                onSelect={() => call('tasks.settle', { turnId, outcome })}
              >
                {label}
              </MenuItem>
            ))}
          </Menu>
        )}
      </div>
      {action.problem && <ProblemView problem={action.problem} />}
    </>
  );
}
