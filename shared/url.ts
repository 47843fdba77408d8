export function parseUrl(text: string, base?: string): URL | undefined {
  // Asking `URL.canParse` first would parse every address twice.
  try {
    return new URL(text, base);
  } catch {
    return undefined;
  }
}

/** The only kind of link that is ever opened or fetched. */
export function isWebUrl(text: string): boolean {
  const protocol = parseUrl(text)?.protocol;
  return protocol === 'http:' || protocol === 'https:';
}

export function isLoopbackHost(hostname: string): boolean {
  return /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/i.test(hostname);
}

/** An address that a server listens on, and that no client can call. */
export function isUnspecifiedHost(hostname: string): boolean {
  return hostname === '0.0.0.0' || hostname === '[::]';
}

/** Loopback, a private range, or a name that only a local network resolves. */
export function isLocalHost(hostname: string): boolean {
  return (
    isLoopbackHost(hostname) ||
    isUnspecifiedHost(hostname) ||
    /^(10\.\d+|192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+$/.test(hostname) ||
    /^\[f([cd][\da-f]{2}|e80):/i.test(hostname) ||
    /^[^.[]+$|\.(local|internal|lan|svc|home\.arpa)$/i.test(hostname)
  );
}

export function hasScheme(text: string): boolean {
  return /^[a-z][a-z\d+.-]*:\/\//i.test(text);
}

/**
 * An address as people type it and cards write it. With no scheme, a local host means plain HTTP and any
 * other means HTTPS, so that nothing crosses the internet in clear by a guess.
 */
export function parseAddress(text: string): URL | undefined {
  const address = text
    .trim()
    .replace(/^["'<](.*)["'>]$/, '$1')
    .replace(/^dns:\/{0,3}(?=\D)/i, '')
    .replace(/^grpc(s?):\/\//i, 'http$1://');
  if (hasScheme(address)) return isWebUrl(address) ? new URL(address) : undefined;
  if (/^([/.]|https?:\D)/i.test(address)) return undefined;
  const plain = parseUrl(`http://${address}`);
  if (!plain) return undefined;
  const secure = !isLocalHost(plain.hostname) || plain.port === '443';
  return secure && !/:80(\/|$)/.test(address) ? new URL(`https://${address}`) : plain;
}

/** A host as a socket takes it: without the brackets of an IPv6 address. */
export function bareHost(host: string): string {
  return host.replace(/^\[|\]$/g, '');
}

/** A host as a URL writes it: an IPv6 address in brackets. */
export function urlHost(host: string): string {
  return host.includes(':') ? `[${bareHost(host)}]` : host;
}
