import type { AgentTarget } from '#main/agents/targets';
import type { Context } from '#main/context';
import { offeredEndpoints } from '#shared/a2a/choose-endpoint';
import type { Endpoint } from '#shared/a2a/protocol';
import { parseUrl } from '#shared/url';

/** An agent's target, with what its card says of where else it may be. */
export interface Patient extends AgentTarget {
  /** Where the card was served. */
  cardUrl?: URL;
  offered: Endpoint[];
}

export function toPatient({ workspace }: Context, target: AgentTarget): Patient {
  const { cardId } = workspace.agents.get(target.agentId);
  const source = cardId === undefined ? undefined : workspace.agents.card(cardId).fetch?.url;
  return { ...target, cardUrl: parseUrl(source ?? ''), offered: offeredEndpoints(target.card, source) };
}
