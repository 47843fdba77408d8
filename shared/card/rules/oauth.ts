import { asObject, asString, isObject, type JsonObject } from '../../json';
import { isLocalHost, isWebUrl } from '../../url';
import type { Path } from '../pointer';
import { flowKinds, flowUrls, unwrapScheme } from '../read-security';
import { flowsShape, since02 } from '../schema';
import { field, keyOf, quote } from '../spelling';
import type { Fault, Rule, Subject } from './rule';
import { declaredSchemes, schemeUses } from './security';
import { checkShape } from './shape';

export const securityOauth: Rule = {
  id: 'security-oauth',
  level: 'error',
  spec: '§4.5.4–4.5.10',
  olderSpec: '0.3§5.5.3',
  versions: since02,
  summary:
    'OAuth flows have their URLs, the metadata URL is HTTPS, and a 1.0 scheme has one flow. A deprecated flow or an undeclared scope is info.',
  check(subject) {
    const scopesByScheme = new Map<string, Set<string>>();
    const faults = declaredSchemes(subject).flatMap(({ name, scheme, path }) => {
      const unwrapped = unwrapScheme(scheme);
      if (unwrapped?.of.kind !== 'oauth2') return [];
      const { body, key } = unwrapped;
      const base = key ? [...path, key] : path;
      const metadataFaults = checkMetadataUrl(body, base);
      if (!isObject(body.flows)) return metadataFaults;
      const scopes = Object.values(body.flows).flatMap((flow) =>
        Object.keys(asObject(asObject(flow)?.scopes) ?? {}),
      );
      if (scopes.length > 0) scopesByScheme.set(name, new Set(scopes));
      return [...metadataFaults, ...checkFlows(subject, body.flows, [...base, 'flows'])];
    });
    return scopesByScheme.size > 0 ? [...faults, ...undeclaredScopes(subject, scopesByScheme)] : faults;
  },
};

function checkMetadataUrl(body: JsonObject, base: Path): Fault[] {
  const key = keyOf(body, 'oauth2MetadataUrl');
  const text = asString(body[key]);
  const url = text && isWebUrl(text) ? new URL(text) : undefined;
  if (!text || url?.protocol === 'https:') return [];
  const level = url && isLocalHost(url.hostname) ? 'info' : undefined;
  return [
    {
      path: [...base, key],
      level,
      message: 'The OAuth metadata URL is not HTTPS.',
      fix: 'Give an https:// URL.',
    },
  ];
}

function checkFlows({ version, hybrid }: Subject, flows: JsonObject, path: Path): Fault[] {
  const kinds = flowKinds.filter((kind) => field(flows, kind) !== undefined);
  if (kinds.length === 0) {
    return [
      {
        path,
        message: 'The OAuth scheme has no flow that clients know.',
        fix: 'Add a flow, such as "authorizationCode" or "clientCredentials".',
      },
    ];
  }
  const faults: Fault[] = checkShape(flows, flowsShape, path, { version, hybrid });
  if (version === '1.0' && kinds.length > 1) {
    faults.push({
      path,
      message: `A 1.0 OAuth scheme has one flow, but this has ${kinds.length}.`,
      fix: 'Declare one scheme for each flow.',
    });
  }
  for (const kind of kinds) {
    const key = keyOf(flows, kind);
    const flow = asObject(flows[key]) ?? {};
    if (version === '1.0' && (kind === 'implicit' || kind === 'password')) {
      faults.push({
        path: [...path, key],
        level: 'info',
        message: `The ${kind} flow is deprecated.`,
        fix: 'Use "authorizationCode" with PKCE, or "deviceCode".',
      });
    }
    for (const name of flowUrls) {
      const url = asString(field(flow, name));
      if (!url?.trim() || isWebUrl(url)) continue;
      faults.push({
        path: [...path, key, keyOf(flow, name)],
        message: `${quote(url)} is not an absolute URL.`,
        fix: 'Write the whole https:// address.',
      });
    }
  }
  return faults;
}

function undeclaredScopes(subject: Subject, scopesByScheme: Map<string, Set<string>>): Fault[] {
  const faults: Fault[] = [];
  for (const { name, scopes, path } of schemeUses(subject)) {
    const known = scopesByScheme.get(name);
    for (const scope of scopes) {
      if (!known || known.has(scope)) continue;
      // Once is enough, however many skills ask for it.
      known.add(scope);
      faults.push({
        path,
        level: 'info',
        message: `The scope ${quote(scope)} is required, but no flow of ${quote(name)} offers it.`,
        fix: 'Add it to the "scopes" of the flow.',
      });
    }
  }
  return faults;
}
