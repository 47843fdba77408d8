import { bindingsOf, type Endpoint, isBinding, isVersion } from '#shared/a2a/protocol';
import type { CardInterface } from '#shared/card/model';

/** Absent when we do not speak the interface's binding in its version. */
export function endpointOf({ url, binding, version, tenant }: CardInterface): Endpoint | undefined {
  if (!isBinding(binding) || !isVersion(version) || !bindingsOf(version).includes(binding)) return undefined;
  return { url, binding, version, tenant };
}

/** Where to start from when the user picks a binding and version by hand. */
export function nearestEndpoint(offered?: CardInterface): Endpoint {
  const binding = offered && isBinding(offered.binding) ? offered.binding : 'jsonrpc';
  return { url: offered?.url ?? '', binding, version: '1.0', tenant: offered?.tenant };
}

export function isSameEndpoint(one: Endpoint | undefined, other: CardInterface): boolean {
  return (
    one?.url === other.url &&
    one.binding === other.binding &&
    one.version === other.version &&
    one.tenant === other.tenant
  );
}

/** Keeps the binding where the version has it. */
export function withVersion(endpoint: Endpoint, version: Endpoint['version']): Endpoint {
  const binding = bindingsOf(version).includes(endpoint.binding) ? endpoint.binding : 'jsonrpc';
  return { ...endpoint, version, binding };
}
