import { z } from 'zod';
import type { Message, Part, SendOptions, TaskState } from '../a2a/model';
import type { Endpoint } from '../a2a/protocol';
import type { Reply, ReplyPatch } from '../a2a/reply';
import type { Finding } from '../finding';
import type { Problem } from '../problem';
import { agentId, jobId, jsonObject, type Page, paging, returns, rowId } from './contract';

export interface Conversation {
  id: number;
  agentId: string;
  title: string;
  updatedAt: number;
  running: boolean;
}

/** How the call went. What became of the task is `reply.state`. */
export type TurnPhase =
  | 'running'
  /** The agent answered in full, though the task itself may have failed. */
  | 'done'
  /** The message never left, or the agent refused it. */
  | 'failed'
  /** It may have arrived, but the answer broke off: the task may have ended either way. */
  | 'unknown'
  /** The user stopped waiting, and the agent did not confirm a cancellation. */
  | 'stopped'
  /** The user said how it ended. */
  | 'settled';

export const followMode = z.enum(['subscribe', 'poll', 'push']);
export type FollowMode = z.infer<typeof followMode>;

/** The part of a turn that changes, apart from the reply. */
export interface TurnProgress {
  phase: TurnPhase;
  /** While it runs, and the send's own answer is over: how the task is being followed. */
  following?: FollowMode;
  settledAs?: TaskState;
  endedAt?: number;
  problem?: Problem;
  findings: Finding[];
  /** Its exchanges in order: the send, after any redirects, then such as a cancellation. */
  exchangeIds: number[];
  /** Grows by one with each `turn` event. */
  revision: number;
}

/** One message and the answer to it. A task that was begun elsewhere has a message with no parts. */
export interface Turn extends TurnProgress {
  id: number;
  conversationId: number;
  agentId: string;
  message: Message;
  options: SendOptions;
  endpoint: Endpoint;
  startedAt: number;
  reply: Reply;
}

/** Applies to the turn at the revision before it. Ignore an older one, and read the turn again on a gap. */
export interface TurnUpdate extends Omit<TurnProgress, 'exchangeIds'> {
  turnId: number;
  conversationId: number;
  patches: ReplyPatch[];
  /** `exchangeIds` from this index on. A task that is followed by push has an exchange for each chunk. */
  exchanges: { from: number; ids: number[] };
}

const text = z.string().optional();
const strings = z.array(z.string()).optional();
const partBase = { mediaType: text, metadata: jsonObject.optional() };

const part = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('text'), text: z.string(), ...partBase }),
  z.object({ kind: z.literal('file'), name: text, base64: text, url: text, ...partBase }),
  z.object({ kind: z.literal('data'), data: z.unknown(), ...partBase }),
]) satisfies z.ZodType<Part>;

export const pushConfig = z.object({
  id: text,
  url: z.string(),
  token: text,
  authentication: z.object({ scheme: z.string(), credentials: text }).optional(),
});

const options = z.object({
  stream: z.boolean().optional(),
  returnImmediately: z.boolean().optional(),
  acceptedOutputModes: strings,
  historyLength: z.int().min(0).optional(),
  pushConfig: pushConfig.optional(),
  metadata: jsonObject.optional(),
  targetAgentId: text,
}) satisfies z.ZodType<SendOptions>;

export const draft = z.object({
  parts: z.array(part).min(1),
  /** Both default to what continues the conversation. An empty string sends none. */
  taskId: text,
  contextId: text,
  referenceTaskIds: strings,
  /** URIs to activate. They go in the message and in the extensions header. */
  extensions: strings,
  metadata: jsonObject.optional(),
});
export type Draft = z.infer<typeof draft>;

export const chatCalls = {
  /** Latest first. */
  'chat.conversations': returns<Page<Conversation>>()({ agentId, ...paging }),
  /** The latest turns before `before`, oldest first, with how many earlier ones there are. */
  'chat.turns': returns<{ turns: Turn[]; earlier: number }>()({
    conversationId: rowId,
    before: rowId.optional(),
    limit: paging.limit,
  }),
  'chat.turn': returns<Turn>()({ turnId: rowId }),
  /** Returns at once, and the answer follows as `turn` events. With no conversation it starts one. */
  'chat.send': returns<Turn>()({
    agentId,
    conversationId: rowId.optional(),
    draft,
    options,
    /** Sends without waiting, and follows the task this way. */
    follow: followMode.optional(),
  }),
  /** Asks the agent to cancel the task, and stops listening. */
  'chat.stop': returns()({ turnId: rowId }),
  'chat.rename': returns()({ conversationId: rowId, title: z.string().trim().min(1) }),
  'chat.remove': returns()({ conversationId: rowId }),
  /** Fetches a file that the agent gave by URL, when the user asks for it. No credential goes with it. */
  'chat.fetchFile': returns<{ base64: string; mediaType?: string }>()({ agentId, url: z.string(), jobId }),
};
