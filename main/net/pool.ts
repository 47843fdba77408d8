import type { NetRequest, WireRequest } from './request';

/** Shorter than the idle timeout of common servers, which is 5 s. */
export const keepAliveMs = 2000;
/** Too short for any server's idle timeout to have run out. */
const momentMs = 250;

export function maxIdleMs({ kind, inBurst }: NetRequest): number {
  if (kind !== 'write') return keepAliveMs;
  return inBurst ? momentMs : 0;
}

export interface Poolable {
  readonly isOpen: boolean;
  close(): void;
}

interface Idle<Connection> {
  connection: Connection;
  since: number;
  expiry: NodeJS.Timeout;
}

/** Idle connections, kept for the next request to the same origin by the same route. */
export class Pool<Connection extends Poolable> {
  private readonly idle = new Map<string, Idle<Connection>[]>();

  /** The one that was in use last, if it has been idle no longer than the request allows. */
  take(request: WireRequest): Connection | undefined {
    const key = keyOf(request);
    const latest = this.idle.get(key)?.findLast(({ connection }) => connection.isOpen);
    if (!latest || performance.now() - latest.since >= request.maxIdleMs) return undefined;
    this.forget(key, latest);
    return latest.connection;
  }

  release(request: WireRequest, connection: Connection): void {
    if (request.maxIdleMs === 0) {
      connection.close();
      return;
    }
    const key = keyOf(request);
    const expire = () => {
      this.forget(key, entry);
      connection.close();
    };
    const entry = { connection, since: performance.now(), expiry: setTimeout(expire, keepAliveMs).unref() };
    this.idle.set(key, [...(this.idle.get(key) ?? []), entry]);
  }

  close(): void {
    for (const { connection, expiry } of [...this.idle.values()].flat()) {
      clearTimeout(expiry);
      connection.close();
    }
    this.idle.clear();
  }

  private forget(key: string, entry: Idle<Connection>): void {
    clearTimeout(entry.expiry);
    const others = this.idle.get(key)?.filter((each) => each !== entry) ?? [];
    if (others.length > 0) this.idle.set(key, others);
    else this.idle.delete(key);
  }
}

function keyOf({ url, network }: WireRequest): string {
  return `${url.origin} ${JSON.stringify(network)}`;
}
