import type { Card, Requirement, SecurityScheme } from '#shared/card/model';
import { httpSchemeName, requiresCredentials } from '#shared/credentials';
import { headerValue } from '#shared/headers';
import { mockCredential } from '#shared/mock';
import { asksForExtendedCard, type Call, type Stage } from './stage';

type Carrier =
  | Pick<Extract<SecurityScheme, { kind: 'apiKey' }>, 'kind' | 'location' | 'parameter'>
  | { kind: 'http'; scheme: string };

const bearer: Carrier = { kind: 'http', scheme: 'bearer' };

/** OAuth and OpenID Connect end in a bearer token, which also stands in for what a mock cannot check. */
function carrierOf(scheme: SecurityScheme | undefined): Carrier {
  return scheme?.kind === 'apiKey' || scheme?.kind === 'http' ? scheme : bearer;
}

export function basicPassword(encoded: string): string {
  const login = Buffer.from(encoded, 'base64').toString();
  return login.replace(/^[^:]*:/, '');
}

function presented(carrier: Carrier, { headers, query }: Call): string | undefined {
  if (carrier.kind === 'http') {
    const [, scheme, value = ''] = /^(\S+) +(.*)$/.exec(headerValue(headers, 'authorization') ?? '') ?? [];
    if (scheme?.toLowerCase() !== carrier.scheme) return undefined;
    return carrier.scheme === 'basic' ? basicPassword(value) : value;
  }
  const { location, parameter } = carrier;
  if (location === 'header') return headerValue(headers, parameter);
  // gRPC has no query, so there the key can only be metadata.
  if (location === 'query') return query.get(parameter) ?? headerValue(headers, parameter);
  const cookies = (headerValue(headers, 'cookie') ?? '').split(';').map((cookie) => cookie.trim());
  return cookies.find((cookie) => cookie.startsWith(`${parameter}=`))?.slice(parameter.length + 1);
}

function describe(carrier: Carrier): string {
  if (carrier.kind === 'apiKey') return `the ${carrier.location} ${carrier.parameter}`;
  return `Authorization: ${httpSchemeName(carrier.scheme)}`;
}

export function needsCredential({ card, behaviour }: Stage): boolean {
  return Boolean(behaviour.faults?.auth) || requiresCredentials(card.model);
}

/** Alternatives, each with the carriers that apply together. */
function waysIn({ security, securitySchemes }: Card): Carrier[][] {
  const named = (requirement: Requirement) =>
    requirement.map(({ scheme }) => carrierOf(securitySchemes.find(({ name }) => name === scheme)));
  const required = security.map(named).filter((carriers) => carriers.length > 0);
  if (required.length > 0) return required;
  return securitySchemes.length > 0 ? securitySchemes.map((scheme) => [carrierOf(scheme)]) : [[bearer]];
}

export interface Denial {
  message: string;
  /** For WWW-Authenticate. */
  challenge: string;
}

/** Nothing when the call may go on. */
export function denialOf(stage: Stage, call: Call): Denial | undefined {
  const { model } = stage.card;
  const isGuarded =
    needsCredential(stage) || (model.capabilities.extendedAgentCard && asksForExtendedCard(call));
  if (!isGuarded) return undefined;
  const ways = waysIn(model);
  const accepts = (value?: string) =>
    stage.behaviour.anyCredential ? Boolean(value) : value === mockCredential;
  if (ways.some((way) => way.every((carrier) => accepts(presented(carrier, call))))) return undefined;

  const hasTried = ways.some((way) => way.every((carrier) => presented(carrier, call)));
  const wanted = ways.map((way) => way.map(describe).join(' with ')).join(', or ');
  const schemes = ways.flat().map((carrier) => (carrier.kind === 'http' ? carrier.scheme : 'ApiKey'));
  const names = new Set(schemes.filter((name) => /^[\w-]+$/.test(name)).map(httpSchemeName));
  return {
    message: hasTried
      ? 'The credential is not one that this mock takes.'
      : `Credentials are needed in ${wanted}.`,
    challenge: [...names].map((name) => `${name} realm="mock"`).join(', '),
  };
}
