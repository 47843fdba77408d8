import { Play, ShieldCheck, Square } from 'lucide-react';
import { useState } from 'react';
import type { AgentRuns, FleetCheck } from '#shared/api/conformance';
import { plural } from '#shared/format';
import { call } from '../api/client';
import { cancelJob } from '../api/jobs';
import { useQuery } from '../api/query';
import { ExportMenu } from '../card/export-menu';
import { showAgent } from '../shell/navigation';
import { Badge } from '../ui/badge';
import { Button, Spinner } from '../ui/button';
import { Capped } from '../ui/capped';
import { PageHeader } from '../ui/page-header';
import { PagedList, usePaging } from '../ui/paged-list';
import { Empty } from '../ui/states';
import { formatTime } from '../ui/time';
import { askToCheck } from './fleet-dialog';
import { Counts, scopeOf } from './outcome';
import { showRun, useChecks } from './store';

function Row({ row: { agentId, name, latest } }: { row: AgentRuns }) {
  const problem = useChecks(({ agents }) => agents[agentId]?.problem);
  const detail = latest ? `${formatTime(latest.startedAt)} · ${scopeOf(latest)}` : 'Never checked';
  return (
    <>
      <div className="max-w-2xl min-w-0 flex-1">
        <p className="truncate font-medium">{name}</p>
        <p className="truncate text-sm text-muted">{problem?.message ?? detail}</p>
      </div>
      {latest?.state === 'running' && <Spinner />}
      {problem ? <Badge tone="bad">Could not be checked</Badge> : latest && <Counts run={latest} />}
    </>
  );
}

function Unchecked({ agentId, problem }: FleetCheck['failures'][number]) {
  const { data: agent } = useQuery('agents.get', { agentId });
  if (!agent) return null;
  return (
    <p className="wrap-anywhere">
      <button type="button" className="link text-left" onClick={() => showAgent(agentId, 'card')}>
        {agent.name}
      </button>{' '}
      <span className="text-muted">{problem.message}</span>
    </p>
  );
}

/** The latest run of every agent. */
export function ChecksPage() {
  const paging = usePaging();
  const query = useQuery('conformance.overview', paging.range, ['checks', 'agents']);
  const [pickedId, setPickedId] = useState<string>();
  const fleet = useChecks((state) => state.fleet);
  const total = query.data?.total ?? 0;
  const busy = fleet && !fleet.outcome;
  const failures = fleet?.outcome?.failures ?? [];
  const failed = failures.length;

  function open({ agentId }: AgentRuns) {
    showRun(agentId, undefined);
    showAgent(agentId, 'checks');
  }

  return (
    <>
      <PageHeader title="Conformance" detail={total ? plural(total, 'agent') : undefined}>
        <span role="status" className="mr-1 text-sm text-muted tabular-nums">
          {busy && `Checked ${fleet.done} of ${fleet.total}…`}
          {fleet?.outcome &&
            `Checked ${plural(fleet.outcome.checked, 'agent')}${failed ? `, and ${failed} could not be` : ''}.`}
        </span>
        {total > 0 && (
          <ExportMenu
            label="Export report"
            name="fleet-report"
            render={(format) => call('qa.report', { format })}
          />
        )}
        {busy ? (
          <Button icon={Square} onClick={() => cancelJob(fleet.jobId)}>
            Stop
          </Button>
        ) : (
          <Button variant="primary" icon={Play} disabled={total === 0} onClick={() => askToCheck(total)}>
            Check all…
          </Button>
        )}
      </PageHeader>
      {/* An agent with no card has no row below, and in a large fleet the others are pages away. */}
      {failed > 0 && (
        <section
          aria-label="Not checked"
          className="max-h-36 shrink-0 overflow-y-auto border-b bg-sunken px-4 py-2"
        >
          <h2 className="text-sm font-medium text-muted">Not checked</h2>
          <Capped items={failures} step={20}>
            {(failure) => <Unchecked {...failure} />}
          </Capped>
        </section>
      )}
      <PagedList
        label="Latest runs"
        {...{ paging, query }}
        rowHeight={48}
        rowClassName="border-b px-4 aria-selected:bg-accent-soft"
        isSelected={({ agentId }) => agentId === pickedId}
        onSelect={({ agentId }) => setPickedId(agentId)}
        onOpen={open}
        empty={
          <Empty
            icon={ShieldCheck}
            title="No agents yet"
            text="Add agents, and check them all against the specification here."
          />
        }
      >
        {(row) => <Row row={row} />}
      </PagedList>
    </>
  );
}
