import { asObject, type JsonObject } from '../json';
import type { CardVersion } from './model';
import { field } from './spelling';

/** "1.0" from "1.0.1", "v1" or the number 1. Anything else stays as written, so that it can be named. */
export function majorMinor(value: unknown): string | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const text = String(value).trim();
  const match = /^v?(\d+)(?:\.(\d+))?(?![\w])/i.exec(text);
  return match ? `${match[1]}.${match[2] ?? 0}` : text || undefined;
}

export function declaredVersion(json: JsonObject): string | undefined {
  return majorMinor(field(json, 'protocolVersion'));
}

const fieldsSince02 = [
  'securitySchemes',
  'security',
  'supportsAuthenticatedExtendedCard',
  'preferredTransport',
  'additionalInterfaces',
  'iconUrl',
];

/** Cards named no version until 0.2.5, so only a newer field rules 0.1 out. */
export function couldBeVersion01(json: JsonObject): boolean {
  return (
    declaredVersion(json) === undefined &&
    fieldsSince02.every((name) => field(json, name) === undefined) &&
    field(asObject(json.capabilities), 'extensions') === undefined
  );
}

/** The version that a card is judged by. A 0.3 card may list `supportedInterfaces` too, so its own word comes first. */
export function readVersion(json: JsonObject): CardVersion {
  const declared = declaredVersion(json);
  if (declared === '0.1' || declared === '0.2') return declared;
  if (declared?.startsWith('0.')) return '0.3';
  if (field(json, 'supportedInterfaces') || json.endpoints || /^\d/.test(declared ?? '')) return '1.0';
  return json.authentication && couldBeVersion01(json) ? '0.1' : '0.2';
}
