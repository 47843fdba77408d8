import { ListChecks, RefreshCw, Table2 } from 'lucide-react';
import { plural } from '#shared/format';
import type { FleetFilter } from '#shared/review';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { ExportMenu } from '../card/export-menu';
import { Button } from '../ui/button';
import { Input } from '../ui/field';
import { PageHeader } from '../ui/page-header';
import { Empty } from '../ui/states';
import { Segmented } from '../ui/tabs';
import { report } from '../ui/toast';
import { FleetTable } from './fleet-table';
import { ImportMenu } from './import';
import { isBusy, refreshAll, useFleetView, useWork, validateAll } from './store';
import { WorkBar } from './work-bar';

const filters: { id: FleetFilter; title: string }[] = [
  { id: 'all', title: 'All' },
  { id: 'errors', title: 'Errors' },
  { id: 'drifted', title: 'Drifted' },
  { id: 'unapproved', title: 'Not approved' },
  { id: 'unreachable', title: 'Failing' },
  { id: 'stale', title: 'Stale' },
];

function Filters() {
  const { query, filter } = useFleetView();
  return (
    <div className="flex shrink-0 flex-wrap items-center gap-2 px-4 py-2">
      <Input
        type="search"
        aria-label="Filter the fleet"
        placeholder="Name, address, skill or tag"
        className="max-w-64"
        value={query}
        onChange={(event) => useFleetView.setState({ query: event.target.value })}
      />
      <Segmented
        label="Show"
        items={filters}
        value={filter}
        onChange={(id) => useFleetView.setState({ filter: id })}
      />
    </div>
  );
}

export function FleetPage() {
  const total = useQuery('agents.list', { offset: 0, limit: 1 }, ['agents']).data?.total;
  const busy = useWork(isBusy);
  const disabled = busy || !total;
  return (
    <>
      <PageHeader title="Fleet" detail={total ? plural(total, 'agent') : undefined}>
        {Boolean(total) && (
          <ExportMenu
            label="Export report"
            name="fleet-report"
            render={(format) => call('qa.report', { format })}
          />
        )}
        <ImportMenu disabled={busy} />
        <Button icon={RefreshCw} disabled={disabled} onClick={() => report(refreshAll())}>
          Refresh all
        </Button>
        <Button variant="primary" icon={ListChecks} disabled={disabled} onClick={() => report(validateAll())}>
          Validate all
        </Button>
      </PageHeader>
      <WorkBar />
      {total === 0 ? (
        <Empty
          icon={Table2}
          title="No agents yet"
          text="Import a list of URLs, a folder of cards or a Nacos registry to see them all in one table."
        />
      ) : (
        <>
          <Filters />
          <FleetTable />
        </>
      )}
    </>
  );
}
