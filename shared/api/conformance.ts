import { z } from 'zod';
import type { ConformanceRun, RuleInfo, RunSummary } from '../conformance';
import type { Problem } from '../problem';
import { reportFormats } from '../review';
import { agentId, jobId, type Page, paging, returns, rowId } from './contract';

export interface AgentRuns {
  agentId: string;
  name: string;
  latest?: RunSummary;
}

/** How a check of many agents went. `failures` are those on which no run could begin. */
export interface FleetCheck {
  checked: number;
  failures: { agentId: string; problem: Problem }[];
}

const prompt = z.string().max(100_000).optional();

const terms = {
  /** The user's consent to probes that may start work. */
  allowTasks: z.boolean().optional(),
  prompts: z.object({ usual: prompt, long: prompt, input: prompt }).optional(),
  timeoutSeconds: z.number().positive().max(86_400).optional(),
  jobId,
};

export const conformanceCalls = {
  /** The rows of the grid. */
  'conformance.rules': returns<readonly RuleInfo[]>()({}),
  /** Returns when the run has ended. Each cell is saved as it is decided, with a `checks` change. */
  'conformance.check': returns<RunSummary>()({
    agentId,
    ...terms,
    /** A value for each scheme, by its name. It is used for this run and not saved. */
    otherIdentity: z.record(z.string(), z.string()).optional(),
    rerunOf: rowId.optional(),
  }),
  /** With no `agentIds`, every agent that has a card. */
  'conformance.checkAll': returns<FleetCheck>()({ agentIds: z.array(agentId).optional(), ...terms }),
  /** Latest first. */
  'conformance.runs': returns<RunSummary[]>()({ agentId }),
  'conformance.run': returns<ConformanceRun>()({ runId: rowId }),
  'conformance.remove': returns()({ runId: rowId }),
  'conformance.overview': returns<Page<AgentRuns>>()(paging),
  'conformance.report': returns<string>()({ runId: rowId, format: z.enum(reportFormats) }),
};
