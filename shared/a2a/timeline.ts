import type { TaskState } from './model';
import type { StateChange } from './reply';

export interface Span {
  state: TaskState;
  /** Milliseconds since the epoch. */
  from: number;
  /** Absent for the state that the task is in. */
  ms?: number;
}

/**
 * How long each state lasted. A change may be heard of long after it happened, so the agent's clock is used
 * where it dates every change in order, and ours otherwise. The two are never mixed.
 */
export function spansOf(changes: StateChange[]): Span[] {
  const distinct = changes.filter(({ state }, index) => state !== changes[index - 1]?.state);
  const stamps = distinct.map(({ timestamp = '' }) => Date.parse(timestamp));
  const isDated = stamps.every((stamp, index) => stamp >= (stamps[index - 1] ?? 0));
  const times = isDated ? stamps : distinct.map(({ at }) => at);
  return distinct.map(({ state, at }, index) => {
    const from = times[index] ?? at;
    const until = times[index + 1];
    return { state, from, ms: until === undefined ? undefined : Math.max(until - from, 0) };
  });
}
