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
import { Capped } from '../ui/layout';

type Row = Comparison['rows'][number];

const duration = (ms: number | undefined) => (ms === undefined ? '–' : formatDuration(ms));

const lines: { title: string; aspect?: Aspect; show(row: Row): ReactNode }[] = [
  {
    title: 'Outcome',
    aspect: 'outcome',
    show: ({ turn: { phase, reply, problem } }) => (
      <>
        <Outcome phase={phase} state={reply.state} />
        {problem && <p className="text-sm">{problem.message}</p>}
      </>
    ),
  },
  {
    title: 'States',
    show: ({ turn }) => (
      <span className="text-sm text-muted">
        {turn.reply.timeline.map(({ state }) => state).join(' → ') || '–'}
      </span>
    ),
  },
  { title: 'First byte', show: ({ firstByteMs }) => duration(firstByteMs) },
  { title: 'Total', show: ({ totalMs }) => duration(totalMs) },
  {
    title: 'Findings',
    aspect: 'findings',
    show: ({ turn: { findings } }) =>
      findings.length > 0 ? (
        <Badges names={findings.map(({ rule }) => rule)} />
      ) : (
        <span className="text-muted">None</span>
      ),
  },
  {
    title: 'Answer',
    aspect: 'answer',
    show: ({ turn: { agentId, reply } }) => (
      <Capped items={answerOf(reply)}>
        {({ parts }) => <Parts verbatim agentId={agentId} parts={parts} />}
      </Capped>
    ),
  },
];

export function ComparisonTable({ rows }: { rows: Row[] }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls.
    <section aria-label="Comparison" tabIndex={0} className="min-h-0 flex-1 overflow-auto">
      <table className="w-full table-fixed text-left" style={{ minWidth: `${6 + rows.length * 9.5}rem` }}>
        <thead>
          <tr className="border-b">
            <td className="w-24" />
            {rows.map(({ turn }) => (
              <th key={turn.id} scope="col" className="border-l px-3 py-2 font-medium">
                <button
                  type="button"
                  className="link"
                  title={`${turn.endpoint.url}: show its traffic`}
                  onClick={() => openTurn(turn)}
                >
                  {protocolLabel(turn.endpoint)}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lines.map(({ title, aspect, show }) => (
            <tr key={title} className="border-b align-top">
              <th scope="row" className="py-2 pl-4 font-normal text-muted">
                {title}
              </th>
              {rows.map((row) => {
                const differs = aspect !== undefined && row.differs.includes(aspect);
                return (
                  <td
                    key={row.turn.id}
                    className={clsx('border-l px-3 py-2 wrap-anywhere', differs && 'bg-warn-soft')}
                  >
                    <div className="flex flex-col items-start gap-1.5 *:max-w-full">
                      {show(row)}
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
