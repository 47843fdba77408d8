import { CircleCheck } from 'lucide-react';
import { useState } from 'react';
import type { Agent } from '#shared/api/agents';
import { type Cell, type CellChange, type ConformanceRun, cellKey, changeOf } from '#shared/conformance';
import { groupBy } from '#shared/group';
import { useQuery } from '../api/query';
import { Toolbar } from '../ui/layout';
import { Split } from '../ui/split';
import { Empty, Pending } from '../ui/states';
import { Segmented } from '../ui/tabs';
import { CellView } from './cell-view';
import { Grid } from './grid';
import { Counts, changeWords } from './outcome';

type Filter = 'all' | 'failed' | 'changed';

const byKey = (cells: Cell[] = []) => new Map(cells.map((cell) => [cellKey(cell), cell]));

const changeOrder: CellChange[] = ['broke', 'fixed', 'changed'];

function changesText(cells: Cell[], changes: Map<string, CellChange>): string {
  const all = changeOrder.flatMap((change) =>
    cells.filter((cell) => changes.get(cellKey(cell)) === change).map((cell) => changeWords(change, cell)),
  );
  const counts = [...groupBy(all, (words) => words)].map(([words, alike]) => `${alike.length} ${words}`);
  return counts.join(', ') || 'No change';
}

interface Props {
  agent: Agent;
  run: ConformanceRun;
  /** The run to compare with. */
  earlier?: ConformanceRun;
}

export function RunView({ agent, run, earlier }: Props) {
  const rules = useQuery('conformance.rules', {});
  const [chosen, setFilter] = useState<Filter>('all');
  const [selected, setSelected] = useState<string>();
  if (!rules.data) return <Pending problem={rules.problem} />;

  const cells = byKey(run.cells);
  const before = byKey(earlier?.cells);
  const changes = new Map<string, CellChange>();
  for (const [key, cell] of earlier ? cells : []) {
    const change = changeOf(before.get(key), cell);
    if (change) changes.set(key, change);
  }
  const filter = chosen === 'changed' && !earlier ? 'all' : chosen;
  const matches = (cell: Cell) =>
    filter === 'failed' ? cell.outcome === 'fail' : changes.has(cellKey(cell));
  const shownIds = new Set(run.cells.filter(matches).map(({ rule }) => rule));
  const shown = rules.data.filter(({ id }) => filter === 'all' || shownIds.has(id));
  const filters: { id: Filter; title: string }[] = [
    { id: 'all', title: 'All' },
    { id: 'failed', title: 'Failed' },
    ...(earlier ? [{ id: 'changed', title: 'Changed' } as const] : []),
  ];
  const cell = cells.get(selected ?? '');
  const rule = rules.data.find(({ id }) => id === cell?.rule);

  const changed = earlier && changesText(run.cells, changes);
  const nothing = `No check ${filter === 'failed' ? 'failed' : 'changed'}${run.state === 'done' ? '' : ' so far'}`;

  const grid = (
    <>
      <Toolbar>
        <Segmented<Filter> label="Show" items={filters} value={filter} onChange={setFilter} />
        <span className="min-w-0 flex-1 truncate text-muted" title={changed}>
          {changed}
        </span>
        <span role="status" aria-busy={run.state === 'running'}>
          <Counts run={run} />
        </span>
      </Toolbar>
      {shown.length > 0 ? (
        <Grid rules={shown} columns={run.columns} {...{ cells, changes, selected }} onSelect={setSelected} />
      ) : (
        <Empty icon={CircleCheck} title={nothing} />
      )}
    </>
  );
  const detail = cell && rule && (
    <CellView
      key={`${run.id} ${selected}`}
      {...{ agent, rule, cell }}
      before={before.get(cellKey(cell))}
      onClose={() => setSelected(undefined)}
    />
  );
  return <Split id="checks" size="56%" first={grid} second={detail} />;
}
