import type { Credentials } from '#main/net/request';
import type { HeaderList } from '#shared/api/traffic';
import type { Card, Requirement, SecurityScheme } from '#shared/card/model';
import { httpSchemeName, slotLabel, slotOf, slots } from '#shared/credentials';
import { checkHeaders, headerValue, mergeHeaders } from '#shared/headers';
import { fail } from '#shared/problem';
import type { Placement, Secret } from './vault';

export const bearer: Placement = { in: 'header', name: 'Authorization', prefix: 'Bearer ' };

export function schemeNamed({ securitySchemes }: Card, name: string): SecurityScheme {
  const names = securitySchemes.map((scheme) => scheme.name).join(', ');
  return (
    securitySchemes.find((scheme) => scheme.name === name) ??
    fail(
      'invalid-input',
      `The card does not declare a scheme named "${name}". It declares ${names || 'none'}.`,
      'Send what the agent needs as a call header (--header on the command line).',
    )
  );
}

function placementOf(scheme: SecurityScheme): Placement {
  switch (scheme.kind) {
    case 'apiKey':
      return { in: scheme.location, name: scheme.parameter, prefix: '' };
    case 'http':
      return { ...bearer, prefix: `${httpSchemeName(scheme.scheme)} ` };
    case 'oauth2':
    case 'openIdConnect':
      return bearer;
    case 'mutualTls':
      return fail(
        'invalid-input',
        `"${scheme.name}" takes a client certificate (--cert on the command line).`,
      );
    case 'unknown':
      return fail(
        'invalid-input',
        `The card does not say how "${scheme.name}" is sent.`,
        'Use a call header.',
      );
  }
}

/** People paste a whole header value, prefix and all. */
function withoutPrefix(typed: string, prefix: string): string {
  const value = typed.trim();
  const hasPrefix = prefix !== '' && `${value} `.toLowerCase().startsWith(prefix.toLowerCase());
  return hasPrefix ? withoutPrefix(value.slice(prefix.length), prefix) : value;
}

/** What the user typed for a scheme, as it is kept. Without `username`, Basic takes `user:password`. */
export function typedSecret(
  scheme: SecurityScheme,
  origin: string,
  typed: string,
  username?: string,
): Secret {
  const placement = placementOf(scheme);
  const secret = { slot: slotOf(scheme), origin, placement };
  if (placement.prefix === 'Basic ') {
    if (username?.includes(':')) fail('invalid-input', 'A user name for Basic cannot hold a colon.');
    const pair = username === undefined ? typed : `${username.trim()}:${typed}`;
    const colon = pair.indexOf(':');
    if (colon < 0 || pair === ':')
      fail(
        'invalid-input',
        `"${scheme.name}" takes a user name and a password.`,
        'On the command line, give them as user:password.',
      );
    const values = { value: Buffer.from(pair).toString('base64'), password: pair.slice(colon + 1) };
    return { ...secret, values, username: pair.slice(0, colon) };
  }
  const value = withoutPrefix(typed, placement.prefix);
  if (value === '') fail('invalid-input', `The value for "${scheme.name}" is empty.`);
  if (placement.in === 'cookie' && value.includes(';'))
    fail('invalid-input', 'A cookie cannot hold a semicolon.');
  if (placement.in !== 'query') checkHeaders({ [placement.name]: placement.prefix + value });
  return { ...secret, values: { value } };
}

export const namesOf = (requirement: Requirement) => requirement.map(({ scheme }) => scheme);

/** The user's pick while the card still offers it, else one that is filled, else one that has been begun. */
export function requirementInForce(
  alternatives: Requirement[],
  isFilled: (scheme: string) => boolean,
  picked?: string[],
): string[] | undefined {
  const options = alternatives.map(namesOf);
  const key = (names: string[]) => JSON.stringify([...names].sort());
  if (picked && (picked.length === 0 || options.some((names) => key(names) === key(picked)))) return picked;
  const begun = options.filter((names) => names.some(isFilled));
  return begun.find((names) => names.every(isFilled)) ?? begun[0];
}

/** Puts each secret where it goes. gRPC has no query, so such a key travels as metadata. */
export function place(secrets: Secret[], isGrpc: boolean): Pick<Credentials, 'headers' | 'query'> {
  const headers: HeaderList = [];
  const query: HeaderList = [];
  const byHand = Object.entries(secrets.find(({ slot }) => slot === slots.callHeaders)?.values ?? {});
  const cookies: string[] = [];
  for (const { slot, placement, values } of secrets) {
    if (!placement) continue;
    const { name, prefix } = placement;
    const value = prefix + values.value;
    if (placement.in === 'cookie') cookies.push(`${name}=${value}`);
    else if (placement.in === 'query' && !isGrpc) query.push([name, value]);
    else if (headerValue(headers, name) === undefined) headers.push([name, value]);
    else {
      fail(
        'missing-credentials',
        `"${slotLabel(slot)}" and another scheme both go in the ${name} header.`,
        'Clear one of them in the Auth tab.',
      );
    }
  }
  const allCookies = [...cookies, headerValue(byHand, 'cookie')].filter(Boolean).join('; ');
  return {
    query,
    headers: mergeHeaders(mergeHeaders(headers, byHand), allCookies ? [['Cookie', allCookies]] : []),
  };
}
