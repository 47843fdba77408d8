import { asArray, asObject, asString } from '../../json';
import { only10, since03 } from '../schema';
import { decodeProtectedHeader } from '../signature-header';
import type { Fault, Rule, RuleInfo } from './rule';

export const signatureHeader: Rule = {
  id: 'signature-header',
  level: 'error',
  spec: '§8.4.2',
  olderSpec: '0.3§5.5.6',
  versions: since03,
  summary:
    'Each protected header decodes, and has a `kid` and an `alg` other than `none`. A `typ` other than `JOSE`, or a `jku` that is not HTTPS, is a warning.',
  check: ({ json }) =>
    asArray(json.signatures).flatMap((entry, index) => {
      const encoded = asString(asObject(entry)?.protected);
      return encoded
        ? checkHeader(encoded).map((fault) => ({ path: ['signatures', index, 'protected'], ...fault }))
        : [];
    }),
};

function checkHeader(encoded: string): Omit<Fault, 'path'>[] {
  const header = decodeProtectedHeader(encoded);
  if (!header)
    return [
      {
        message: 'The protected header is not a JSON object in base64url.',
        fix: 'Sign the card again with a JWS library.',
      },
    ];
  const faults: Omit<Fault, 'path'>[] = [];
  const algorithm = asString(header.alg);
  if (!algorithm || algorithm.toLowerCase() === 'none') {
    faults.push({
      message: 'The protected header names no signing algorithm, so nothing is signed.',
      fix: 'Sign with an algorithm such as ES256.',
    });
  }
  if (!asString(header.kid))
    faults.push({
      message: 'The protected header has no "kid", so clients cannot pick the key.',
      fix: 'Sign again with the id of the key as "kid".',
    });
  if (header.typ !== 'JOSE')
    faults.push({
      level: 'warning',
      message: 'The "typ" of the protected header is not "JOSE".',
      fix: 'Sign again with "typ": "JOSE".',
    });
  if (header.jku != null && !/^https:\/\//i.test(asString(header.jku) ?? '')) {
    faults.push({
      level: 'warning',
      message: 'The key set ("jku") is not at an HTTPS address, so it can be swapped on the way.',
      fix: 'Serve the key set over HTTPS and sign again.',
    });
  }
  return faults;
}

/** It needs keys and takes time, so `verifyCard` in signature.ts checks it, not `validateCard`. */
export const signatureValid: RuleInfo = {
  id: 'signature-valid',
  level: 'error',
  spec: '§8.4.1, §8.4.3',
  versions: only10,
  summary:
    "One signature verifies. It is a warning if it does so only under a canonical form other than the specification's, and is skipped with no key.",
};
