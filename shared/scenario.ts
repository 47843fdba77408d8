/** What the window, the CLI and the services agree on about scenarios and their runs. */

import type { Expectation, ImportSummary } from './api/scenarios';
import type { Outcome } from './conformance';
import type { Finding } from './finding';
import { excerpt, formatDuration, plural } from './format';
import type { Problem } from './problem';

export const mostRepeats = 1000;

/** How one expectation fared over the repeats. */
export interface Tally {
  /** Counted from 1. */
  turn: number;
  expectation: string;
  passed: number;
  failed: number;
  /** Its turn was not sent or not answered. */
  skipped: number;
  /** Of the first failure, or with none, of the first pass. */
  reason?: string;
  exchangeId?: number;
}

/** In milliseconds, for all the turns of one repeat. */
export type Latency = Record<'p50' | 'p90' | 'p95' | 'p99' | 'max', number>;

export interface InterfaceResult {
  /** "JSON-RPC 1.0". */
  name: string;
  runs: number;
  passed: number;
  /** Of the repeats in which every turn was answered. */
  latency?: Latency;
  expectations: Tally[];
}

export interface ScenarioRun {
  name: string;
  /** The agent that was called. With an `address`, it need not be the one that the scenario belongs to. */
  agentId: string;
  address?: string;
  variableSet?: string;
  startedAt: number;
  /** False while it runs, and after it was stopped. */
  complete: boolean;
  /** Why no message at all reached the agent. */
  unreached?: Problem;
  interfaces: InterfaceResult[];
  findings: Finding[];
}

export function outcomeOfRun({
  interfaces,
  complete,
}: Pick<ScenarioRun, 'interfaces' | 'complete'>): Outcome {
  if (interfaces.some(({ runs, passed }) => passed < runs)) return 'fail';
  return complete ? 'pass' : 'skipped';
}

export function outcomeOfTally({ passed, failed }: Tally): Outcome {
  if (failed > 0) return 'fail';
  return passed > 0 ? 'pass' : 'skipped';
}

/** Rounded down, so that one failure in a thousand never reads as 100%. */
export function passRateText({ runs, passed }: InterfaceResult): string {
  return runs === 0 ? 'not run' : `${passed} of ${runs} passed (${Math.floor((100 * passed) / runs)}%)`;
}

export function latencyText({ runs, latency }: InterfaceResult): string {
  if (!latency) return '';
  if (runs === 1) return formatDuration(latency.max);
  const shown = ['p50', 'p95', 'p99', 'max'] as const;
  return shown.map((name) => `${name} ${formatDuration(latency[name])}`).join(', ');
}

export function describeExpectation(expectation: Expectation): string {
  switch (expectation.kind) {
    case 'state':
      return `ends as ${expectation.state}`;
    case 'contains':
      return `text contains "${excerpt(expectation.text)}"`;
    case 'matches':
      return `text matches /${excerpt(expectation.pattern)}/${expectation.ignoreCase ? 'i' : ''}`;
    case 'data':
      return `data ${expectation.pointer || 'part'} is ${excerpt(JSON.stringify(expectation.equals))}`;
    case 'artifact':
      return `has an artifact of type ${expectation.mediaType}`;
    case 'time':
      return `answers within ${formatDuration(expectation.seconds * 1000)}`;
    case 'no-errors':
      return 'has no error findings';
  }
}

export function describeAdded({ added }: ImportSummary): string {
  const counts: [number, string][] = [
    [added.agents, 'agent'],
    [added.approvals, 'approved card'],
    [added.waivers, 'waiver'],
    [added.scenarios, 'scenario'],
    [added.variableSets, 'variable set'],
  ];
  const some = counts.filter(([count]) => count > 0);
  return some.map((each) => plural(...each)).join(', ') || 'nothing';
}
