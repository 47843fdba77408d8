import { asArray, asObject, asString, isObject, type JsonObject } from '../../json';
import { isWebUrl } from '../../url';
import type { Path } from '../pointer';
import {
  fromSdkChoice,
  isWrappedRequirement,
  keyLocations,
  requirementsKey,
  schemeKinds,
  unwrapScheme,
} from '../read-security';
import { schemeShapes, since02, since03 } from '../schema';
import { field, isOn, keyOf, quote, textList } from '../spelling';
import type { Fault, Rule, Subject } from './rule';
import { checkShape } from './shape';

interface DeclaredScheme {
  name: string;
  scheme: JsonObject;
  path: Path;
}

export function declaredSchemes({ json }: Subject): DeclaredScheme[] {
  const key = keyOf(json, 'securitySchemes');
  return Object.entries(asObject(json[key]) ?? {}).flatMap(([name, scheme]) =>
    isObject(scheme) ? { name, scheme, path: [key, name] } : [],
  );
}

/** Each place where the card or a skill names a scheme. */
export function schemeUses({ owners }: Subject): { name: string; scopes: string[]; path: Path }[] {
  const uses = [];
  for (const { owner, path } of owners) {
    const key = requirementsKey(owner);
    for (const [index, entry] of asArray(owner[key]).entries()) {
      if (!isObject(entry)) continue;
      const wrapped = isWrappedRequirement(entry);
      const base = wrapped ? [...path, key, index, 'schemes'] : [...path, key, index];
      for (const [name, scopes] of Object.entries(wrapped ? entry.schemes : entry)) {
        uses.push({ name, scopes: textList(isObject(scopes) ? scopes.list : scopes), path: [...base, name] });
      }
    }
  }
  return uses;
}

export const securityScheme: Rule = {
  id: 'security-scheme',
  level: 'error',
  spec: '§4.5',
  olderSpec: '0.3§5.5.3',
  versions: since02,
  summary:
    "Each scheme is of one kind, in this version's shape, with its required fields and a valid key location.",
  check: (subject) => declaredSchemes(subject).flatMap((declared) => checkScheme(subject, declared)),
};

function checkScheme({ version, hybrid }: Subject, { name, scheme, path }: DeclaredScheme): Fault[] {
  const fault = (message: string, fix: string) => [
    { path, message: `The scheme ${quote(name)} ${message}.`, fix },
  ];
  const wrappers = schemeKinds.filter(({ wrapper }) => field(scheme, wrapper) !== undefined);
  if (wrappers.length > 1) return fault('is of several kinds at once', 'Declare one scheme for each kind.');
  const unwrapped = unwrapScheme(scheme);
  if (!unwrapped) {
    const names = schemeKinds.map(({ type, wrapper }) => (version === '1.0' ? wrapper : type)).join(', ');
    return fault(
      'is of no known kind',
      version === '1.0' ? `Put its fields inside one of: ${names}.` : `Set "type" to one of: ${names}.`,
    );
  }
  const { of, body, key } = unwrapped;
  if (fromSdkChoice(scheme, 'scheme')) {
    return fault(
      'is in the JS SDK\'s in-memory form, with "$case", which other clients cannot read',
      'Serve the result of AgentCard.toJSON(card).',
    );
  }
  if (version === '1.0') {
    const location = of.kind === 'apiKey' ? ', and "location" for "in"' : '';
    if (!key)
      return fault(
        'is written as before 1.0, which 1.0 clients cannot read',
        `Write {"${of.wrapper}": {…}}, with no "type"${location}.`,
      );
    if (key !== of.wrapper) {
      return [
        {
          path: [...path, key],
          message: `"${key}" is in snake_case.`,
          fix: `Rename it to "${of.wrapper}".`,
          repair: { kind: 'rename', key: of.wrapper },
        },
      ];
    }
    return checkBody(body, of.wrapper, [...path, key], { version });
  }
  if (key && scheme.type === undefined) {
    return fault(
      `is written as in 1.0, which ${version} clients cannot read`,
      `Write {"type": "${of.type}", …} with its fields beside "type".`,
    );
  }
  if (scheme.type !== of.type)
    return fault('has a "type" that clients do not know', `Set "type" to "${of.type}".`);
  if (of.kind === 'mutualTls' && version === '0.2')
    return fault('is mutual TLS, which came with 0.3', 'Move the card to 0.3 or later.');
  // The Python SDK serves both encodings in one object.
  return checkBody(scheme, of.wrapper, path, { version, hybrid }).filter(
    (found) => found.path.at(-1) !== key,
  );
}

function checkBody(
  body: JsonObject,
  wrapper: keyof typeof schemeShapes,
  path: Path,
  standard: Pick<Subject, 'version' | 'hybrid'>,
): Fault[] {
  const faults: Fault[] = checkShape(body, schemeShapes[wrapper], path, standard);
  const locationKey = standard.version === '1.0' ? 'location' : 'in';
  const location = wrapper === 'apiKeySecurityScheme' && asString(body[locationKey]);
  if (location && !keyLocations.some((known) => known === location)) {
    const meant = keyLocations.find((known) => known === location.toLowerCase());
    faults.push({
      path: [...path, locationKey],
      message: `An API key cannot be sent in ${quote(location)}.`,
      fix: 'Write "header", "query" or "cookie".',
      repair: meant && { kind: 'set', value: meant },
    });
  }
  const discovery = wrapper === 'openIdConnectSecurityScheme' && asString(body.openIdConnectUrl);
  if (discovery && !isWebUrl(discovery)) {
    faults.push({
      path: [...path, 'openIdConnectUrl'],
      message: `${quote(discovery)} is not an absolute URL.`,
      fix: "Give the URL of the provider's discovery document.",
    });
  }
  return faults;
}

export const securityReference: Rule = {
  id: 'security-reference',
  level: 'error',
  spec: '§4.4.1, §7.3',
  olderSpec: '0.3§5.5',
  versions: since02,
  summary: 'The requirements of the card and its skills name declared schemes.',
  check(subject) {
    const schemes = field(subject.json, 'securitySchemes') ?? {};
    if (!isObject(schemes)) return [];
    const faults = new Map<string, Fault>();
    for (const { name, path } of schemeUses(subject)) {
      if (Object.hasOwn(schemes, name) || faults.has(name)) continue;
      faults.set(name, {
        path,
        message: `A requirement names the scheme ${quote(name)}, which the card does not declare.`,
        fix: 'Declare it under "securitySchemes", or correct the name.',
      });
    }
    return [...faults.values()];
  },
};

export const extendedCardScheme: Rule = {
  id: 'extended-card-scheme',
  level: 'error',
  spec: '§13.3',
  olderSpec: '0.3§7.10',
  versions: since03,
  summary: 'A card that offers an extended card declares a security scheme.',
  check(subject) {
    const { json, version } = subject;
    const owner = version === '1.0' ? (asObject(json.capabilities) ?? {}) : json;
    const key = keyOf(owner, version === '1.0' ? 'extendedAgentCard' : 'supportsAuthenticatedExtendedCard');
    if (!isOn(owner[key])) return [];
    const schemes = field(json, 'securitySchemes') ?? {};
    // Schemes of the wrong type, or named but not declared, have a finding already.
    if (!isObject(schemes) || Object.keys(schemes).length > 0 || schemeUses(subject).length > 0) return [];
    return [
      {
        path: owner === json ? [key] : ['capabilities', key],
        message:
          'The card offers an extended card, which needs authentication, but declares no way to authenticate.',
        fix: 'Declare a scheme under "securitySchemes", or stop offering the extended card.',
      },
    ];
  },
};
