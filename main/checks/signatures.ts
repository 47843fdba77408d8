import type { CardDocument } from '#main/discovery/card-document';
import type { Net } from '#main/net/net';
import type { NetRequest } from '#main/net/request';
import { decodeCard } from '#shared/card/parse';
import { type Verification, verifyCard } from '#shared/card/signature';
import { limits } from '#shared/limits';
import { fail } from '#shared/problem';
import { parseUrl } from '#shared/url';

export type KeySetReader = (url: string) => Promise<string>;

const keySetBytes = 1024 * 1024;

/** Reads each key set once, however many cards name it. */
export function keySetReader(
  net: Net,
  { agentId, ...options }: Pick<NetRequest, 'network' | 'signal'> & { agentId?: string },
): KeySetReader {
  const read = async (url: string) => {
    const { status, body } = await net.read({
      ...options,
      purpose: { label: 'Key set', agentId },
      method: 'GET',
      url,
      headers: [['Accept', 'application/jwk-set+json, application/json']],
      kind: 'read',
      timeout: { ms: limits.cardTimeoutMs, of: 'whole' },
      limit: { bytes: keySetBytes, of: 'a key set' },
    });
    if (status >= 300) fail('http-status', `The key set answered HTTP ${status}.`, 'Check its URL.');
    return decodeCard(body);
  };
  const texts = new Map<string, Promise<string>>();
  return (url) => {
    const text = texts.get(url) ?? read(url);
    texts.set(url, text);
    return text;
  };
}

export interface KeyAccess {
  /** The texts of the keys that the user trusts. */
  keys: string[];
  readKeySet?: KeySetReader;
  /** Where the card came from. A key set at that origin is read unasked. */
  sourceUrl?: string;
  /** The user has agreed to reading a key set wherever the card says. */
  anywhere?: boolean;
}

export function checkSignature({ parsed, text }: CardDocument, access: KeyAccess): Promise<Verification> {
  const { keys, readKeySet, sourceUrl = '', anywhere } = access;
  const mayFetch = (url: string) => anywhere || new URL(url).origin === parseUrl(sourceUrl)?.origin;
  const fetchKeySet = readKeySet && (async (url: string) => JSON.parse(await readKeySet(url)));
  return verifyCard(parsed.ok ? parsed.json : {}, { keys, text, fetchKeySet, mayFetch });
}
