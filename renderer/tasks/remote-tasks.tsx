import { Search } from 'lucide-react';
import { useState } from 'react';
import { supports } from '#shared/a2a/codecs/index';
import { type TaskState, taskStates, textOf } from '#shared/a2a/model';
import type { TaskFilter } from '#shared/a2a/operation';
import { type Endpoint, protocolLabel } from '#shared/a2a/protocol';
import type { TaskPage } from '#shared/a2a/results';
import { excerpt, plural } from '#shared/format';
import { useAction } from '../api/action';
import { call } from '../api/client';
import { Button } from '../ui/button';
import { prompt } from '../ui/dialog';
import { Select, TextField } from '../ui/field';
import { Form } from '../ui/form';
import { PagedList, pageOf, usePaging } from '../ui/paged-list';
import { Split } from '../ui/split';
import { Empty, Pending } from '../ui/states';
import { StateBadge } from './outcome';
import { RemoteTask } from './remote-task';

const pageSize = 50;
const stateOptions = [
  { value: '' as const, label: 'Any' },
  ...taskStates.filter((state) => state !== 'unknown').map((state) => ({ value: state, label: state })),
];

/** The agent's own list. Nothing is asked until the user asks. */
export function RemoteTasks({ agentId, endpoint }: { agentId: string; endpoint: Endpoint }) {
  const [state, setState] = useState<TaskState | ''>('');
  const [contextId, setContextId] = useState('');
  const [after, setAfter] = useState('');
  const [listed, setListed] = useState<TaskPage & { filter: TaskFilter }>();
  const [taskId, setTaskId] = useState<string>();
  const paging = usePaging();
  const canList = supports(endpoint, 'list');

  const list = useAction(async (filter: TaskFilter) => {
    const page = await call('tasks.list', { agentId, filter });
    const earlier = filter.pageToken ? (listed?.tasks ?? []) : [];
    setListed({ ...page, tasks: [...earlier, ...page.tasks], filter });
  });

  function submit() {
    const statusTimestampAfter = after ? new Date(after).toISOString() : undefined;
    void list.run({
      pageSize,
      state: state || undefined,
      contextId: contextId.trim() || undefined,
      statusTimestampAfter,
    });
  }

  function getById() {
    prompt({
      title: 'Get a task',
      label: 'Task id',
      action: 'Get',
      onSubmit: (id) => setTaskId(id.trim() || undefined),
    });
  }

  const rows = listed && (
    <>
      <PagedList
        label="Task list"
        paging={paging}
        query={pageOf(listed.tasks, paging)}
        rowHeight={48}
        rowClassName="border-b aria-selected:bg-accent-soft"
        isSelected={(task) => task.taskId === taskId}
        onSelect={(task) => setTaskId(task.taskId)}
        empty={<Empty icon={Search} title="No task matches" text="The agent lists none for this filter." />}
      >
        {({ taskId: id, status, history }) => (
          <>
            <div className="min-w-0 flex-1">
              <p className="truncate">{excerpt(textOf(history[0]?.parts ?? [])) || 'Task'}</p>
              <p className="truncate text-sm text-muted">{id}</p>
            </div>
            <StateBadge state={status.state} />
          </>
        )}
      </PagedList>
      <div className="flex h-9 shrink-0 items-center justify-between border-t px-3 text-sm text-muted">
        {listed.tasks.length} of {plural(Math.max(listed.totalSize ?? 0, listed.tasks.length), 'task')}
        {listed.nextPageToken && (
          <Button
            small
            busy={list.busy}
            onClick={() => list.run({ ...listed.filter, pageToken: listed.nextPageToken })}
          >
            Next page
          </Button>
        )}
      </div>
    </>
  );
  const invitation = canList ? (
    <Empty
      icon={Search}
      title="Ask the agent for its tasks"
      text="Its list also has those that other clients began."
    />
  ) : (
    <Empty
      icon={Search}
      title={`${protocolLabel(endpoint)} cannot list tasks`}
      text="Get one by its id, or switch to a 1.0 interface."
    />
  );
  return (
    <>
      <Form className="flex shrink-0 flex-wrap items-end gap-2 border-b px-3 py-2" onSubmit={submit}>
        {canList && (
          <>
            <Select<TaskState | ''>
              className="w-36"
              label="State"
              options={stateOptions}
              value={state}
              onChange={setState}
            />
            <TextField
              className="w-44"
              label="Context id"
              placeholder="Any"
              value={contextId}
              onChange={setContextId}
            />
            <TextField label="Changed since" type="datetime-local" value={after} onChange={setAfter} />
            <Button type="submit" variant="primary" busy={list.busy}>
              List tasks
            </Button>
          </>
        )}
        <Button onClick={getById}>Get a task by id…</Button>
      </Form>
      <Split
        id="remote-tasks"
        size="42%"
        first={list.problem ? <Pending problem={list.problem} /> : (rows ?? invitation)}
        second={taskId && <RemoteTask key={taskId} {...{ agentId, taskId, endpoint }} />}
      />
    </>
  );
}
