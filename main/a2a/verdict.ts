import { type AgentError, readGrpcError } from '#shared/a2a/errors';
import { operationTraits } from '#shared/a2a/operation';
import { bindingsOf, type Endpoint, protocolLabel, type Version } from '#shared/a2a/protocol';
import type { ReplyReader } from '#shared/a2a/reply-reader';
import type { ExchangeEnd } from '#shared/api/traffic';
import { excerpt } from '#shared/format';
import { headerValue } from '#shared/headers';
import type { Problem, Remedy } from '#shared/problem';

type NextStep = Pick<Problem, 'hint' | 'cliHint' | 'remedies'>;

/** The versions to offer when an agent does not know this one's methods. */
const neighbours: Partial<Record<Version, Version[]>> = {
  '1.0': ['0.3'],
  '0.3': ['0.1', '1.0'],
  '0.2': ['0.1', '1.0'],
  '0.1': ['0.3'],
};

/** 0.1 servers validate the method with the rest of the request, so to them an unknown one is invalid. */
export function isUnknownMethod(reason: string | undefined): boolean {
  return reason === 'METHOD_NOT_FOUND' || reason === 'VERSION_NOT_SUPPORTED' || reason === 'INVALID_REQUEST';
}

export function versionRemedies(endpoint: Endpoint): Remedy[] {
  return (neighbours[endpoint.version] ?? [])
    .filter((version) => bindingsOf(version).includes(endpoint.binding))
    .map((version) => ({ label: `Use ${version}`, endpoint: { ...endpoint, version } }));
}

const withoutStreaming: NextStep = {
  hint: 'Streaming may not work on this agent. Send again with Stream unticked.',
  cliHint: 'Streaming may not work on this agent. Try --no-stream.',
};

const credentials: NextStep = {
  hint: 'It needs credentials, or others than those that were sent.',
  cliHint: "It needs credentials, or others: give --auth SCHEME=env:VAR or --header 'Name: value'.",
};

function otherVersions({ endpoint, operation }: ReplyReader['call']): NextStep {
  const hint = `It may speak another version than ${protocolLabel(endpoint)}`;
  const streams = operation.name === 'stream';
  return {
    hint: streams ? `${hint}, or not stream: send again with Stream unticked.` : `${hint}.`,
    cliHint: streams ? `${hint}, or not stream: try --no-stream.` : undefined,
    remedies: versionRemedies(endpoint),
  };
}

const inWords = (name: string) => excerpt(name, 60).toLowerCase().replaceAll('_', ' ');
const quoted = (text: string | undefined) => (text?.trim() ? `: ${excerpt(text, 300)}` : '.');

/** The words of a body that may be a web page. Only its start is searched, since it may be huge. */
function bodyText({ unusable }: ReplyReader): string | undefined {
  return unusable?.text.slice(0, 20_000).replace(/<(style|script)\b.*?(<\/\1>|$)|<[^<>]*>/gis, ' ');
}

/** JSON-RPC has no code for it, so agents that refuse a caller inside the envelope say it in words. */
function refusesCaller({ reason = '', message = '' }: AgentError): boolean {
  if (/^AUTH(ENTICATION_REQUIRED|ORIZATION_FAILED)$/.test(reason)) return true;
  const words =
    /\bunauth(ori[sz]ed|enticated)\b|(missing|invalid) (auth|bearer|api.?key)|authentication required/i;
  // An internal error that says so is about the agent's own key to something else.
  return reason !== 'INTERNAL_ERROR' && words.test(excerpt(message, 300));
}

function errorProblem(error: AgentError, { call }: ReplyReader): Problem {
  const { code, reason } = error;
  const name = [code, reason && `(${inWords(reason)})`].filter(Boolean).join(' ');
  const message = `The agent answered with ${name ? `error ${name}` : 'an error'}${quoted(error.message)}`;
  if (refusesCaller(error)) return { code: 'unauthorized', reason, message, ...credentials };
  const problem: Problem = { code: 'agent-error', reason, message };
  if (isUnknownMethod(reason)) return { ...problem, ...otherVersions(call) };
  if (reason === 'EXTENSION_SUPPORT_REQUIRED') {
    const hint = "Activate the extension that its card requires in the message's options.";
    return {
      ...problem,
      hint,
      cliHint: 'Activate the extension that its card requires with --extension URI.',
    };
  }
  const isUnsupported = reason === 'UNSUPPORTED_OPERATION' || reason === 'STREAMING_NOT_SUPPORTED';
  const opensTask = call.operation.name === 'stream' && !call.operation.message.taskId;
  return isUnsupported && opensTask ? { ...problem, ...withoutStreaming } : problem;
}

function statusProblem(status: number, reader: ReplyReader): Problem {
  const { error, head, call } = reader;
  const said = quoted(error?.message ?? bodyText(reader));
  const message = `The agent answered HTTP ${[status, head?.statusText].join(' ').trim()}${said}`;
  if (status === 401 || status === 403) return { code: 'unauthorized', message, ...credentials };
  if (error?.code || error?.reason) return errorProblem(error, reader);
  const problem: Problem = { code: 'http-status', message };
  if (status === 404 || status === 405) {
    return { ...problem, hint: 'Check the path and the binding: nothing takes this call at that address.' };
  }
  if (status === 413)
    return { ...problem, hint: 'The message is too large for it. Send a file by URL instead.' };
  return status === 400 || status === 422 ? { ...problem, ...otherVersions(call) } : problem;
}

function grpcProblem(status: string, error: AgentError, reader: ReplyReader): Problem {
  const name = error.info ? `${status} (${inWords(error.info.reason)})` : status;
  const message = `The agent answered with gRPC status ${name}${quoted(error.message)}`;
  if (status === 'UNAUTHENTICATED' || status === 'PERMISSION_DENIED') {
    return { code: 'unauthorized', message, ...credentials };
  }
  return { ...errorProblem(error, reader), message };
}

function unusableProblem(reader: ReplyReader): Problem {
  const { head, unusable, call } = reader;
  const type = headerValue(head?.headers ?? [], 'content-type');
  const what = [head?.status && `HTTP ${head.status}`, type].filter(Boolean).join(', ');
  const isPage = /html/i.test(type ?? '');
  const said = isPage ? bodyText(reader) : unusable?.text;
  const message = `The reply${what && ` (${what})`} ${unusable ? `holds no A2A answer${quoted(said)}` : 'is empty.'}`;
  if (!unusable && call.operation.name === 'stream')
    return { code: 'bad-reply', message, ...withoutStreaming };
  const hint = isPage
    ? "That is a web page: a proxy's sign-in, or a site in front of the agent. Check the credentials and the path."
    : `Check that this address is the agent's ${protocolLabel(call.endpoint)} endpoint.`;
  return { code: 'bad-reply', message, hint };
}

/** What is wrong with a response that arrived whole, if anything is. */
export function judge(reader: ReplyReader, end: ExchangeEnd): Problem | undefined {
  const { head, error, event, unusable, call } = reader;
  const status = head?.status ?? 200;
  const grpcError = readGrpcError(end);
  if (grpcError) return grpcProblem(end.grpcStatus?.name ?? '', grpcError, reader);
  if (status >= 300) return statusProblem(status, reader);
  if (error) return errorProblem(error, reader);

  const isUsable = operationTraits[call.operation.name].yieldsEvents
    ? event !== undefined
    : !unusable || reader.result !== undefined || unusable.json;
  return isUsable ? undefined : unusableProblem(reader);
}
