import { once } from 'node:events';
import type { Socket } from 'node:net';
import { Failure } from '#shared/problem';
import { explain } from './explain';
import { proxyAuthorization, proxyRefusal } from './proxy';
import { type Established, type NetworkOptions, type ProxyServer, portOf } from './request';

interface Destination {
  url: URL;
  network: NetworkOptions;
}

/** Where the TCP connection goes. */
export function firstHop({ url, network: { proxy } }: Destination): URL {
  return proxy ? new URL(proxy.origin) : url;
}

/** A failure to reach the first hop is the proxy's, when there is one. */
export function firstHopFailure(error: unknown, { network: { proxy } }: Destination): unknown {
  if (!proxy) return error;
  const { message } = explain(error, new URL(proxy.origin));
  return new Failure({
    code: 'proxy',
    message: `The proxy cannot be reached. ${message}`,
    hint: `It comes from ${proxy.source}. Correct it there, or go without a proxy.`,
  });
}

async function tunnel(socket: Socket, proxy: ProxyServer, url: URL, signal: AbortSignal): Promise<void> {
  const { request } = await import('node:http');
  const path = `${url.hostname}:${portOf(url)}`;
  const headers = { Host: path, ...proxyAuthorization(proxy) };
  const asking = request({ method: 'CONNECT', path, headers, createConnection: () => socket });
  const [{ statusCode }, , early] = await once(asking.on('error', () => {}).end(), 'connect', { signal });
  if (statusCode !== 200) proxyRefusal(proxy, statusCode, url);
  if (early.length > 0) socket.unshift(early);
}

/** Takes a TCP connection to the first hop through the proxy and TLS, for HTTP and gRPC alike. */
export async function establish(
  connected: Socket,
  { url, network }: Destination,
  protocol: 'http/1.1' | 'h2',
  signal: AbortSignal,
): Promise<Established> {
  const { proxy, authorities } = network;
  const isSecure = url.protocol === 'https:';
  let socket = connected;
  if (proxy?.origin.startsWith('https:')) {
    const { secure } = await import('./tls');
    ({ socket } = await secure(socket, new URL(proxy.origin), { authorities }, 'http/1.1', signal));
  }
  // Many proxies tunnel to port 443 only, so plain HTTP is handed to them to forward.
  if (proxy && (isSecure || protocol === 'h2')) await tunnel(socket, proxy, url, signal);
  return isSecure ? (await import('./tls')).secure(socket, url, network, protocol, signal) : { socket };
}
