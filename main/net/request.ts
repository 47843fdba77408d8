import type { Socket } from 'node:net';
import type {
  ExchangeEnd,
  HeaderList,
  Purpose,
  RequestHead,
  ResponseHead,
  Timing,
  TlsInfo,
} from '#shared/api/traffic';
import { Failure, type Problem } from '#shared/problem';
import type { Frame } from './framing';

export interface ProxyServer {
  origin: string;
  /** Completes "It comes from …". */
  source: string;
  login?: { username: string; password: string };
}

/** Presented to one origin only. */
export type ClientCertificate = {
  origin: string;
  /** The certificate, its chain and its key. */
  pem?: string;
  /** In base64. */
  pkcs12?: string;
  passphrase?: string;
};

/** How to reach a host. `Net` adds what is set for the whole machine. */
export interface NetworkOptions {
  skipTlsVerification?: boolean;
  /** In PEM. They are trusted beside the runtime's own. */
  authorities?: string[];
  clientCertificate?: ClientCertificate;
  /** For a guessed address: no client certificate is presented, not even the machine's. */
  anonymous?: boolean;
  proxy?: ProxyServer;
}

/** A connection that is ready for its first request. */
export interface Established {
  socket: Socket;
  tls?: TlsInfo;
  /** The server asked for a client certificate and got none. Many then hang up without a word. */
  lacksCertificate?: boolean;
}

export function portOf({ port, protocol }: URL): number {
  return Number(port || (protocol === 'https:' ? 443 : 80));
}

/** Sent to one origin only, and never recorded. */
export interface Credentials {
  origin: string;
  headers: HeaderList;
  query?: [name: string, value: string][];
}

export interface NetRequest {
  purpose: Purpose;
  /** An HTTP method, or `GRPC` with the method's path in the URL and one message as the body. */
  method: string;
  url: string;
  headers: HeaderList;
  body?: Buffer;
  /** What to record in place of a body that holds a secret too short to search for. */
  shownBody?: Buffer;
  credentials?: Credentials;
  /** Values to mask wherever they appear, in the record and in what the caller receives. */
  secrets?: string[];
  /** Both bodies are secret, as in a login: neither is recorded or masked, and neither leaves the origin. */
  confidential?: boolean;
  /** For a heartbeat or a poll, whose repeats would bury the rest of the record. */
  unrecorded?: boolean;
  network?: NetworkOptions;
  /**
   * A `read` is tried again after a passing failure. A `guess` reads too, but only once. A `write` goes
   * out once, on a new connection, since an idle one may have been dropped unnoticed.
   */
  kind: 'read' | 'guess' | 'write';
  /** One of many in quick succession. Even a write may then take a connection that answered a moment ago. */
  inBurst?: boolean;
  /** For the whole exchange, or for each silence in it. */
  timeout: { ms: number; of: 'whole' | 'silence' };
  /** A lower limit on the response than the general ones. */
  limit?: { bytes: number; of: string };
  signal?: AbortSignal;
}

/** Takes the response that counts, after any redirects and retries. Each frame has been recorded first. */
export interface Receiver {
  /** Told of every exchange as it begins, redirects and retries included. */
  exchange?(id: number): void;
  head(head: ResponseHead, exchangeId: number | undefined, startedAt: number): void;
  /** `at` is in milliseconds since the exchange began. */
  frames(frames: Frame[], firstIndex: number, at: number): void;
}

export interface Redirect {
  status: number;
  to: string;
  exchangeId?: number;
}

export interface Completion extends ExchangeEnd {
  /** Where the response came from. */
  url: string;
  head: ResponseHead;
  exchangeId?: number;
  redirects: Redirect[];
}

export class NetFailure extends Failure {
  constructor(
    problem: Problem,
    /** False when the request provably never left. */
    readonly sent: boolean,
  ) {
    super(problem);
  }
}

/** One exchange in the record. Everything that it is given has been redacted. */
export interface Recording {
  id?: number;
  startedAt: number;
  respond(head: ResponseHead, timing: Timing): void;
  append(bytes: Buffer, frameCount: number, at: number): void;
  end(end: ExchangeEnd): void;
}

export interface Recorder {
  begin(purpose: Purpose, request: RequestHead, body?: Buffer): Recording;
}

/** What a transport is asked to put on the wire. */
export interface WireRequest {
  method: string;
  url: URL;
  headers: HeaderList;
  body?: Buffer;
  network: NetworkOptions;
  /** How long a connection may have been idle and still carry this. With 0 it has one of its own. */
  maxIdleMs: number;
}

/** What a transport reports. The last call is `end` or `error`. */
export interface WireEvents {
  connected(stage: 'connected' | 'secured'): void;
  /** From here on, the server may have the request. */
  sending(): void;
  head(head: ResponseHead): void;
  /** Decompressed bytes of the body, cut anywhere. */
  data(bytes: Buffer): void;
  end(end: Pick<ExchangeEnd, 'trailers' | 'grpcStatus'>): void;
  error(error: unknown): void;
}

/** Starts a request, and returns the function that abandons it. */
export type Transport = (request: WireRequest, events: WireEvents) => () => void;

export function discardingRecorder(now = Date.now): Recorder {
  const ignore = () => {};
  return { begin: () => ({ startedAt: now(), respond: ignore, append: ignore, end: ignore }) };
}
