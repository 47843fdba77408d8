import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { Failure } from '#shared/problem';
import { bareHost } from '#shared/url';
import { explain } from './explain';
import { proxyAuthorization, proxyRefusal } from './proxy';
import { type Established, type NetworkOptions, type ProxyServer, portOf, type WireEvents } from './request';

const connectTimeoutMs = 10_000;
const probeAfterMs = 60_000;

export interface Destination {
  url: URL;
  network: NetworkOptions;
}

type Protocol = 'http/1.1' | 'h2';

/** A failure to reach the first hop is the proxy's, when there is one. */
function firstHopFailure(error: unknown, { network: { proxy } }: Destination): unknown {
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

/** Takes a TCP connection to the first hop through the proxy and TLS. */
async function establish(
  connected: Socket,
  { url, network }: Destination,
  protocol: Protocol,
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

/** Opens a connection, for HTTP and gRPC alike. The signal closes it, then or later. */
export async function openSocket(
  destination: Destination,
  protocol: Protocol,
  signal: AbortSignal,
  onConnected: WireEvents['connected'],
): Promise<Established> {
  const { url, network } = destination;
  const hop = network.proxy ? new URL(network.proxy.origin) : url;
  const plain = connect({ host: bareHost(hop.hostname), port: portOf(hop), noDelay: true, signal });
  plain.setKeepAlive(true, probeAfterMs).on('error', () => {});
  const timer = setTimeout(() => plain.destroy(new Error('ETIMEDOUT')), connectTimeoutMs);
  try {
    await once(plain, 'connect').catch((error) => {
      throw firstHopFailure(error, destination);
    });
    onConnected('connected');
    const established = await establish(plain, destination, protocol, signal);
    if (established.tls) onConnected('secured');
    return established;
  } catch (error) {
    plain.destroy();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
