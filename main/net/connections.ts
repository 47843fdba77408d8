import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { Client as UndiciClient } from 'undici';
import Client from 'undici/lib/dispatcher/client.js';
import { bareHost, type Established, portOf, type WireEvents, type WireRequest } from './request';
import { establish, firstHop, firstHopFailure } from './socket';

const connectTimeoutMs = 10_000;
const probeAfterMs = 60_000;
/** Shorter than the idle timeout of common servers, which is 5 s. */
const keepAliveMs = 2000;

/** One HTTP/1.1 connection, which carries one request at a time so that none waits behind a stream. */
export class Connection {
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

  private async open(destination: Pick<WireRequest, 'url' | 'network'>): Promise<Socket> {
    const { signal } = this.closing;
    const hop = firstHop(destination);
    const plain = connect({ host: bareHost(hop), port: portOf(hop), noDelay: true, signal });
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
