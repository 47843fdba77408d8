import clsx from 'clsx';
import { X } from 'lucide-react';
import { useState } from 'react';
import type { Agent } from '#shared/api/agents';
import type { Cell, RuleInfo } from '#shared/conformance';
import { useQuery } from '../api/query';
import { WaiverButton } from '../card/waiver';
import { ExchangeView } from '../traffic/exchange-view';
import { ExchangeStatus } from '../traffic/status';
import { Badge } from '../ui/badge';
import { IconButton } from '../ui/button';
import { Capped } from '../ui/capped';
import { Findings } from '../ui/findings';
import { InspectContext, type WireRef } from '../ui/inspect';
import { Toolbar } from '../ui/layout';
import { Split } from '../ui/split';
import { lookOf } from './outcome';

function ExchangeButton({
  cell,
  exchangeId,
  shown,
  onShow,
}: {
  cell: Cell;
  exchangeId: number;
  shown: boolean;
  onShow(): void;
}) {
  const { data, problem } = useQuery('traffic.get', { exchangeId }, ['traffic']);
  const isAtFault = cell.outcome === 'fail' && cell.findings.some((each) => each.exchangeId === exchangeId);
  const { Icon, colour } = lookOf(cell);
  const label = cell.tried?.[exchangeId] ?? data?.purpose.label;
  return (
    <button
      type="button"
      aria-pressed={shown}
      className="flex h-6 max-w-full items-center gap-1.5 rounded-md border px-1.5 text-sm hover:bg-hover aria-pressed:border-accent"
      onClick={onShow}
    >
      {isAtFault && <Icon role="img" aria-label="At fault" className={clsx('rounded-full', colour)} />}
      <span className="truncate">{problem ? 'Pruned' : (label ?? '…')}</span>
      {data && <ExchangeStatus neutral exchange={data} />}
    </button>
  );
}

/** Text with `code` marked as it is in the catalogue. */
function Summary({ text }: { text: string }) {
  return text.split('`').map((piece, index) => (
    <span key={index} className={index % 2 ? 'wire' : undefined}>
      {piece}
    </span>
  ));
}

interface Props {
  agent: Agent;
  rule: RuleInfo;
  cell: Cell;
  /** In the run that is compared with. */
  before?: Cell;
  onClose(): void;
}

/** One cell: its verdict, and the exchanges that prove it. */
export function CellView({ agent, rule, cell, before, onClose }: Props) {
  const { findings, exchangeIds, reason, outcome } = cell;
  const proof = findings.find(({ exchangeId }) => exchangeId);
  const [exchangeId] = exchangeIds;
  const [at, setAt] = useState<WireRef | undefined>(
    exchangeId ? { exchangeId, frame: proof?.frame, pointer: proof?.pointer } : undefined,
  );
  const { label, tone } = lookOf(cell);
  const verdict = (
    <section
      aria-label="Verdict"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls.
      tabIndex={0}
      className="flex min-h-0 flex-1 flex-col gap-2.5 overflow-y-auto p-3"
    >
      <p className="text-muted">
        <Summary text={rule.summary} /> <span className="text-sm">{rule.spec}</span>
      </p>
      {outcome !== 'fail' && reason && (
        <p className="wrap-anywhere">
          <b className="font-medium">{outcome === 'pass' ? 'Not tried:' : 'Skipped:'}</b> {reason}
        </p>
      )}
      {before && before.outcome !== outcome && (
        <p className="wrap-anywhere">
          <b className="font-medium">Before:</b> {lookOf(before).label}. {before.reason}
        </p>
      )}
      <InspectContext value={setAt}>
        <Findings
          findings={findings}
          action={(finding) => <WaiverButton agent={agent} finding={finding} />}
        />
      </InspectContext>
      <div className="flex flex-wrap gap-1">
        <Capped items={exchangeIds} step={20}>
          {(id) => (
            <ExchangeButton
              cell={cell}
              exchangeId={id}
              shown={id === at?.exchangeId}
              onShow={() => setAt({ exchangeId: id })}
            />
          )}
        </Capped>
      </div>
    </section>
  );
  return (
    <aside aria-label="Check" className="flex min-h-0 flex-1 flex-col">
      <Toolbar>
        <h2 className="min-w-0 flex-1 truncate font-medium">
          {rule.id} <span className="font-normal text-muted">on {cell.column}</span>
        </h2>
        <Badge tone={tone}>{label}</Badge>
        <IconButton small label="Close" icon={X} onClick={onClose} />
      </Toolbar>
      <Split id="check-proof" vertical size="42%" first={verdict} second={at && <ExchangeView at={at} />} />
    </aside>
  );
}
