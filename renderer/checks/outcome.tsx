import { Check, CircleX, Info, type LucideIcon, Minus, TriangleAlert } from 'lucide-react';
import type { Cell, CellChange, RunSummary } from '#shared/conformance';
import type { Tone } from '../ui/badge';
import { Badge } from '../ui/badge';

interface Look {
  label: string;
  Icon: LucideIcon;
  tone: Tone;
  colour: string;
}

/** A failure looks as grave as its gravest finding that is not waived. */
export function lookOf({ outcome, findings }: Cell): Look {
  if (outcome === 'pass') return { label: 'pass', Icon: Check, tone: 'ok', colour: 'text-ok' };
  if (outcome === 'skipped') return { label: 'skipped', Icon: Minus, tone: 'neutral', colour: 'text-muted' };
  const has = (level: string) => findings.some((finding) => finding.level === level && !finding.waived);
  if (has('error')) return { label: 'fail', Icon: CircleX, tone: 'bad', colour: 'bg-bad-soft text-bad' };
  if (has('warning'))
    return {
      label: 'fail, as a warning',
      Icon: TriangleAlert,
      tone: 'warn',
      colour: 'bg-warn-soft text-warn',
    };
  if (has('info')) return { label: 'fail, as advice', Icon: Info, tone: 'accent', colour: 'text-accent' };
  return { label: 'fail, waived', Icon: CircleX, tone: 'neutral', colour: 'text-muted' };
}

export function changeWords(change: CellChange, { outcome }: Cell): string {
  if (change === 'changed') return outcome === 'skipped' ? 'now skipped' : 'newly tested';
  return change === 'broke' ? 'newly failing' : 'fixed';
}

export function Counts({ run: { counts, state } }: { run: RunSummary }) {
  return (
    <span className="flex shrink-0 items-center gap-1 tabular-nums">
      {state === 'stopped' && <Badge tone="warn">Stopped early</Badge>}
      {counts.fail > 0 && <Badge tone="bad">{counts.fail} failed</Badge>}
      <Badge tone="ok">{counts.pass} passed</Badge>
      <Badge>{counts.skipped} skipped</Badge>
    </span>
  );
}

export function scopeOf({ allowTasks, rerunOf }: RunSummary): string {
  if (rerunOf) return 'failures again';
  return allowTasks ? 'with tasks' : 'reads only';
}
