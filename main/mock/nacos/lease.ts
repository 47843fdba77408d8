import type { NacosClient } from '#main/discovery/nacos/client';
import type { Metadata, ServiceName } from '#main/discovery/nacos/naming';
import { NacosFailure } from '#main/discovery/nacos/reply';

/** An entry in Nacos that lasts as long as it is renewed. */
export interface Lease {
  take(client: NacosClient): Promise<unknown>;
  renew(client: NacosClient): Promise<unknown>;
  release(client: NacosClient): Promise<unknown>;
}

/** How v1, v3 and the Agent API say that they no longer know an instance, as after a restart. */
const unknownInstance = [20_404, 21_003, 50_404];

export function hasLapsed(error: unknown): boolean {
  return error instanceof NacosFailure && unknownInstance.includes(error.nacosCode ?? 0);
}

export interface Address {
  ip: string;
  port: number;
}

/** An ephemeral instance of a service. */
export function instanceLease({ group, name }: ServiceName, address: Address, metadata: Metadata): Lease {
  const fields = { ...address, groupName: group, serviceName: name, ephemeral: true };
  const described = { ...fields, metadata: JSON.stringify(metadata) };
  const call = async (
    { link, namespace }: NacosClient,
    action: string,
    method: 'POST' | 'DELETE',
    params: object,
  ) => {
    const path = (await link.server()).hasV3 ? '/v3/client/ns/instance' : '/v1/ns/instance';
    return link.call({
      action: `${action} ${name}`,
      method,
      path,
      params: { namespaceId: namespace, ...params },
    });
  };
  return {
    take: (client) => call(client, 'register', 'POST', described),
    release: (client) => call(client, 'deregister', 'DELETE', fields),
    async renew(client) {
      const { link, namespace } = client;
      if ((await link.server()).hasV3)
        return call(client, 'take a heartbeat of', 'POST', { ...described, heartBeat: true });
      // With no `beat`, 2.x says when it has lost the instance, and does not make one up without its metadata.
      const params = { ...fields, namespaceId: namespace, serviceName: `${group}@@${name}` };
      return link.call({
        action: `take a heartbeat of ${name}`,
        method: 'PUT',
        path: '/v1/ns/instance/beat',
        params,
      });
    },
  };
}

/** The endpoints of an agent, by the Agent API of Nacos 3.3. */
export function runtimeLease(
  agentName: string,
  runtimeVersion: string,
  endpoints: { uri: string; transport: string }[],
): Lease {
  const headers = { 'X-Nacos-Client-Id': crypto.randomUUID(), 'Request-Module': 'AI' };
  const call = (
    { link, namespace }: NacosClient,
    action: string,
    method: 'POST' | 'PUT' | 'DELETE',
    params = {},
  ) =>
    link.call({
      action: `${action} ${agentName}`,
      method,
      path: `/v3/client/ai/agents/endpoints${method === 'PUT' ? '/heartbeat' : ''}`,
      headers,
      params: { namespaceId: namespace, agentName, protocol: 'a2a', ...params },
    });
  return {
    take: (client) =>
      call(client, 'register', 'POST', { runtimeVersion, endpoints: JSON.stringify(endpoints) }),
    renew: (client) => call(client, 'take a heartbeat of', 'PUT'),
    release: (client) => call(client, 'deregister', 'DELETE'),
  };
}
