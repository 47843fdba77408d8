import type { AgentSummary } from '#shared/api/agents';
import type { Impact } from '#shared/card/diff/change';
import { isStale } from '#shared/review';
import { Badge, type Tone } from '../ui/badge';
import { useMinute } from '../ui/time';

export const impactTones: Record<Impact, Tone> = {
  breaking: 'bad',
  security: 'warn',
  compatible: 'accent',
  cosmetic: 'neutral',
};

export function DriftBadge({ drift, short }: { drift: Impact; short?: boolean }) {
  return (
    <Badge tone={impactTones[drift]} title="The card has changed since it was approved.">
      {short ? 'Drift' : `Drift: ${drift}`}
    </Badge>
  );
}

export function StaleBadge({ agent }: { agent: Pick<AgentSummary, 'source' | 'refreshedAt'> }) {
  const stale = useMinute((now) => isStale(agent, now));
  if (!stale) return null;
  return <Badge title="The card was last read more than 24 hours ago.">Stale</Badge>;
}
