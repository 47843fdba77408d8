import type { Client as UndiciClient } from 'undici';
import buildConnector from 'undici/lib/core/connect.js';
import Client from 'undici/lib/dispatcher/client.js';
import type { WireEvents, WireRequest } from './request';

const connectTimeoutMs = 10_000;
/** Shorter than the idle timeout of common servers, which is 5 s. */
const keepAliveMs = 2000;

/** One HTTP/1.1 connection, which carries one request at a time so that none waits behind a stream. */
export class Connection {
  readonly client: UndiciClient;
  private readonly closing = new AbortController();
  onConnected: WireEvents['connected'] | undefined;

  constructor({ url, network }: WireRequest) {
    const connect = buildConnector({
      timeout: connectTimeoutMs,
      rejectUnauthorized: !network.skipTlsVerification,
      signal: this.closing.signal,
    });
    this.client = new Client(url.origin, {
      // The exchange keeps the clock.
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: keepAliveMs,
      keepAliveMaxTimeout: keepAliveMs,
      connect: (options, done) => {
        // undici returns the socket, though its types do not say so.
        const socket = connect(options, done) as unknown as NodeJS.EventEmitter;
        socket.once('connect', () => this.onConnected?.('connected'));
        socket.prependOnceListener('secureConnect', () => this.onConnected?.('secured'));
      },
    });
  }

  close(): void {
    this.client.destroy(() => {});
    this.closing.abort();
  }
}

/** Idle connections, kept for the next read from the same origin. */
export class ConnectionPool {
  private readonly idle = new Map<string, Set<Connection>>();

  take(request: WireRequest): Connection {
    const key = keyOf(request);
    const [connection] = request.reusesConnection ? (this.idle.get(key) ?? []) : [];
    if (!connection) {
      const fresh = new Connection(request);
      fresh.client.on('disconnect', () => this.forget(key, fresh));
      return fresh;
    }
    this.forget(key, connection);
    return connection;
  }

  release(request: WireRequest, connection: Connection): void {
    const key = keyOf(request);
    if (request.reusesConnection) this.idle.set(key, (this.idle.get(key) ?? new Set()).add(connection));
    else connection.close();
  }

  close(): void {
    for (const connections of this.idle.values()) for (const connection of connections) connection.close();
    this.idle.clear();
  }

  private forget(key: string, connection: Connection): void {
    const connections = this.idle.get(key);
    connections?.delete(connection);
    if (connections?.size === 0) this.idle.delete(key);
  }
}

function keyOf({ url, network }: WireRequest): string {
  return `${url.origin} ${JSON.stringify(network)}`;
}
