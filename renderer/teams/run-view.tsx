import { Play, Square, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { textOf } from '#shared/a2a/model';
import { openHops, type Run } from '#shared/team';
import { useAction } from '../api/action';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { Parts } from '../chat/parts';
import { Button, CopyButton, IconButton } from '../ui/button';
import { confirm } from '../ui/dialog';
import { ProblemView } from '../ui/problem';
import { Pending } from '../ui/states';
import { formatTime } from '../ui/time';
import { report } from '../ui/toast';
import { Graph } from './graph';
import { RunBadge } from './look';
import { edit, showTeam } from './store';
import { Timeline } from './timeline';

function askToRemove({ id, teamId }: Run) {
  confirm({
    title: 'Remove this run?',
    description: 'Its conversations stay with the agents.',
    action: 'Remove',
    danger: true,
    async onSubmit() {
      await call('teams.removeRun', { runId: id });
      showTeam(teamId);
    },
  });
}

function RunBar({ run }: { run: Run }) {
  const { id: runId, state, traceId } = run;
  const cancelling = useAction(() => call('teams.cancel', { runId }));
  const isOver = state === 'completed' || state === 'canceled';
  const mayHaveTasks = openHops(run).some((hop) => hop.state === 'waiting' || hop.state === 'unknown');
  const canContinue = state !== 'completed' && state !== 'running' && openHops(run).length === 0;
  return (
    <>
      <div className="flex min-h-7 items-center gap-2 text-sm text-muted">
        <span role="status" aria-label="State of the run" className="flex shrink-0">
          <RunBadge state={state} />
        </span>
        <h2 className="truncate text-base font-medium text-fg">{run.title}</h2>
        <span className="shrink-0">{formatTime(run.startedAt)}</span>
        <span title={traceId} className="wire ml-auto shrink-0">
          trace {traceId.slice(0, 8)}
        </span>
        <CopyButton label="Copy the trace id" text={() => traceId} />
        {canContinue && (
          <Button small icon={Play} onClick={() => report(call('teams.continue', { runId }))}>
            Continue
          </Button>
        )}
        {(state === 'running' || (!isOver && mayHaveTasks)) && (
          <Button small icon={Square} busy={cancelling.busy} onClick={() => cancelling.run()}>
            Cancel the run
          </Button>
        )}
        {state !== 'running' && (
          <IconButton small label="Remove the run" icon={Trash2} onClick={() => askToRemove(run)} />
        )}
      </div>
      {cancelling.problem && <ProblemView problem={cancelling.problem} />}
    </>
  );
}

function Result({ run }: { run: Run }) {
  const { data, problem } = useQuery('teams.result', { runId: run.id }, ['teams']);
  if (!data) return <Pending problem={problem} />;
  const agentId = run.team.members.at(-1)?.agentId ?? '';
  return (
    <section aria-label="Result" className="flex flex-col gap-2 rounded-lg border px-3 pt-1.5 pb-3">
      <div className="-mr-1.5 flex items-center justify-between">
        <h2 className="text-sm font-medium text-muted">Result</h2>
        <CopyButton label="Copy the result" text={() => textOf(data)} />
      </div>
      {data.length > 0 ? (
        <Parts agentId={agentId} parts={data} />
      ) : (
        <p className="text-muted">It is empty.</p>
      )}
    </section>
  );
}

export function RunView({ runId }: { runId: number }) {
  const { data: run, problem } = useQuery('teams.getRun', { runId }, ['teams', 'turns']);
  const [selected, setSelected] = useState<string>();
  if (!run) return <Pending problem={problem} />;

  function reveal(row: string) {
    setSelected(row);
    document.getElementById(row)?.focus();
  }

  return (
    <>
      <RunBar run={run} />
      <Graph team={run.team} run={run} selected={selected} onSelect={reveal} />
      {run.problem && (
        <ProblemView problem={run.problem}>
          <Button small onClick={() => edit('saved')}>
            Edit the team
          </Button>
        </ProblemView>
      )}
      <Timeline run={run} selected={selected} onSelect={setSelected} />
      {run.state === 'completed' && <Result run={run} />}
    </>
  );
}
