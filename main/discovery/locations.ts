import { fail } from '#shared/problem';
import { hasScheme, isLocalHost, isLoopbackHost, isUnspecifiedHost, parseAddress } from '#shared/url';

export const standardCardPath = '/.well-known/agent-card.json';
const olderCardPaths = ['/.well-known/agent.json', '/.well-known/agent-1.0.json'];
const cardPaths = [standardCardPath, ...olderCardPaths, '/agent-card.json', '/agent.json'];

/** An address at which the card may be. */
export interface Place {
  url: URL;
  /** `above` is the origin, when the user typed a path: a card there may be another agent's. */
  relation: 'exact' | 'below' | 'above';
}

export function isOlderCardPath(url: URL): boolean {
  return olderCardPaths.some((path) => url.pathname.endsWith(path));
}

/** Whether the address itself says that a card is there. */
export function namesCard({ pathname }: URL): boolean {
  return /\.json$|card/i.test(pathname.split('/').at(-1) ?? '');
}

function basePath({ pathname }: URL, suffixes: string[]): string {
  const suffix = suffixes.find((path) => pathname.endsWith(path)) ?? '';
  return pathname.slice(0, pathname.length - suffix.length).replace(/(\/\.well-known)?\/*$/, '');
}

/** The path below which a card is served, with no slash at its end. */
export function cardBase(url: URL): string {
  return basePath(url, cardPaths);
}

/** What makes two card addresses the same agent's: moving between well-known names changes nothing. */
export function locationOf(url: URL): string {
  return url.origin + basePath(url, [standardCardPath, ...olderCardPaths]) + url.search;
}

/** The typed address, and where it had no scheme, the same under the other one. */
export function readTypedUrl(text: string): { url: URL; otherScheme?: URL } {
  if (text.trim() === '') fail('invalid-input', 'Type the address of an agent or of its card.');
  const url = parseAddress(text);
  if (!url) {
    fail(
      'invalid-input',
      hasScheme(text.trim()) && !/^https?:/i.test(text.trim())
        ? 'Cards are fetched over http or https only.'
        : 'That is not a web address.',
      'Type a URL such as https://agent.example.com, or a host and port such as localhost:9999.',
    );
  }
  url.hash = '';
  if (/https?:\/\//i.test(text.slice(0, text.indexOf('/') + 2))) return { url };
  const otherScheme = new URL(url);
  otherScheme.protocol = url.protocol === 'https:' ? 'http:' : 'https:';
  return { url, otherScheme: url.port || !isLocalHost(url.hostname) ? otherScheme : undefined };
}

/** Most specific first. The query may choose the agent or hold a key, so it stays on the typed path. */
export function placesFor(typed: URL): Place[] {
  const base = cardBase(typed);
  const below = cardPaths.map(
    (path): Place => ({ url: new URL(typed.origin + base + path + typed.search), relation: 'below' }),
  );
  const above = cardPaths.map((path): Place => ({ url: new URL(typed.origin + path), relation: 'above' }));
  const places: Place[] = [{ url: typed, relation: 'exact' }, ...below, ...(base ? above : [])];
  return places.filter(
    (place, index) => places.findIndex(({ url }) => url.href === place.url.href) === index,
  );
}

/** Whether an address in a card is the typed one. A server that calls itself localhost means itself. */
export function advertises(address: string, typed: URL): boolean {
  const advertised = parseAddress(address);
  if (!advertised || basePath(advertised, []) !== cardBase(typed)) return false;
  const meansItself = isLoopbackHost(advertised.hostname) || isUnspecifiedHost(advertised.hostname);
  return advertised.port === typed.port && (meansItself || advertised.hostname === typed.hostname);
}
