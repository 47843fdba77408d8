import { asArray, asObject, asString, isObject, type JsonObject } from '../json';
import type { Capabilities, Card, Extension, Skill } from './model';
import { readInterfaces } from './read-interfaces';
import { readRequirements, readSecurity } from './read-security';
import { readVersion } from './read-version';
import { field, isOn, snakeCase, textList } from './spelling';

/** Reads a card of any version, and the near misses that people publish. It never throws. */
export function readCard(json: JsonObject): Card {
  const protocolVersion = readVersion(json);
  return {
    protocolVersion,
    name: asString(json.name)?.trim() ?? '',
    description: asString(json.description) ?? '',
    version: asLabel(json.version),
    declaredId: asLabel(json.id) ?? asLabel(field(json, 'agentId')),
    provider: readProvider(json.provider),
    documentationUrl: asString(field(json, 'documentationUrl')),
    iconUrl: asString(field(json, 'iconUrl')),
    interfaces: readInterfaces(json, protocolVersion),
    capabilities: readCapabilities(json),
    extensions: asArray(asObject(json.capabilities)?.extensions).flatMap(readExtension),
    inputModes: textList(field(json, 'defaultInputModes')),
    outputModes: textList(field(json, 'defaultOutputModes')),
    skills: asArray(json.skills).flatMap(readSkill),
    ...readSecurity(json),
    signatureCount: asArray(json.signatures).length,
    metadata: asObject(json.metadata),
  };
}

function asLabel(value: unknown): string | undefined {
  return typeof value === 'number' ? String(value) : asString(value);
}

function readProvider(value: unknown): Card['provider'] {
  const provider = asObject(value) ?? { organization: value };
  const organization = asString(provider.organization) ?? asString(provider.name);
  const url = asString(provider.url);
  return organization || url ? { organization, url } : undefined;
}

const modelledCapabilities = new Set(
  ['streaming', 'pushNotifications', 'extendedAgentCard', 'extensions'].flatMap((name) => [
    name,
    snakeCase(name),
  ]),
);

function readCapabilities(json: JsonObject): Capabilities {
  // Free-form cards list the names of what they can do.
  const capabilities: JsonObject =
    asObject(json.capabilities) ??
    Object.fromEntries(textList(json.capabilities).map((name) => [name, true]));
  return {
    streaming: isOn(capabilities.streaming),
    pushNotifications: isOn(field(capabilities, 'pushNotifications')),
    extendedAgentCard: isOn(
      field(capabilities, 'extendedAgentCard') ??
        field(json, 'supportsAuthenticatedExtendedCard') ??
        field(json, 'supportsExtendedAgentCard'),
    ),
    other: Object.fromEntries(Object.entries(capabilities).filter(([key]) => !modelledCapabilities.has(key))),
  };
}

function readExtension(value: unknown): Extension[] {
  const entry = asObject(value) ?? { uri: value };
  const uri = asString(entry.uri);
  if (!uri) return [];
  return [
    {
      uri,
      description: asString(entry.description),
      required: isOn(entry.required),
      params: asObject(entry.params),
    },
  ];
}

function readSkill(value: unknown, index: number): Skill[] {
  if (!isObject(value) && !asString(value)) return [];
  const skill = asObject(value) ?? { name: value };
  const id = asLabel(skill.id) ?? asString(skill.name) ?? '';
  return [
    {
      id,
      name: asString(skill.name) ?? id,
      description: asString(skill.description) ?? '',
      tags: textList(skill.tags),
      examples: readExamples(skill.examples),
      inputModes: textList(field(skill, 'inputModes')),
      outputModes: textList(field(skill, 'outputModes')),
      security: readRequirements(skill),
      pointer: `/skills/${index}`,
    },
  ];
}

/** An example written as an object is still something to send. */
function readExamples(value: unknown): string[] {
  return textList(
    Array.isArray(value) ? value.map((item) => (isObject(item) ? JSON.stringify(item) : item)) : value,
  );
}
