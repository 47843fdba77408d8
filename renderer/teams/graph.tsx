import clsx from 'clsx';
import { ArrowDown, Sparkles } from 'lucide-react';
import { Fragment } from 'react';
import type { Run, RunRecord } from '#shared/team';
import type { Tone } from '../ui/badge';
import { useWidth } from '../ui/width';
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

interface Layout extends Choosing {
  columns: GraphNode[][];
}

const isEnd = (column: GraphNode[]) => column[0]?.kind === 'end';

function Across({ columns, ...choosing }: Layout) {
  const height = Math.max(...columns.map(({ length }) => length)) * rowHeight;
  return (
    <div className="flex items-center justify-center p-4">
      {columns.map((column, index) => (
        <Fragment key={index}>
          {index > 0 && <Links from={columns[index - 1] ?? []} to={column} height={height} />}
          <div className={isEnd(column) ? 'shrink-0' : 'w-0 max-w-56 flex-5'}>
            {column.map((node, place) => (
              <div key={place} className="flex items-center" style={{ height: rowHeight }}>
                <Node node={node} {...choosing} />
              </div>
            ))}
          </div>
        </Fragment>
      ))}
    </div>
  );
}

function Downward({ columns, ...choosing }: Layout) {
  return (
    <div className="flex flex-col items-center p-3">
      {columns.map((column, index) => (
        <Fragment key={index}>
          {index > 0 && <ArrowDown className="my-0.5 text-muted" />}
          <div className="flex w-full flex-wrap justify-center gap-2">
            {column.map((node, place) => (
              <div key={place} className={clsx('flex', !isEnd(column) && 'w-40 max-w-56 grow')}>
                <Node node={node} {...choosing} />
              </div>
            ))}
          </div>
        </Fragment>
      ))}
    </div>
  );
}

/** The least that a column and its link need to be read, in pixels. */
const leastWidth = (column: GraphNode[]) => (isEnd(column) ? 110 : 190);

/** The team, lit by a run if there is one: from left to right where that fits, and else from the top down. */
export function Graph({ team, run, ...choosing }: { team: RunRecord['team']; run?: Run } & Choosing) {
  const columns = columnsOf(team, run);
  const [canvas, width] = useWidth<HTMLElement>();
  const fits = width >= columns.reduce((sum, column) => sum + leastWidth(column), 0);
  const Flow = fits ? Across : Downward;
  return (
    <section ref={canvas} aria-label="Graph" className="team-canvas shrink-0 rounded-lg border">
      <Flow columns={columns} {...choosing} />
    </section>
  );
}
