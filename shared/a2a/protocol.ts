export const bindings = ['jsonrpc', 'http+json', 'grpc'] as const;
export type Binding = (typeof bindings)[number];

export const versions = ['1.0', '0.3', '0.2', '0.1', 'gateway'] as const;
export type Version = (typeof versions)[number];

/** Where and how an agent is called. */
export interface Endpoint {
  url: string;
  binding: Binding;
  version: Version;
  tenant?: string;
}

const bindingLabels: Record<Binding, string> = {
  jsonrpc: 'JSON-RPC',
  'http+json': 'HTTP+JSON',
  grpc: 'gRPC',
};

export function isBinding(name: string): name is Binding {
  return bindings.some((binding) => binding === name);
}

export function isVersion(name: string): name is Version {
  return versions.some((version) => version === name);
}

/** Before 0.3 there is only JSON-RPC. */
export function bindingsOf(version: Version): readonly Binding[] {
  return version === '1.0' || version === '0.3' ? bindings : ['jsonrpc'];
}

export function bindingLabel(binding: string): string {
  return isBinding(binding) ? bindingLabels[binding] : binding;
}

/** "JSON-RPC 1.0". It also names bindings and versions that we do not speak. */
export function protocolLabel({ binding, version }: { binding: string; version: string }): string {
  return `${bindingLabel(binding)} ${version}`;
}

/** The header in which a request activates extensions. */
export function extensionsHeader(version: string): string {
  return version === '1.0' ? 'A2A-Extensions' : 'X-A2A-Extensions';
}
