import type { SignInFlow } from './api/auth';
import type { Card, SecurityScheme } from './card/model';
import { isLocalHost, parseUrl } from './url';

/** The names under which an agent's secrets are kept. */
export const slots = {
  cardHeaders: 'card-headers',
  /** Keys that were part of the card's address. */
  urlKeys: 'url-keys',
  callHeaders: 'call-headers',
  certificate: 'client-certificate',
} as const;

const schemePrefix = 'scheme:';

/** A connection has one certificate, however many schemes ask for it. */
export function slotOf({ kind, name }: SecurityScheme): string {
  return kind === 'mutualTls' ? slots.certificate : schemePrefix + name;
}

export function isCardSlot(slot: string): boolean {
  return slot === slots.cardHeaders || slot === slots.urlKeys;
}

export function slotLabel(slot: string): string {
  if (slot.startsWith(schemePrefix)) return slot.slice(schemePrefix.length);
  return slot === slots.urlKeys ? 'keys in the card address' : slot.replace('-', ' ');
}

export function schemeLabel(scheme: SecurityScheme): string {
  switch (scheme.kind) {
    case 'apiKey':
      return `API key in the ${scheme.location} ${scheme.parameter}`;
    case 'http':
      return `HTTP ${httpSchemeName(scheme.scheme)}`;
    case 'oauth2':
      return 'OAuth 2';
    case 'openIdConnect':
      return 'OpenID Connect';
    case 'mutualTls':
      return 'Mutual TLS';
    case 'unknown':
      return 'Unknown type';
  }
}

/** The name is case-insensitive, but many servers compare it with "Bearer". */
export function httpSchemeName(scheme: string): string {
  return scheme.charAt(0).toUpperCase() + scheme.slice(1);
}

export const flowLabels: Record<SignInFlow, string> = {
  authorizationCode: 'Authorization code with PKCE',
  clientCredentials: 'Client credentials',
  deviceCode: 'Device code',
};

/** Where the server describes itself, any flow may turn out to be on offer. */
export function signInFlows(scheme: SecurityScheme): SignInFlow[] {
  const all = Object.keys(flowLabels) as SignInFlow[];
  if (scheme.kind !== 'oauth2') return scheme.kind === 'openIdConnect' ? all : [];
  const declared = all.filter((flow) => scheme.flows.some(({ kind }) => kind === flow));
  return declared.length === 0 && scheme.metadataUrl ? all : declared;
}

export function clearTextWarning(address: string): string | undefined {
  const url = parseUrl(address);
  if (url?.protocol !== 'http:' || isLocalHost(url.hostname)) return undefined;
  return `${url.origin} is not encrypted, so anyone on the way can read a credential that goes there.`;
}

/** The addresses in the card that a client secret may go to, or that say where it goes. */
export function signInAddresses(scheme: SecurityScheme, flow: SignInFlow): string[] {
  if (scheme.kind !== 'oauth2') return scheme.kind === 'openIdConnect' ? [scheme.url] : [];
  const address = scheme.flows.find(({ kind }) => kind === flow)?.tokenUrl ?? scheme.metadataUrl;
  return address ? [address] : [];
}

/** The scopes that the agent requires of this scheme. OpenID Connect wants its own one from a user. */
export function defaultScopes({ security }: Card, { name, kind }: SecurityScheme, flow: SignInFlow): string {
  const required = security.flat().find(({ scheme }) => scheme === name)?.scopes ?? [];
  const own = kind === 'openIdConnect' && flow !== 'clientCredentials' ? ['openid'] : [];
  return [...new Set([...own, ...required])].join(' ');
}

/** An empty alternative allows an anonymous caller. */
export function requiresCredentials({ security }: Card): boolean {
  return security.length > 0 && security.every((requirement) => requirement.length > 0);
}
