import clsx from 'clsx';
import type { Reachability } from '#shared/api/agents';

/** Each has a shape of its own, so that colour is not the only sign. */
const looks: Record<Reachability, { label: string; shape: string }> = {
  reachable: { label: 'Reachable', shape: 'rounded-full bg-ok' },
  failing: { label: 'Failing', shape: 'rotate-45 bg-warn' },
  unreachable: { label: 'Unreachable', shape: 'rounded-xs bg-bad' },
  unknown: { label: 'Not contacted', shape: 'rounded-full border border-muted' },
};

export function ReachabilityMark({
  reachability,
  labelled,
}: {
  reachability: Reachability;
  labelled?: boolean;
}) {
  const { label, shape } = looks[reachability];
  return (
    <span
      title={reachability === 'unknown' ? label : `${label} when last contacted`}
      className="flex shrink-0 items-center gap-1.5 text-sm text-muted"
    >
      <span className={clsx('size-1.75', shape)} />
      <span className={labelled ? undefined : 'sr-only'}>{label}</span>
    </span>
  );
}
