import type { LoadedAgent } from '#main/agents/agents';
import type { Services } from '#main/services';
import { Ledger } from './ledger';
import type { Link } from './link';
import type { ProbeInfo } from './probe';

export interface Examined {
  services: Services;
  agent: LoadedAgent;
  /** The interfaces that answer, by their columns. */
  links: Promise<Map<string, Link>>;
  settings: LoadedAgent['record']['settings'] | undefined;
  signal: AbortSignal;
  /** Aborts once the interfaces have been probed, to end what a run should not wait for. */
  probing: AbortSignal;
}

/** One probe on the agent as a whole. */
export class AgentTrial extends Ledger {
  constructor(
    probe: ProbeInfo,
    readonly examined: Examined,
  ) {
    super(probe);
  }
}
