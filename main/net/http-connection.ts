import type { Client as UndiciClient } from 'undici';
import Client from 'undici/lib/dispatcher/client.js';
import { keepAliveMs, type Poolable } from './pool';
import type { Established, WireEvents, WireRequest } from './request';
import { openSocket } from './socket';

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
        openSocket({ url, network }, 'http/1.1', this.closing.signal, (stage) =>
          this.onConnected?.(stage),
        ).then(
          (established) => {
            this.established = established;
            done(null, established.socket);
          },
          (error) => done(error, null),
        );
      },
    });
  }

  get isOpen(): boolean {
    return this.established?.socket.readyState === 'open';
  }

  close(): void {
    this.client.destroy(() => {});
    // Once it is open, the client closes the socket, and does so without making two errors.
    if (!this.established) this.closing.abort();
  }
}
