import type { Endpoint } from './a2a/protocol';

/** Failures that mean the target was not reached, or has no card. */
const unreachableCodes = [
  'dns',
  'refused',
  'unreachable',
  'reset',
  'timeout',
  'tls',
  'not-tls',
  'proxy',
  'redirect',
  'no-card',
  'other-agent',
  'needs-credentials',
] as const;

export type ProblemCode =
  | (typeof unreachableCodes)[number]
  // The agent answered, but not with something usable.
  | 'card-unreadable'
  | 'no-endpoint'
  | 'unsupported'
  | 'unauthorized'
  | 'sign-in'
  | 'registry'
  | 'http-status'
  | 'agent-error'
  | 'bad-reply'
  | 'cut-short'
  | 'limit'
  // On our side.
  | 'invalid-input'
  | 'not-found'
  | 'cancelled'
  | 'interrupted'
  | 'file'
  | 'workspace'
  | 'keychain'
  | 'missing-credentials'
  | 'internal';

/** A next step that one click takes: call the agent at this endpoint instead. */
export interface Remedy {
  label: string;
  endpoint: Endpoint;
}

/** A failure as users see it: the cause, then the next step. Plain data, so it crosses IPC whole. */
export interface Problem {
  code: ProblemCode;
  message: string;
  hint?: string;
  /** The hint for a command line, where the window's would speak of its buttons and settings. */
  cliHint?: string;
  remedies?: Remedy[];
  /** Names an agent's error alike on every binding and version, such as `TASK_NOT_FOUND`. */
  reason?: string;
  /** The recorded exchange that shows it. */
  exchangeId?: number;
}

export class Failure extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.problem = problem;
  }
}

export function fail(code: ProblemCode, message: string, hint?: string): never {
  throw new Failure({ code, message, hint });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export const cancelled: Problem = { code: 'cancelled', message: 'Cancelled.' };

export function failIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new Failure(cancelled);
}

export function toProblem(error: unknown): Problem {
  if (error instanceof Failure) return error.problem;
  return {
    code: 'internal',
    message: messageOf(error),
    hint: 'This is a fault in A2A Loupe. Please report it.',
  };
}

export function isUnreachable(problem: Problem): boolean {
  return unreachableCodes.some((code) => code === problem.code);
}
