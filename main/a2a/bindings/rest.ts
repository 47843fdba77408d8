import { type OperationName, operationTraits } from '#shared/a2a/operation';
import type { HeaderList } from '#shared/api/traffic';
import { asString } from '#shared/json';
import { type BindingCodec, decodeHttpFrame } from './binding';

const configs = '/tasks/{task}/pushNotificationConfigs';

/** §11.3. In 0.3 each path is below `/v1`. */
const routes: Record<OperationName, [method: string, path: string]> = {
  send: ['POST', '/message:send'],
  stream: ['POST', '/message:stream'],
  get: ['GET', '/tasks/{task}'],
  list: ['GET', '/tasks'],
  cancel: ['POST', '/tasks/{task}:cancel'],
  subscribe: ['POST', '/tasks/{task}:subscribe'],
  createPush: ['POST', configs],
  getPush: ['GET', `${configs}/{config}`],
  listPush: ['GET', configs],
  deletePush: ['DELETE', `${configs}/{config}`],
  extendedCard: ['GET', '/extendedAgentCard'],
};

/** The path carries these already. */
const pathFields = ['id', 'taskId', 'name', 'parent'];

export const rest: BindingCodec = {
  write({ url: base, version, operation, params: { tenant, ...params } }) {
    const legacy = version === '0.3';
    const subscribes = operation.name === 'subscribe';
    const [standardMethod, route] = routes[operation.name];
    // The prose says POST for a subscription and the proto GET, so servers take one or the other.
    const method = subscribes && legacy ? 'GET' : standardMethod;
    const otherMethod = method === 'GET' ? 'POST' : 'GET';

    const tenantName = asString(tenant);
    const prefix = legacy ? '/v1' : tenantName && `/${encodeURIComponent(tenantName)}`;
    const path = (legacy && operation.name === 'extendedCard' ? '/card' : route)
      .replace('{task}', () => encodeURIComponent('taskId' in operation ? operation.taskId : ''))
      .replace('{config}', () => encodeURIComponent('configId' in operation ? operation.configId : ''));
    // Appended and not resolved, which would lose the last segment of the interface's URL.
    const url = new URL(base);
    url.pathname = base.pathname.replace(/\/$/, '') + (prefix ?? '') + path;

    const json = legacy ? 'application/json' : 'application/a2a+json, application/json';
    const headers: HeaderList = [
      ['Accept', operationTraits[operation.name].streams ? `text/event-stream, ${json}` : json],
    ];
    let body: Buffer | undefined;
    if (method === 'POST' && !subscribes) {
      headers.push(['Content-Type', legacy ? 'application/json' : 'application/a2a+json']);
      body = Buffer.from(JSON.stringify(params));
    } else {
      for (const [name, value] of Object.entries(params)) {
        if (value !== undefined && !pathFields.includes(name)) url.searchParams.set(name, String(value));
      }
    }
    return { method, url: url.href, headers, body, otherMethod: subscribes ? otherMethod : undefined };
  },
  decoder: () => decodeHttpFrame,
};
