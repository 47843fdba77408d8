import canonicalize from 'canonicalize';
import { isObject, type JsonObject } from '../json';
import { type Path, toPointer } from './pointer';
import { readVersion } from './read-version';
import { cardShape, type Field, type FieldType } from './schema';
import { upgradeCard } from './upgrade';
import { without } from './upgrade-moves';

/**
 * - `spec`: §8.4.1, which leaves out only default values.
 * - `sdk`: what the official SDKs sign, which also leaves out unknown fields and everything empty.
 * - `served`: the card as it stands.
 */
export type CanonicalForm = 'spec' | 'sdk' | 'served';

export interface Payload {
  form: CanonicalForm;
  /** RFC 8785 text. */
  text: string;
  /** Pointers to the content that this payload leaves out. */
  unsigned: string[];
}

/** Everything that a signer may have signed for this card, the specification's form first. */
export function payloadsOf(json: JsonObject): Payload[] {
  const card = without(json, 'signatures');
  const candidates: [CanonicalForm, JsonObject, unknown][] = [
    ['spec', card, dropDefaults(card, cardShape, true)],
    ['served', card, card],
    ['sdk', card, sdkForm(card)],
    // The JS SDK loses the schemes of a card that it holds in memory while it canonicalises it.
    ['sdk', card, sdkForm(without(card, 'securitySchemes'))],
  ];
  if (readVersion(card) !== '1.0' && card.supportedInterfaces) {
    // The SDKs sign the 1.0 card, and serve its signature with their 0.3 rendering of it too.
    const upgraded = upgradeCard(card).json;
    candidates.push(['sdk', upgraded, sdkForm(upgraded)]);
  }
  const payloads = new Map<string, Payload>();
  for (const [form, whole, signed] of candidates) {
    const text = toCanonical(signed);
    if (text && !payloads.has(text))
      payloads.set(text, { form, text, unsigned: form === 'sdk' ? leftOut(whole, signed, []) : [] });
  }
  return [...payloads.values()];
}

function toCanonical(value: unknown): string | undefined {
  try {
    return canonicalize(value);
  } catch {
    // A number such as 1e999 has no canonical form, so nothing can have signed it.
    return undefined;
  }
}

function sdkForm(card: JsonObject): unknown {
  return dropEmpty(dropDefaults(card, cardShape, false)) ?? {};
}

function dropDefaults(value: unknown, type: FieldType, keepUnknown: boolean): unknown {
  if (typeof type === 'string') return value;
  if ('list' in type)
    return Array.isArray(value) ? value.map((item) => dropDefaults(item, type.list, keepUnknown)) : value;
  if (!isObject(value)) return value;
  const entries = Object.entries(value).flatMap(([key, child]) => {
    if ('map' in type) return [[key, dropDefaults(child, type.map, keepUnknown)]];
    const field = type.byKey.get(key);
    if (field?.name !== key || !field.versions.includes('1.0')) return keepUnknown ? [[key, child]] : [];
    return isOmitted(child, field) ? [] : [[key, dropDefaults(child, field.type, keepUnknown)]];
  });
  return Object.fromEntries(entries);
}

function isOmitted(value: unknown, { type, required, tracksPresence }: Field): boolean {
  if (value === null) return true;
  if (tracksPresence || required.includes('1.0')) return false;
  // A message that is set is present even when it is empty; a list or a map is not.
  if (typeof type === 'object') return !('fields' in type) && isBlank(value);
  return value === (type === 'boolean' ? false : '');
}

function isBlank(value: unknown): boolean {
  return value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);
}

function dropEmpty(value: unknown): unknown {
  let cleaned = value;
  if (Array.isArray(value)) {
    cleaned = value.map(dropEmpty).filter((item) => item !== undefined);
  } else if (isObject(value)) {
    const entries = Object.entries(value).map(([key, child]) => [key, dropEmpty(child)]);
    cleaned = Object.fromEntries(entries.filter(([, child]) => child !== undefined));
  }
  return isBlank(cleaned) ? undefined : cleaned;
}

/** The outermost parts of a card that a payload lacks, apart from plain defaults, which say nothing. */
function leftOut(whole: unknown, signed: unknown, path: Path): string[] {
  if (signed === undefined) return saysNothing(whole, path) ? [] : [toPointer(path)];
  if (Array.isArray(whole) && Array.isArray(signed)) {
    // With an entry gone, the indexes no longer line up.
    if (whole.length !== signed.length) return [toPointer(path)];
    return whole.flatMap((item, index) => leftOut(item, signed[index], [...path, index]));
  }
  if (!isObject(whole) || !isObject(signed)) return [];
  return Object.entries(whole).flatMap(([key, child]) =>
    leftOut(child, Object.hasOwn(signed, key) ? signed[key] : undefined, [...path, key]),
  );
}

function saysNothing(value: unknown, path: Path): boolean {
  // A scheme's name says something even with no scopes or fields under it.
  const parent = path.at(-2);
  if (parent === 'schemes' || parent === 'securitySchemes' || parent === 'scopes') return false;
  return (
    isBlank(value) || (value === false && (path.at(-1) === 'required' || path.at(-1) === 'pkceRequired'))
  );
}
