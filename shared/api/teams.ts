import { z } from 'zod';
import type { Part } from '../a2a/model';
import type { Problem } from '../problem';
import type { Run, RunSummary } from '../team';
import { draft } from './chat';
import { agentId, type Page, paging, returns, rowId } from './contract';

const member = z.object({
  agentId,
  /** Goes before the member's input. Under a lead, it tells the model what the member is for. */
  instruction: z.string(),
  /** The mock behind a member of an example, which a run starts. */
  mockId: z.string().optional(),
});
export type Member = z.infer<typeof member>;

const lead = z.object({
  /** The base of an OpenAI-compatible API, or its `/chat/completions` address. */
  url: z.string(),
  model: z.string(),
  instruction: z.string(),
  /** How often the model may be asked in one run. */
  maxSteps: z.number(),
});
export type Lead = z.infer<typeof lead>;

const definition = z.object({
  name: z.string(),
  mode: z.enum(['chain', 'star', 'lead']),
  members: z.array(member),
  /** In a star: the last member merges what the others give. */
  merges: z.boolean().optional(),
  lead: lead.optional(),
  /** What it is asked, unless a run says otherwise. */
  request: z.string(),
});
export type TeamDefinition = z.infer<typeof definition>;

export interface Team extends TeamDefinition {
  id: string;
  /** The origin that the model's key was given for. The key itself stays in the keychain. */
  keyOrigin?: string;
}

export interface NamedMember extends Member {
  name: string;
  /** Why it cannot be called, as far as that is known with no request. */
  problem?: Problem;
}

export interface TeamView extends Team {
  members: NamedMember[];
}

const example = z.enum(['order', 'report']);
export type Example = z.infer<typeof example>;

const teamId = z.string();
const ofHop = { runId: rowId, hop: z.int().min(0) };

export const teamCalls = {
  'teams.list': returns<Team[]>()({}),
  'teams.get': returns<TeamView>()({ teamId }),
  /** With no `key` the saved one stays, and an empty one removes it. */
  'teams.save': returns<Team>()({ teamId: teamId.optional(), team: definition, key: z.string().optional() }),
  /** Its runs and its key go with it. The members and their conversations stay. */
  'teams.remove': returns()({ teamId }),
  /** Makes the example's mocks, agents and team, unless they are there already. */
  'teams.addExample': returns<Team>()({ example }),

  /** Returns once every member has been found usable. The run goes on, and changes the topic `teams`. */
  'teams.run': returns<Run>()({ teamId, parts: draft.shape.parts.optional() }),
  /** Latest first. */
  'teams.runs': returns<Page<RunSummary>>()({ teamId, ...paging }),
  'teams.getRun': returns<Run>()({ runId: rowId }),
  /** Empty until the run has completed. */
  'teams.result': returns<Part[]>()({ runId: rowId }),
  /** Answers a member that waits for input. */
  'teams.answer': returns()({ ...ofHop, parts: draft.shape.parts }),
  /** Sends a hop again, in a new conversation. */
  'teams.retry': returns()({ ...ofHop }),
  /** Asks the member what became of a hop whose outcome is unknown, and sends nothing again. */
  'teams.rejoin': returns()({ ...ofHop }),
  /** Goes on with whatever has not been sent yet. */
  'teams.continue': returns()({ runId: rowId }),
  'teams.cancel': returns()({ runId: rowId }),
  'teams.removeRun': returns()({ runId: rowId }),
};
