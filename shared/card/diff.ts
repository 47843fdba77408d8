import type { JsonObject } from '../json';
import { type CardChange, change, impacts, match, type Side, valueChange } from './diff/change';
import { diffInterfaces } from './diff/interfaces';
import { diffRemainder } from './diff/remainder';
import { diffRequirements } from './diff/requirements';
import { diffSchemes, diffSignatures, findRenamed } from './diff/schemes';
import { diffModes, diffSkills } from './diff/skills';
import type { Card } from './model';
import { toPointer } from './pointer';
import { readCard } from './read';
import { requirementsKey } from './read-security';
import { quote } from './spelling';

/** What changed in meaning between two cards of any versions, gravest first. */
export function diffCards(beforeJson: JsonObject, afterJson: JsonObject): CardChange[] {
  const [before, after] = [toSide(beforeJson), toSide(afterJson)];
  const [was, is] = [before.card, after.card];
  const names = findRenamed(was.securitySchemes, is.securitySchemes);
  const securityPointer = `/${requirementsKey(is.security.length > 0 ? afterJson : beforeJson)}`;
  const changes = [
    ...diffInterfaces(was, is),
    ...diffRequirements(securityPointer, 'The agent', was.security, is.security, names),
    ...diffSchemes(was.securitySchemes, is.securitySchemes, names),
    ...diffSignatures(before, after),
    ...diffCapabilities(was, is),
    ...diffExtensions(was, is),
    ...diffModes('/defaultInputModes', 'The agent', 'accepts', was.inputModes, is.inputModes),
    ...diffModes('/defaultOutputModes', 'The agent', 'produces', was.outputModes, is.outputModes),
    ...diffSkills(before, after, names),
    ...diffLabels(was, is),
    ...diffRemainder(before, after),
  ];
  if (was.version === is.version && changes.some(({ impact }) => impact === 'breaking')) {
    const version = is.version ? `its version is still ${quote(is.version)}` : 'it has no version';
    changes.push(change('breaking', '/version', `The agent has a breaking change, but ${version}.`));
  }
  return impacts.flatMap((impact) => changes.filter((found) => found.impact === impact));
}

function toSide(json: JsonObject): Side {
  return { json, card: readCard(json) };
}

function diffLabels(was: Card, is: Card): CardChange[] {
  const cosmetic = (pointer: string, what: string, read: (card: Card) => string | undefined) =>
    valueChange('cosmetic', pointer, what, read(was) || undefined, read(is) || undefined);
  return [
    ...cosmetic('/name', 'The name', (card) => card.name),
    ...cosmetic('/description', 'The description', (card) => card.description),
    ...cosmetic('/version', "The agent's version", (card) => card.version),
    ...cosmetic('/provider/organization', 'The provider', (card) => card.provider?.organization),
    ...cosmetic('/provider/url', "The provider's URL", (card) => card.provider?.url),
    ...cosmetic('/documentationUrl', 'The documentation URL', (card) => card.documentationUrl),
    ...cosmetic('/iconUrl', 'The icon', (card) => card.iconUrl),
    ...cosmetic('', 'The A2A version that the card is written in', (card) => card.protocolVersion),
  ];
}

const capabilityLabels = [
  ['streaming', 'streaming'],
  ['pushNotifications', 'push notifications'],
  ['extendedAgentCard', 'an extended card'],
] as const;

function diffCapabilities({ capabilities: was }: Card, { capabilities: is }: Card): CardChange[] {
  const switched = capabilityLabels.flatMap(([name, label]) => {
    if (was[name] === is[name]) return [];
    const pointer = `/capabilities/${name}`;
    return is[name]
      ? change('compatible', pointer, `The agent now offers ${label}.`)
      : change('breaking', pointer, `The agent no longer offers ${label}.`);
  });
  const [older, newer] = [new Map(Object.entries(was.other)), new Map(Object.entries(is.other))];
  // A capability that is off says the same as one that is absent.
  const others = [...new Set([...older.keys(), ...newer.keys()])].flatMap((name) =>
    valueChange(
      'compatible',
      toPointer(['capabilities', name]),
      `The capability ${quote(name)}`,
      older.get(name) || undefined,
      newer.get(name) || undefined,
    ),
  );
  return [...switched, ...others];
}

function diffExtensions(before: Card, after: Card): CardChange[] {
  const pointer = '/capabilities/extensions';
  const { kept, removed, added } = match(before.extensions, after.extensions, ({ uri }) => uri);
  return [
    ...removed.map(({ uri }) => change('breaking', pointer, `The extension ${uri} was removed.`)),
    ...added.map(({ uri, required }) =>
      required
        ? change('breaking', pointer, `The extension ${uri} was added, and clients must support it.`)
        : change('compatible', pointer, `The extension ${uri} was added.`),
    ),
    ...kept.flatMap(([was, is]) => [
      ...(was.required === is.required ? [] : [requiredChange(pointer, is.uri, is.required)]),
      ...valueChange('compatible', pointer, `The "params" of the extension ${is.uri}`, was.params, is.params),
      ...valueChange(
        'cosmetic',
        pointer,
        `The description of the extension ${is.uri}`,
        was.description,
        is.description,
      ),
    ]),
  ];
}

function requiredChange(pointer: string, uri: string, required: boolean): CardChange {
  return change(
    required ? 'breaking' : 'compatible',
    pointer,
    `The extension ${uri} is now ${required ? 'required' : 'optional'}.`,
  );
}
