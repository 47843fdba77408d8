import { isSameSecret } from '#main/same-secret';
import { isLoopbackHost, parseUrl } from '#shared/url';

/**
 * Any site in the user's browser can send requests to loopback, and can point its own name there (DNS
 * rebinding). The port is not compared with ours, since a tunnel or a port mapping changes it.
 */
export function isLocalRequest(host: string | undefined, origin: string | undefined): boolean {
  const address = parseUrl(`http://${host ?? ''}`);
  if (!address || !isLoopbackHost(address.hostname)) return false;
  return origin === undefined || origin === address.origin;
}

/** Other users of this machine can reach loopback too. */
export function holdsToken(url: string, token: string): boolean {
  const given = parseUrl(url, 'http://localhost')?.searchParams.get('token') ?? '';
  return isSameSecret(given, token);
}
