import type { z } from 'zod';
import type { CommandId } from '../commands';
import type { Problem } from '../problem';
import { type Attempt, agentCalls } from './agents';
import { appCalls } from './app';
import { authCalls } from './auth';
import { chatCalls, type TurnUpdate } from './chat';
import { conformanceCalls } from './conformance';
import { doctorCalls } from './doctor';
import { mockCalls } from './mocks';
import { qaCalls } from './qa';
import { registryCalls } from './registries';
import { scenarioCalls } from './scenarios';
import { taskCalls } from './tasks';
import { teamCalls } from './teams';
import { trafficCalls } from './traffic';

/** The one contract between the hosts and the renderer. */
export const calls = {
  ...appCalls,
  ...agentCalls,
  ...chatCalls,
  ...qaCalls,
  ...authCalls,
  ...registryCalls,
  ...taskCalls,
  ...doctorCalls,
  ...mockCalls,
  ...teamCalls,
  ...conformanceCalls,
  ...scenarioCalls,
  ...trafficCalls,
};

export type CallName = keyof typeof calls;
export type CallInput<Name extends CallName> = z.infer<(typeof calls)[Name]['input']>;
export type CallOutput<Name extends CallName> = ReturnType<NonNullable<(typeof calls)[Name]['output']>>;

/** IPC drops the fields of an Error, so a failure travels as data. */
export type Result<Value = unknown> = { ok: true; value: Value } | { ok: false; problem: Problem };

/**
 * What may have changed. `workspace` means that another one is open, `turns` that one began or ended, and
 * `traffic` that an exchange began, grew or ended.
 */
export type Topic =
  | 'app'
  | 'workspace'
  /** Another process has written, so turns may have changed with no event of their own. */
  | 'elsewhere'
  | 'agents'
  | 'conversations'
  | 'turns'
  | 'traffic'
  | 'auth'
  | 'registries'
  | 'scan'
  | 'tasks'
  | 'push'
  | 'doctor'
  | 'mocks'
  | 'teams'
  | 'checks'
  | 'scenarios';

export type AppEvent =
  | { type: 'changed'; topic: Topic }
  | { type: 'turn'; update: TurnUpdate }
  | { type: 'attempt'; jobId: string; attempt: Attempt }
  | { type: 'job'; jobId: string; done: number; total: number }
  /** Chosen from the desktop app's menu. */
  | { type: 'command'; id: CommandId };

/** What a host gives the page. The desktop app's preload puts one on `window.loupe`. */
export interface Bridge {
  call(name: CallName, input: unknown): Promise<Result>;
  /** Events come in batches, at most one a frame. Returns the function that unsubscribes. */
  subscribe(listener: (events: AppEvent[]) => void): () => void;
  /** Where a dropped `File` is, or '' if it is not on a disk. Only the desktop app can tell. */
  pathOf?(file: Blob): string;
}

/**
 * The web host's WebSocket, at `/api?token=…`, carries these as JSON. A long result comes as binary messages
 * with its UTF-8, and then an empty text message.
 */
export type SocketRequest = { id: number; name: CallName; input: unknown };
export type SocketMessage = { id: number; result: Result } | { events: AppEvent[] };
