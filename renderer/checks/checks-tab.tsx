import { Play, RotateCw, ShieldCheck, Square } from 'lucide-react';
import { useState } from 'react';
import type { Agent } from '#shared/api/agents';
import type { RunSummary } from '#shared/conformance';
import { call } from '../api/client';
import { cancelJob } from '../api/jobs';
import { useQuery } from '../api/query';
import { ExportMenu } from '../card/export-menu';
import { Button, Spinner } from '../ui/button';
import { openDialog } from '../ui/dialog';
import { ProblemView } from '../ui/problem';
import { Empty, Pending } from '../ui/states';
import { ConsentDialog } from './consent';
import { CompareMenu, RunMenu } from './run-menus';
import { RunView } from './run-view';
import { check, useChecks } from './store';

function StartButtons({ agent, runs, small }: { agent: Agent; runs: RunSummary[]; small?: boolean }) {
  const earlier = runs.find(({ prompts }) => prompts);
  return (
    <div className="flex gap-1.5">
      <Button small={small} onClick={() => openDialog(<ConsentDialog agent={agent} earlier={earlier} />)}>
        Run with tasks…
      </Button>
      <Button small={small} variant="primary" icon={Play} onClick={() => check({ agentId: agent.id })}>
        Run checks
      </Button>
    </div>
  );
}

function rerun(agent: Agent, run: RunSummary) {
  if (run.allowTasks) openDialog(<ConsentDialog agent={agent} earlier={run} rerun />);
  else void check({ agentId: agent.id, rerunOf: run.id });
}

function Runs({ agent, runs, shown }: { agent: Agent; runs: RunSummary[]; shown: RunSummary }) {
  const jobId = useChecks(({ agents }) => agents[agent.id]?.jobId);
  const [againstId, setAgainstId] = useState<number>();
  const older = runs.filter(({ id }) => id < shown.id);
  const against = older.find(({ id }) => id === againstId);
  const run = useQuery('conformance.run', { runId: shown.id }, ['checks', 'agents']);
  const earlier = useQuery('conformance.run', against && { runId: against.id });
  return (
    <>
      <div className="flex min-h-9 shrink-0 flex-wrap items-center justify-end gap-1.5 border-b p-1.5">
        <RunMenu runs={runs} shown={shown} />
        <CompareMenu runs={older} against={against} onPick={setAgainstId} />
        <span className="flex-1" />
        {(jobId || shown.state === 'running') && <Spinner />}
        {jobId ? (
          <Button small icon={Square} onClick={() => cancelJob(jobId)}>
            Stop
          </Button>
        ) : (
          <>
            {shown.state === 'done' && (
              <ExportMenu
                small
                name="conformance"
                render={(format) => call('conformance.report', { runId: shown.id, format })}
              />
            )}
            {shown.counts.fail > 0 && (
              <Button small icon={RotateCw} onClick={() => rerun(agent, shown)}>
                Rerun failures
              </Button>
            )}
            <StartButtons small agent={agent} runs={runs} />
          </>
        )}
      </div>
      {run.data ? (
        <RunView agent={agent} run={run.data} earlier={earlier.data} />
      ) : (
        <Pending problem={run.problem} />
      )}
    </>
  );
}

export function ChecksTab({ agent }: { agent: Agent }) {
  const { data: runs, problem: unread } = useQuery('conformance.runs', { agentId: agent.id }, ['checks']);
  const { jobId, problem, shownRunId } = useChecks(({ agents }) => agents[agent.id]) ?? {};
  const shown = runs?.find(({ id }) => id === shownRunId) ?? runs?.[0];
  if (!runs || (!shown && jobId)) return <Pending problem={unread} />;
  return (
    <>
      {problem && (
        <div className="shrink-0 border-b p-3">
          <ProblemView problem={problem} />
          {shown && (
            <p className="mt-2 text-sm text-muted">The results below are from before this attempt.</p>
          )}
        </div>
      )}
      {shown ? (
        <Runs agent={agent} runs={runs} shown={shown} />
      ) : (
        <Empty
          icon={ShieldCheck}
          title="Check this agent against the specification"
          text="Probes run on each interface that its card declares. Unless you allow tasks, they only read."
        >
          <StartButtons agent={agent} runs={runs} />
        </Empty>
      )}
    </>
  );
}
