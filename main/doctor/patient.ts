import type { Target } from '#main/a2a/client';
import { cardOf } from '#main/agents/agents';
import { networkOptionsOf } from '#main/agents/card-access';
import type { Arrival } from '#main/agents/lookup';
import type { AgentTarget } from '#main/agents/targets';
import { secretValues } from '#main/auth/agent-secrets';
import type { Context } from '#main/context';
import { chooseEndpoint, offeredEndpoints } from '#shared/a2a/choose-endpoint';
import type { Endpoint } from '#shared/a2a/protocol';
import { limits } from '#shared/limits';
import { Failure, toProblem } from '#shared/problem';
import { parseUrl } from '#shared/url';

/** An agent's target, with what its card says of where else it may be. */
export interface Patient extends Target, Pick<AgentTarget, 'shownEndpoint' | 'notices'> {
  /** Where the card was served. */
  cardUrl?: URL;
  offered: Endpoint[];
}

export function toPatient({ workspace }: Context, target: AgentTarget): Patient {
  const { cardId } = workspace.agents.get(target.agentId);
  const source = cardId === undefined ? undefined : workspace.agents.card(cardId).fetch?.url;
  return { ...target, cardUrl: parseUrl(source ?? ''), offered: offeredEndpoints(target.card, source) };
}

/** An agent that has been found and not added, and so has no credentials for its calls. */
export function strangerOf({ document, fetch, settings = {}, secrets = [] }: Arrival): Patient {
  const card = cardOf(document);
  const { endpoint, endpointProblem, notices } = chooseEndpoint(card, settings.choice, fetch?.url);
  if (!endpoint) throw new Failure(endpointProblem ?? toProblem('The agent has no endpoint.'));
  return {
    endpoint,
    shownEndpoint: endpoint,
    notices,
    secrets: secretValues(secrets),
    network: networkOptionsOf(settings),
    silenceMs: limits.silenceTimeoutMs,
    cardUrl: parseUrl(fetch?.url ?? ''),
    offered: offeredEndpoints(card, fetch?.url),
  };
}
