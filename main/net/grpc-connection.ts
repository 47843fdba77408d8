import type { Socket } from 'node:net';
import { CallCredentials, Channel, ChannelCredentials, connectivityState } from '@grpc/grpc-js';
import type { TlsInfo } from '#shared/api/traffic';
import { limits } from '#shared/limits';
import type { Poolable } from './pool';
import { portOf, type WireRequest } from './request';
import { establish, firstHop } from './socket';

/** grpc-js opens the TCP connection and leaves securing it to its credentials, where ours takes over. */
class Handshake extends ChannelCredentials {
  readonly closing = new AbortController();
  began = false;
  tls: TlsInfo | undefined;
  /** grpc-js would pass on only its text. */
  error: unknown;

  constructor(private readonly request: Pick<WireRequest, 'url' | 'network'>) {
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

/** One HTTP/2 connection. It carries one call at a time, so that none waits for a server's limit on streams. */
export class GrpcConnection implements Poolable {
  readonly handshake: Handshake;
  readonly channel: Channel;

  constructor({ url, network }: WireRequest) {
    const hop = firstHop({ url, network });
    this.handshake = new Handshake({ url, network });
    this.channel = new Channel(`${hop.hostname}:${portOf(hop)}`, this.handshake, {
      'grpc.default_authority': `${url.hostname}:${portOf(url)}`,
      // A connection of its own, and no repeat that we did not ask for.
      'grpc.use_local_subchannel_pool': 1,
      'grpc.enable_retries': 0,
      'grpc.enable_http_proxy': 0,
      'grpc.enable_channelz': 0,
      'grpc.service_config_disable_resolution': 1,
      'grpc.max_receive_message_length': limits.frameBytes,
    });
  }

  get isOpen(): boolean {
    return this.channel.getConnectivityState(false) === connectivityState.READY;
  }

  /** At once, if it is open already. */
  whenOpen(then: () => void): void {
    const state = this.channel.getConnectivityState(false);
    if (state === connectivityState.READY) then();
    else if (state !== connectivityState.SHUTDOWN)
      this.channel.watchConnectivityState(state, Number.POSITIVE_INFINITY, () => this.whenOpen(then));
  }

  close(): void {
    this.handshake.closing.abort();
    this.channel.close();
  }
}
