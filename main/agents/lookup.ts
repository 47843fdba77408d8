import type { Secret } from '#main/auth/vault';
import type { CardDocument } from '#main/discovery/card-document';
import type { CardFetch } from '#main/workspace/agent-store';
import type { AgentSettings, AgentSource, Attempt, Reachability } from '#shared/api/agents';
import { Failure, type Problem } from '#shared/problem';

/** An agent that has been found, with all that saving it takes. */
export interface Arrival {
  source: AgentSource;
  document?: CardDocument;
  fetch?: CardFetch;
  /** Merged into the saved ones. */
  settings?: AgentSettings;
  secrets?: Secret[];
  attempts?: Attempt[];
  /** For a source that knows better than "its card was read". */
  reachability?: Reachability;
}

/** With both an arrival and a problem, the document is unreadable or is another agent's card. */
export interface Lookup {
  attempts: Attempt[];
  arrival?: Arrival;
  problem?: Problem;
}

/** For a caller that can do nothing without a good card. */
export function arrivalOf({ arrival, problem }: Lookup): Arrival {
  if (arrival && !problem) return arrival;
  throw new Failure(problem ?? { code: 'no-card', message: 'No card was found.' });
}
