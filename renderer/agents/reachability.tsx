import clsx from 'clsx';
import type { AgentSummary, Reachability } from '#shared/api/agents';
import { formatAge, formatTime, useMinute } from '../ui/time';

/** Each has a shape of its own, so that colour is not the only sign. */
const looks: Record<Reachability, { outcome: string; shape: string }> = {
  reachable: { outcome: 'Reached', shape: 'rounded-full bg-ok' },
  failing: { outcome: 'Failed', shape: 'rotate-45 bg-warn' },
  unreachable: { outcome: 'Unreachable', shape: 'rounded-xs bg-bad' },
  unknown: { outcome: 'Not contacted', shape: 'rounded-full border border-muted' },
};

interface Props {
  agent: Pick<AgentSummary, 'reachability' | 'contactedAt'>;
  labelled?: boolean;
}

/** How the last contact went, and when. Nothing is known of the present. */
export function ReachabilityMark({ agent: { reachability, contactedAt }, labelled }: Props) {
  const { outcome, shape } = looks[reachability];
  const age = useMinute((now) => formatAge(now - contactedAt));
  const isKnown = reachability !== 'unknown';
  return (
    <span
      title={isKnown ? `${outcome} at the last contact, ${formatTime(contactedAt)}` : outcome}
      className="flex shrink-0 items-center gap-1.5 text-sm text-muted"
    >
      <span className={clsx('size-1.75', shape)} />
      <span className={labelled ? undefined : 'sr-only'}>{isKnown ? `${outcome} ${age}` : outcome}</span>
    </span>
  );
}
