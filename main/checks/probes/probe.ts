import type { Binding, Version } from '#shared/a2a/protocol';
import type { Effect } from '#shared/conformance';
import type { Level } from '#shared/finding';
import type { AgentTrial } from './agent-trial';
import type { Trial } from './trial';

export interface ProbeInfo {
  id: string;
  /** The level of its findings. The summary names the milder cases. */
  level: Level;
  /** A bare § is specification 1.0.1. */
  spec: string;
  versions: readonly Version[];
  effect: Effect;
  /** When an agent passes. */
  summary: string;
}

/** Runs on each interface. */
export interface Probe extends ProbeInfo {
  /** All of them, when absent. */
  bindings?: readonly Binding[];
  /** It can tell something even of an agent that refuses our credentials. */
  needsNoCredentials?: true;
  run(trial: Trial): Promise<void>;
}

/** Runs once for the agent. */
export interface AgentProbe extends ProbeInfo {
  run(trial: AgentTrial): Promise<void>;
}

export const needsConsent = 'It may start work on the agent, and tasks were not allowed.';

export const since03: Version[] = ['1.0', '0.3'];
