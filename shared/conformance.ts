/** A conformance run: a grid of rules by interfaces. */

import type { Card } from './card/model';
import type { Finding, Level } from './finding';

export type Outcome = 'pass' | 'fail' | 'skipped';

/** What a probe does to an agent. `may` sends what it ought to refuse, and a lax agent starts work. */
export type Effect = 'none' | 'may' | 'task';

/** One row of the grid. */
export interface RuleInfo {
  id: string;
  kind: 'probe' | 'reply' | 'card';
  level: Level;
  spec: string;
  summary: string;
  effect?: Effect;
}

/** The column of what is judged once for the agent, and not for each interface. */
export const agentColumn = 'Agent';

export interface Column {
  /** "JSON-RPC 1.0". Distinct within a run, and the same from run to run. */
  name: string;
  url?: string;
}

export interface Cell {
  rule: string;
  column: string;
  outcome: Outcome;
  /** Why it failed or was skipped. On a pass, what could not be tried. */
  reason?: string;
  /** A pass can have info findings, as notes. */
  findings: Finding[];
  /** The exchanges that prove it. */
  exchangeIds: number[];
  /** By exchange, what a probe tried with a request that its method does not describe: "Broken JSON". */
  tried?: Record<number, string>;
  /** For a reply rule that failed: the probes whose calls showed it. */
  shownBy?: string[];
}

/** What the probes ask of the agent. */
export interface Prompts {
  /** For most probes. The sooner it is answered, the sooner the run ends. */
  usual: string;
  /** Keeps a task running, so that it can be cancelled and subscribed to. */
  long: string;
  /** Makes the agent ask for more input. */
  input: string;
}

export interface RunSummary {
  id: number;
  agentId: string;
  startedAt: number;
  endedAt?: number;
  /** `stopped` was cancelled, or its process ended first. */
  state: 'running' | 'done' | 'stopped';
  allowTasks: boolean;
  /** Absent when tasks were not allowed. */
  prompts?: Prompts;
  /** The run whose failures this one tried again. Its other cells are that run's. */
  rerunOf?: number;
  /** The version of the card that it checked. */
  cardId?: number;
  counts: Record<Outcome, number>;
}

export interface ConformanceRun extends RunSummary {
  columns: Column[];
  cells: Cell[];
}

export function cellKey({ rule, column }: Pick<Cell, 'rule' | 'column'>): string {
  return `${rule} ${column}`;
}

/** What is not given comes from the skills' examples: the shortest, or one whose tags promise the right task. */
export function choosePrompts({ skills }: Pick<Card, 'skills'>, given: Partial<Prompts> = {}): Prompts {
  const example = (tag?: RegExp) =>
    skills
      .filter(({ tags }) => !tag || tags.some((each) => tag.test(each)))
      .flatMap(({ examples }) => examples.filter((text) => text.trim() !== ''))
      .sort((a, b) => a.length - b.length)[0];
  const own = given.usual?.trim();
  const usual = own || (example() ?? 'Hello');
  // Whoever chose a prompt has not agreed to the card's examples.
  const special = (typed: string | undefined, tag: RegExp) => typed?.trim() || own || (example(tag) ?? usual);
  return {
    usual,
    long: special(given.long, /^long[- _]?running$/i),
    input: special(given.input, /^(input[- _]?required|multi[- _]?turn)$/i),
  };
}

export type CellChange = 'broke' | 'fixed' | 'changed';

/** How a cell differs from an earlier run's. A failure that is now skipped has not been fixed. */
export function changeOf(before: Cell | undefined, after: Cell): CellChange | undefined {
  if (before?.outcome === after.outcome) return undefined;
  if (after.outcome === 'fail') return 'broke';
  return before?.outcome === 'fail' && after.outcome === 'pass' ? 'fixed' : 'changed';
}
