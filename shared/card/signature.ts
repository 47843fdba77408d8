/** Signature verification. It brings in jose, so load it with `await import()`. */

import { base64url, flattenedVerify } from 'jose';
import type { Finding } from '../finding';
import { asArray, asObject, asString, type JsonObject } from '../json';
import { toProblem } from '../problem';
import { isWebUrl } from '../url';
import { locate } from './locate';
import { withoutBom } from './parse';
import { readVersion } from './read-version';
import { signatureValid } from './rules/signatures';
import { type CanonicalForm, type Payload, payloadsOf } from './signature-forms';
import { decodeProtectedHeader } from './signature-header';
import { importKey, type Key, keysIn, readKeys } from './signature-keys';
import { quote } from './spelling';

export interface VerifyOptions {
  /** Keys that the user trusts, each the text of a JWK, a JWK Set or a PEM file. With any, the card's `jku` is ignored. */
  keys?: string[];
  /** Gives the parsed JSON at the `jku` that a signature names. Without it nothing is fetched. */
  fetchKeySet?: (url: string) => Promise<unknown>;
  /** Narrows the key sets that are fetched. */
  mayFetch?: (url: string) => boolean;
  /** The text that the card was parsed from, which gives the finding its line and column. */
  text?: string;
}

/** `message` says the result in words. `findings` holds the `signature-valid` finding, if there is one. */
export type Verification = { message: string; findings: Finding[] } & (
  | { outcome: 'unsigned' | 'skipped' | 'failed' }
  | {
      outcome: 'verified';
      /** Which of the card's signatures verified. */
      index: number;
      keyId?: string;
      algorithm: string;
      /** Where the key came from, unless the user gave it. */
      keySetUrl?: string;
      /** False for a key that the card itself points to: whoever changes the card can change that too. */
      provesIdentity: boolean;
      form: CanonicalForm;
      /** Pointers to what could be changed without breaking the signature. */
      unsigned: string[];
    }
);

interface Signature {
  index: number;
  protected: string;
  signature: string;
  algorithm: string;
  keyId?: string;
  keySetUrl?: string;
}

/** Each may cost a request, and the card's author chooses how many there are. */
const maxSignatures = 16;

/** It rejects only when a key that the user gave cannot be read. */
export async function verifyCard(json: JsonObject, options: VerifyOptions = {}): Promise<Verification> {
  const result = await verify(json, options);
  // Before 1.0 no canonical form was specified, so only the user's own key makes a rule of it.
  if (!options.keys?.length && !signatureValid.versions.includes(readVersion(json)))
    return { ...result, findings: [] };
  if (options.text === undefined || result.findings.length === 0) return result;
  const path = result.outcome === 'verified' ? ['signatures', result.index] : ['signatures'];
  const [position] = locate(withoutBom(options.text), [path]);
  return { ...result, findings: result.findings.map((found) => ({ ...found, ...position })) };
}

async function verify(json: JsonObject, options: VerifyOptions): Promise<Verification> {
  const userKeys = (options.keys ?? []).flatMap(readKeys);
  const entries = asArray(json.signatures);
  // Otherwise, taking the signature off would get a changed card through.
  if (entries.length === 0 && userKeys.length > 0)
    return failed('A key was given, but the card is not signed.');
  if (entries.length === 0) return { outcome: 'unsigned', message: 'The card is not signed.', findings: [] };
  if (entries.length > maxSignatures)
    return failed(`The card has more than ${maxSignatures} signatures, so none was tried.`);
  const signatures = entries.flatMap(readSignature);
  if (signatures.length === 0) {
    const result = failed('No signature has a readable header with a signing algorithm.');
    // signature-header reports the cause. Only a key that went unmet is a second one.
    return userKeys.length > 0 ? result : { ...result, findings: [] };
  }

  const payloads = payloadsOf(json);
  const trusted = userKeys.length > 0;
  const keySets = new Map<string, Promise<unknown>>();
  const found = await Promise.all(
    signatures.map((signature) => (trusted ? userKeys : publishedKeys(signature, keySets, options))),
  );
  for (const payload of payloads) {
    for (const [position, signature] of signatures.entries()) {
      const keys = found[position];
      if (Array.isArray(keys) && (await verifies(signature, payload, keys)))
        return verified(signature, payload, trusted);
    }
  }
  if (found.some(Array.isArray))
    return failed(
      'No signature verifies: the card was changed after signing, or was signed with another key.',
    );
  return {
    outcome: 'skipped',
    message: `The signature was not checked. ${[...new Set(found)].join(' ')}`,
    findings: [],
  };
}

function readSignature(value: unknown, index: number): Signature[] {
  const entry = asObject(value);
  const encoded = asString(entry?.protected);
  const header = decodeProtectedHeader(encoded);
  const algorithm = asString(header?.alg);
  if (!encoded || !algorithm || algorithm.toLowerCase() === 'none') return [];
  const signature = asString(entry?.signature) ?? '';
  return [
    {
      index,
      protected: encoded,
      signature,
      algorithm,
      keyId: asString(header?.kid),
      keySetUrl: asString(header?.jku),
    },
  ];
}

/** The keys that a signature's own key set has for it, or the reason why there are none. */
async function publishedKeys(
  { keySetUrl: url, keyId }: Signature,
  keySets: Map<string, Promise<unknown>>,
  { fetchKeySet, mayFetch }: VerifyOptions,
): Promise<Key[] | string> {
  if (!url || !isWebUrl(url)) return 'It names no key set that can be fetched: give the public key.';
  if (!fetchKeySet || mayFetch?.(url) === false)
    return `The key set at ${url} was not fetched: give the public key, or ask for that key set.`;
  try {
    if (!keySets.has(url)) keySets.set(url, fetchKeySet(url));
    // A published secret is no secret, so symmetric keys do not count.
    const keys = keysIn(await keySets.get(url)).filter(
      (key) => key.kty !== 'oct' && (!keyId || (key.kid ?? keyId) === keyId),
    );
    return keys.length > 0 ? keys : `The key set at ${url} has no public key ${quote(keyId ?? '')}.`;
  } catch (error) {
    return `The key set at ${url} could not be read: ${toProblem(error).message}`;
  }
}

async function verifies(
  { protected: header, signature, algorithm }: Signature,
  payload: Payload,
  keys: Key[],
): Promise<boolean> {
  const jws = { protected: header, signature, payload: base64url.encode(payload.text) };
  for (const key of keys) {
    try {
      await flattenedVerify(jws, await importKey(key, algorithm));
      return true;
    } catch {
      // Another key may be the right one.
    }
  }
  return false;
}

const formLabels: Record<CanonicalForm, string> = {
  spec: "the specification's canonical form",
  sdk: "the official SDKs' canonical form, not the specification's",
  served: "the card as served, not the specification's canonical form",
};

function verified(
  { index, keyId, algorithm, keySetUrl }: Signature,
  { form, unsigned }: Payload,
  trusted: boolean,
): Verification {
  const more = unsigned.length > 10 ? ` and ${unsigned.length - 10} more` : '';
  const gap = unsigned.length > 0 ? ` It leaves unsigned: ${unsigned.slice(0, 10).join(', ')}${more}.` : '';
  const coverage = `The signature verifies over ${formLabels[form]}.${gap}`;
  const proof = trusted
    ? 'It was made with the key that you gave.'
    : `The key came from ${keySetUrl}, which the card itself names, so it does not prove who signed.`;
  const fix = 'Sign the canonical form of §8.4.1, so that every verifier agrees and every field is covered.';
  return {
    outcome: 'verified',
    message: `${coverage} ${proof}`,
    findings:
      form === 'spec'
        ? []
        : [{ ...finding(coverage, fix), level: 'warning', pointer: `/signatures/${index}` }],
    index,
    keyId,
    algorithm,
    keySetUrl: trusted ? undefined : keySetUrl,
    provesIdentity: trusted,
    form,
    unsigned,
  };
}

export function failed(message: string): Verification {
  return {
    outcome: 'failed',
    message,
    findings: [finding(message, 'Check that the key is the right one, or have the card signed again.')],
  };
}

function finding(message: string, fix: string): Finding {
  const { id, level, spec } = signatureValid;
  return { rule: id, level, message, pointer: '/signatures', spec, fix };
}
