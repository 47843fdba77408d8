import type { ConnectionDraft, ConnectionSettings } from '#shared/api/registries';
import { fail } from '#shared/problem';
import { hasScheme, isLocalHost, parseAddress } from '#shared/url';

export const defaultGroup = 'DEFAULT_GROUP';
export const everyGroup = '*';
export const defaultContextPath = '/nacos';
const apiPort = '8848';
const consolePort = '8080';

/** With neither a scheme nor a port, an address means what it does in Nacos's own `server-addr`. */
function readAddress(text: string, usualPort: string): URL {
  const url = parseAddress(text);
  if (!url) {
    fail(
      'invalid-input',
      'One of the addresses is not a web address.',
      `Type a host and a port, such as localhost:${usualPort}.`,
    );
  }
  if (url.username || url.password) {
    fail('invalid-input', 'An address cannot hold a user name or a password.', 'Give them as the login.');
  }
  if (hasScheme(text)) return url;
  if (!/:\d+(\/|$)/.test(text) && isLocalHost(url.hostname)) url.port = usualPort;
  // Nacos serves plain HTTP on its own ports.
  if (url.port === usualPort) url.protocol = 'http:';
  return url;
}

function readPath(text: string): string {
  const path = text
    .trim()
    .replace(/\/index\.html$/, '')
    .replace(/^\/+|\/+$/g, '');
  if (/[?#\s\\]/.test(path))
    fail('invalid-input', 'A context path has no query and no spaces.', 'It is usually /nacos.');
  return path && `/${path}`;
}

export function readNamespace(text: string | undefined, fallback = 'public'): string {
  return text?.trim().replace(/^public$/i, 'public') || fallback;
}

/** A connection as it was typed, tidied and checked. An address may bring its context path along. */
export function readSettings(draft: ConnectionDraft): ConnectionSettings {
  const urls = draft.addresses
    .split(/[\s,;，]+/)
    .filter(Boolean)
    .map((text) => readAddress(text, apiPort));
  const [first] = urls;
  if (!first) fail('invalid-input', 'Type the address of the Nacos server.', 'For example, localhost:8848.');
  const typedPath = draft.contextPath?.trim();
  const consoleText = draft.consoleAddress?.trim();
  const consoleUrl = consoleText ? readAddress(consoleText, consolePort) : undefined;
  return {
    name: draft.name?.trim() || first.host,
    addresses: [...new Set(urls.map(({ origin }) => origin))],
    contextPath: typedPath ? readPath(typedPath) : readPath(first.pathname) || defaultContextPath,
    namespace: readNamespace(draft.namespace),
    group: draft.group?.trim() || defaultGroup,
    consoleAddress: consoleUrl && consoleUrl.origin + readPath(consoleUrl.pathname),
    username: draft.username?.trim() || undefined,
    skipTlsVerification: draft.skipTlsVerification || undefined,
  };
}

/** Everywhere that this connection's login is sent. */
export function originsOf({ addresses, consoleAddress }: ConnectionSettings): string[] {
  return [...new Set(consoleAddress ? [...addresses, new URL(consoleAddress).origin] : addresses)];
}

/** Reads `GROUP@@name`, as Nacos itself writes it. */
export function splitGrouped(text: string, group: string): { group: string; name: string } {
  const [, ownGroup, name = ''] = /^(?:(.*?)@@)?(.*)$/s.exec(text.trim()) ?? [];
  return { group: ownGroup || group, name };
}
