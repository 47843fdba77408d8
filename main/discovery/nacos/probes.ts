import type { A2AClient } from '#main/a2a/client';
import type { Net } from '#main/net/net';
import { NetFailure } from '#main/net/request';
import { bindingsOf, type Endpoint, type Version } from '#shared/a2a/protocol';
import { excerpt } from '#shared/format';
import { asString } from '#shared/json';
import { parseObject } from '#shared/json-limits';
import { limits } from '#shared/limits';
import { Failure, type Problem } from '#shared/problem';
import type { FetchOptions } from '../card-fetch';

export type EndpointVerdict = { exchangeId?: number } & (
  | { kind: 'speaks'; version: Version }
  /** It answers, but what it speaks cannot be told: it wants credentials, say. */
  | { kind: 'alive' }
  | { kind: 'missing' }
  | { kind: 'down'; problem: Problem }
);

const wrongVersionReasons = ['METHOD_NOT_FOUND', 'VERSION_NOT_SUPPORTED'];

/** Asks for a task that cannot exist, which starts no work. */
async function ask(client: A2AClient, endpoint: Endpoint, options: FetchOptions) {
  const { agentId, network, signal, timeoutMs = limits.cardTimeoutMs } = options;
  let exchangeId: number | undefined;
  const { reader, problem, delivery } = await client.call(
    { agentId, endpoint, network, silenceMs: timeoutMs },
    { name: 'get', taskId: crypto.randomUUID() },
    {
      signal,
      onExchange: (id) => {
        exchangeId = id;
      },
    },
  );
  if (problem?.code === 'cancelled') throw new Failure(problem);
  const { error, head } = reader;
  const status = head?.status ?? 200;
  // A REST agent's own 404 names the task. A servlet container's names only the path.
  const isAgents = Boolean(error?.code ?? error?.reason) || /\btask\b/i.test(error?.message ?? '');
  const knowsMethod = !wrongVersionReasons.includes(error?.reason ?? '');
  return {
    status,
    problem,
    exchangeId,
    isAgents,
    knowsMethod,
    rpcCode: error?.code,
    answered: delivery === 'answered',
  };
}

/** `mayBeGateway` is for a service with no card. Unlike any release, a gateway gives its errors an HTTP 400 or 404. */
export async function probeEndpoint(
  client: A2AClient,
  endpoint: Endpoint,
  mayBeGateway: boolean,
  options: FetchOptions,
): Promise<EndpointVerdict> {
  const { status, problem, exchangeId, isAgents, knowsMethod, rpcCode, answered } = await ask(
    client,
    endpoint,
    options,
  );
  // An agent may answer an unknown task with 500 or 501, but no well one does with 503.
  const isFailing = status > 501 || (status >= 500 && !isAgents);
  if (problem && (!answered || isFailing)) return { kind: 'down', problem, exchangeId };
  if (status === 404 && !isAgents) return { kind: 'missing', exchangeId };
  if (mayBeGateway && rpcCode && [400, 404].includes(status))
    return { kind: 'speaks', version: 'gateway', exchangeId };
  if (knowsMethod) return { kind: 'alive', exchangeId };

  const version = endpoint.version === '1.0' ? '0.3' : '1.0';
  if (!bindingsOf(version).includes(endpoint.binding)) return { kind: 'alive', exchangeId };
  const other = await ask(client, { ...endpoint, version }, options);
  return other.isAgents && other.knowsMethod
    ? { kind: 'speaks', version, exchangeId }
    : { kind: 'alive', exchangeId };
}

export interface HealthComplaint {
  message: string;
  exchangeId?: number;
}

const healthPaths = ['/health', '/actuator/health'];

/** A path that is absent or wants credentials says nothing either way. */
async function complaintAt(
  net: Net,
  url: string,
  options: FetchOptions,
): Promise<HealthComplaint | undefined> {
  const { agentId, network, signal, timeoutMs = limits.cardTimeoutMs } = options;
  try {
    const { status, body, exchangeId } = await net.read({
      purpose: { label: 'Health', agentId },
      method: 'GET',
      url,
      headers: [['Accept', 'application/json']],
      kind: 'guess',
      timeout: { ms: timeoutMs, of: 'whole' },
      limit: { bytes: limits.cardBytes, of: 'a health reply' },
      network,
      signal,
    });
    const said = asString(parseObject(body.toString())?.status) ?? '';
    const saysDown = /^(down|out.of.service|unhealthy|fail(ed|ing)?)$/i.test(said);
    // A bare 500 is also how Spring's catch-all handlers answer a path that they do not have.
    if (!saysDown && status !== 503) return undefined;
    return {
      message: `${new URL(url).pathname} answers ${saysDown ? excerpt(said, 20) : 'HTTP 503'}.`,
      exchangeId,
    };
  } catch (error) {
    if (!(error instanceof NetFailure) || error.problem.code === 'cancelled') throw error;
    return undefined;
  }
}

export async function probeHealth(
  net: Net,
  origin: string,
  options: FetchOptions,
): Promise<HealthComplaint | undefined> {
  for (const path of healthPaths) {
    const complaint = await complaintAt(net, origin + path, options);
    if (complaint) return complaint;
  }
  return undefined;
}
