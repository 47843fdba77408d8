import { setTimeout as sleep } from 'node:timers/promises';
import type { ResponseHead } from '#shared/api/traffic';
import { headerValue, mergeHeaders } from '#shared/headers';
import { limits } from '#shared/limits';
import { fail, toProblem } from '#shared/problem';
import { isWebUrl, parseUrl } from '#shared/url';
import { version } from '../../package.json';
import { Exchange, type ExchangeResult } from './exchange';
import type { GrpcConnection } from './grpc-connection';
import { httpTransport } from './http';
import type { HttpConnection } from './http-connection';
import { type Network, routeTo } from './network';
import { Pool } from './pool';
import { Redactor } from './redactor';
import {
  type Completion,
  discardingRecorder,
  NetFailure,
  type NetRequest,
  type NetworkOptions,
  type Receiver,
  type Recorder,
  type Redirect,
  type Transport,
} from './request';

const retries = 3;
const firstRetryDelayMs = 500;
const passingStatuses = [429, 502, 503, 504];
const redirectStatuses = [301, 302, 303, 307, 308];

function locationOf({ status = 0, headers }: ResponseHead): string | undefined {
  return redirectStatuses.includes(status) ? headerValue(headers, 'location') : undefined;
}

/** Such as a login, or a message with the token of a webhook. */
function hasSecretBody({ confidential, body, shownBody, secrets }: NetRequest): boolean {
  if (confidential || shownBody) return true;
  return body !== undefined && !new Redactor(secrets).bytes(body).equals(body);
}

/** Why this redirect is not followed, if it is not. The method and the body always stay as they are. */
function refusal(
  request: NetRequest,
  status: number,
  target: URL | undefined,
  count: number,
): string | undefined {
  if (count >= limits.redirects) return `That is more than the limit of ${limits.redirects} redirects.`;
  if (!target || !isWebUrl(target.href)) return 'That is not an http or https address.';
  const from = new URL(request.url);
  if (target.origin !== from.origin && hasSecretBody(request))
    return 'Credentials do not follow it to another origin.';
  if (request.kind !== 'write') return undefined;
  if (status === 303) return 'A 303 means that the request was taken, so it is not sent again.';
  if (from.protocol === 'https:' && target.protocol === 'http:')
    return 'The request would travel unencrypted.';
  return undefined;
}

/** Servers copy the query into a redirect, keys and all. False when a secret is elsewhere in the address. */
function dropSecrets(target: URL, { url, credentials }: NetRequest, redactor: Redactor): boolean {
  if (target.origin === new URL(url).origin) return true;
  for (const [name, value] of [...target.searchParams]) {
    const isOurs = credentials?.query?.some(([ours]) => ours === name);
    if (isOurs || redactor.text(value) !== value) target.searchParams.delete(name);
  }
  return redactor.text(target.href) === target.href;
}

/** The one way out. Every request of every feature goes through here. */
export class Net {
  private readonly connections = new Pool<HttpConnection>();
  private readonly channels = new Pool<GrpcConnection>();
  private readonly http = httpTransport(this.connections);

  constructor(
    private readonly recorder: Recorder,
    private readonly network: Network = {},
  ) {}

  /** The proxy and the certificates that a request to this address would use. */
  route(url: URL, own?: NetworkOptions): Promise<NetworkOptions> {
    return routeTo(this.network, url, own);
  }

  /** Resolves on any status. Throws a `NetFailure` when no whole response came. */
  async request(original: NetRequest, receiver: Receiver): Promise<Completion> {
    if (!isWebUrl(original.url)) fail('invalid-input', 'Only http and https addresses can be called.');
    const isGrpc = original.method === 'GRPC';
    const transport = isGrpc ? (await import('./grpc')).grpcTransport(this.channels) : this.http;
    const headers = mergeHeaders([['User-Agent', `a2a-loupe/${version}`]], original.headers);
    const redactor = new Redactor(original.secrets);
    const redirects: Redirect[] = [];
    let request = { ...original, headers };

    for (;;) {
      const { rawHead, ...result } = await this.persist(await this.routed(request), transport, receiver);
      const location = locationOf(rawHead);
      if (location === undefined) return { ...result, url: redactor.text(request.url), redirects };

      const { exchangeId } = result;
      const status = rawHead.status ?? 0;
      const target = parseUrl(location, request.url);
      const to = redactor.text(target?.href ?? location);
      const keepsSecret = target && !dropSecrets(target, request, redactor);
      const hint = keepsSecret
        ? 'That address holds a secret, which does not go to another origin.'
        : refusal(request, status, target, redirects.length);
      if (hint || !target) {
        const message = `${new URL(request.url).host} redirects with ${status} to ${to}.`;
        throw new NetFailure({ code: 'redirect', message, hint, exchangeId }, status === 303);
      }
      redirects.push({ status, to, exchangeId });
      request = { ...request, url: target.href };
    }
  }

  /** The same, for a response that is wanted in one piece. */
  async read(request: NetRequest): Promise<Completion & { status: number; body: Buffer }> {
    const pieces: Buffer[] = [];
    const completion = await this.request(request, {
      head: () => {},
      frames: (frames) => pieces.push(...frames.map((frame) => Buffer.from(frame))),
    });
    return { ...completion, status: completion.head.status ?? 0, body: Buffer.concat(pieces) };
  }

  close(): void {
    this.connections.close();
    this.channels.close();
  }

  private async routed(request: NetRequest): Promise<NetRequest> {
    const network = await this.route(new URL(request.url), request.network).catch((error) => {
      throw new NetFailure(toProblem(error), false);
    });
    const password = network.proxy?.login?.password;
    return { ...request, network, secrets: [...(request.secrets ?? []), ...(password ? [password] : [])] };
  }

  /** Tries a read again while it is reset or turned away for now, unless some of it was passed on. */
  private async persist(
    request: NetRequest,
    transport: Transport,
    receiver: Receiver,
  ): Promise<ExchangeResult> {
    const recorder = request.unrecorded ? discardingRecorder() : this.recorder;
    for (let attempt = 0; ; attempt++) {
      const mayRetry = request.kind === 'read' && attempt < retries;
      const isPassing = ({ status = 0 }: ResponseHead) => mayRetry && passingStatuses.includes(status);
      let delivered = false;
      const exchange = new Exchange(request, recorder, (head) => {
        delivered = locationOf(head) === undefined && !isPassing(head);
        return delivered ? receiver : undefined;
      });
      if (exchange.id !== undefined) receiver.exchange?.(exchange.id);
      try {
        const result = await exchange.run(transport);
        if (!isPassing(result.head)) return result;
      } catch (error) {
        const wasReset = error instanceof NetFailure && error.problem.code === 'reset';
        if (!wasReset || !mayRetry || delivered) throw error;
      }
      // A cancellation ends the wait, and the next exchange reports it.
      await sleep(firstRetryDelayMs * 2 ** attempt, undefined, { signal: request.signal }).catch(() => {});
    }
  }
}
