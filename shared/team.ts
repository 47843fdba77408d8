import type { NamedMember, TeamDefinition } from './api/teams';
import type { Problem } from './problem';

export const teamLimits = { members: 24, steps: 50, callsPerStep: 8 } as const;

export type HopState =
  | 'running'
  /** The member asks for input or for credentials. */
  | 'waiting'
  | 'completed'
  /** The link held, and the member failed or rejected the task. */
  | 'failed'
  /** The message never arrived, or the call was refused. */
  | 'call-failed'
  | 'canceled'
  /** The member may or may not have done the work. */
  | 'unknown';

/** Which work a hop does. A retry is a new hop in the same place. */
export interface Place {
  /** These are all indexes. `step` and `call` name the lead's tool call. */
  member: number;
  step?: number;
  call?: number;
}

/** One conversation with a member. Its messages and answers are in the chat record. */
export interface Hop extends Place {
  state: HopState;
  startedAt: number;
  endedAt?: number;
  conversationId?: number;
  /** The message, then each answer that the user gave. */
  turnIds: number[];
  /** Where it went, which for an agent from Nacos says which instance. */
  url?: string;
  findings: number;
  problem?: Problem;
}

export interface ToolCall {
  id: string;
  name: string;
  /** JSON, if the model wrote it well. */
  arguments: string;
  /** Either whom it calls, or what the model is told instead. */
  member?: number;
  refusal?: string;
}

/** One question to the lead's model. */
export interface Step {
  startedAt: number;
  endedAt?: number;
  exchangeId?: number;
  text: string;
  calls: ToolCall[];
  problem?: Problem;
  /** An answer that was written before the user retried a hop. The model is asked again without it. */
  isOutdated?: boolean;
}

export type RunState = 'running' | 'waiting' | 'completed' | 'failed' | 'canceled' | 'interrupted';

export interface RunRecord {
  /** As it was when the run began. */
  team: Omit<TeamDefinition, 'members' | 'request'> & { members: NamedMember[] };
  title: string;
  traceId: string;
  startedAt: number;
  hops: Hop[];
  steps: Step[];
  ending?: 'completed' | 'canceled';
  /** A failure that is no hop's, such as the lead's. */
  problem?: Problem;
}

export interface Run extends RunRecord {
  id: number;
  teamId: string;
  state: RunState;
}

export type RunSummary = Pick<Run, 'id' | 'title' | 'state' | 'startedAt'>;

export const hopLabels: Record<HopState, string> = {
  running: 'running',
  waiting: 'waiting for you',
  completed: 'completed',
  failed: 'task failed',
  'call-failed': 'call failed',
  canceled: 'canceled',
  unknown: 'outcome unknown',
};

/** The latest try. */
export function hopAt({ hops }: RunRecord, { member, step, call }: Place): Hop | undefined {
  return hops.findLast((hop) => hop.member === member && hop.step === step && hop.call === call);
}

export function isAnswered({ endedAt, problem, isOutdated }: Step): boolean {
  return endedAt !== undefined && !problem && !isOutdated;
}

/** A lead is told of a task that failed, and decides what follows. Anything else is the user's to decide. */
export function isPassedOn({ step, state }: Hop): boolean {
  return state === 'completed' || (state === 'failed' && step !== undefined);
}

/** The hops that the run cannot go on without. */
export function openHops(run: RunRecord): Hop[] {
  return run.hops.filter((hop) => !isPassedOn(hop) && hopAt(run, hop) === hop);
}

/** A failed task that the lead went on without. The user may retry it, unless the model may be reading it. */
export function isOverlooked(run: Run, hop: Hop): boolean {
  return run.state !== 'running' && hop.state === 'failed' && isPassedOn(hop) && hopAt(run, hop) === hop;
}

/** A run that nothing drives has completed only if it said so itself. */
export function stateOf(run: RunRecord, isDriven: boolean): RunState {
  const open = openHops(run).map(({ state }) => state);
  if (isDriven) return 'running';
  if (run.ending) return run.ending;
  if (open.includes('running')) return 'running';
  if (open.includes('unknown')) return 'interrupted';
  if (open.includes('waiting')) return 'waiting';
  return open.length > 0 || run.problem ? 'failed' : 'interrupted';
}

export function nameOf({ team }: RunRecord, { member }: Place): string {
  return team.members[member]?.name ?? 'A member';
}
