import type { ProxySettings } from '#shared/api/network';
import { isLoopbackHost } from '#shared/url';
import { environmentProxy, isBypassed, proxyVariables, readProxy, systemChoice } from './proxy';
import type { ClientCertificate, NetworkOptions, ProxyServer } from './request';

/** How this machine reaches others: the app's preferences, or a command's options. Never a workspace. */
export interface Network {
  proxy?(): ProxySettings | undefined;
  proxyPassword?(origin: string): Promise<string | undefined>;
  /** Answers as Electron's `session.resolveProxy` does. */
  systemProxy?(url: string): Promise<string>;
  /** In PEM. */
  authorities?(): string[];
  clientCertificate?(origin: string): Promise<ClientCertificate | undefined>;
}

async function proxyFor(network: Network, url: URL): Promise<ProxyServer | undefined> {
  const {
    mode,
    url: address = '',
    bypass,
    includesLoopback,
    username,
  } = network.proxy?.() ?? { mode: 'auto' };
  if (mode === 'none' || (isLoopbackHost(url.hostname) && !includesLoopback)) return undefined;
  if (mode === 'manual') {
    if (isBypassed(url, bypass)) return undefined;
    const proxy = readProxy(address, 'your settings');
    if (!username) return proxy;
    return { ...proxy, login: { username, password: (await network.proxyPassword?.(proxy.origin)) ?? '' } };
  }
  if (proxyVariables().length > 0) return environmentProxy(url);
  return network.systemProxy && systemChoice(await network.systemProxy(url.href));
}

function certificateFor(network: Network, { origin }: URL, { anonymous, clientCertificate }: NetworkOptions) {
  if (anonymous) return undefined;
  return clientCertificate?.origin === origin ? clientCertificate : network.clientCertificate?.(origin);
}

/** A request's own options, completed with the machine's. */
export async function routeTo(network: Network, url: URL, own: NetworkOptions = {}): Promise<NetworkOptions> {
  return {
    skipTlsVerification: own.skipTlsVerification,
    authorities: [...(network.authorities?.() ?? []), ...(own.authorities ?? [])],
    clientCertificate: await certificateFor(network, url, own),
    proxy: own.proxy ?? (await proxyFor(network, url)),
  };
}
