import type { Arrival } from '#main/agents/intake';
import type { Services } from '#main/services';
import type { Endpoint } from '#shared/a2a/protocol';
import { fail } from '#shared/problem';

/** What a call goes on with. It stays with the instance that had that. */
export interface Follows {
  conversationId?: number;
  taskId?: string;
  contextId?: string;
}

export interface Route {
  endpoint: Endpoint;
  /** What a gateway is asked for, unless the user names another agent. */
  targetAgentId?: string;
}

/** The saved agents that came from Nacos. */
export class NacosAgents {
  constructor(private readonly services: Services) {}

  async route(
    agentId: string,
    endpoint: Endpoint,
    _call: { endpoint?: Endpoint; follows?: Follows },
  ): Promise<Route> {
    return { endpoint, targetAgentId: this.services.agents.record(agentId).name };
  }

  async readAgain(_agentId: string, _signal?: AbortSignal): Promise<Arrival> {
    return fail('unsupported', 'Agents from Nacos cannot be refreshed yet.');
  }
}
