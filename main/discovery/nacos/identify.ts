import { asObject, asString } from '#shared/json';
import { NacosFailure, type Reply } from './reply';
import { defaultContextPath } from './settings';

/** A server's version, and what follows from it. */
export interface Server {
  /** `2.x` or `3.x` when the server does not say. */
  version: string;
  hasV3: boolean;
  hasA2aRegistry: boolean;
  /** From 3.3 the A2A registry keeps its endpoints under names that only its Agent API can give. */
  hasAgentApi: boolean;
}

type Get = (url: string) => Promise<Reply>;

function versionIn({ status, json }: Reply): string | undefined {
  const state = asObject(json.data) ?? json;
  // Many a server answers any path with its version, so it takes one of Nacos's own keys too.
  const isNacos = ['auth_enabled', 'startup_mode', 'standalone_mode'].some((key) => key in state);
  return status === 200 && isNacos ? asString(state.version) : undefined;
}

function toServer(version: string, hasV3: boolean): Server {
  const [major = 0, minor = 0] = version.split('.').map((part) => Number.parseInt(part, 10));
  const isAtLeast = (wanted: number) => hasV3 && (major > 3 || minor >= wanted);
  return { version, hasV3, hasA2aRegistry: isAtLeast(1), hasAgentApi: isAtLeast(3) };
}

async function serverAt(get: Get, base: string): Promise<{ server?: Server; reply: Reply }> {
  const reply = await get(`${base}/v3/admin/core/state`);
  const current = versionIn(reply);
  if (current) return { server: toServer(current, true), reply };
  const older = versionIn(await get(`${base}/v1/console/server/state`));
  return { server: older ? toServer(older, false) : undefined, reply };
}

/** A proxy in front of Nacos often hides its state and passes its lists. Those tell the generation. */
async function serverByItsLists(get: Get, base: string, state: Reply): Promise<Server | undefined> {
  async function lists(path: string, key: string, filter = ''): Promise<boolean> {
    const { status, json } = await get(`${base}${path}?${filter}pageNo=1&pageSize=1`);
    if (key in (asObject(json.data) ?? json)) return status === 200;
    // A server that refuses its state as well may refuse any path, so that tells nothing.
    return (status === 403 && state.status !== 403) || json.code === 10_001;
  }
  const hasA2aRegistry = await lists('/v3/admin/ai/a2a/list', 'pageItems', 'search=blur&agentName=&');
  if (hasA2aRegistry || (await lists('/v3/admin/ns/service/list', 'pageItems'))) {
    const hasAgentApi = await lists('/v3/client/ai/agents/search', 'pageItems');
    return { version: '3.x', hasV3: true, hasA2aRegistry, hasAgentApi };
  }
  const refusesAsNacos = state.status === 403 && /user not found|unknown user/i.test(state.text);
  return refusesAsNacos || (await lists('/v1/ns/service/list', 'doms')) ? toServer('2.x', false) : undefined;
}

/** The usual ones, and the start of a path that goes on into the API or the console. */
function likelyPaths(typed: string): string[] {
  const segments = typed.split('/').slice(0, 5);
  const parents = segments.map((_, index) => segments.slice(0, index + 1).join('/'));
  return [...new Set([defaultContextPath, ...parents, typed + defaultContextPath])].filter(
    (path) => path !== typed,
  );
}

/** Which Nacos is at this address, or else what is there instead. None of these calls takes a login. */
export async function identify(get: Get, origin: string, contextPath: string): Promise<Server> {
  const { server, reply } = await serverAt(get, origin + contextPath);
  if (server) return server;
  const { host } = new URL(origin);
  const { exchangeId, status, text } = reply;
  const typed = contextPath || '/';

  const consoleVersion = versionIn(await get(`${origin}/v3/console/server/state`));
  if (consoleVersion) {
    throw new NacosFailure('console-port', {
      message: `${host} is the console of Nacos ${consoleVersion}, not its API.`,
      hint: 'Use the API port, which is usually 8848. This address can go in as the console address.',
      exchangeId,
    });
  }
  const stateless = await serverByItsLists(get, origin + contextPath, reply);
  if (stateless) return stateless;
  for (const path of likelyPaths(contextPath)) {
    const other = (await serverAt(get, origin + path)).server;
    if (!other) continue;
    throw new NacosFailure('context-path', {
      message: `Nacos ${other.version} is at ${host}, but not under ${typed}.`,
      hint: `Set the context path to ${path || '/'}.`,
      exchangeId,
    });
  }
  // Nacos runs in Tomcat, which gives this page for any path outside the application's own.
  if (status === 404 && /<(title|h1)>HTTP Status 404/.test(text)) {
    throw new NacosFailure('context-path', {
      message: `${host} is a Java server with nothing under ${typed}.`,
      hint: "If it is Nacos, set the context path to the servlet context path in that server's application.properties.",
      exchangeId,
    });
  }
  throw new NacosFailure('not-nacos', {
    message: `${host} answers (HTTP ${status}), but not as Nacos 2 or 3 does under ${typed}.`,
    hint: 'Check the port, which is usually 8848, and the context path if the server has one of its own.',
    exchangeId,
  });
}
