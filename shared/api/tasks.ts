import { z } from 'zod';
import type { Aspect } from '../a2a/compare';
import { type PushConfig, type Task, type TaskState, taskStates } from '../a2a/model';
import type { TaskPage } from '../a2a/results';
import type { Span } from '../a2a/timeline';
import type { Finding } from '../finding';
import { followMode, pushConfig, type Turn, type TurnPhase } from './chat';
import { agentId, jobId, type Page, paging, returns, rowId } from './contract';

/** A task as this workspace knows it: by the latest turn in which it went on. */
export interface TaskEntry {
  turnId: number;
  conversationId: number;
  agentId: string;
  /** Absent when no id ever arrived. */
  taskId?: string;
  state?: TaskState;
  phase: TurnPhase;
  /** The start of the turn's message. */
  title: string;
  startedAt: number;
}

/** What an agent answered, with the bytes behind it. */
export type Answered<Value> = Value & { findings: Finding[]; exchangeId?: number };

export interface ReceiverStatus {
  /** Where it listens, as `host:port`. */
  address: string;
  /** What agents are told to call. */
  url: string;
}

/** `late` is a good delivery for a task that nothing follows any more. */
export type DeliveryVerdict = 'accepted' | 'repeat' | 'late' | 'refused';

export interface Delivery {
  at: number;
  verdict: DeliveryVerdict;
  /** What it held, or why it was refused. */
  summary: string;
  exchangeId: number;
}

export interface Comparison {
  conversationId: number;
  rows: { turn: Turn; firstByteMs?: number; totalMs?: number; differs: Aspect[] }[];
}

const taskId = z.string().trim().min(1);
const configId = z.string().trim().min(1);

const filter = z.object({
  contextId: z.string().optional(),
  state: z.enum(taskStates).optional(),
  statusTimestampAfter: z.string().optional(),
  pageSize: z.int().min(1).max(100).optional(),
  pageToken: z.string().optional(),
  historyLength: z.int().min(0).optional(),
  includeArtifacts: z.boolean().optional(),
});

export const taskCalls = {
  /** From the workspace, latest first. Follows the topic `tasks`. */
  'tasks.known': returns<Page<TaskEntry>>()({
    agentId: agentId.optional(),
    unfinished: z.boolean(),
    ...paging,
  }),
  /** How many turns have an outcome that only their agent, or the user, can give. */
  'tasks.unknownCount': returns<number>()({}),
  /** Over all the turns of the task, up to this one. */
  'tasks.timeline': returns<Span[]>()({ turnId: rowId }),
  /** Returns at once, and the answer follows as `turn` events. With no `by` it asks once. */
  'tasks.follow': returns()({ turnId: rowId, by: followMode.optional() }),
  /** Stops following, and leaves the task to the agent. */
  'tasks.leave': returns()({ turnId: rowId }),
  /** Rejoins this turn, or every turn whose outcome is unknown. No message is sent again. */
  'tasks.recover': returns()({ turnId: rowId.optional() }),
  'tasks.settle': returns()({
    turnId: rowId,
    outcome: z.enum(['completed', 'failed', 'canceled', 'unsent']),
  }),
  /** Follows a task by its id. One that was begun elsewhere gets a turn in this workspace. */
  'tasks.adopt': returns<Turn>()({ agentId, taskId, by: followMode }),

  'tasks.get': returns<Answered<{ task: Task }>>()({
    agentId,
    taskId,
    historyLength: z.int().min(0).optional(),
  }),
  'tasks.list': returns<Answered<TaskPage>>()({ agentId, filter }),
  /** With a `turnId`, over the interface that the turn used. */
  'tasks.cancel': returns<Answered<{ task: Task }>>()({ agentId, taskId, turnId: rowId.optional() }),

  /** Tokens and credentials come back masked. */
  'push.create': returns<Answered<{ config: PushConfig }>>()({ agentId, taskId, config: pushConfig }),
  'push.get': returns<Answered<{ config: PushConfig }>>()({ agentId, taskId, configId }),
  'push.list': returns<Answered<{ configs: PushConfig[] }>>()({ agentId, taskId }),
  'push.delete': returns<Answered<object>>()({ agentId, taskId, configId }),

  /** Null while it is off. These follow the topic `push`. */
  'receiver.status': returns<ReceiverStatus | null>()({}),
  'receiver.start': returns<ReceiverStatus>()({
    address: z.string().optional(),
    publicUrl: z.string().optional(),
  }),
  'receiver.stop': returns()({}),
  /** Latest first. */
  'receiver.deliveries': returns<Page<Delivery>>()(paging),

  /** Sends the text over each interface in turn, and returns when the last has answered. */
  'compare.run': returns()({ agentId, text: z.string().min(1), stream: z.boolean().optional(), jobId }),
  'compare.latest': returns<Comparison | null>()({ agentId }),
};
