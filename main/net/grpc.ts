import { Metadata, type StatusObject, status } from '@grpc/grpc-js';
import type { HeaderList } from '#shared/api/traffic';
import { formatBytes } from '#shared/format';
import { limits } from '#shared/limits';
import { Failure } from '#shared/problem';
import { prefixGrpcMessage } from './framing';
import { GrpcConnection } from './grpc-connection';
import type { Pool } from './pool';
import type { Transport } from './request';
import { firstHopFailure } from './socket';

function toHeaderList(metadata: Metadata): HeaderList {
  return Object.entries(metadata.toJSON()).flatMap(([name, values]) =>
    values.map((value): HeaderList[number] => [
      name,
      typeof value === 'string' ? value : value.toString('base64'),
    ]),
  );
}

/** grpc-js reports its own failures as statuses too. Those that a server sends come with trailers. */
function transportError({ code, details }: StatusObject, connected: boolean): Error | undefined {
  if (code === status.RESOURCE_EXHAUSTED && /^Received message (larger|that decompresses)/.test(details)) {
    const message = `A message is larger than the limit of ${formatBytes(limits.frameBytes)}.`;
    return new Failure({ code: 'limit', message });
  }
  const broke =
    /^(Connection dropped|Received RST_STREAM|Call cancelled|read ECONN|write E|Write error)/.test(details);
  return code !== status.OK && (!connected || broke) ? new Error(details) : undefined;
}

/** Messages pass through as bytes. A unary call is the same on the wire as a stream of one. */
export function grpcTransport(pool: Pool<GrpcConnection>): Transport {
  return (request, events) => {
    const metadata = new Metadata();
    for (const [name, value] of request.headers) metadata.add(name, value);

    const idle = pool.take(request);
    const connection = idle ?? new GrpcConnection(request);
    const { channel, handshake } = connection;
    let connected = false;
    connection.whenOpen(() => {
      connected = true;
      if (!idle) events.connected('connected');
      events.sending();
    });

    let responded = false;
    let released = false;
    const respond = (headers: HeaderList) => {
      if (!responded) events.head({ headers, framing: 'grpc', tls: handshake.tls });
      responded = true;
    };
    // A `Client` would add a stream object and two stack traces to each call.
    const call = channel.createCall(request.url.pathname, Number.POSITIVE_INFINITY, null, null, null);
    call.start(metadata, {
      onReceiveMetadata: (received) => respond(toHeaderList(received)),
      onReceiveMessage(message: Buffer) {
        events.data(prefixGrpcMessage(message));
        call.startRead();
      },
      onReceiveStatus(final) {
        const error = transportError(final, connected);
        if (error)
          return events.error(handshake.began ? (handshake.error ?? error) : firstHopFailure(error, request));
        respond([]);
        released = true;
        pool.release(request, connection);
        const grpcStatus = {
          code: final.code,
          name: status[final.code] ?? 'UNKNOWN',
          details: final.details,
        };
        events.end({ trailers: toHeaderList(final.metadata), grpcStatus });
      },
    });
    call.sendMessageWithContext({}, request.body ?? Buffer.alloc(0));
    call.halfClose();
    call.startRead();

    return () => {
      if (released) return;
      call.cancelWithStatus(status.CANCELLED, 'Cancelled on client');
      connection.close();
    };
  };
}
