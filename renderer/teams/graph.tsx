import clsx from 'clsx';
import { Sparkles } from 'lucide-react';
import { Fragment } from 'react';
import type { Run, RunRecord } from '#shared/team';
import type { Tone } from '../ui/badge';
import { columnsOf, type GraphNode } from './graph-model';
import { inkOf, type Light, LightIcon, lights } from './look';
import './graph.css';

const rowHeight = 64;

const frames: Record<Tone, string> = {
  neutral: 'border-edge',
  accent: 'border-accent ring-4 ring-accent/15',
  ok: 'border-ok/50',
  warn: 'border-warn ring-4 ring-warn/15',
  bad: 'border-bad ring-4 ring-bad/10',
};

/** A link takes the light of the node that it serves. A task that failed got there over a sound one. */
function lightOfLink(from: GraphNode, to: GraphNode): Light {
  if (from.light === 'idle') return 'idle';
  if (to.kind === 'lead' && from.name === 'Result') return from.light;
  if (to.kind === 'lead' && to.light !== 'idle') return 'completed';
  return to.light === 'failed' || to.light === 'waiting' ? 'completed' : to.light;
}

function Links({ from, to, height }: { from: GraphNode[]; to: GraphNode[]; height: number }) {
  const middleOf = (column: GraphNode[], index: number) =>
    height / 2 + (index - (column.length - 1) / 2) * rowHeight;
  return (
    <svg
      aria-hidden
      viewBox={`0 0 100 ${height}`}
      preserveAspectRatio="none"
      height={height}
      className="w-0 max-w-24 min-w-7 flex-1"
    >
      {from.flatMap((source, a) =>
        to.map((target, b) => {
          const light = lightOfLink(source, target);
          const [start, end] = [middleOf(from, a), middleOf(to, b)];
          return (
            <path
              key={`${a} ${b}`}
              d={`M0 ${start} C55 ${start} 45 ${end} 100 ${end}`}
              fill="none"
              stroke="currentColor"
              strokeWidth={1.5}
              strokeDasharray={light === 'call-failed' || light === 'unknown' ? '2 4' : undefined}
              vectorEffect="non-scaling-stroke"
              className={clsx(
                light === 'idle' ? 'text-edge' : inkOf(light),
                light === 'running' && 'team-flow',
              )}
            />
          );
        }),
      )}
    </svg>
  );
}

interface Choosing {
  selected?: string;
  onSelect?(row: string): void;
}

function Node({
  node: { kind, name, light, detail, row },
  selected,
  onSelect,
}: { node: GraphNode } & Choosing) {
  const frame = clsx(
    'w-full border bg-raised shadow-xs transition-[border-color,box-shadow]',
    frames[lights[light].tone],
  );
  if (kind === 'end')
    return (
      <span className={clsx(frame, 'rounded-full px-3 py-1 text-center text-sm text-muted')}>{name}</span>
    );
  return (
    <button
      type="button"
      title={name}
      disabled={!row}
      aria-expanded={row ? row === selected : undefined}
      className={clsx(
        frame,
        'flex items-center gap-2.5 rounded-lg px-3 py-1.5 text-left aria-expanded:bg-accent-soft',
      )}
      onClick={() => row && onSelect?.(row)}
    >
      {kind === 'lead' && light === 'idle' ? (
        <Sparkles className="text-accent" />
      ) : (
        <LightIcon light={light} />
      )}
      <span className="min-w-0">
        <span className="block truncate font-medium">{name}</span>
        <span className="block truncate text-xs text-muted">{detail}</span>
      </span>
    </button>
  );
}

/** The team from left to right, lit by a run if there is one. */
export function Graph({ team, run, ...choosing }: { team: RunRecord['team']; run?: Run } & Choosing) {
  const columns = columnsOf(team, run);
  const height = Math.max(...columns.map(({ length }) => length)) * rowHeight;
  return (
    <section
      aria-label="Graph"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls.
      tabIndex={0}
      className="team-canvas shrink-0 overflow-x-auto rounded-lg border"
    >
      <div className="flex min-w-min items-center justify-center p-4">
        {columns.map((column, index) => (
          <Fragment key={index}>
            {index > 0 && <Links from={columns[index - 1] ?? []} to={column} height={height} />}
            <div className={column[0]?.kind === 'end' ? 'shrink-0' : 'w-0 max-w-56 min-w-40 flex-4'}>
              {column.map((node, place) => (
                <div key={place} className="flex items-center" style={{ height: rowHeight }}>
                  <Node node={node} {...choosing} />
                </div>
              ))}
            </div>
          </Fragment>
        ))}
      </div>
    </section>
  );
}
