import { z } from 'zod';
import type { CardVersion } from '../card/model';
import type { Problem } from '../problem';
import { fleetFilters, fleetSorts, reportFormats } from '../review';
import type { AgentSummary } from './agents';
import { agentId, jobId, type Page, paging, returns, rowId } from './contract';

/** One version of an agent's card. */
export interface VersionSummary {
  cardId: number;
  /** Counted from 1, oldest first. */
  number: number;
  firstSeenAt: number;
  size: number;
}

export interface FleetRow extends AgentSummary {
  /** Absent for an endpoint with no card. */
  protocol?: CardVersion;
  /** Findings that are not waived. */
  errors: number;
  warnings: number;
  approved: boolean;
  /** Why the last refresh failed. */
  refreshFailure?: string;
}

/** How work on many agents went. A cancelled job tells of what it had done by then. */
export interface Batch {
  succeeded: number;
  /** Of those, how many brought a card that the workspace did not have. */
  changed: number;
  failures: { target: string; problem: Problem }[];
  cancelled: boolean;
}

const format = z.enum(reportFormats);
const namedCard = z.object({ label: z.string(), text: z.string() });

export const qaCalls = {
  /** Latest first. */
  'qa.versions': returns<Page<VersionSummary>>()({ agentId, ...paging }),
  /** The exact bytes of a version. */
  'qa.card': returns<{ cardId: number; number: number; base64: string }>()({ cardId: rowId }),
  /** With no `cardId`, the approval is withdrawn. */
  'qa.approve': returns()({ agentId, cardId: rowId.optional() }),
  /** With no `finding`, every finding of the rule is waived. */
  'qa.waive': returns()({
    agentId,
    rule: z.string(),
    finding: z.object({ pointer: z.string().optional(), message: z.string() }).optional(),
    reason: z.string().max(2000),
  }),
  'qa.unwaive': returns()({ agentId, waiverId: rowId }),
  /**
   * `key` is a public key or the URL of a key set, and is kept for the agent's later cards. A blank one
   * forgets the kept key, and uses the key set that the card names.
   */
  'qa.verify': returns()({ agentId, key: z.string(), jobId }),
  /** Of one agent, or of all. It makes no request. */
  'qa.report': returns<string>()({ agentId: agentId.optional(), format }),
  'qa.diffReport': returns<string>()({ before: namedCard, after: namedCard, format }),

  'fleet.list': returns<Page<FleetRow>>()({
    query: z.string(),
    filter: z.enum(fleetFilters),
    sort: z.enum(fleetSorts),
    descending: z.boolean(),
    ...paging,
  }),
  'fleet.importList': returns<Batch>()({ text: z.string(), jobId }),
  'fleet.importCards': returns<Batch>()({
    files: z.array(z.object({ name: z.string(), base64: z.string() })),
  }),
  /** Fetches every card that has an address. */
  'fleet.refresh': returns<Batch>()({ jobId }),
  /** The same, and then judges every card anew and checks its signature. */
  'fleet.validate': returns<Batch>()({ jobId }),
};
