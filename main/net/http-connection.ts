import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { Client as UndiciClient } from 'undici';
import Client from 'undici/lib/dispatcher/client.js';
import { bareHost } from '#shared/url';
import { keepAliveMs, type Poolable } from './pool';
import { type Established, portOf, type WireEvents, type WireRequest } from './request';
import { establish, firstHop, firstHopFailure } from './socket';

const connectTimeoutMs = 10_000;
const probeAfterMs = 60_000;

/** One HTTP/1.1 connection, which carries one request at a time so that none waits behind a stream. */
export class HttpConnection implements Poolable {
  readonly client: UndiciClient;
  private readonly closing = new AbortController();
  onConnected: WireEvents['connected'] | undefined;
  established: Established | undefined;

  constructor({ url, network }: WireRequest) {
    this.client = new Client(url.origin, {
      // The exchange keeps the clock.
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: keepAliveMs,
      keepAliveMaxTimeout: keepAliveMs,
      connect: (_options, done) => {
        this.open({ url, network }).then(
          (socket) => done(null, socket),
          (error) => done(error, null),
        );
      },
    });
  }

  get isOpen(): boolean {
    return this.established?.socket.readyState === 'open';
  }

  private async open(destination: Pick<WireRequest, 'url' | 'network'>): Promise<Socket> {
    const { signal } = this.closing;
    const hop = firstHop(destination);
    const plain = connect({ host: bareHost(hop.hostname), port: portOf(hop), noDelay: true, signal });
    plain.setKeepAlive(true, probeAfterMs).on('error', () => {});
    const timer = setTimeout(() => plain.destroy(new Error('ETIMEDOUT')), connectTimeoutMs);
    try {
      await once(plain, 'connect').catch((error) => {
        throw firstHopFailure(error, destination);
      });
      this.onConnected?.('connected');
      this.established = await establish(plain, destination, 'http/1.1', signal);
      if (this.established.tls) this.onConnected?.('secured');
      return this.established.socket;
    } catch (error) {
      plain.destroy();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  close(): void {
    this.client.destroy(() => {});
    this.closing.abort();
  }
}
