import { type ClientHttp2Session, connect } from 'node:http2';
import type { Poolable } from './pool';
import type { Established, WireEvents } from './request';
import { type Destination, openSocket } from './socket';

/** HTTP/2 starts with 64 kB, which makes a sender wait for a round trip that often. */
const windowBytes = 1024 * 1024;

/** One HTTP/2 connection. It carries one call at a time, so that none waits for a server's limit on streams. */
export class GrpcConnection implements Poolable {
  private readonly closing = new AbortController();
  private session: ClientHttp2Session | undefined;
  established: Established | undefined;

  get isOpen(): boolean {
    return this.session !== undefined && !this.session.closed && !this.session.destroyed;
  }

  /** Resolves once the server has spoken HTTP/2, so that a call to anything else provably never left. */
  async open(destination: Destination, onConnected: WireEvents['connected']): Promise<ClientHttp2Session> {
    if (this.session) return this.session;
    const established = await openSocket(destination, 'h2', this.closing.signal, onConnected);
    this.established = established;
    const session = connect(destination.url.origin, {
      createConnection: () => established.socket,
      settings: { enablePush: false, initialWindowSize: windowBytes },
    });
    this.session = session;
    await new Promise((resolve, reject) => {
      session.once('remoteSettings', resolve).on('error', reject).once('close', reject);
      // After a TLS alert, the session waits for a socket that never closes by itself.
      established.socket.once('error', reject).once('close', reject);
    });
    session.setLocalWindowSize(windowBytes);
    return session;
  }

  close(): void {
    this.session?.destroy();
    this.closing.abort();
  }
}
