import type { Socket } from 'node:net';
import {
  CallCredentials,
  ChannelCredentials,
  Client,
  connectivityState,
  Metadata,
  type StatusObject,
  status,
} from '@grpc/grpc-js';
import type { HeaderList, TlsInfo } from '#shared/api/traffic';
import { formatBytes } from '#shared/format';
import { limits } from '#shared/limits';
import { Failure } from '#shared/problem';
import { prefixGrpcMessage } from './framing';
import { portOf, type Transport, type WireRequest } from './request';
import { establish, firstHop, firstHopFailure } from './socket';

const unchanged = (bytes: Buffer) => bytes;

function toHeaderList(metadata: Metadata): HeaderList {
  return Object.entries(metadata.toJSON()).flatMap(([name, values]) =>
    values.map((value): HeaderList[number] => [
      name,
      typeof value === 'string' ? value : value.toString('base64'),
    ]),
  );
}

/** grpc-js opens the TCP connection and leaves securing it to its credentials, where ours takes over. */
class Handshake extends ChannelCredentials {
  readonly closing = new AbortController();
  began = false;
  tls: TlsInfo | undefined;
  /** grpc-js would pass on only its text. */
  error: unknown;

  constructor(private readonly request: WireRequest) {
    super();
  }

  _isSecure(): boolean {
    return this.request.url.protocol === 'https:';
  }

  _equals(other: ChannelCredentials): boolean {
    return other === this;
  }

  _createSecureConnector() {
    return {
      connect: (socket: Socket) => this.connect(socket),
      waitForReady: async () => {},
      getCallCredentials: () => CallCredentials.createEmpty(),
      destroy: () => {},
    };
  }

  private async connect(plain: Socket): Promise<{ socket: Socket; secure: boolean }> {
    this.began = true;
    try {
      const { socket, tls } = await establish(plain, this.request, 'h2', this.closing.signal);
      this.tls = tls;
      return { socket, secure: tls !== undefined };
    } catch (error) {
      this.error = error;
      throw error;
    }
  }
}

function openClient(request: WireRequest, handshake: Handshake): Client {
  const hop = firstHop(request);
  return new Client(`${hop.hostname}:${portOf(hop)}`, handshake, {
    'grpc.default_authority': `${request.url.hostname}:${portOf(request.url)}`,
    // A connection of its own, and no repeat that we did not ask for.
    'grpc.use_local_subchannel_pool': 1,
    'grpc.enable_retries': 0,
    'grpc.enable_http_proxy': 0,
    'grpc.enable_channelz': 0,
    'grpc.service_config_disable_resolution': 1,
    'grpc.max_receive_message_length': limits.frameBytes,
  });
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
export const grpcTransport: Transport = (request, events) => {
  const metadata = new Metadata();
  for (const [name, value] of request.headers) metadata.add(name, value);

  const handshake = new Handshake(request);
  const client = openClient(request, handshake);
  const channel = client.getChannel();
  let connected = false;
  const watch = () => {
    const state = channel.getConnectivityState(false);
    if (state === connectivityState.READY) {
      connected = true;
      events.connected('connected');
      events.sending();
    } else if (state !== connectivityState.SHUTDOWN) {
      channel.watchConnectivityState(state, Number.POSITIVE_INFINITY, watch);
    }
  };
  watch();

  let responded = false;
  const respond = (headers: HeaderList) => {
    if (!responded) events.head({ headers, framing: 'grpc', tls: handshake.tls });
    responded = true;
  };
  const body = request.body ?? Buffer.alloc(0);
  const call = client.makeServerStreamRequest(request.url.pathname, unchanged, unchanged, body, metadata);
  call.on('metadata', (received) => respond(toHeaderList(received)));
  call.on('data', (message: Buffer) => events.data(prefixGrpcMessage(message)));
  // The status says the same, and comes for success too.
  call.on('error', () => {});
  call.on('status', (final) => {
    // Messages that arrived with the status are still queued in the stream.
    while (call.read() !== null);
    const error = transportError(final, connected);
    if (error)
      return events.error(handshake.began ? (handshake.error ?? error) : firstHopFailure(error, request));
    respond([]);
    const grpcStatus = { code: final.code, name: status[final.code] ?? 'UNKNOWN', details: final.details };
    events.end({ trailers: toHeaderList(final.metadata), grpcStatus });
  });

  return () => {
    handshake.closing.abort();
    call.cancel();
    client.close();
  };
};
