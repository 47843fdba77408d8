// Sets a Nacos up over its HTTP API, as its admin. The same calls serve the fake and the real server.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

const paths = {
  login: ['/v1/auth/login', '/v3/auth/user/login'],
  user: ['/v1/auth/users', '/v3/auth/user'],
  role: ['/v1/auth/roles', '/v3/auth/role'],
  permission: ['/v1/auth/permissions', '/v3/auth/permission'],
  namespace: ['/v1/console/namespaces', '/v3/admin/core/namespace'],
  instance: ['/v1/ns/instance', '/v3/client/ns/instance'],
  service: ['/v1/ns/service', '/v3/admin/ns/service'],
  config: ['/v1/cs/configs', '/v3/admin/cs/config'],
};

/** So that an instance outlives a slow test without heartbeats. */
const longLife = { 'preserved.heart.beat.timeout': '600000', 'preserved.ip.delete.timeout': '600000' };

/** Written out here, and not imported, so that the product's own encoding is put to the test. */
function endpointService({ name, version }) {
  const escaped = [...name]
    .map((letter) => (/[a-z.:-]/i.test(letter) ? letter : `_${`${letter.charCodeAt(0)}`.padStart(3, '0')}`))
    .join('');
  return `${escaped === name ? '' : '____:'}${escaped}::${version}`;
}

/** Works in a new namespace of its own, or in `public`. */
export async function operate(nacos, namespaceId = `ns-${randomUUID().slice(0, 8)}`) {
  const generation = nacos.version.startsWith('2') ? 0 : 1;
  const headers = {};
  async function send(method, name, params) {
    const url = nacos.url + (paths[name]?.[generation] ?? name);
    const form = new URLSearchParams({ namespaceId, ...params });
    const hasBody = method === 'POST' || method === 'PUT';
    const response = await fetch(hasBody ? url : `${url}?${form}`, {
      method,
      headers: { ...headers, connection: 'close' },
      body: hasBody ? form : undefined,
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${url} gave ${response.status}: ${text}`);
    return JSON.parse(text);
  }
  const { accessToken } = await send('POST', 'login', { username: nacos.username, password: nacos.password });
  headers.authorization = `Bearer ${accessToken}`;
  const namespaceName = `Team-${namespaceId}`;
  if (namespaceId !== 'public')
    await send('POST', 'namespace', { customNamespaceId: namespaceId, namespaceName });

  /** The real server shows a change to naming a moment after it has taken it. */
  async function untilShown(serviceName, isShown) {
    for (let tries = 0; !nacos.state; tries++) {
      const { data } = await send('GET', '/v3/admin/ns/service/list', {
        withInstances: true,
        pageNo: 1,
        pageSize: 500,
      });
      const service = data.pageItems.find((each) => each.serviceName === serviceName);
      const hosts = Object.values(service?.clusterMap ?? {}).flatMap((cluster) => cluster.hosts);
      if (isShown(hosts, service)) return;
      if (tries === 200) throw new Error(`Nacos never showed the change to ${serviceName}.`);
      await sleep(100);
    }
  }

  async function register(serviceName, { port }, metadata = {}, fields = {}) {
    const params = { serviceName, ip: '127.0.0.1', port, ...fields };
    await send('POST', 'instance', { ...params, metadata: JSON.stringify({ ...longLife, ...metadata }) });
    const hasMetadata = (host) =>
      Object.entries(metadata).every(([key, value]) => host.metadata[key] === value);
    await untilShown(serviceName, (hosts) => hosts.some((host) => host.port === port && hasMetadata(host)));
  }

  async function deregister(serviceName, { port }, fields = {}) {
    await send('DELETE', 'instance', { serviceName, ip: '127.0.0.1', port, ...fields });
    await untilShown(serviceName, (hosts) => hosts.every((host) => host.port !== port));
  }

  /** Before 3.3 an endpoint is a plain instance with Nacos's own keys. */
  async function setEndpoints(card, servers, path) {
    if (nacos.version.startsWith('3.3')) {
      const endpoints = servers.map(({ port }) => ({
        uri: `http://127.0.0.1:${port}${path}`,
        transport: 'JSONRPC',
        healthy: true,
      }));
      const params = {
        agentName: card.name,
        protocol: 'a2a',
        runtimeVersion: card.version,
        endpoints: JSON.stringify(endpoints),
      };
      return send('POST', '/v3/client/ai/agents/endpoints', params);
    }
    const keys = Object.entries({ path, transport: 'JSONRPC', supportTls: 'false' });
    const metadata = Object.fromEntries(
      keys.map(([key, value]) => [`__nacos.agent.endpoint.${key}__`, value]),
    );
    for (const server of servers)
      await register(endpointService(card), server, metadata, { groupName: 'agent-endpoints' });
  }

  return {
    namespace: namespaceId,
    namespaceName,
    register,
    deregister,
    async describe(serviceName, metadata) {
      await send('PUT', 'service', {
        serviceName,
        ephemeral: true,
        protectThreshold: 0,
        metadata: JSON.stringify(metadata),
      });
      await untilShown(serviceName, (_hosts, service) => Object.keys(service.metadata).length > 0);
    },
    /** With `servers` it is a SERVICE registration, and without them a URL one. */
    async publishAgent(card, { servers = undefined, path = '/rpc', isNewVersion = false } = {}) {
      const params = {
        agentCard: JSON.stringify(card),
        registrationType: servers ? 'SERVICE' : 'URL',
        setAsLatest: true,
      };
      await send(isNewVersion ? 'PUT' : 'POST', '/v3/admin/ai/a2a', params);
      if (servers) await setEndpoints(card, servers, path);
    },
    async publishConfig(dataId, content, group = 'DEFAULT_GROUP') {
      const tenant = namespaceId === 'public' ? {} : { tenant: namespaceId };
      await send('POST', 'config', {
        dataId,
        content,
        ...(generation ? { groupName: group } : { group, ...tenant }),
      });
    },
    /** A user who may read these namespaces, and do nothing else. */
    async addReader(readable = [namespaceId]) {
      const username = `reader-${randomUUID().slice(0, 8)}`;
      const password = `secret-${randomUUID()}`;
      await send('POST', 'user', { username, password });
      await send('POST', 'role', { username, role: username });
      for (const each of readable)
        await send('POST', 'permission', { role: username, resource: `${each}:*:*`, action: 'r' });
      return { username, password };
    },
  };
}
