import { Columns3 } from 'lucide-react';
import { useState } from 'react';
import { create } from 'zustand';
import type { Agent } from '#shared/api/agents';
import type { Comparison } from '#shared/api/tasks';
import { plural } from '#shared/format';
import { useAction } from '../api/action';
import { call, newId } from '../api/client';
import { cancelJob } from '../api/jobs';
import { useQuery } from '../api/query';
import { Button } from '../ui/button';
import { Checkbox, Input } from '../ui/field';
import { Form } from '../ui/form';
import { ProblemView } from '../ui/problem';
import { Empty, Pending } from '../ui/states';
import { ComparisonTable } from './comparison-table';

/** By agent, so that a comparison can still be stopped after a visit to another tab. */
const useJobs = create<Record<string, string | undefined>>(() => ({}));

function verdictOf({ rows }: Comparison): string {
  const odd = rows.filter(({ differs }) => differs.length > 0).length;
  if (odd > 0)
    return `${odd} of ${plural(rows.length, 'interface')} ${odd === 1 ? 'differs' : 'differ'} from the rest.`;
  if (rows.every(({ turn }) => turn.phase !== 'done')) return 'No interface gave a whole answer.';
  return rows.length > 1
    ? `All ${rows.length} interfaces agree, ids and timestamps aside.`
    : 'Only one interface was called.';
}

export function CompareTab({ agent: { id: agentId, card } }: { agent: Agent }) {
  const [text, setText] = useState('');
  const [stream, setStream] = useState(card.capabilities.streaming);
  const runningJob = useJobs((jobs) => jobs[agentId]);
  const { data: comparison, problem } = useQuery('compare.latest', { agentId }, ['tasks', 'turns']);

  const compare = useAction(async () => {
    const jobId = newId();
    useJobs.setState({ [agentId]: jobId });
    await call('compare.run', { agentId, text, stream, jobId }).finally(() =>
      useJobs.setState({ [agentId]: undefined }),
    );
  });

  function submit() {
    if (!runningJob && text.trim()) void compare.run();
  }

  return (
    <>
      <Form className="flex shrink-0 flex-col gap-2 border-b px-4 py-3" onSubmit={submit}>
        <div className="flex max-w-5xl items-center gap-3">
          <Input
            aria-label="Text to compare"
            placeholder="One message, for every interface"
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
          <Checkbox label="Stream" className="shrink-0" value={stream} onChange={setStream} />
          {runningJob && <Button onClick={() => cancelJob(runningJob)}>Stop</Button>}
          <Button type="submit" variant="primary" busy={runningJob !== undefined} disabled={!text.trim()}>
            Compare bindings
          </Button>
        </div>
        {compare.problem && <ProblemView problem={compare.problem} />}
        {comparison && (
          <p role="status" className="text-muted">
            {runningJob ? 'Calling one interface after another…' : verdictOf(comparison)}
          </p>
        )}
      </Form>
      {comparison === undefined && <Pending problem={problem} />}
      {comparison === null && (
        <Empty
          icon={Columns3}
          title="Do the bindings agree?"
          text="The agent gets the message once on each interface, and acts on it each time."
        />
      )}
      {comparison && <ComparisonTable rows={comparison.rows} />}
    </>
  );
}
