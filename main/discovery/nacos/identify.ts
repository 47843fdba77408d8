import { asObject, asString } from '#shared/json';
import { NacosFailure, type Reply } from './reply';
import { defaultContextPath } from './settings';

/** A server's version, and what follows from it. */
export interface Server {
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

/** Which Nacos is at this address, or else what is there instead. None of these calls takes a login. */
export async function identify(get: Get, origin: string, contextPath: string): Promise<Server> {
  const { server, reply } = await serverAt(get, origin + contextPath);
  if (server) return server;
  const { host } = new URL(origin);
  const { exchangeId, status } = reply;

  const consoleVersion = versionIn(await get(`${origin}/v3/console/server/state`));
  if (consoleVersion) {
    throw new NacosFailure('console-port', {
      message: `${host} is the console of Nacos ${consoleVersion}, not its API.`,
      hint: 'Use the API port, which is usually 8848. This address can go in as the console address.',
      exchangeId,
    });
  }
  for (const path of [defaultContextPath, ''].filter((usual) => usual !== contextPath)) {
    const other = (await serverAt(get, origin + path)).server;
    if (!other) continue;
    throw new NacosFailure('context-path', {
      message: `Nacos ${other.version} is at ${host}, but not under ${contextPath || '/'}.`,
      hint: `Set the context path to ${path || '/'}.`,
      exchangeId,
    });
  }
  throw new NacosFailure('not-nacos', {
    message: `${host} answers (HTTP ${status}), but not as Nacos 2 or 3 does under ${contextPath || '/'}.`,
    hint: 'Check the port, which is usually 8848, and the context path if the server has one of its own.',
    exchangeId,
  });
}
