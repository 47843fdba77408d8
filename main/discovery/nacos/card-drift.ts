import { isDeepStrictEqual } from 'node:util';
import { diffCards } from '#shared/card/diff';
import type { CardChange } from '#shared/card/diff/change';
import { asArray, asObject, isObject, type JsonObject } from '#shared/json';

/** Nacos rewrites these, and replicas rightly differ in them. The probes judge addresses and versions. */
const addressFields = [
  'url',
  'preferredTransport',
  'additionalInterfaces',
  'supportedInterfaces',
  'endpoints',
  'protocolVersion',
  'signatures',
];

/** The A2A registry stores a card as a Java object, which has these fields and no others. */
const keptByNacos = {
  card: [
    'name',
    'description',
    'version',
    'iconUrl',
    'documentationUrl',
    'provider',
    'securitySchemes',
    'security',
    'defaultInputModes',
    'defaultOutputModes',
  ],
  capabilities: ['streaming', 'pushNotifications', 'stateTransitionHistory', 'extensions'],
  skill: ['id', 'name', 'description', 'tags', 'examples', 'inputModes', 'outputModes'],
};

function only(json: JsonObject, isKept: (key: string) => boolean): JsonObject {
  return Object.fromEntries(Object.entries(json).filter(([key]) => isKept(key)));
}

function asNacosKeeps(json: JsonObject, keepsRequirements: boolean): JsonObject {
  const pick = (from: JsonObject, keys: string[]) => only(from, (key) => keys.includes(key));
  return {
    ...pick(json, keepsRequirements ? [...keptByNacos.card, 'securityRequirements'] : keptByNacos.card),
    capabilities: pick(asObject(json.capabilities) ?? {}, keptByNacos.capabilities),
    skills: asArray(json.skills)
      .filter(isObject)
      .map((skill) => pick(skill, keptByNacos.skill)),
  };
}

/** How two descriptions of one agent differ, apart from where it is called. */
export function cardDrift(before: JsonObject, after: JsonObject): CardChange[] {
  const withoutAddresses = (json: JsonObject) => only(json, (key) => !addressFields.includes(key));
  const [was, is] = [withoutAddresses(before), withoutAddresses(after)];
  const changes = isDeepStrictEqual(was, is) ? [] : diffCards(was, is);
  // The diff also asks for a new version number, which is advice for a release and not for a copy.
  return changes.filter(({ pointer, impact }) => !(pointer === '/version' && impact === 'breaking'));
}

/** The same against the A2A registry's copy, less what the registry could never have held. */
export function registryDrift(stored: JsonObject, live: JsonObject): CardChange[] {
  const keepsRequirements = 'security' in stored || 'securityRequirements' in stored;
  return cardDrift(asNacosKeeps(stored, keepsRequirements), asNacosKeeps(live, keepsRequirements));
}
