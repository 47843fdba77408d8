import {
  type ClientHttp2Session,
  type ClientHttp2Stream,
  constants,
  type IncomingHttpHeaders,
} from 'node:http2';
import type { HeaderList } from '#shared/api/traffic';
import { groupBy } from '#shared/group';
import { mergeHeaders } from '#shared/headers';
import { unanswered } from './explain';
import { GrpcConnection } from './grpc-connection';
import { MessageCutter, prefixGrpcMessage } from './grpc-messages';
import { foreignEnd, type GrpcEnd, statedEnd } from './grpc-status';
import type { Pool } from './pool';
import type { Transport, WireEvents, WireRequest } from './request';
import { grpcHeaders } from './transport-headers';

const noBytes = Buffer.alloc(0);
const newConnectionsAfterRefusal = 2;

function toHeaderList(headers: IncomingHttpHeaders): HeaderList {
  return Object.entries(headers).flatMap(([name, values]) =>
    [values].flat().map((value): HeaderList[number] => [name, String(value)]),
  );
}

function requestHeaders({ url, headers }: WireRequest): Record<string, string[]> {
  const all: HeaderList = [
    [':method', 'POST'],
    [':path', url.pathname],
    ...mergeHeaders(grpcHeaders(url), headers),
  ];
  const byName = [...groupBy(all, ([name]) => name.toLowerCase())];
  return Object.fromEntries(byName.map(([name, same]) => [name, same.map(([, value]) => value)]));
}

/** One call, from the connection that it takes to the status that ends it. */
class GrpcCall {
  private connection: GrpcConnection;
  private readonly cutter: MessageCutter;
  private refusals = 0;
  private responded = false;
  private end: GrpcEnd | undefined;
  /** Once it is back in the pool, the connection and its faults are another call's. */
  private state: 'running' | 'released' | 'abandoned' = 'running';

  constructor(
    private readonly pool: Pool<GrpcConnection>,
    private readonly request: WireRequest,
    private readonly events: WireEvents,
  ) {
    this.connection = pool.take(request) ?? new GrpcConnection();
    this.cutter = new MessageCutter(events.data);
  }

  start(): void {
    this.connection
      .open(this.request, this.events.connected)
      .then((session) => this.send(session))
      .catch((error) => this.broke(error));
  }

  abandon(): void {
    if (this.state === 'released') return;
    this.state = 'abandoned';
    this.connection.close();
  }

  private send(session: ClientHttp2Session): void {
    const stream = session.request(requestHeaders(this.request));
    let failure: Error | undefined;
    this.events.sending();
    stream
      .on('response', (headers) => this.readHead(toHeaderList(headers)))
      .on('data', (piece: Buffer) => this.read(piece))
      .on('trailers', (trailers) => {
        this.end = statedEnd(toHeaderList(trailers));
        this.conclude(stream);
      })
      .on('end', () => this.conclude(stream))
      .on('error', (error) => {
        failure = error;
      })
      .on('close', () => this.closed(stream, failure))
      .end(prefixGrpcMessage(this.request.body ?? noBytes));
  }

  private readHead(headers: HeaderList): void {
    this.responded = true;
    // A call that fails at once has trailers only.
    this.end = statedEnd(headers);
    const tls = this.connection.established?.tls;
    this.events.head({ headers: this.end ? [] : headers, framing: 'grpc', tls });
    const foreign = foreignEnd(headers);
    if (foreign) this.events.end(this.end ?? foreign);
  }

  private read(piece: Buffer): void {
    // Part of a long message is a sign of life too.
    this.events.data(noBytes);
    try {
      this.cutter.push(piece);
    } catch (error) {
      this.events.error(error);
    }
  }

  private conclude(stream: ClientHttp2Stream): void {
    const { end } = this;
    if (!end || !stream.readableEnded) return;
    if (this.cutter.isInsideMessage && end.grpcStatus?.code === 0) {
      this.broke();
      return;
    }
    // A server may refuse a call before it has read all of it, and the rest must not wait on the connection.
    if (stream.writableFinished && this.state === 'running') {
      this.state = 'released';
      this.pool.release(this.request, this.connection);
    }
    this.events.end(end);
  }

  private closed(stream: ClientHttp2Stream, failure?: Error): void {
    // A server that retires a connection refuses the call that crosses its GOAWAY, unread (RFC 9113 §8.7).
    const isUnread = !this.responded && stream.rstCode === constants.NGHTTP2_REFUSED_STREAM;
    if (isUnread && this.state === 'running' && this.refusals < newConnectionsAfterRefusal)
      this.moveToNewConnection();
    else this.broke(failure);
  }

  private moveToNewConnection(): void {
    this.refusals++;
    this.connection.close();
    this.connection = new GrpcConnection();
    this.start();
  }

  private broke(error?: unknown): void {
    if (this.state === 'released') return;
    const { established } = this.connection;
    this.events.error(this.responded ? error : unanswered(error, this.request.url, established));
  }
}

/** gRPC over HTTP/2, with messages as bytes. A unary call is the same on the wire as a stream of one. */
export function grpcTransport(pool: Pool<GrpcConnection>): Transport {
  return (request, events) => {
    const call = new GrpcCall(pool, request, events);
    call.start();
    return () => call.abandon();
  };
}
