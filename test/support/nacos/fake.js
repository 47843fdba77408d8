// A small Nacos on loopback. It plays 3.1 as the real server behaves, which the contract suite holds it to,
// and 2.x, 3.2 and 3.3 as their source reads. Plain JavaScript, so that the benchmark can run it too.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { a2aRoutes } from './fake-a2a.js';
import { namingRoutes } from './fake-naming.js';
import { failure, ok, raw } from './fake-replies.js';

export const fakeVersions = ['2.5.1', '3.1.0', '3.2.1', '3.3.0'];

/** Each route is `[method and path, who may call it, handler]`. */
function coreRoutes(state) {
  const { version, users, tokens, namespaces, configs } = state;
  const serverState = () => ({
    version,
    auth_enabled: String(state.loginForAll),
    startup_mode: 'standalone',
  });
  const login = ({ username, password }) => {
    const user = users.get(username);
    if (user?.password !== password)
      return raw({ error: 'Refused' }, user && version.startsWith('3.1') ? 500 : 403);
    const accessToken = randomUUID();
    tokens.set(accessToken, user);
    return { accessToken, tokenTtl: state.tokenTtl, globalAdmin: user.role === 'admin', username };
  };
  const listNamespaces = (publicId) => [
    { namespace: publicId, namespaceShowName: 'public' },
    ...[...namespaces].map(([namespace, namespaceShowName]) => ({ namespace, namespaceShowName })),
  ];
  const done = (work) => (params) => {
    work(params);
    return ok(true);
  };
  const administration = (base) => [
    [`POST ${base[0]}`, 'root', done(({ username, password }) => users.set(username, { password }))],
    [`POST ${base[1]}`, 'root', done(({ username, role }) => Object.assign(users.get(username), { role }))],
    [`POST ${base[2]}`, 'root', done(({ role, resource }) => state.grants.add(`${role} ${resource}`))],
  ];
  const v1Key = ({ tenant, group, dataId }) => `${tenant ?? ''} ${group} ${dataId}`;
  const v3Key = ({ namespaceId, groupName, dataId }) => `${namespaceId} ${groupName} ${dataId}`;
  if (version.startsWith('2')) {
    return [
      ['GET /v1/console/server/state', 'anyone', serverState],
      ['POST /v1/auth/login', 'anyone', login],
      ['GET /v1/console/namespaces', 'anyone', () => ({ code: 200, data: listNamespaces('') })],
      [
        'POST /v1/console/namespaces',
        'root',
        done((p) => namespaces.set(p.customNamespaceId, p.namespaceName)),
      ],
      ['POST /v1/cs/configs', 'client', done((params) => configs.set(v1Key(params), params.content))],
      [
        'GET /v1/cs/configs',
        'client',
        (params) => configs.get(v1Key(params)) ?? raw('config data not exist', 404),
      ],
      ...administration(['/v1/auth/users', '/v1/auth/roles', '/v1/auth/permissions']),
    ];
  }
  const readConfig = (params) =>
    configs.has(v3Key(params))
      ? ok({ content: configs.get(v3Key(params)) })
      : failure(200, 20_004, 'resource not found');
  return [
    ['GET /v3/admin/core/state', 'anyone', () => ok(serverState())],
    ['GET /v3/console/server/state', 'anyone', serverState],
    ['POST /v3/auth/user/login', 'anyone', login],
    ['GET /v3/admin/core/namespace/list', 'root', () => ok(listNamespaces('public'))],
    ['GET /v3/console/core/namespace/list', 'user', () => ok(listNamespaces('public'))],
    ['POST /v3/admin/core/namespace', 'root', done((p) => namespaces.set(p.namespaceId, p.namespaceName))],
    ['POST /v3/admin/cs/config', 'admin', done((params) => configs.set(v3Key(params), params.content))],
    ['GET /v3/client/cs/config', 'client', readConfig],
    ...administration(['/v3/auth/user', '/v3/auth/role', '/v3/auth/permission']),
  ];
}

/** `client` and `admin` calls go by the rights on a namespace, and `root` ones by the admin role. */
function denial(state, access, { method, headers }, params) {
  const isOpen = !state.loginForAll && (access === 'client' || state.version.startsWith('2'));
  if (access === 'anyone' || isOpen) return undefined;
  const user = state.tokens.get(headers.authorization?.replace('Bearer ', ''));
  const forbidden = (code, cause) => {
    const message = state.version.startsWith('2') ? cause : `Code: ${code}, Message: ${cause}.`;
    return raw({ status: 403, error: 'Forbidden', message }, 403);
  };
  if (!user) return forbidden(401, 'user not found!');
  const resource = `${params.namespaceId ?? params.tenant ?? 'public'}:*:*`;
  const mayRead = access !== 'root' && method === 'GET' && state.grants.has(`${user.role} ${resource}`);
  return user.role === 'admin' || access === 'user' || mayRead
    ? undefined
    : forbidden(403, 'authorization failed!');
}

async function listen(answer) {
  const server = createServer(async (request, response) => {
    const sent = await text(request).catch(() => undefined);
    if (sent === undefined) return;
    const result = await answer(request, sent);
    const { status, body } = result.isRaw ? result : raw(result, 200);
    response.writeHead(status).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 2048 }), 'listening');
  return server;
}

/**
 * `loginForAll: false` is the factory default up to 3.2, where only the admin calls of 3.x want a login.
 * `intercept(request)` may answer in the server's place.
 */
export async function startFakeNacos({ version = '3.1.0', loginForAll = true, contextPath = '/nacos' } = {}) {
  const password = `admin-${randomUUID()}`;
  const state = {
    version,
    loginForAll,
    tokenTtl: 18_000,
    users: new Map([['nacos', { password, role: 'admin' }]]),
    tokens: new Map(),
    grants: new Set(),
    namespaces: new Map(),
    configs: new Map(),
    services: new Map(),
    agents: new Map(),
  };
  const all = [...coreRoutes(state), ...namingRoutes(state), ...a2aRoutes(state)];
  const routes = new Map(all.map(([name, access, handle]) => [name, { access, handle }]));
  const fake = {
    version,
    loginForAll,
    state,
    requests: [],
    username: 'nacos',
    password,
    intercept: undefined,
  };

  const answerer = (isConsole) => async (incoming, body) => {
    const { method, headers, url } = incoming;
    const { pathname, searchParams } = new URL(url, 'http://nacos');
    const params = Object.fromEntries([...searchParams, ...new URLSearchParams(body)]);
    const base = isConsole ? '' : contextPath;
    const request = { method, url, headers, params, path: pathname.slice(base.length) };
    fake.requests.push(request);
    if (!pathname.startsWith(`${base}/`))
      return raw('<!doctype html><h1>HTTP Status 404 – Not Found</h1>', 404);
    const route =
      request.path.startsWith('/v3/console') === isConsole && routes.get(`${method} ${request.path}`);
    if (!route) return raw(`caused: No static resource ${pathname}.;`, isConsole ? 500 : 404);
    return (
      (await fake.intercept?.(request)) ??
      denial(state, route.access, request, params) ??
      route.handle(params)
    );
  };
  const servers = await Promise.all([listen(answerer(false)), listen(answerer(true))]);
  const [origin, consoleOrigin] = servers.map((server) => `http://127.0.0.1:${server.address().port}`);

  return Object.assign(fake, {
    origin,
    url: origin + contextPath,
    consoleUrl: version.startsWith('2') ? undefined : consoleOrigin,
    openConnections: () =>
      new Promise((resolve) => servers[0].getConnections((_error, count) => resolve(count))),
    async close() {
      for (const server of servers) server.closeAllConnections();
      await Promise.all(servers.map((server) => new Promise((resolve) => server.close(resolve))));
    },
  });
}
