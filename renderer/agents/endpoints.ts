import { isSameEndpoint, toEndpoint } from '#shared/a2a/choose-endpoint';
import { bindingsOf, type Endpoint, isBinding } from '#shared/a2a/protocol';
import type { Agent } from '#shared/api/agents';
import type { CardInterface } from '#shared/card/model';

/** Where to start from when the user picks a binding and version by hand. */
export function nearestEndpoint(offered?: CardInterface): Endpoint {
  const binding = offered && isBinding(offered.binding) ? offered.binding : 'jsonrpc';
  return { url: offered?.url ?? '', binding, version: '1.0', tenant: offered?.tenant };
}

export function isListed({ card, cardUrl }: Agent, endpoint: Endpoint): boolean {
  return card.interfaces.some((offered) => isInUse({ endpoint, cardUrl }, offered));
}

export function isInUse(
  { endpoint, cardUrl }: Pick<Agent, 'endpoint' | 'cardUrl'>,
  offered: CardInterface,
): boolean {
  const listed = toEndpoint(offered, cardUrl);
  return endpoint !== undefined && listed !== undefined && isSameEndpoint(endpoint, listed);
}

/** Keeps the binding where the version has it. */
export function withVersion(endpoint: Endpoint, version: Endpoint['version']): Endpoint {
  const binding = bindingsOf(version).includes(endpoint.binding) ? endpoint.binding : 'jsonrpc';
  return { ...endpoint, version, binding };
}
