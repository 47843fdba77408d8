import type { A2AClient, CallResult, Target } from '#main/a2a/client';
import { isUnknownMethod } from '#main/a2a/verdict';
import type { Operation } from '#shared/a2a/operation';
import type { Endpoint } from '#shared/a2a/protocol';
import { failIfCancelled, type Problem } from '#shared/problem';
import { parseAddress } from '#shared/url';

const guessTimeoutMs = 3000;
const ownTimeoutMs = 10_000;

/** What a read shows of an endpoint. */
export type Answer =
  /** An A2A server, which understood the call. */
  | 'speaks'
  /** A server of this binding, which does not know the method. */
  | 'unknown-method'
  | 'guarded'
  /** A server, but nothing of A2A at this path. */
  | 'no-route'
  /** A server error, or silence. */
  | 'broken'
  /** It hung up, or answered in something else than this binding. */
  | 'other-protocol'
  | 'unreached';

export interface Probe {
  endpoint: Endpoint;
  answer: Answer;
  problem?: Problem;
}

export function answerOf({ problem, reader: { head, error }, delivery }: CallResult): Answer {
  if (!problem) return 'speaks';
  const { code, reason } = problem;
  if (code === 'unauthorized') return 'guarded';
  if (code === 'timeout') return 'broken';
  if (delivery !== 'answered') {
    return ['reset', 'bad-reply'].includes(code) ? 'other-protocol' : 'unreached';
  }
  if (isUnknownMethod(reason)) return 'unknown-method';
  if (reason || error?.code) return 'speaks';
  const status = head?.status ?? 500;
  if (status === 400 || status === 422) return 'unknown-method';
  return status >= 500 || status === 429 ? 'broken' : 'no-route';
}

/** Whether A2A itself answered. Any web server may give a bare 400. */
export function isAgent({ answer, problem }: Probe): boolean {
  return answer === 'speaks' || (answer === 'unknown-method' && problem?.reason !== undefined);
}

/** The query of an address may hold a key. */
function withoutSecrets(endpoint: Endpoint): Endpoint {
  const url = parseAddress(endpoint.url);
  return url ? { ...endpoint, url: url.origin + url.pathname } : endpoint;
}

/** No agent has this task, so asking for it changes nothing and shows nobody's data. */
export const inventedTask = () => ({ taskId: crypto.randomUUID() });

/** Tries endpoints with reads. Credentials go only where the agent's calls go anyway. */
export class Prober {
  constructor(
    private readonly client: A2AClient,
    private readonly target: Target,
    private readonly signal?: AbortSignal,
  ) {}

  /** The agent's own address and binding, with its credentials. */
  own(version = this.target.endpoint.version, operation?: Operation): Promise<Probe> {
    const { endpoint, silenceMs } = this.target;
    const target = { ...this.target, endpoint: { ...endpoint, version } };
    return this.read(target, Math.min(silenceMs, ownTimeoutMs), operation);
  }

  /** The target is built anew, and not copied, so that no credential of any kind can come along. */
  async guess(endpoint: Endpoint): Promise<Probe> {
    const { agentId, secrets } = this.target;
    const network = { ...this.target.network, anonymous: true };
    const target = { agentId, secrets, network, endpoint: withoutSecrets(endpoint) };
    return { ...(await this.read(target, guessTimeoutMs)), endpoint };
  }

  guessAll(endpoints: Endpoint[]): Promise<Probe[]> {
    return Promise.all(endpoints.map((endpoint) => this.guess(endpoint)));
  }

  private async read(
    target: Omit<Target, 'silenceMs'>,
    ms: number,
    operation: Operation = { name: 'get', ...inventedTask() },
  ): Promise<Probe> {
    // An address may answer with a stream that is never silent and never ends.
    const deadline = AbortSignal.timeout(2 * ms);
    const options = {
      signal: AbortSignal.any(this.signal ? [this.signal, deadline] : [deadline]),
      once: true,
    };
    const result = await this.client.call({ ...target, silenceMs: ms }, operation, options);
    failIfCancelled(this.signal);
    const { endpoint } = target;
    const { problem } = result;
    if (problem?.code !== 'cancelled') return { endpoint, answer: answerOf(result), problem };
    const message = 'The reply to a simple read did not end.';
    return { endpoint, answer: 'no-route', problem: { ...problem, code: 'bad-reply', message } };
  }
}
