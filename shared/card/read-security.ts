import { asArray, asObject, asString, isObject, type JsonObject } from '../json';
import type { OAuthFlow, Requirement, SecurityScheme } from './model';
import { toPointer } from './pointer';
import { field, keyOf, squash, textList } from './spelling';

/** Each kind of scheme, with its `type` before 1.0 and the key that wraps it from 1.0 on. */
export const schemeKinds = [
  { kind: 'apiKey', type: 'apiKey', wrapper: 'apiKeySecurityScheme' },
  { kind: 'http', type: 'http', wrapper: 'httpAuthSecurityScheme' },
  { kind: 'oauth2', type: 'oauth2', wrapper: 'oauth2SecurityScheme' },
  { kind: 'openIdConnect', type: 'openIdConnect', wrapper: 'openIdConnectSecurityScheme' },
  { kind: 'mutualTls', type: 'mutualTLS', wrapper: 'mtlsSecurityScheme' },
] as const;
export type SchemeKind = (typeof schemeKinds)[number];

export const flowKinds = [
  'authorizationCode',
  'clientCredentials',
  'deviceCode',
  'implicit',
  'password',
] as const;
export const flowUrls = ['authorizationUrl', 'deviceAuthorizationUrl', 'tokenUrl', 'refreshUrl'] as const;
export const keyLocations = ['header', 'query', 'cookie'] as const;

const typeAliases = new Map([
  ['httpauth', 'http'],
  ['bearer', 'http'],
  ['basic', 'http'],
  ['oauth', 'oauth2'],
  ['oidc', 'openidconnect'],
  ['mtls', 'mutualtls'],
]);

/**
 * The JS SDK's card handler serves its in-memory form of a choice, `{scheme: {$case, value}}`, as it is.
 * This gives the choice as ProtoJSON has it.
 */
export function fromSdkChoice(holder: unknown, name: string): JsonObject | undefined {
  if (!isObject(holder) || Object.keys(holder).length !== 1) return undefined;
  const choice = asObject(holder[name]);
  const chosen = asString(choice?.$case);
  return chosen ? { [chosen]: choice?.value } : undefined;
}

/** A scheme's kind and fields, in either encoding. `key` is the wrapper as written, when it has one. */
export function unwrapScheme(
  scheme: JsonObject,
): { of: SchemeKind; body: JsonObject; key?: string } | undefined {
  const choice = fromSdkChoice(scheme, 'scheme');
  for (const of of schemeKinds) {
    const chosen = asObject(choice?.[of.wrapper]);
    if (chosen) {
      const flows = fromSdkChoice(chosen.flows, 'flow');
      return { of, body: flows ? { ...chosen, flows } : chosen };
    }
    const key = keyOf(scheme, of.wrapper);
    const body = scheme[key];
    if (isObject(body)) return { of, body, key };
  }
  const written = squash(asString(scheme.type) ?? '');
  const type = typeAliases.get(written) ?? written;
  const of = schemeKinds.find((candidate) => candidate.type.toLowerCase() === type);
  return of && { of, body: scheme };
}

export function readSecurity(json: JsonObject): {
  securitySchemes: SecurityScheme[];
  security: Requirement[];
} {
  const key = keyOf(json, 'securitySchemes');
  const securitySchemes = Object.entries(asObject(json[key]) ?? {}).map(([name, scheme]) =>
    readScheme(name, asObject(scheme) ?? {}, toPointer([key, name])),
  );
  const security = readRequirements(json);
  if (securitySchemes.length > 0 || security.length > 0) return { securitySchemes, security };
  return readAuthentication(asObject(json.authentication) ?? {});
}

/** The key of the list that counts, on a card or a skill. */
export function requirementsKey(owner: JsonObject): string {
  const key = keyOf(owner, 'securityRequirements');
  return asArray(owner[key]).length > 0 ? key : 'security';
}

/** Whether a requirement is in the 1.0 encoding. Before 1.0, a scheme named "schemes" would hold a list. */
export function isWrappedRequirement(entry: JsonObject): entry is { schemes: JsonObject } {
  return isObject(entry.schemes);
}

export function readRequirements(owner: JsonObject): Requirement[] {
  return asArray(owner[requirementsKey(owner)])
    .filter(isObject)
    .map((entry) =>
      Object.entries(isWrappedRequirement(entry) ? entry.schemes : entry).map(([scheme, scopes]) => ({
        scheme,
        scopes: textList(isObject(scopes) ? scopes.list : scopes),
      })),
    );
}

function readScheme(name: string, scheme: JsonObject, pointer: string): SecurityScheme {
  const unwrapped = unwrapScheme(scheme);
  const body = unwrapped?.body ?? scheme;
  const text = (key: string) => asString(field(body, key));
  const common = { name, description: text('description'), pointer };
  switch (unwrapped?.of.kind) {
    case 'apiKey': {
      const written = (text('location') ?? text('in'))?.toLowerCase();
      const location = keyLocations.find((candidate) => candidate === written) ?? 'header';
      return {
        ...common,
        kind: 'apiKey',
        location,
        parameter: text('name') ?? text('header') ?? 'X-API-Key',
      };
    }
    case 'http': {
      const implied = text('type')?.toLowerCase() === 'basic' ? 'basic' : 'bearer';
      const authScheme = text('scheme')?.toLowerCase() ?? implied;
      return { ...common, kind: 'http', scheme: authScheme, bearerFormat: text('bearerFormat') };
    }
    case 'oauth2':
      return {
        ...common,
        kind: 'oauth2',
        flows: readFlows(asObject(body.flows)),
        metadataUrl: text('oauth2MetadataUrl'),
      };
    case 'openIdConnect':
      return { ...common, kind: 'openIdConnect', url: text('openIdConnectUrl') ?? '' };
    case 'mutualTls':
      return { ...common, kind: 'mutualTls' };
    default:
      return { ...common, kind: 'unknown' };
  }
}

function readFlows(flows: JsonObject | undefined): OAuthFlow[] {
  return flowKinds.flatMap((kind) => {
    const flow = asObject(field(flows, kind));
    if (!flow) return [];
    const scopes = isObject(flow.scopes)
      ? Object.entries(flow.scopes).map(([scope, description]) => [scope, asString(description) ?? ''])
      : textList(flow.scopes).map((scope) => [scope, '']);
    return {
      kind,
      authorizationUrl: asString(field(flow, 'authorizationUrl')),
      deviceAuthorizationUrl: asString(field(flow, 'deviceAuthorizationUrl')),
      tokenUrl: asString(field(flow, 'tokenUrl')),
      refreshUrl: asString(field(flow, 'refreshUrl')),
      pkceRequired: field(flow, 'pkceRequired') === true || undefined,
      scopes: Object.fromEntries(scopes),
    };
  });
}

/** 0.1 only names its schemes, any one of which will do. */
function readAuthentication(authentication: JsonObject): ReturnType<typeof readSecurity> {
  const listed = Array.isArray(authentication.schemes);
  const entries = listed ? asArray(authentication.schemes) : [authentication.schemes ?? authentication];
  const schemes = new Map<string, SecurityScheme>();
  let open = false;
  for (const [index, entry] of entries.entries()) {
    const scheme = isObject(entry) ? entry : { type: entry };
    const name = asString(scheme.type);
    if (!name) continue;
    const pointer = listed ? `/authentication/schemes/${index}` : '/authentication';
    if (/^(none|public|anonymous)$/i.test(name)) open = true;
    else schemes.set(name, readScheme(name, scheme, pointer));
  }
  const security: Requirement[] = [...schemes.keys()].map((scheme) => [{ scheme, scopes: [] }]);
  if (open && security.length > 0) security.push([]);
  return { securitySchemes: [...schemes.values()], security };
}
