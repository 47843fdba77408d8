import { once } from 'node:events';
import type { Server as HttpServer } from 'node:http';
import type { AddressInfo, Server } from 'node:net';
import { bareHost, urlHost } from '#shared/url';

export interface Bound {
  /** As a URL writes it. */
  hostname: string;
  port: number;
}

/** Rejects with Node's own error, since each caller has its own next step to offer. Port 0 is a free one. */
export async function listenOn(server: Server, host: string, port: number): Promise<Bound> {
  await once(server.listen(port, bareHost(host)), 'listening');
  const bound = server.address() as AddressInfo;
  return { hostname: urlHost(bound.address), port: bound.port };
}

/** Does not wait for callers to hang up. */
export async function stopListening(server: HttpServer): Promise<void> {
  const closed = once(server.close(), 'close');
  server.closeAllConnections();
  await closed;
}
