import { randomUUID } from 'node:crypto';
import { refusalHint } from '#main/auth/refusal';
import { withMaskedWebhook } from '#main/chat/push';
import type { Net } from '#main/net/net';
import {
  type Completion,
  type Credentials,
  NetFailure,
  type NetRequest,
  type Receiver,
} from '#main/net/request';
import { codecFor, encodeRequest } from '#shared/a2a/codecs/index';
import type { ReplyFold } from '#shared/a2a/fold';
import type { EarlierTask } from '#shared/a2a/model';
import { type Operation, operationTraits } from '#shared/a2a/operation';
import { type Endpoint, extensionsHeader, protocolLabel } from '#shared/a2a/protocol';
import { ReplyReader } from '#shared/a2a/reply-reader';
import type { HeaderList } from '#shared/api/traffic';
import type { Finding } from '#shared/finding';
import { checkHeaders, mergeHeaders } from '#shared/headers';
import type { JsonObject } from '#shared/json';
import { fail, type Problem } from '#shared/problem';
import { parseAddress } from '#shared/url';
import { loadBinding } from './bindings';
import type { FrameDecoder, WireCall } from './bindings/binding';
import { judge } from './verdict';

export interface CallCredentials extends Credentials {
  /** What they are, in words. */
  names?: string[];
  /** For tokens that expire: the present ones, or after a refusal new ones. */
  renew?(refused: boolean): Promise<Pick<Target, 'credentials' | 'secrets'>>;
}

/** All that it takes to call one agent. */
export interface Target extends Pick<NetRequest, 'secrets' | 'network'> {
  credentials?: CallCredentials;
  agentId?: string;
  endpoint: Endpoint;
  silenceMs: number;
  /** Whether the card has a security scheme. Absent when there is no card. */
  declaresAuth?: boolean;
  /** 32 hex digits, for calls that belong together. Without one, each call has a trace of its own. */
  traceId?: string;
}

export interface CallOptions {
  /** Takes the tasks, messages and updates as they arrive. */
  fold?: ReplyFold;
  turnId?: number;
  earlier?: EarlierTask;
  /** A read that is tried once, as a probe is. */
  once?: boolean;
  /** One of many calls in quick succession, which share connections. */
  inBurst?: boolean;
  signal?: AbortSignal;
  /** The bodies hold secrets that we cannot know beforehand, so neither is recorded. */
  confidential?: boolean;
  /** For a probe, which sends what no codec would write. Its headers replace the protocol's own. */
  alter?: { params?(params: JsonObject): JsonObject; wire?(call: WireCall): WireCall };
  onExchange?(exchangeId: number): void;
  /** After each batch of frames. */
  onProgress?(reader: ReplyReader): void;
}

export interface CallResult {
  /** Holds the latest result, the error and the response's head. */
  reader: ReplyReader;
  findings: Finding[];
  problem?: Problem;
  /** `broken` means that the agent may have had the request, but no whole response came. */
  delivery: 'unsent' | 'broken' | 'answered';
}

/** Passes frames, live or recorded, to a reader. */
export function receiverFor(reader: ReplyReader, decode: FrameDecoder, onProgress?: () => void): Receiver {
  return {
    head: (head, exchangeId, startedAt) => reader.start(head, exchangeId, startedAt),
    frames(frames, firstIndex, at) {
      let index = firstIndex;
      for (const frame of frames) {
        for (const payload of decode(frame)) reader.read(payload, index, at);
        index++;
      }
      onProgress?.();
    },
  };
}

export function newTraceId(): string {
  // UUIDs come from a buffer of entropy, which is much cheaper than asking for a few bytes each time.
  return randomUUID().replaceAll('-', '');
}

/** W3C Trace Context, so that the call can be found in the agent's logs. */
export function traceparent(traceId = newTraceId()): string {
  return `00-${traceId}-${newTraceId().slice(16)}-01`;
}

function protocolHeaders({ endpoint: { version }, traceId }: Target, operation: Operation): HeaderList {
  const headers: HeaderList = version === '1.0' ? [['A2A-Version', '1.0']] : [];
  headers.push(['traceparent', traceparent(traceId)]);
  const extensions = 'message' in operation ? operation.message.extensions : undefined;
  if (!extensions?.length) return headers;
  const name = extensionsHeader(version);
  return [...headers, ...Object.entries(checkHeaders({ [name]: extensions.join(',') }))];
}

/** What the user sends is never altered, so they hear of anything that the protocol has no field for. */
function omissions(endpoint: Endpoint, operation: Operation): Finding[] {
  const omitted = 'message' in operation ? (codecFor(endpoint).omits?.(operation) ?? []).filter(Boolean) : [];
  if (omitted.length === 0) return [];
  const message = `${protocolLabel(endpoint)} has no field for ${omitted.join(' or ')}, so the agent did not get that.`;
  return [
    { rule: 'request-omitted', level: 'info', message, fix: 'Switch to a 1.0 interface to send it all.' },
  ];
}

function redirectFindings({ redirects }: Completion): Finding[] {
  return redirects.map(({ status, to, exchangeId }) => ({
    rule: 'call-redirected',
    level: 'info',
    message: `The endpoint redirects with ${status} to ${to}. The request followed with its method and body.`,
    fix: 'Advertise the final address in the card: many clients drop the body on a redirect.',
    exchangeId,
  }));
}

/** A target lives as long as its task, which may be longer than its token. */
async function renewed(target: Target, refused: boolean): Promise<Target> {
  // A token that cannot be renewed goes out as it is, and the agent's refusal says the rest.
  const fresh = await target.credentials?.renew?.(refused).catch(() => undefined);
  if (!fresh) return target;
  const secrets = [...(target.secrets ?? []), ...(fresh.secrets ?? [])];
  return { ...target, credentials: fresh.credentials, secrets };
}

function isUnauthenticated({ head, grpcStatus }: Completion): boolean {
  return head.status === 401 || grpcStatus?.name === 'UNAUTHENTICATED';
}

/** Calls agents on any binding and version. */
export class A2AClient {
  constructor(private readonly net: Net) {}

  /** Throws only when the request cannot be written. What the network or the agent did is in the result. */
  async call(target: Target, operation: Operation, options: CallOptions = {}): Promise<CallResult> {
    const { endpoint } = target;
    const url =
      parseAddress(endpoint.url) ?? fail('no-endpoint', `"${endpoint.url}" is not an address to call.`);
    const encoded = encodeRequest(endpoint, operation);
    const binding = await loadBinding(endpoint);
    const params = options.alter?.params?.(encoded.params) ?? encoded.params;
    const call = { ...encoded, params, url, version: endpoint.version, operation };
    const written = binding.write(call);
    const wire = options.alter?.wire?.(written) ?? written;
    const shown = withMaskedWebhook(operation);
    const shownBody =
      shown && binding.write({ ...call, ...encodeRequest(endpoint, shown), requestId: wire.requestId }).body;
    const decode = binding.decoder(wire.url);
    const send = (each: WireCall) =>
      this.send(target, operation, encoded.method, { ...each, shownBody }, decode, options);

    const result = await send(wire);
    const { head, error } = result.reader;
    const foundNoRoute = head?.status === 405 || (head?.status === 404 && !error?.reason);
    return wire.otherMethod && foundNoRoute ? send({ ...wire, method: wire.otherMethod }) : result;
  }

  private async send(
    given: Target,
    operation: Operation,
    label: string,
    { method, url, headers, body, shownBody, requestId }: WireCall & Pick<NetRequest, 'shownBody'>,
    decode: FrameDecoder,
    { fold, turnId, earlier, once, inBurst, signal, confidential, onExchange, onProgress }: CallOptions,
  ): Promise<CallResult> {
    const target = await renewed(given, false);
    const { agentId, endpoint, credentials, secrets, network, silenceMs, declaresAuth } = target;
    const reader = new ReplyReader({ endpoint, operation, requestId, declaresAuth, earlier }, fold);
    const { findings } = reader;
    findings.push(...omissions(endpoint, operation));
    const readKind = once ? 'guess' : 'read';
    const request: NetRequest = {
      purpose: {
        label,
        agentId,
        turnId,
        earlier,
        protocol: { binding: endpoint.binding, version: endpoint.version },
      },
      method,
      url,
      headers: mergeHeaders(protocolHeaders(target, operation), headers),
      body,
      shownBody,
      credentials,
      secrets,
      network,
      kind: operationTraits[operation.name].reads ? readKind : 'write',
      inBurst,
      timeout: { ms: silenceMs, of: 'silence' },
      signal,
      confidential,
    };
    try {
      const receiver = { ...receiverFor(reader, decode, () => onProgress?.(reader)), exchange: onExchange };
      const completion = await this.net.request(request, receiver);
      reader.end(completion);
      findings.push(...redirectFindings(completion));
      const problem = judge(reader, completion);
      const { exchangeId, head, trailers = [] } = completion;
      if (problem?.code === 'unauthorized') {
        problem.hint = refusalHint(credentials?.names ?? [], [...head.headers, ...trailers]);
        problem.cliHint = `${problem.hint}\nGive credentials with --auth SCHEME=env:VARIABLE, or --header.`;
      }
      // The token may have been revoked. The next call gets a new one, and this one is the user's to repeat.
      if (isUnauthenticated(completion)) await renewed(target, true);
      return { reader, findings, problem: problem && { ...problem, exchangeId }, delivery: 'answered' };
    } catch (error) {
      if (!(error instanceof NetFailure)) throw error;
      reader.end({ timing: {}, problem: error.problem });
      return { reader, findings, problem: error.problem, delivery: error.sent ? 'broken' : 'unsent' };
    }
  }
}
