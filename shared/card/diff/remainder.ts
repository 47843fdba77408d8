/** Whatever the `Card` model leaves out is compared as plain JSON, so that no difference goes unreported. */

import { asArray, asObject, asString, isObject, type JsonObject } from '../../json';
import { type Path, toPointer, valueAt } from '../pointer';
import { interfaceKey, listInterfaces } from '../read-interfaces';
import { keyLocations, readRequirements, requirementsKey, unwrapScheme } from '../read-security';
import {
  cardShape,
  extensionShape,
  type FieldType,
  interfaceShape,
  isOfKind,
  type Shape,
  schemeShapes,
  skillShape,
} from '../schema';
import { keyOf, quote } from '../spelling';
import { type CardChange, type Impact, missingFrom, type Side, stableJson, valueChange } from './change';

interface Leftover {
  path: Path;
  value: unknown;
}

/** Each leftover under an identity that survives reordering and upgrading. */
type Leftovers = Map<string, Leftover>;

/** The fields of the card that have a walk of their own, or that the model keeps whole. */
const walkedApart = new Set([
  'skills',
  'supportedInterfaces',
  'additionalInterfaces',
  'securitySchemes',
  'capabilities',
  'signatures',
]);

export function diffRemainder(before: Side, after: Side): CardChange[] {
  return compare(cardLeftovers(before), cardLeftovers(after), '', '');
}

export function diffSkillRemainder(
  before: unknown,
  after: unknown,
  pointer: string,
  owner: string,
): CardChange[] {
  const [older, newer] = [
    ownerLeftovers(asObject(before) ?? {}, skillShape),
    ownerLeftovers(asObject(after) ?? {}, skillShape),
  ];
  return older.size + newer.size === 0 ? [] : compare(older, newer, pointer, ` of ${owner}`);
}

function compare(older: Leftovers, newer: Leftovers, base: string, owner: string): CardChange[] {
  return [...newer.keys(), ...missingFrom(older.keys(), newer.keys())].flatMap((identity) => {
    const [was, is] = [older.get(identity), newer.get(identity)];
    const path = (is ?? was)?.path ?? [];
    const impact: Impact = /^(security|authentication)/.test(String(path[0])) ? 'security' : 'compatible';
    return valueChange(
      impact,
      base + toPointer(path),
      `The field ${quote(path.join('.'))}${owner}`,
      was?.value,
      is?.value,
    );
  });
}

/** Keeps every value under a type that the model does not read: unknown keys, and values of the wrong kind. */
function collect(found: Leftovers, value: unknown, type: FieldType, path: Path, identity: string): void {
  if (value == null) return;
  if (!isOfKind(value, type) || (type === 'any' && !isObject(value))) {
    keep(found, identity, path, value);
  } else if (typeof type !== 'string') {
    for (const [key, child] of Object.entries(value)) {
      if ('list' in type) collect(found, child, type.list, [...path, key], `${identity}/*`);
      else if ('map' in type) collect(found, child, type.map, [...path, key], `${identity}/${key}`);
      else if (isObject(value)) collectMember(found, value, key, type, path, identity);
    }
  }
}

function collectMember(
  found: Leftovers,
  object: JsonObject,
  key: string,
  shape: Shape,
  path: Path,
  identity: string,
): void {
  const field = shape.byKey.get(key);
  if (!field || keyOf(object, field.name) !== key) {
    if (!field || object[key] !== null) keep(found, `${identity}/${key}`, [...path, key], object[key]);
  } else if (shape !== cardShape || !walkedApart.has(field.name) || !isOfKind(object[key], field.type)) {
    collect(found, object[key], field.type, [...path, key], `${identity}/${field.name}`);
  }
}

/** An entry of a list has no name, so it is known by its value. */
function keep(found: Leftovers, identity: string, path: Path, value: unknown): void {
  found.set(identity.includes('/*') ? `${identity}=${stableJson(value)}` : identity, { path, value });
}

function ownerLeftovers(owner: JsonObject, shape: Shape): Leftovers {
  const found: Leftovers = new Map();
  collect(found, owner, shape, [], '');
  // With both lists, the model reads the 1.0 one and older clients read the other.
  if (owner.security && requirementsKey(owner) !== 'security') {
    const older = readRequirements({ security: owner.security });
    if (stableJson(older) !== stableJson(readRequirements(owner)))
      keep(found, '/security', ['security'], owner.security);
  }
  return found;
}

function cardLeftovers(side: Side): Leftovers {
  const { json, card } = side;
  const found = ownerLeftovers(json, cardShape);
  for (const [index, skill] of asArray(json.skills).entries()) {
    if (!isObject(skill) && !asString(skill)) keep(found, '/skills/*', ['skills', index], skill);
  }
  const extensions = asObject(json.capabilities)?.extensions ?? [];
  if (!Array.isArray(extensions)) keep(found, '/extensions', ['capabilities', 'extensions'], extensions);
  for (const [index, entry] of asArray(extensions).entries()) {
    const uri = asString(asObject(entry)?.uri);
    const path = ['capabilities', 'extensions', index];
    if (uri) collect(found, entry, extensionShape, path, `/extensions/${uri}`);
    else keep(found, '/extensions/*', path, entry);
  }
  collectInterfaces(found, side);
  collectSchemes(found, json);
  const authentication = asObject(json.authentication);
  if (authentication) {
    keep(
      found,
      '/authentication/credentials',
      ['authentication', 'credentials'],
      authentication.credentials ?? undefined,
    );
    const superseded = card.securitySchemes.some(({ pointer }) => !pointer.startsWith('/authentication'));
    if (superseded)
      keep(found, '/authentication/schemes', ['authentication', 'schemes'], authentication.schemes);
  }
  return found;
}

function collectInterfaces(found: Leftovers, { json, card }: Side): void {
  const identities = new Map(
    listInterfaces(json, card.protocolVersion).map((entry) => [
      toPointer(entry.path.slice(0, 2)),
      interfaceKey(entry),
    ]),
  );
  // Without a main URL, no interface carries this.
  if (!identities.has('/url'))
    keep(found, '/preferredTransport', ['preferredTransport'], json.preferredTransport ?? undefined);
  if (typeof json.endpoints === 'object') found.delete('/endpoints');
  for (const name of ['supportedInterfaces', 'additionalInterfaces', 'endpoints']) {
    const key = keyOf(json, name);
    const entries = json[key];
    if (typeof entries !== 'object' || entries === null) continue;
    for (const [step, entry] of Object.entries(entries)) {
      const identity = identities.get(toPointer([key, step]));
      if (!identity) keep(found, `/${name}/${Array.isArray(entries) ? '*' : step}`, [key, step], entry);
      else if (isObject(entry)) collect(found, entry, interfaceShape, [key, step], `/interfaces/${identity}`);
    }
  }
}

function collectSchemes(found: Leftovers, json: JsonObject): void {
  const listKey = keyOf(json, 'securitySchemes');
  for (const [name, scheme] of Object.entries(asObject(json[listKey]) ?? {})) {
    const path = [listKey, name];
    const identity = `/securitySchemes/${name}`;
    const unwrapped = isObject(scheme) && unwrapScheme(scheme);
    if (!unwrapped) {
      keep(found, identity, path, scheme);
      continue;
    }
    const { of, body, key } = unwrapped;
    const shape = schemeShapes[of.wrapper];
    collect(found, body, shape, key ? [...path, key] : path, identity);
    // The model reads a location that it does not know as a header.
    const location = asString(body.location ?? body.in)?.toLowerCase();
    if (!keyLocations.some((known) => known === location))
      keep(found, `${identity}//location`, [...path, 'location'], location);
    // Beside the 1.0 encoding may stand the older one, which matters where the two disagree.
    for (const outer of key ? Object.keys(scheme) : []) {
      const twin = valueAt(body, [outer === 'in' ? 'location' : outer]);
      const agrees =
        outer === key ||
        (outer === 'type' && scheme.type === of.type) ||
        stableJson(twin) === stableJson(scheme[outer]);
      if (!agrees) keep(found, `${identity}//${outer}`, [...path, outer], scheme[outer]);
    }
  }
}
