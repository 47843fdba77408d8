import clsx from 'clsx';
import type { ReactNode } from 'react';
import { excerpt, formatDuration, plural } from '#shared/format';
import { hopLabels, nameOf, type Run, type Step } from '#shared/team';
import { Badge } from '../ui/badge';
import { ProblemView } from '../ui/problem';
import { useNow } from '../ui/time';
import { hopRow, stepRow } from './graph-model';
import { ExchangeButton, HopDetail, Labelled, needsUser } from './hop-detail';
import { inkOf, type Light, LightIcon, lightOfStep } from './look';

interface Row {
  id: string;
  name: string;
  light: Light;
  outcome: string;
  /** Something that is amiss, though the run went on. */
  flag?: string;
  startedAt: number;
  endedAt?: number;
  /** It shows its detail unasked. */
  isUrgent?: boolean;
  detail: ReactNode;
}

function StepDetail({ step: { text, calls, problem, exchangeId } }: { step: Step }) {
  if (problem) return <ProblemView problem={problem} />;
  return (
    <>
      {text && (
        <Labelled label="Said">
          <p className="prose-lines wrap-anywhere whitespace-pre-wrap">{text}</p>
        </Labelled>
      )}
      {calls.map((call, index) => (
        <Labelled key={index} label={call.refusal ? 'Refused' : 'Called'}>
          <p className="wire leading-5 wrap-anywhere">{excerpt(`${call.name} ${call.arguments}`, 600)}</p>
          {call.refusal && <p className="-mt-1.5 text-sm wrap-anywhere text-warn">{call.refusal}</p>}
        </Labelled>
      ))}
      <div className="flex">
        <ExchangeButton exchangeId={exchangeId} />
      </div>
    </>
  );
}

function rowOfStep(step: Step, index: number): Row {
  const light = lightOfStep(step);
  const refused = step.calls.filter(({ refusal }) => refusal).length;
  const answered = step.isOutdated ? 'earlier answer' : 'answered';
  const decision = step.calls.length > 0 ? plural(step.calls.length, 'tool call') : answered;
  return {
    ...step,
    id: stepRow(index),
    name: 'Lead',
    light,
    outcome: light === 'completed' ? decision : hopLabels[light],
    flag: refused > 0 ? `${refused} refused` : undefined,
    detail: <StepDetail step={step} />,
  };
}

function rowsOf(run: Run): Row[] {
  const hops = run.hops.map((hop, index) => ({
    ...hop,
    id: hopRow(index),
    name: nameOf(run, hop),
    light: hop.state,
    outcome: hopLabels[hop.state],
    flag: hop.findings > 0 ? plural(hop.findings, 'finding') : undefined,
    isUrgent: needsUser(run, hop),
    detail: <HopDetail run={run} hop={hop} />,
  }));
  return [...run.steps.map(rowOfStep), ...hops].sort((a, b) => a.startedAt - b.startedAt);
}

interface Props {
  run: Run;
  selected?: string;
  onSelect(row: string | undefined): void;
}

/** Every hop and every step of the lead, on one time axis. */
export function Timeline({ run, selected, onSelect }: Props) {
  const now = useNow(run.state === 'running' ? 100 : undefined);
  const rows = rowsOf(run);
  const endOf = ({ light, startedAt, endedAt = startedAt }: Row) =>
    light === 'running' ? Math.max(now, startedAt) : endedAt;
  const span = Math.max(...rows.map(endOf), run.startedAt + 1) - run.startedAt;
  const share = (ms: number) => `${(ms / span) * 100}%`;

  return (
    <ol aria-label="Timeline" className="divide-y overflow-hidden rounded-lg border empty:hidden">
      {rows.map((row) => {
        const isOpen = row.id === selected || Boolean(row.isUrgent);
        const ms = endOf(row) - row.startedAt;
        return (
          <li key={row.id}>
            <button
              type="button"
              id={row.id}
              aria-expanded={isOpen}
              className="grid h-8 w-full scroll-mb-48 grid-cols-[auto_minmax(0,14rem)_7rem_minmax(2rem,1fr)_4.5rem] items-center gap-2.5 px-3 text-left hover:bg-hover"
              onClick={() => onSelect(row.id === selected ? undefined : row.id)}
            >
              <LightIcon light={row.light} />
              <span className="flex items-center gap-2">
                <span title={row.name} className="truncate font-medium">
                  {row.name}
                </span>
                {row.flag && <Badge tone="warn">{row.flag}</Badge>}
              </span>
              <span className="truncate text-sm text-muted">{row.outcome}</span>
              <span className="flex h-1.5 rounded-full bg-hover">
                <span style={{ width: share(row.startedAt - run.startedAt) }} />
                <span
                  className={clsx('min-w-1.5 rounded-full bg-current opacity-70', inkOf(row.light))}
                  style={{ width: share(ms) }}
                />
              </span>
              <span className="text-right text-sm whitespace-nowrap text-muted tabular-nums">
                {ms > 0 && formatDuration(ms)}
              </span>
            </button>
            {isOpen && (
              <div className="flex flex-col gap-2.5 border-t bg-sunken py-3 pr-3 pl-9">{row.detail}</div>
            )}
          </li>
        );
      })}
    </ol>
  );
}
