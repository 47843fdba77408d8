import { newTraceId, type Target } from '#main/a2a/client';
import { requireVerified, secretValues } from '#main/auth/agent-secrets';
import type { CredentialOverrides } from '#main/auth/credentials';
import type { Context } from '#main/context';
import type { Follows, Route } from '#main/discovery/nacos/nacos-agents';
import { Redactor } from '#main/net/redactor';
import { chooseEndpoint } from '#shared/a2a/choose-endpoint';
import type { Endpoint } from '#shared/a2a/protocol';
import type { AgentSettings, Notice } from '#shared/api/agents';
import type { Card } from '#shared/card/model';
import { isCardSlot } from '#shared/credentials';
import { limits } from '#shared/limits';
import { Failure, toProblem } from '#shared/problem';
import { parseAddress } from '#shared/url';
import type { Agents } from './agents';
import { networkOptionsOf } from './card-access';
import type { Demo } from './demo';

/** For one call only. Nothing here is saved. */
export interface Overrides extends CredentialOverrides {
  endpoint?: Endpoint;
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
    const { endpoint: override } = overrides;
    await this.demo.ensureRunning(agentId);
    const agent = this.agents.load(agentId);
    const { record, card, document, fetch } = agent;
    const settings = { ...record.settings, ...overrides.settings };
    const choice = override ? { endpoint: override, manual: true } : settings.choice;
    const { endpoint: chosen, endpointProblem, notices } = chooseEndpoint(card, choice, fetch?.url);
    if (!chosen) throw new Failure(endpointProblem ?? toProblem('The agent has no endpoint.'));
    for (const { message } of notices) overrides.warn?.(message);
    const { endpoint, targetAgentId }: Route =
      'registryId' in record.source
        ? await (await this.context.nacos()).route(agentId, chosen, overrides)
        : { endpoint: chosen };

    const origin = parseAddress(endpoint.url)?.origin ?? '';
    const secrets = await this.context.secrets.of(record);
    // A card may repeat one of its own headers in an address or a tenant, where the record has it masked.
    const own = new Redactor(secretValues(secrets, origin));
    const url = own.reveal(endpoint.url);
    const tenant = endpoint.tenant && own.reveal(endpoint.tenant);
    const unverified = settings.skipTlsVerification && !overrides.settings?.skipTlsVerification;
    if (unverified && (url !== endpoint.url || tenant !== endpoint.tenant)) {
      requireVerified(
        secrets.filter(({ slot }) => isCardSlot(slot)),
        origin,
      );
    }
    const destination = { origin, unverified, isGrpc: endpoint.binding === 'grpc' };
    const { clientCertificate, ...access } = await this.context.credentials.access(
      agent,
      destination,
      overrides,
    );
    const { silenceTimeoutSeconds } = settings;
    return {
      agentId,
      card,
      notices,
      declaresAuth: document && card.securitySchemes.length > 0,
      targetAgentId,
      traceId: overrides.traceId ?? newTraceId(),
      shownEndpoint: endpoint,
      endpoint: { ...endpoint, url, tenant },
      ...access,
      network: { ...networkOptionsOf(settings), clientCertificate },
      silenceMs: silenceTimeoutSeconds ? silenceTimeoutSeconds * 1000 : limits.silenceTimeoutMs,
    };
  }
}
