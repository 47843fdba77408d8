import { asArray, asObject } from '../../json';
import type { OAuthFlow, SecurityScheme } from '../model';
import { flowUrls } from '../read-security';
import { decodeProtectedHeader } from '../signature-header';
import { quote } from '../spelling';
import {
  addressChange,
  type CardChange,
  change,
  match,
  missingFrom,
  removal,
  type Side,
  stableJson,
  valueChange,
} from './change';
import type { SchemeNames } from './requirements';

/** What a scheme lets a caller do, without its name: one entry, or one for each OAuth flow. */
function mechanisms(scheme: SecurityScheme): (string | undefined)[] {
  const plain = { ...scheme, name: undefined, pointer: undefined };
  if (scheme.kind === 'unknown') return [];
  return scheme.kind === 'oauth2'
    ? scheme.flows.map((flow) => stableJson({ ...plain, flows: flow }))
    : [stableJson(plain)];
}

/** Finds new names for old mechanisms. Upgrading to 1.0 makes them, because it allows one flow in a scheme. */
export function findRenamed(before: SecurityScheme[], after: SecurityScheme[]): SchemeNames {
  const { kept, removed, added } = match(before, after, (scheme) => scheme.name);
  const vacated = new Map<string | undefined, string>();
  for (const scheme of removed)
    for (const mechanism of mechanisms(scheme)) vacated.set(mechanism, scheme.name);
  for (const [was, is] of kept) {
    for (const mechanism of missingFrom(mechanisms(was), mechanisms(is))) vacated.set(mechanism, was.name);
  }
  const names: SchemeNames = new Map();
  for (const scheme of added) {
    const [origin, ...others] = new Set(mechanisms(scheme).map((mechanism) => vacated.get(mechanism)));
    if (origin !== undefined && others.length === 0) names.set(scheme.name, origin);
  }
  return names;
}

export function diffSchemes(
  before: SecurityScheme[],
  after: SecurityScheme[],
  names: SchemeNames,
): CardChange[] {
  const changes: CardChange[] = [];
  const merged = new Map<string, SecurityScheme>();
  for (const scheme of after) {
    const name = names.get(scheme.name) ?? scheme.name;
    if (name !== scheme.name)
      changes.push(
        change(
          'cosmetic',
          scheme.pointer,
          `The scheme ${quote(scheme.name)} is what ${quote(name)} offered, under a new name.`,
        ),
      );
    const sibling = merged.get(name);
    if (sibling?.kind === 'oauth2' && scheme.kind === 'oauth2')
      merged.set(name, { ...sibling, flows: [...sibling.flows, ...scheme.flows] });
    else if (!sibling || name === scheme.name) merged.set(name, { ...scheme, name });
  }
  const { kept, removed, added } = match(before, [...merged.values()], (scheme) => scheme.name);
  return [
    ...changes,
    ...removed.map(({ name, pointer }) =>
      removal('security', pointer, `The security scheme ${quote(name)} was removed.`),
    ),
    ...added.map(({ name, pointer }) =>
      change('compatible', pointer, `The security scheme ${quote(name)} was added.`),
    ),
    ...kept.flatMap(([was, is]) => [
      ...valueChange(
        'cosmetic',
        is.pointer,
        `The description of the scheme ${quote(is.name)}`,
        was.description,
        is.description,
      ),
      ...diffMechanism(was, is),
    ]),
  ];
}

function diffMechanism(was: SecurityScheme, is: SecurityScheme): CardChange[] {
  const { pointer } = is;
  const owner = `the scheme ${quote(is.name)}`;
  if (was.kind === 'apiKey' && is.kind === 'apiKey') {
    const [older, newer] = [was, is].map(
      ({ location, parameter }) =>
        `${location} ${location === 'header' ? parameter.toLowerCase() : parameter}`,
    );
    const exposed = is.location === 'query' && was.location !== 'query';
    return [
      ...valueChange('breaking', pointer, `The place of the key of ${owner}`, older, newer),
      ...(exposed
        ? [change('security', pointer, `The key of ${owner} now travels in the URL, where logs keep it.`)]
        : []),
    ];
  }
  if (was.kind === 'http' && is.kind === 'http' && was.scheme === is.scheme) {
    return valueChange(
      'compatible',
      pointer,
      `The token format of ${owner}`,
      was.bearerFormat,
      is.bearerFormat,
    );
  }
  if (was.kind === 'openIdConnect' && is.kind === 'openIdConnect')
    return addressChange(pointer, `The OpenID Connect URL of ${owner}`, was.url, is.url);
  if (was.kind === 'oauth2' && is.kind === 'oauth2') {
    const { kept, removed, added } = match(was.flows, is.flows, (flow) => flow.kind);
    return [
      ...addressChange(pointer, `The metadata URL of ${owner}`, was.metadataUrl, is.metadataUrl),
      ...removed.map(({ kind }) => change('breaking', pointer, `The ${kind} flow of ${owner} was removed.`)),
      ...added.map(({ kind }) =>
        change('security', pointer, `The ${kind} flow was added to ${owner}, which is a new way in.`),
      ),
      ...kept.flatMap(([older, newer]) =>
        diffFlow(older, newer, pointer, `the ${newer.kind} flow of ${owner}`),
      ),
    ];
  }
  const [older, newer] = [was, is].map((scheme) =>
    scheme.kind === 'http' ? `http ${scheme.scheme}` : scheme.kind,
  );
  if (older === newer) return [];
  return [
    change(
      'breaking',
      pointer,
      `Credentials for ${owner} no longer fit: it changed from ${older} to ${newer}.`,
    ),
    change('security', pointer, `The agent is now protected by ${newer} where ${owner} was ${older}.`),
  ];
}

function diffFlow(was: OAuthFlow, is: OAuthFlow, pointer: string, owner: string): CardChange[] {
  const scopes = match(Object.entries(was.scopes), Object.entries(is.scopes), ([scope]) => scope);
  return [
    ...flowUrls.flatMap((name) => addressChange(pointer, `The ${name} of ${owner}`, was[name], is[name])),
    ...valueChange(
      is.pkceRequired ? 'breaking' : 'security',
      pointer,
      `The PKCE requirement of ${owner}`,
      was.pkceRequired,
      is.pkceRequired,
    ),
    ...scopes.removed.map(([scope]) =>
      change('breaking', pointer, `The scope ${quote(scope)} was removed from ${owner}.`),
    ),
    ...scopes.added.map(([scope]) =>
      change('compatible', pointer, `The scope ${quote(scope)} was added to ${owner}.`),
    ),
    ...scopes.kept.flatMap(([[scope, older], [, newer]]) =>
      valueChange('cosmetic', pointer, `The description of the scope ${quote(scope)}`, older, newer),
    ),
  ];
}

export function diffSignatures(before: Side, after: Side): CardChange[] {
  const [older, newer] = [asArray(before.json.signatures), asArray(after.json.signatures)];
  const pointer = '/signatures';
  if (older.length === 0)
    return newer.length > 0 ? [change('compatible', pointer, 'The card is now signed.')] : [];
  if (newer.length === 0) return [change('security', pointer, 'The card is no longer signed.')];
  const signers = match(older.map(signerOf), newer.map(signerOf), (signer) => signer);
  const changes = [
    ...signers.removed.map((signer) => change('security', pointer, `The signature by ${signer} is gone.`)),
    ...signers.added.map((signer) => change('compatible', pointer, `A signature by ${signer} was added.`)),
  ];
  const renewed = missingFrom(newer.map(stableJson), older.map(stableJson)).length > 0;
  return changes.length === 0 && renewed
    ? [change('cosmetic', pointer, 'The card has a new signature under the same key id.')]
    : changes;
}

function signerOf(signature: unknown): string {
  const {
    kid = 'unnamed',
    alg = 'unknown',
    jku,
  } = decodeProtectedHeader(asObject(signature)?.protected) ?? {};
  return `the ${stableJson(alg)} key ${stableJson(kid)}${jku ? ` at ${stableJson(jku)}` : ''}`;
}
