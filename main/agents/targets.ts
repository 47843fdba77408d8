import { newTraceId, type Target } from '#main/a2a/client';
import { secretValues } from '#main/auth/agent-secrets';
import { sensitiveValues } from '#main/auth/vault';
import type { Context } from '#main/context';
import type { Follows, Route } from '#main/discovery/nacos/nacos-agents';
import { Redactor } from '#main/net/redactor';
import { chooseEndpoint } from '#shared/a2a/choose-endpoint';
import type { Endpoint } from '#shared/a2a/protocol';
import type { AgentSettings, Notice } from '#shared/api/agents';
import type { Card } from '#shared/card/model';
import { limits } from '#shared/limits';
import { Failure, toProblem } from '#shared/problem';
import { parseAddress } from '#shared/url';
import type { Agents } from './agents';
import { networkOptionsOf } from './card-access';
import type { Demo } from './demo';

/** For one call only. Nothing here is saved. */
export interface Overrides {
  endpoint?: Endpoint;
  headers?: Record<string, string>;
  settings?: AgentSettings;
  traceId?: string;
  /** Keeps the call with the instance that has this conversation, task or context. */
  follows?: Follows;
}

export interface AgentTarget extends Target {
  agentId: string;
  card: Card;
  /** The endpoint as it may be stored and shown. `endpoint` has any secret in it revealed. */
  shownEndpoint: Endpoint;
  /** What may explain a failure to reach it. */
  notices: Notice[];
  /** What a gateway is asked for, unless the user names another agent. */
  targetAgentId?: string;
}

/** Works out where a saved agent's calls go, and with which credentials. */
export class Targets {
  constructor(
    private readonly context: Context,
    private readonly agents: Agents,
    private readonly demo: Demo,
  ) {}

  async of(agentId: string, overrides: Overrides = {}): Promise<AgentTarget> {
    const { endpoint: override, headers = {} } = overrides;
    await this.demo.ensureRunning(agentId);
    const { record, card, fetch } = this.agents.load(agentId);
    const settings = { ...record.settings, ...overrides.settings };
    const choice = override ? { endpoint: override, manual: true } : settings.choice;
    const { endpoint: chosen, endpointProblem, notices } = chooseEndpoint(card, choice, fetch?.url);
    if (!chosen) throw new Failure(endpointProblem ?? toProblem('The agent has no endpoint.'));
    const { endpoint, targetAgentId }: Route =
      'registryId' in record.source
        ? await (await this.context.nacos()).route(agentId, chosen, overrides)
        : { endpoint: chosen };

    const origin = parseAddress(endpoint.url)?.origin ?? '';
    const secrets = await this.context.secrets.of(record);
    // A card may repeat one of its own headers in an address or a tenant, where the record has it masked.
    const own = new Redactor(secretValues(secrets, origin));
    const { silenceTimeoutSeconds } = settings;
    return {
      agentId,
      card,
      notices,
      targetAgentId,
      traceId: overrides.traceId ?? newTraceId(),
      shownEndpoint: endpoint,
      endpoint: {
        ...endpoint,
        url: own.reveal(endpoint.url),
        tenant: endpoint.tenant && own.reveal(endpoint.tenant),
      },
      credentials: { origin, headers: Object.entries(headers) },
      secrets: [...secretValues(secrets), ...sensitiveValues(headers)],
      network: networkOptionsOf(settings),
      silenceMs: silenceTimeoutSeconds ? silenceTimeoutSeconds * 1000 : limits.silenceTimeoutMs,
    };
  }
}
