import clsx from 'clsx';
import { ArrowDown, ArrowUp, SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { FleetRow } from '#shared/api/qa';
import { plural } from '#shared/format';
import type { FleetSort } from '#shared/review';
import { ReachabilityMark } from '../agents/reachability';
import { shortSource, sourceLabel } from '../agents/source';
import { useQuery } from '../api/query';
import { DriftBadge, StaleBadge } from '../card/badges';
import { showAgent } from '../shell/navigation';
import { Badge } from '../ui/badge';
import { PagedList, usePaging } from '../ui/paged-list';
import { Empty } from '../ui/states';
import { formatTime } from '../ui/time';
import { useFleetView } from './store';

function NameCell({ name, source, refreshFailure }: FleetRow) {
  return (
    <span className="min-w-0" title={refreshFailure ?? sourceLabel(source)}>
      <span className="block truncate text-base font-medium">{name}</span>
      <span className={clsx('block truncate text-xs', refreshFailure ? 'text-bad' : 'text-muted')}>
        {refreshFailure ?? shortSource(source)}
      </span>
    </span>
  );
}

function FindingsCell({ protocol, errors, warnings }: FleetRow) {
  if (errors + warnings === 0) return <span className="text-muted">{protocol && 'Clean'}</span>;
  return (
    <>
      {errors > 0 && <Badge tone="bad">{plural(errors, 'error')}</Badge>}
      {warnings > 0 && <Badge tone="warn">{plural(warnings, 'warning')}</Badge>}
    </>
  );
}

function DriftCell({ drift, approved }: FleetRow) {
  if (drift) return <DriftBadge drift={drift} />;
  return approved ? <Badge tone="ok">Approved</Badge> : <span className="text-muted">Not approved</span>;
}

function RefreshedCell(row: FleetRow) {
  return (
    <>
      <span className="truncate text-muted tabular-nums">{formatTime(row.refreshedAt)}</span>
      <StaleBadge agent={row} />
    </>
  );
}

const columns: { sort: FleetSort; title: string; width: string; Cell(row: FleetRow): ReactNode }[] = [
  { sort: 'name', title: 'Agent', width: 'max-w-2xl flex-1', Cell: NameCell },
  {
    sort: 'reachability',
    title: 'Last contact',
    width: 'w-35',
    Cell: (row) => <ReachabilityMark labelled agent={row} />,
  },
  {
    sort: 'protocol',
    title: 'Protocol',
    width: 'w-17 @max-3xl:hidden',
    Cell: ({ protocol }) => protocol ?? 'No card',
  },
  { sort: 'findings', title: 'Findings', width: 'w-38', Cell: FindingsCell },
  { sort: 'drift', title: 'Drift', width: 'w-27', Cell: DriftCell },
  { sort: 'refreshed', title: 'Last refresh', width: 'w-42 @max-4xl:hidden', Cell: RefreshedCell },
];

const cell = 'flex min-w-0 items-center gap-1';

function Headings() {
  const view = useFleetView();
  const Arrow = view.descending ? ArrowDown : ArrowUp;
  return (
    <div className="@container shrink-0 overflow-y-hidden border-b [scrollbar-gutter:stable]">
      <div className="flex h-7 gap-2.5 px-4 text-sm font-medium text-muted">
        {columns.map(({ sort, title, width }) => (
          <button
            key={sort}
            type="button"
            aria-label={`Sort by ${title.toLowerCase()}`}
            aria-pressed={view.sort === sort}
            className={clsx(cell, width, 'hover:text-fg aria-pressed:text-fg')}
            onClick={() =>
              useFleetView.setState({ sort, descending: view.sort === sort && !view.descending })
            }
          >
            {title} {view.sort === sort && <Arrow className="size-3" />}
          </button>
        ))}
      </div>
    </div>
  );
}

/** The arrow keys move the selection, and a click or Enter opens the agent. */
export function FleetTable() {
  const view = useFleetView();
  const paging = usePaging();
  const rows = useQuery('fleet.list', { ...view, ...paging.range }, ['agents']);
  const [selected, setSelected] = useState<FleetRow>();
  const open = (row: FleetRow) => showAgent(row.id, row.drift ? 'versions' : 'card');
  return (
    <div className="flex min-h-0 flex-1 flex-col *:[scrollbar-gutter:stable]">
      <Headings />
      <PagedList
        label="Fleet"
        paging={paging}
        query={rows}
        rowHeight={44}
        rowClassName="border-b px-4 text-sm aria-selected:bg-accent-soft"
        isSelected={({ id }) => id === selected?.id}
        onSelect={(row) => setSelected(row)}
        onOpen={open}
        empty={<Empty icon={SearchX} title="No agent matches" text="Try other words, or another filter." />}
      >
        {(row) =>
          columns.map(({ sort, width, Cell }) => (
            <span key={sort} className={clsx(cell, width)}>
              <Cell {...row} />
            </span>
          ))
        }
      </PagedList>
    </div>
  );
}
