import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { Aspect } from '#shared/a2a/compare';
import { protocolLabel } from '#shared/a2a/protocol';
import { answerOf } from '#shared/a2a/reply';
import type { Comparison } from '#shared/api/tasks';
import { formatDuration } from '#shared/format';
import { Parts } from '../chat/parts';
import { openTurn } from '../chat/store';
import { Outcome } from '../tasks/outcome';
import { Badge, Badges } from '../ui/badge';
import { Capped } from '../ui/capped';

type Row = Comparison['rows'][number];

const duration = (ms: number | undefined) => (ms === undefined ? '–' : formatDuration(ms));

function OutcomeCell({ turn: { phase, reply, problem } }: Row) {
  return (
    <>
      <Outcome phase={phase} state={reply.state} />
      {problem && <p className="text-sm">{problem.message}</p>}
      <p className="text-sm text-muted empty:hidden">
        {reply.timeline.map(({ state }) => state).join(' → ')}
      </p>
    </>
  );
}

function TimeCell({ firstByteMs, totalMs }: Row) {
  return (
    <p className="tabular-nums">
      {duration(totalMs)}
      <span className="block text-sm text-muted">first byte {duration(firstByteMs)}</span>
    </p>
  );
}

function FindingsCell({ turn: { findings } }: Row) {
  if (findings.length === 0) return <span className="text-muted">None</span>;
  return <Badges names={findings.map(({ rule }) => rule)} />;
}

function AnswerCell({ turn: { agentId, reply } }: Row) {
  return (
    <Capped items={answerOf(reply)}>
      {({ parts }) => <Parts verbatim agentId={agentId} parts={parts} />}
    </Capped>
  );
}

const columns: { title: string; aspect?: Aspect; Cell(row: Row): ReactNode }[] = [
  { title: 'Outcome', aspect: 'outcome', Cell: OutcomeCell },
  { title: 'Time', Cell: TimeCell },
  { title: 'Findings', aspect: 'findings', Cell: FindingsCell },
  { title: 'Answer', aspect: 'answer', Cell: AnswerCell },
];

/** In a narrow window the answer takes a line of its own, under the three short columns. */
const rowLayout =
  'grid grid-cols-[8.25rem_minmax(0,2fr)_7.5rem_minmax(0,1fr)] border-b @4xl:grid-cols-[8.25rem_20%_7.5rem_16%_minmax(0,1fr)]';
const answerLayout = '@max-4xl:col-span-3 @max-4xl:col-start-2 @max-4xl:pt-0';

/** A row for each interface, so that any number of them fits the width. */
export function ComparisonTable({ rows }: { rows: Row[] }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls.
    <section aria-label="Comparison" tabIndex={0} className="@container min-h-0 flex-1 overflow-y-auto">
      <table className="w-full max-w-7xl table-fixed text-left">
        <thead>
          <tr className={clsx(rowLayout, 'text-sm text-muted *:py-1.5 *:font-medium')}>
            <th scope="col" className="pl-4">
              Interface
            </th>
            {columns.map(({ title, aspect }) => (
              <th key={title} scope="col" className={clsx('px-2', aspect === 'answer' && '@max-4xl:sr-only')}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.turn.id} className={rowLayout}>
              <th scope="row" className="py-2 pl-4 font-medium">
                <button
                  type="button"
                  className="link text-left"
                  title={`${row.turn.endpoint.url}: show its traffic`}
                  onClick={() => openTurn(row.turn)}
                >
                  {protocolLabel(row.turn.endpoint)}
                </button>
              </th>
              {columns.map(({ title, aspect, Cell }) => {
                const differs = aspect !== undefined && row.differs.includes(aspect);
                return (
                  <td
                    key={title}
                    className={clsx(
                      'p-2 wrap-anywhere',
                      aspect === 'answer' && answerLayout,
                      differs && 'bg-warn-soft',
                    )}
                  >
                    <div className="flex flex-col items-start gap-1 *:max-w-full">
                      <Cell {...row} />
                      {differs && <Badge tone="warn">differs</Badge>}
                    </div>
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
