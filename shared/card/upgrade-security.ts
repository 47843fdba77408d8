import { asArray, asObject, isObject, type JsonObject } from '../json';
import type { Requirement } from './model';
import { type Path, toPointer } from './pointer';
import { flowKinds, readRequirements, readSecurity, unwrapScheme } from './read-security';
import { schemeShapes } from './schema';
import { quote } from './spelling';
import { type Move, respell, without } from './upgrade-moves';

/** For each OAuth scheme that had several flows, the names of the schemes that now have one each. */
type Splits = Map<string, string[]>;

/** Rewrites schemes and requirements in place, on the copy that `upgradeCard` made. */
export function upgradeSecurity(json: JsonObject, moves: Move[]): void {
  upgradeAuthentication(json, moves);
  const splits = upgradeSchemes(json, moves);
  upgradeRequirements(json, [], splits, moves);
  for (const [index, skill] of asArray(json.skills).entries()) {
    if (isObject(skill)) upgradeRequirements(skill, ['skills', index], splits, moves);
  }
}

function upgradeAuthentication(json: JsonObject, moves: Move[]): void {
  const authentication = asObject(json.authentication);
  if (!authentication) return;
  const from = '/authentication';
  const { securitySchemes, security } = readSecurity({ authentication });
  const onlyNames = asArray(authentication.schemes).every((name) => typeof name === 'string');
  const details = onlyNames ? without(authentication, 'schemes') : authentication;
  const declared = readSecurity(without(json, 'authentication'));
  const converted = securitySchemes.flatMap((scheme) =>
    scheme.kind === 'http' ? [[scheme.name, { httpAuthSecurityScheme: { scheme: scheme.scheme } }]] : [],
  );
  // 0.1 does not say where a key goes or where tokens come from, and a guess would be published as fact.
  if (
    converted.length < securitySchemes.length ||
    declared.securitySchemes.length + declared.security.length > 0
  ) {
    moves.push({
      from,
      to: from,
      message:
        'Kept "authentication", which 1.0 clients ignore. Describe it under "securitySchemes" by hand.',
    });
    return;
  }
  if (converted.length > 0) {
    json.securitySchemes = Object.fromEntries(converted);
    json.securityRequirements = security.map(encodeRequirement);
    moves.push({
      from,
      to: '/securitySchemes',
      message: 'Turned "authentication" into schemes and requirements.',
    });
  }
  if (Object.keys(details).length > 0) {
    json.authentication = details;
    moves.push({
      from,
      to: from,
      message: 'Kept the details under "authentication", which 1.0 has no place for.',
    });
    return;
  }
  delete json.authentication;
  if (converted.length === 0)
    moves.push({ from, message: 'Dropped "authentication", which asked for none.' });
}

function upgradeSchemes(json: JsonObject, moves: Move[]): Splits {
  const splits: Splits = new Map();
  const schemes = json.securitySchemes;
  if (!isObject(schemes)) return splits;
  const taken = new Set(Object.keys(schemes));
  const entries = Object.entries(schemes).flatMap(([name, scheme]): [string, unknown][] => {
    const path = ['securitySchemes', name];
    const from = toPointer(path);
    const unwrapped = isObject(scheme) && unwrapScheme(scheme);
    if (!unwrapped) return [[name, scheme]];
    const { wrapper } = unwrapped.of;
    const shape = schemeShapes[wrapper];
    const written = unwrapped.key ? unwrapped.body : toBody(respell(unwrapped.body, shape, path, moves));
    // A scheme in both encodings keeps the 1.0 one, and whatever belongs to neither.
    const rest = unwrapped.key ? without(scheme, unwrapped.key, ...shape.byKey.keys()) : {};
    if (!unwrapped.key || scheme.type)
      moves.push({
        from,
        to: `${from}/${wrapper}`,
        message: `Wrote the scheme ${quote(name)} as "${wrapper}".`,
      });
    return splitFlows(name, written, taken).map(([part, body]) => {
      if (part !== name) {
        splits.set(name, [...(splits.get(name) ?? [name]), part]);
        moves.push({
          from,
          to: toPointer(['securitySchemes', part]),
          message: `Moved a flow of ${quote(name)} to ${quote(part)}, because a 1.0 scheme has one flow.`,
        });
      }
      return [part, { ...rest, [wrapper]: body }];
    });
  });
  json.securitySchemes = Object.fromEntries(entries);
  return splits;
}

function toBody(scheme: JsonObject): JsonObject {
  const implied = /^(basic|bearer)$/i.test(String(scheme.type)) ? { scheme: scheme.type } : {};
  const location = scheme.in === undefined ? {} : { location: scheme.in };
  return { ...implied, ...location, ...without(scheme, 'type', 'in') };
}

function splitFlows(name: string, body: JsonObject, taken: Set<string>): [string, JsonObject][] {
  const flows = asObject(body.flows) ?? {};
  const [, ...others] = flowKinds.filter((kind) => isObject(flows[kind]));
  if (others.length === 0) return [[name, body]];
  const parts = others.map((kind): [string, JsonObject] => {
    let part = `${name}-${kind}`;
    while (taken.has(part)) part += '-2';
    taken.add(part);
    return [part, { ...body, flows: { [kind]: flows[kind] } }];
  });
  return [[name, { ...body, flows: without(flows, ...others) }], ...parts];
}

function upgradeRequirements(owner: JsonObject, path: Path, splits: Splits, moves: Move[]): void {
  const isOld = Array.isArray(owner.security) && owner.security.every(isObject);
  const requirements = readRequirements(owner);
  const expanded = requirements.flatMap((requirement) => alternativesTo(requirement, splits));
  if (!isOld && expanded.length === requirements.length) return;
  const from = toPointer([...path, isOld ? 'security' : 'securityRequirements']);
  const to = toPointer([...path, 'securityRequirements']);
  if (isOld && asArray(owner.securityRequirements).length > 0) {
    moves.push({
      from,
      to,
      message: `Dropped "security" (${JSON.stringify(owner.security)}) for the "securityRequirements" beside it.`,
    });
  } else if (expanded.length > 0) {
    moves.push({ from, to, message: 'Wrote the requirements as "securityRequirements".' });
  } else {
    moves.push({ from, message: 'Dropped "security", which was empty.' });
  }
  if (isOld) delete owner.security;
  if (expanded.length > 0) owner.securityRequirements = expanded.map(encodeRequirement);
}

const maxAlternatives = 100;

/** Any flow of a split scheme met the requirement, so each becomes an alternative, up to a sane number. */
function alternativesTo(requirement: Requirement, splits: Splits): Requirement[] {
  let alternatives = [requirement];
  for (const [index, { scheme, scopes }] of requirement.entries()) {
    const names = splits.get(scheme);
    if (!names || alternatives.length > maxAlternatives) continue;
    alternatives = alternatives.flatMap((alternative) =>
      names.map((name) => alternative.with(index, { scheme: name, scopes })),
    );
  }
  return alternatives;
}

function encodeRequirement(requirement: Requirement): JsonObject {
  return { schemes: Object.fromEntries(requirement.map(({ scheme, scopes }) => [scheme, { list: scopes }])) };
}
