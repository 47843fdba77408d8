import { type ClientHttp2Session, constants, type IncomingHttpHeaders } from 'node:http2';
import type { HeaderList } from '#shared/api/traffic';
import { groupBy } from '#shared/group';
import { mergeHeaders } from '#shared/headers';
import { unanswered } from './explain';
import { GrpcConnection } from './grpc-connection';
import { MessageCutter, prefixGrpcMessage } from './grpc-messages';
import { foreignEnd, type GrpcEnd, statedEnd } from './grpc-status';
import type { Pool } from './pool';
import type { Transport, WireRequest } from './request';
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

/** gRPC over HTTP/2, with messages as bytes. A unary call is the same on the wire as a stream of one. */
export function grpcTransport(pool: Pool<GrpcConnection>): Transport {
  return (request, events) => {
    let connection = pool.take(request) ?? new GrpcConnection();
    let refusals = 0;
    let abandoned = false;
    let responded = false;
    let released = false;

    const broke = (error?: unknown) => {
      if (released) return;
      events.error(responded ? error : unanswered(error, request.url, connection.established));
    };

    const call = (session: ClientHttp2Session) => {
      const stream = session.request(requestHeaders(request));
      const cutter = new MessageCutter(events.data);
      let end: GrpcEnd | undefined;
      events.sending();
      stream.on('response', (received) => {
        responded = true;
        const headers = toHeaderList(received);
        // A call that fails at once has trailers only.
        end = statedEnd(headers);
        events.head({ headers: end ? [] : headers, framing: 'grpc', tls: connection.established?.tls });
        const foreign = foreignEnd(headers);
        if (foreign) events.end(end ?? foreign);
      });
      stream.on('data', (piece: Buffer) => {
        // Part of a long message is a sign of life too.
        events.data(noBytes);
        try {
          cutter.push(piece);
        } catch (error) {
          events.error(error);
        }
      });
      const conclude = () => {
        if (!end || !stream.readableEnded) return;
        if (cutter.isInsideMessage && end.grpcStatus?.code === 0) return broke();
        // A server may refuse a call before it has read all of it, and the rest must not wait on the connection.
        released = stream.writableFinished;
        if (released) pool.release(request, connection);
        events.end(end);
      };
      stream.on('trailers', (trailers) => {
        end = statedEnd(toHeaderList(trailers));
        conclude();
      });
      let failure: Error | undefined;
      stream.on('end', conclude).on('error', (error) => {
        failure = error;
      });
      stream.on('close', () => {
        // A server that retires a connection refuses the call that crosses its GOAWAY, unread (RFC 9113 §8.7).
        const isUnread = !responded && stream.rstCode === constants.NGHTTP2_REFUSED_STREAM;
        if (!isUnread || abandoned || refusals++ >= newConnectionsAfterRefusal) return broke(failure);
        connection.close();
        connection = new GrpcConnection();
        start();
      });
      stream.end(prefixGrpcMessage(request.body ?? noBytes));
    };
    const start = () => void connection.open(request, events.connected).then(call).catch(broke);
    start();

    return () => {
      abandoned = true;
      if (!released) connection.close();
    };
  };
}
