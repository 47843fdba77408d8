import { importJWK, importSPKI, importX509, type JWK } from 'jose';
import { asObject, asString, isObject, type JsonObject, parseJson } from '../json';
import { fail } from '../problem';
import { withoutBom } from './parse';

/** A JWK, or one PEM block. */
export type Key = JsonObject | string;

const keyHint = 'Give a public key as a JWK, a JWK Set, or a PEM public key or certificate.';

/** The keys in a text that the user gave. */
export function readKeys(text: string): Key[] {
  const blocks = text.match(/-----BEGIN (PUBLIC KEY|CERTIFICATE)-----[^-]+-----END \1-----/g);
  if (blocks) return blocks;
  if (text.includes('PRIVATE KEY-----')) fail('invalid-input', 'This is a private key.', keyHint);
  const json = parseJson(withoutBom(text));
  if (json === undefined) {
    fail('invalid-input', 'The key is neither JSON nor a PEM public key or certificate.', keyHint);
  }
  const keys = keysIn(json);
  return keys.length > 0 ? keys : fail('invalid-input', 'The JSON holds no key.', keyHint);
}

/** The same keys with nothing secret in them, as a text that `readKeys` reads. */
export function publicKeysText(text: string): string {
  const keys = readKeys(text);
  const jwks = keys.filter(isObject);
  if (jwks.length === 0) return keys.join('\n');
  if (jwks.some(({ kty }) => kty === 'oct')) fail('invalid-input', 'This is a shared secret.', keyHint);
  return JSON.stringify({
    keys: jwks.map(({ kid, kty, crv, x, y, n, e }) => ({ kid, kty, crv, x, y, n, e })),
  });
}

/** The keys of a JWK Set, or a lone JWK. */
export function keysIn(json: unknown): JsonObject[] {
  return [asObject(json)?.keys ?? json]
    .flat()
    .filter(isObject)
    .filter((key) => asString(key.kty));
}

/** Rejects when the key does not suit the algorithm, so a public key never serves as an HMAC secret. */
export async function importKey(key: Key, algorithm: string): Promise<CryptoKey | Uint8Array> {
  if (typeof key === 'string')
    return key.includes('CERTIFICATE') ? importX509(key, algorithm) : importSPKI(key, algorithm);
  // Only the public members, so that the private JWK of a pair verifies too.
  const { kty, crv, x, y, n, e, k } = key;
  return importJWK({ kty, crv, x, y, n, e, k } as JWK, algorithm);
}
