import type { ProxySettings } from '#shared/api/network';
import { fail } from '#shared/problem';
import { hasScheme, isWebUrl } from '#shared/url';
import type { ProxyServer } from './request';

export function proxyVariables(): string[] {
  return Object.keys(process.env).filter((name) => /^(https?|all)_proxy$/i.test(name) && process.env[name]);
}

/** No message repeats the address, which may hold a password. */
export function readProxy(typed: string, source: string): ProxyServer {
  const address = hasScheme(typed.trim()) ? typed.trim() : `http://${typed.trim()}`;
  if (!isWebUrl(address)) {
    fail(
      'proxy',
      `The proxy from ${source} is not an http or https address.`,
      'Write it as http://host:port. SOCKS proxies are not supported.',
    );
  }
  const { origin, username, password } = new URL(address);
  const decoded = (text: string) => new URLSearchParams(`=${text.replaceAll('+', '%2B')}`).get('') ?? '';
  const login = username ? { username: decoded(username), password: decoded(password) } : undefined;
  return { origin, source, login };
}

export async function environmentProxy(url: URL): Promise<ProxyServer | undefined> {
  const { getProxyForUrl } = await import('proxy-from-env');
  const address = getProxyForUrl(url.href);
  const { NO_PROXY, no_proxy = NO_PROXY } = process.env;
  if (!address || isBypassed(url, no_proxy)) return undefined;
  // For a bare host:port the library assumes the request's scheme, where curl and people mean http.
  const isBare = !proxyVariables().some((name) => process.env[name] === address);
  return readProxy(isBare ? address.replace(/^https:/, 'http:') : address, 'the environment');
}

/** The first choice in an answer such as `PROXY host:3128; DIRECT`. */
export function systemChoice(answer: string): ProxyServer | undefined {
  const [, kind = 'DIRECT', host] = /^\s*(\w+)\s*([^;\s]*)/.exec(answer) ?? [];
  if (kind === 'DIRECT') return undefined;
  return readProxy(`${kind === 'PROXY' ? 'http' : kind}://${host}`, 'the system settings');
}

/** As curl reads NO_PROXY: a name stands for its subdomains too. */
export function isBypassed({ hostname, host }: URL, list: ProxySettings['bypass'] = ''): boolean {
  return list
    .toLowerCase()
    .split(/[,;\s]+/)
    .map((entry) => entry.replace(/^\*?\./, ''))
    .some((entry) => entry === '*' || [hostname, host].some((name) => `.${name}`.endsWith(`.${entry}`)));
}

export function proxyAuthorization({ login }: ProxyServer): Record<string, string> {
  if (!login) return {};
  const pair = Buffer.from(`${login.username}:${login.password}`).toString('base64');
  return { 'Proxy-Authorization': `Basic ${pair}` };
}

export function proxyRefusal({ origin, login, source }: ProxyServer, status: number, target: URL): never {
  const { host } = new URL(origin);
  if (status !== 407) {
    fail(
      'proxy',
      `The proxy ${host} answered ${status} when asked for ${target.host}.`,
      `It comes from ${source}. Check the address, or have ${target.hostname} bypass the proxy.`,
    );
  }
  fail(
    'proxy',
    `The proxy ${host} ${login ? 'refused the' : 'wants a'} user name and password.`,
    `It comes from ${source}. Give its login there.`,
  );
}
