import type { AgentEvent } from './a2a/model';
import type { Faults } from './api/mocks';

/** What a mock takes as the key, token or password of any scheme. It is public, and guards nothing. */
export const mockCredential = 'mock-credential';

export function hasFaults(faults: Faults): boolean {
  return Object.values(faults).some(Boolean);
}

/** One thing that the agent said, `at` so many milliseconds after the message. */
export type Step = Exclude<AgentEvent, { kind: 'task' }> & { at: number };

export interface RecordedTurn {
  /** The text of the user's message. */
  input: string;
  /** It answered a question of the turn before. */
  continues: boolean;
  steps: Step[];
}
