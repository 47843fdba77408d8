import { isLocalHost, isLoopbackHost } from '../../url';
import { allVersions } from '../schema';
import type { Fault, Rule } from './rule';

const secretKey =
  /^(pass(word|wd)|(client[_-]?)?secret|(x-)?api[_-]?key|((access|auth|bearer|refresh)[_-]?)?token|private[_-]?key|credentials|authorization)$/i;
const placeholder = /[\s<>{}$*…]|\.\.\.|xxx|your|example|^https?:|^[a-z_-]+$/i;

const secretValue = new RegExp(
  [
    '-----BEGIN [A-Z ]{0,20}PRIVATE KEY',
    '\\beyJ[\\w-]{10,500}\\.eyJ[\\w-]{10}',
    '\\b(?:sk-|sk_live_|gh[pousr]_|github_pat_|xox[abps]-|AIza|Bearer )(?=[\\w-]{0,40}\\d)[\\w-]{20}',
    '\\bAKIA[A-Z\\d]{16}',
    '://[^\\s/:@]{1,100}:[^\\s/@<{$]{1,200}@',
    '[?&](?:api_?[kK]ey|key|token|access_token|secret|password)=(?=[\\w-]{0,40}\\d)[\\w-]{8}',
  ].join('|'),
);

/** A part of each pattern above, or an escape that could hide one. Few cards have any, and this is far cheaper to find. */
const secretHint = /PRIVATE KEY|eyJ|sk[-_]|gh[pousr]_|_pat_|xox|AIza|Bearer |AKIA|[@=]|\\u00/;

export const cardSecrets: Rule = {
  id: 'card-secrets',
  level: 'warning',
  spec: '§14.3, §13.3',
  olderSpec: '0.3§5.4',
  versions: allVersions,
  summary:
    'No credential appears in the card, and no internal address appears in the card of a public agent.',
  check({ json, text, interfaces }) {
    const hinted = secretHint.test(text);
    const isPublic = interfaces.some(({ address }) => address && !isLocalHost(address.hostname));
    const faults: Fault[] = [];
    const path: (string | number)[] = [];
    const visit = (value: unknown, key: string | number): void => {
      path.push(key);
      if (typeof value === 'string') {
        const fault = judge(value, key, hinted, isPublic);
        if (fault) faults.push({ path: path.slice(), ...fault });
      } else if (Array.isArray(value)) {
        value.forEach(visit);
      } else if (typeof value === 'object' && value !== null) {
        for (const name of Object.keys(value)) visit(Reflect.get(value, name), name);
      }
      path.pop();
    };
    for (const name of Object.keys(json)) if (name !== 'signatures') visit(json[name], name);
    return faults;
  },
};

/** Its messages never repeat the value, because reports are passed around. */
function judge(
  value: string,
  key: string | number,
  hinted: boolean,
  isPublic: boolean,
): Omit<Fault, 'path'> | undefined {
  if (value.length < 6) return undefined;
  if (
    (hinted && secretHint.test(value) && secretValue.test(value)) ||
    (typeof key === 'string' && secretKey.test(key) && !placeholder.test(value))
  ) {
    return {
      message: 'This looks like a credential, and anyone who can fetch the card can read it.',
      fix: 'Remove it from the card, and replace the credential.',
    };
  }
  const link = isPublic && value.includes('://') ? /https?:\/\/([\w.-]+|\[[\da-f:]+\])/i.exec(value) : null;
  const host = link?.[1];
  // Prose may well mention localhost.
  if (!host || !isLocalHost(host) || (link.index > 0 && isLoopbackHost(host))) return undefined;
  return {
    message: 'The card of a public agent shows an internal address.',
    fix: 'Remove it, or give the public address.',
  };
}
