import type { Span } from '#shared/a2a/timeline';
import { formatDuration } from '#shared/format';
import { Elapsed, formatTime } from '../ui/time';
import { StateBadge } from './outcome';

/** With `live`, the last state is known to be going on still. */
export function Timeline({ spans, live }: { spans: Span[]; live: boolean }) {
  const total = spans.reduce((sum, { ms = 0 }) => sum + ms, 0) || 1;
  const start = spans[0]?.from ?? 0;
  return (
    <ol aria-label="Timeline" className="flex flex-col gap-1.5 text-sm tabular-nums">
      {spans.map(({ state, from, ms }, index) => (
        <li key={index} className="grid grid-cols-[6.5rem_auto_1fr_4.5rem] items-center gap-3">
          <span>
            <StateBadge state={state} />
          </span>
          <span className="text-muted">{formatTime(from)}</span>
          <span className="relative mr-1.5 h-1.5">
            <span
              className="absolute h-full min-w-1.5 rounded-full bg-accent"
              style={{ left: `${((from - start) / total) * 100}%`, width: `${((ms ?? 0) / total) * 100}%` }}
            />
          </span>
          <span className="text-right">
            {ms === undefined ? live && <Elapsed since={from} /> : formatDuration(ms)}
          </span>
        </li>
      ))}
    </ol>
  );
}
