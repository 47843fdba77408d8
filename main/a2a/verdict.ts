import { type AgentError, readGrpcError } from '#shared/a2a/errors';
import { operationTraits } from '#shared/a2a/operation';
import { bindingsOf, type Endpoint, protocolLabel, type Version } from '#shared/a2a/protocol';
import type { ReplyReader } from '#shared/a2a/reply-reader';
import type { ExchangeEnd } from '#shared/api/traffic';
import { excerpt } from '#shared/format';
import { headerValue } from '#shared/headers';
import type { Problem } from '#shared/problem';

/** The versions to offer when an agent does not know this one's methods. */
const neighbours: Partial<Record<Version, Version[]>> = {
  '1.0': ['0.3'],
  '0.3': ['0.1', '1.0'],
  '0.2': ['0.1', '1.0'],
  '0.1': ['0.3'],
};

function otherVersions(endpoint: Endpoint): Pick<Problem, 'hint' | 'remedies'> {
  const remedies = (neighbours[endpoint.version] ?? [])
    .filter((version) => bindingsOf(version).includes(endpoint.binding))
    .map((version) => ({ label: `Use ${version}`, endpoint: { ...endpoint, version } }));
  return { hint: `It may speak another version than ${protocolLabel(endpoint)}.`, remedies };
}

const inWords = (name: string) => excerpt(name, 60).toLowerCase().replaceAll('_', ' ');
const quoted = (text: string | undefined) => (text ? `: ${excerpt(text, 300)}` : '.');

function errorProblem({ code, reason, message }: AgentError, endpoint: Endpoint): Problem {
  const name = [code, reason && `(${inWords(reason)})`].filter(Boolean).join(' ');
  const wrongVersion = reason === 'METHOD_NOT_FOUND' || reason === 'VERSION_NOT_SUPPORTED';
  return {
    code: 'agent-error',
    reason,
    message: `The agent answered with ${name ? `error ${name}` : 'an error'}${quoted(message)}`,
    ...(wrongVersion && otherVersions(endpoint)),
  };
}

function statusProblem(status: number, reader: ReplyReader): Problem {
  const { error, unusable, head } = reader;
  const said = quoted(
    error?.message ?? unusable?.text.replace(/<(style|script)\b.*?<\/\1>|<[^<>]*>/gis, ' '),
  );
  const message = `The agent answered HTTP ${[status, head?.statusText].join(' ').trim()}${said}`;
  if (status === 401 || status === 403)
    return { code: 'unauthorized', message, hint: 'It needs credentials.' };
  if (error?.code || error?.reason) return errorProblem(error, reader.call.endpoint);
  const isMisrouted = status === 404 || status === 405;
  const hint = isMisrouted
    ? 'Check the path and the binding: nothing takes this call at that address.'
    : undefined;
  return { code: 'http-status', message, hint };
}

function grpcProblem(status: string, error: AgentError, endpoint: Endpoint): Problem {
  const message = `The agent answered with gRPC status ${status}${quoted(error.message)}`;
  if (status === 'UNAUTHENTICATED' || status === 'PERMISSION_DENIED') {
    return { code: 'unauthorized', message, hint: 'It needs credentials.' };
  }
  return { ...errorProblem(error, endpoint), message };
}

/** What is wrong with a response that arrived whole, if anything is. */
export function judge(reader: ReplyReader, end: ExchangeEnd): Problem | undefined {
  const { head, error, event, unusable, call } = reader;
  const status = head?.status ?? 200;
  const grpcError = readGrpcError(end);
  if (grpcError) return grpcProblem(end.grpcStatus?.name ?? '', grpcError, call.endpoint);
  if (status >= 300) return statusProblem(status, reader);
  if (error) return errorProblem(error, call.endpoint);

  const { yieldsEvents } = operationTraits[call.operation.name];
  const isUsable = yieldsEvents
    ? event !== undefined
    : !unusable || reader.result !== undefined || unusable.json;
  if (isUsable) return undefined;
  const type = headerValue(head?.headers ?? [], 'content-type');
  const what = [head?.status && `HTTP ${head.status}`, type].filter(Boolean).join(', ');
  return {
    code: 'bad-reply',
    message: `The reply (${what}) ${unusable ? `holds no A2A answer${quoted(unusable.text)}` : 'is empty.'}`,
    hint: `Check that this address is the agent's ${protocolLabel(call.endpoint)} endpoint.`,
  };
}
