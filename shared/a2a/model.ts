import type { JsonObject } from '../json';

/** Messages and tasks, the same for every version and binding. */

export const taskStates = [
  'submitted',
  'working',
  'input-required',
  'auth-required',
  'completed',
  'failed',
  'canceled',
  'rejected',
  'unknown',
] as const;
export type TaskState = (typeof taskStates)[number];

export function isTerminal(state: TaskState | undefined): boolean {
  return state === 'completed' || state === 'failed' || state === 'canceled' || state === 'rejected';
}

/** The task waits for the user. */
export function isInterrupted(state: TaskState | undefined): boolean {
  return state === 'input-required' || state === 'auth-required';
}

/** The agent has nothing more to say until the user does. */
export function isSettled(state: TaskState | undefined): boolean {
  return isTerminal(state) || isInterrupted(state);
}

interface PartBase {
  mediaType?: string;
  metadata?: JsonObject;
}

export interface TextPart extends PartBase {
  kind: 'text';
  text: string;
}

/** Holds either its bytes or a URL. */
export interface FilePart extends PartBase {
  kind: 'file';
  name?: string;
  base64?: string;
  url?: string;
}

export interface DataPart extends PartBase {
  kind: 'data';
  data: unknown;
}

export type Part = TextPart | FilePart | DataPart;

export interface Message {
  messageId?: string;
  role: 'user' | 'agent';
  parts: Part[];
  taskId?: string;
  contextId?: string;
  referenceTaskIds?: string[];
  extensions?: string[];
  metadata?: JsonObject;
}

export interface Artifact {
  /** `artifactId`, or in 0.1 the `index`. Absent when the agent gave neither. */
  id?: string;
  name?: string;
  description?: string;
  parts: Part[];
  extensions?: string[];
  metadata?: JsonObject;
}

export interface TaskStatus {
  state: TaskState;
  message?: Message;
  timestamp?: string;
}

export interface Task {
  taskId?: string;
  contextId?: string;
  status: TaskStatus;
  artifacts: Artifact[];
  history: Message[];
  metadata?: JsonObject;
}

interface Update {
  taskId?: string;
  contextId?: string;
  metadata?: JsonObject;
}

export type AgentEvent =
  | ({ kind: 'task' } & Task)
  | ({ kind: 'message' } & Message)
  | ({ kind: 'status'; status: TaskStatus; final: boolean } & Update)
  | ({ kind: 'artifact'; artifact: Artifact; append: boolean; lastChunk: boolean } & Update);

export interface PushConfig {
  id?: string;
  url: string;
  token?: string;
  authentication?: { scheme: string; credentials?: string };
}

export interface SendOptions {
  /** Defaults to what the card offers. */
  stream?: boolean;
  /** Ask for the task at once, and not when it has settled. */
  returnImmediately?: boolean;
  acceptedOutputModes?: string[];
  historyLength?: number;
  pushConfig?: PushConfig;
  /** Metadata of the request. The message has its own. */
  metadata?: JsonObject;
  /** The `gateway` dialect's name for the agent behind the endpoint. */
  targetAgentId?: string;
}

export function textOf(parts: Part[]): string {
  return parts.map((part) => (part.kind === 'text' ? part.text : '')).join('');
}

/** What answers before a call have said of its task, or of the task before it in the conversation. */
export interface EarlierTask {
  taskId?: string;
  contextId?: string;
  state?: TaskState;
}
