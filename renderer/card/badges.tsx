import { create } from 'zustand';
import type { AgentSummary } from '#shared/api/agents';
import type { Impact } from '#shared/card/diff/change';
import { isStale } from '#shared/review';
import { Badge, type Tone } from '../ui/badge';

export const impactTones: Record<Impact, Tone> = {
  breaking: 'bad',
  security: 'warn',
  compatible: 'accent',
  cosmetic: 'neutral',
};

export function DriftBadge({ drift, short }: { drift: Impact; short?: boolean }) {
  return <Badge tone={impactTones[drift]}>{short ? 'Drift' : `Drift: ${drift}`}</Badge>;
}

/** A card goes stale while the window stands open, with no event to say so. */
const useNow = create(() => Date.now());
setInterval(() => useNow.setState(Date.now(), true), 60_000);

export function StaleBadge({ agent }: { agent: Pick<AgentSummary, 'source' | 'refreshedAt'> }) {
  const stale = useNow((now) => isStale(agent, now));
  if (!stale) return null;
  return (
    <span className="flex" title="The card was last read more than 24 hours ago.">
      <Badge>Stale</Badge>
    </span>
  );
}
