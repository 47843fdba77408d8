import { ChevronDown, GitCompareArrows } from 'lucide-react';
import type { RunSummary } from '#shared/conformance';
import { call } from '../api/client';
import { Button } from '../ui/button';
import { confirm } from '../ui/dialog';
import { Menu, MenuItem, MenuSeparator } from '../ui/menu';
import { formatTime } from '../ui/time';
import { scopeOf } from './outcome';
import { showRun } from './store';

const titleOf = (run: RunSummary) => `${formatTime(run.startedAt)}, ${scopeOf(run)}`;

function RunItems({
  runs,
  checkedId,
  onPick,
}: {
  runs: RunSummary[];
  checkedId?: number;
  onPick(id: number): void;
}) {
  return runs.map((run) => (
    <MenuItem
      key={run.id}
      checked={run.id === checkedId}
      detail={`${run.counts.fail} failed`}
      onSelect={() => onPick(run.id)}
    >
      {titleOf(run)}
    </MenuItem>
  ));
}

export function RunMenu({ runs, shown }: { runs: RunSummary[]; shown: RunSummary }) {
  const askToDelete = () =>
    confirm({
      title: 'Delete this run?',
      description: 'Its exchanges stay in the traffic.',
      action: 'Delete',
      danger: true,
      onSubmit: () => call('conformance.remove', { runId: shown.id }),
    });
  const trigger = (
    <Button small variant="ghost" aria-label={`Shown: ${titleOf(shown)}`}>
      {titleOf(shown)} <ChevronDown />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <RunItems runs={runs} checkedId={shown.id} onPick={(id) => showRun(shown.agentId, id)} />
      <MenuSeparator />
      <MenuItem disabled={shown.state === 'running'} onSelect={askToDelete}>
        Delete this run…
      </MenuItem>
    </Menu>
  );
}

export function CompareMenu({
  runs,
  against,
  onPick,
}: {
  runs: RunSummary[];
  against?: RunSummary;
  onPick(id?: number): void;
}) {
  const trigger = (
    <Button small variant="ghost" icon={GitCompareArrows} disabled={runs.length === 0}>
      {against ? `Against ${formatTime(against.startedAt)}` : 'Compare'}
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <RunItems runs={runs} checkedId={against?.id} onPick={onPick} />
      <MenuSeparator />
      <MenuItem disabled={!against} onSelect={() => onPick(undefined)}>
        Stop comparing
      </MenuItem>
    </Menu>
  );
}
