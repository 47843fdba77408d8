import type { Message, PushConfig, SendOptions, TaskState } from './model';

export interface TaskFilter {
  contextId?: string;
  state?: TaskState;
  statusTimestampAfter?: string;
  pageSize?: number;
  pageToken?: string;
  historyLength?: number;
  includeArtifacts?: boolean;
}

export interface Send {
  message: Message;
  options: SendOptions;
}

/** The arguments of each thing that an agent can be asked (§3.1). */
export interface Operations {
  send: Send;
  stream: Send;
  get: { taskId: string; historyLength?: number };
  list: { filter: TaskFilter };
  cancel: { taskId: string };
  subscribe: { taskId: string };
  createPush: { taskId: string; config: PushConfig };
  getPush: { taskId: string; configId: string };
  listPush: { taskId: string };
  deletePush: { taskId: string; configId: string };
  extendedCard: object;
}

export type OperationName = keyof Operations;

export type Operation<Name extends OperationName = OperationName> = {
  [Each in Name]: { name: Each } & Operations[Each];
}[Name];

interface Traits {
  /** Completes "This protocol cannot …". */
  action: string;
  /** It changes nothing, so it is safe to repeat. */
  reads?: true;
  streams?: true;
  /** Its results are tasks, messages or updates. */
  yieldsEvents?: true;
}

export const operationTraits: Record<OperationName, Traits> = {
  send: { action: 'send a message', yieldsEvents: true },
  stream: { action: 'stream', streams: true, yieldsEvents: true },
  get: { action: 'get a task', reads: true, yieldsEvents: true },
  list: { action: 'list tasks', reads: true },
  cancel: { action: 'cancel a task', yieldsEvents: true },
  subscribe: { action: 'subscribe to a task', reads: true, streams: true, yieldsEvents: true },
  createPush: { action: 'create a push config' },
  getPush: { action: 'get a push config', reads: true },
  listPush: { action: 'list push configs', reads: true },
  deletePush: { action: 'delete a push config' },
  extendedCard: { action: 'fetch an extended card', reads: true },
};

/** The task that a call asks about, or that its message continues. */
export function taskIdOf(operation: Operation | undefined): string | undefined {
  if (operation && 'message' in operation) return operation.message.taskId;
  return operation && 'taskId' in operation ? operation.taskId : undefined;
}
