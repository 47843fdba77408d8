import type { TaskState } from '#shared/a2a/model';
import type { TurnPhase } from '#shared/api/chat';
import { Badge, type Tone } from '../ui/badge';

const stateTones: Record<TaskState, Tone> = {
  submitted: 'accent',
  working: 'accent',
  'input-required': 'warn',
  'auth-required': 'warn',
  completed: 'ok',
  failed: 'bad',
  rejected: 'bad',
  canceled: 'neutral',
  unknown: 'neutral',
};

export function StateBadge({ state }: { state: TaskState }) {
  return <Badge tone={stateTones[state]}>{state}</Badge>;
}

/** The last state that was heard is no outcome, once the answer has broken off. */
export function Outcome({ phase, state }: { phase: TurnPhase; state?: TaskState }) {
  if (phase === 'failed') return <Badge tone="bad">call failed</Badge>;
  if (phase === 'unknown') return <Badge tone="warn">outcome unknown</Badge>;
  if (phase === 'stopped') return <Badge>stopped</Badge>;
  if (phase === 'settled') return <Badge>{state}, by hand</Badge>;
  if (!state) return <Badge>{phase === 'running' ? 'waiting' : 'no answer'}</Badge>;
  return <StateBadge state={state} />;
}
