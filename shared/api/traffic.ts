import { z } from 'zod';
import type { EarlierTask } from '../a2a/model';
import { type Binding, bindings, type Version } from '../a2a/protocol';
import type { Finding } from '../finding';
import type { Problem } from '../problem';
import type { SearchHit } from './app';
import { agentId, jobId, type Page, paging, returns, rowId } from './contract';

/** In wire order, with repeats. */
export type HeaderList = [name: string, value: string][];

/** How a body divides into frames: not at all, or into SSE events, lines of JSON or gRPC messages. */
export type Framing = 'body' | 'sse' | 'lines' | 'grpc';

/** What a request was for. */
export interface Purpose {
  /** "Agent Card", "SendStreamingMessage", "tasks/get". */
  label: string;
  agentId?: string;
  turnId?: number;
  protocol?: { binding: Binding; version: Version };
  /** Set when the request came from the agent, to the push receiver. */
  delivery?: Delivery;
  /** The exchange that this one is an edited copy of. */
  resendOf?: number;
  /** Both bodies held secrets, so the record has a mask in their place. */
  confidential?: true;
  /** Kept so that the record can be judged as the live reply was. */
  earlier?: EarlierTask;
}

/** What the push receiver expected of a call. */
export interface Delivery {
  /** The task that the push config was made for. */
  taskId?: string;
  /** Absent when none were configured. */
  credentials?: 'right' | 'missing' | 'wrong';
}

export interface RequestHead {
  /** `GRPC` for a gRPC call. */
  method: string;
  url: string;
  headers: HeaderList;
}

export interface Certificate {
  subject: string;
  issuer: string;
  altNames?: string;
  /** ISO 8601. */
  validFrom: string;
  validTo: string;
  sha256: string;
}

export interface TlsInfo {
  /** "TLSv1.3". */
  protocol: string;
  cipher: string;
  /** The server's own certificate first. */
  chain: Certificate[];
  /** Why the chain would have been refused, had verification not been skipped. */
  untrusted?: string;
  clientCertificateSent: boolean;
}

export interface ResponseHead {
  tls?: TlsInfo;
  /** Absent on gRPC, whose status comes last. */
  status?: number;
  statusText?: string;
  headers: HeaderList;
  framing: Framing;
}

/** Milliseconds since the exchange began. */
export interface Timing {
  connected?: number;
  /** The TLS handshake ended. */
  secured?: number;
  firstByte?: number;
  end?: number;
}

export interface ExchangeEnd {
  timing: Timing;
  trailers?: HeaderList;
  grpcStatus?: { code: number; name: string; details: string };
  /** Why it did not run to its end. */
  problem?: Problem;
}

/** One request and its response. Each redirect and retry is an exchange of its own. */
export interface Exchange extends ExchangeEnd {
  id: number;
  purpose: Purpose;
  startedAt: number;
  request: RequestHead;
  response?: ResponseHead;
  frameCount: number;
  responseBytes: number;
  open: boolean;
  /** What the reply rules have found so far. */
  findings: Finding[];
  /** The body holds an error, which JSON-RPC sends with any status. */
  refused: boolean;
  /** The rules have seen all of it. */
  judged: boolean;
}

/** Bytes from the wire, made fit to show. */
export interface WireData {
  size: number;
  /** The bytes as text: a body, or an SSE event with its field names and line ends. */
  text?: string;
  /** The bytes, when they are not text. */
  base64?: string;
  /** The JSON inside an SSE event, or a gRPC message decoded to JSON. */
  json?: string;
  /** The fields above hold only the start of it. */
  truncated?: boolean;
}

export interface FrameSummary {
  index: number;
  /** Milliseconds since the exchange began. */
  at: number;
  size: number;
  /** "artifact update", "status: working", "comment". */
  label: string;
  preview: string;
}

/** Frames that came with no long pause between them. Times are milliseconds since the exchange began. */
export interface Burst {
  firstFrame: number;
  lastFrame: number;
  from: number;
  to: number;
}

const filter = {
  agentId: agentId.optional(),
  turnId: rowId.optional(),
  /** `error` is an error on any binding, and `failed` an exchange that broke off. */
  status: z.enum(['ok', 'redirect', 'error', 'failed', 'open']).optional(),
  /** A purpose's label, such as `SendMessage`. */
  method: z.string().optional(),
  binding: z.enum(bindings).optional(),
  hasFindings: z.boolean().optional(),
};
export type TrafficFilter = z.infer<z.ZodObject<typeof filter>>;

/** A request as the user edits it. Asterisks stand where a secret goes. */
const requestDraft = z.object({
  method: z.string(),
  url: z.string(),
  /** One `Name: value` on each line. */
  headers: z.string(),
  body: z.string(),
  /** On gRPC, `text` is the message as ProtoJSON. */
  encoding: z.enum(['text', 'base64']),
});
export type RequestDraft = z.infer<typeof requestDraft>;

export const trafficCalls = {
  /** Newest first. Follows the topic `traffic`. */
  'traffic.list': returns<Page<Exchange>>()({ ...filter, ...paging }),
  /** A slice of the search. Call again with its `next` until there is none. */
  'traffic.search': returns<{ hits: SearchHit[]; next?: number }>()({
    ...filter,
    query: z.string().trim().min(1),
    next: rowId.optional(),
  }),
  /** The labels in the record, to filter by. */
  'traffic.methods': returns<string[]>()({ agentId: agentId.optional() }),
  /** The frames, divided at their longest gaps. */
  'traffic.bursts': returns<Burst[]>()({ exchangeId: rowId }),
  'traffic.draft': returns<RequestDraft>()({ exchangeId: rowId }),
  /** Returns as the new exchange begins, which goes on until it ends or its job is cancelled. */
  'traffic.resend': returns<{ exchangeId: number }>()({ exchangeId: rowId, draft: requestDraft, jobId }),
  /** For a POSIX shell: `curl`, or for gRPC `grpcurl`. */
  'traffic.command': returns<string>()({ exchangeId: rowId }),
  /** The request and the response as one text, to compare. */
  'traffic.transcript': returns<string>()({ exchangeId: rowId }),
  /** The text of a HAR 1.2 file: of one exchange, or of all that pass the filter. */
  'traffic.har': returns<string>()({ ...filter, exchangeId: rowId.optional() }),
  'traffic.get': returns<Exchange>()({ exchangeId: rowId }),
  /** Null when the request had no body. */
  'traffic.requestBody': returns<WireData | null>()({ exchangeId: rowId, whole: z.boolean().optional() }),
  'traffic.frames': returns<Page<FrameSummary>>()({ exchangeId: rowId, ...paging }),
  /** The first MiB of a frame, or with `whole` all of it. A plain body is frame 0. */
  'traffic.frame': returns<WireData>()({
    exchangeId: rowId,
    index: z.int().min(0),
    whole: z.boolean().optional(),
  }),
};
