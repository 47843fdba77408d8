import type { Exchange } from '#shared/api/traffic';
import { formatBytes, formatDuration } from '#shared/format';
import { Facts } from '../ui/layout';
import { formatTime } from '../ui/time';

export function TimingView({ exchange }: { exchange: Exchange }) {
  const { connected, secured, firstByte, end } = exchange.timing;
  const marks = [
    { name: 'Connecting', to: connected },
    { name: 'TLS handshake', to: secured },
    { name: 'Waiting', to: firstByte },
    { name: firstByte === undefined ? 'Until it ended' : 'Receiving', to: end },
  ].flatMap(({ name, to }) => (to === undefined ? [] : [{ name, to }]));
  const total = Math.max(1, ...marks.map(({ to }) => to));

  const phases = marks.map(({ name, to }, index) => {
    const from = marks[index - 1]?.to ?? 0;
    const bar = (
      <span className="flex items-center gap-3">
        <span className="w-14 shrink-0 tabular-nums">{formatDuration(to - from)}</span>
        <span className="h-1.5 flex-1 overflow-hidden rounded-full bg-hover">
          <span
            className="block h-full min-w-0.5 rounded-full bg-primary"
            style={{ marginLeft: `${(from / total) * 100}%`, width: `${((to - from) / total) * 100}%` }}
          />
        </span>
      </span>
    );
    return [name, bar] as const;
  });

  return (
    <Facts
      rows={[
        ['Started', formatTime(exchange.startedAt)],
        ...phases,
        ['In all', end === undefined ? undefined : formatDuration(end)],
        ['Received', formatBytes(exchange.responseBytes)],
      ]}
    />
  );
}
