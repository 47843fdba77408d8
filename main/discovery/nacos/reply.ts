import type { ConnectionFault } from '#shared/api/registries';
import { excerpt } from '#shared/format';
import { asString, type JsonObject } from '#shared/json';
import { Failure, type Problem } from '#shared/problem';

/** What a Nacos server answered. */
export interface Reply {
  status: number;
  text: string;
  /** Empty when the body is not a JSON object. */
  json: JsonObject;
  exchangeId?: number;
}

export class NacosFailure extends Failure {
  constructor(
    readonly fault: ConnectionFault,
    problem: Omit<Problem, 'code'>,
    readonly status?: number,
    /** Nacos's own error code. */
    readonly nacosCode?: number,
  ) {
    const isDenial = ['login-needed', 'wrong-password', 'no-permission'].includes(fault);
    super({ code: isDenial ? 'unauthorized' : 'registry', ...problem });
  }
}

/** The server answered, and turned this one call down. A lesser call may still be allowed. */
export function isRefusal(error: unknown): error is NacosFailure {
  return (
    error instanceof NacosFailure && ['login-needed', 'no-permission', 'server-error'].includes(error.fault)
  );
}

/** For `catch`: gives nothing in place of a refusal. */
export function ignoreRefusal(error: unknown): undefined {
  if (!isRefusal(error)) throw error;
}

const codeOf = ({ json }: Reply) => (typeof json.code === 'number' ? json.code : undefined);

/** An HTTP 200 can carry a failure in its `code`. On 2.x, success is sometimes 200. */
export function checkReply(reply: Reply, action: string): Reply {
  const code = codeOf(reply);
  if (reply.status === 200 && (!code || code === 200 || code === 10_200)) return reply;
  throw failureOf(reply, action);
}

export function failureOf(reply: Reply, action: string): NacosFailure {
  const { status, json, text, exchangeId } = reply;
  const said = asString(json.data) ?? asString(json.message) ?? (/^\s*</.test(text) ? '' : text);
  const message = `Nacos could not ${action} (HTTP ${status})${said ? `: ${excerpt(said, 200)}` : '.'}`;
  return new NacosFailure('server-error', { message, exchangeId }, status, codeOf(reply));
}
