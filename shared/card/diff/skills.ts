import type { Skill } from '../model';
import { valueAt } from '../pointer';
import { quote } from '../spelling';
import {
  type CardChange,
  change,
  match,
  missingFrom,
  removal,
  type Side,
  stableJson,
  valueChange,
} from './change';
import { diffSkillRemainder } from './remainder';
import { diffRequirements, type SchemeNames } from './requirements';

export function diffSkills(before: Side, after: Side, names: SchemeNames): CardChange[] {
  const { kept, removed, added } = match(inPairingOrder(before), inPairingOrder(after), (skill) => skill.id);
  return [
    ...removed.map((skill) =>
      removal('breaking', skill.pointer, `The skill ${quote(skill.id)} was removed.`),
    ),
    ...added.map((skill) => change('compatible', skill.pointer, `The skill ${quote(skill.id)} was added.`)),
    ...kept.flatMap(([was, is]) => diffSkill(was, is, before, after, names)),
  ];
}

function written({ json }: Side, skill: Skill): unknown {
  return valueAt(json, skill.pointer.split('/').slice(1));
}

/** Skills that share an id are sorted by content, so that reordering them is no change either. */
function inPairingOrder(side: Side): Skill[] {
  const { skills } = side.card;
  if (new Set(skills.map((skill) => skill.id)).size === skills.length) return skills;
  return skills
    .map((skill) => ({
      skill,
      content: `${stableJson([skill.id, skill.inputModes, skill.outputModes])}${stableJson(written(side, skill))}`,
    }))
    .sort((a, b) => (a.content < b.content ? -1 : 1))
    .map(({ skill }) => skill);
}

function diffSkill(was: Skill, is: Skill, before: Side, after: Side, names: SchemeNames): CardChange[] {
  const { pointer } = is;
  const owner = `the skill ${quote(is.id)}`;
  /** A skill with no list of its own has the card's, whose changes are reported once, for the card. */
  const own = <Key extends 'inputModes' | 'outputModes' | 'security'>(key: Key) => {
    if (was[key].length + is[key].length === 0) return undefined;
    return [
      was[key].length > 0 ? was[key] : before.card[key],
      is[key].length > 0 ? is[key] : after.card[key],
    ] as const;
  };
  const [inputs, outputs, security] = [own('inputModes'), own('outputModes'), own('security')];
  return [
    ...valueChange('cosmetic', `${pointer}/name`, `The name of ${owner}`, was.name, is.name),
    ...valueChange(
      'cosmetic',
      `${pointer}/description`,
      `The description of ${owner}`,
      was.description,
      is.description,
    ),
    ...diffTexts(`${pointer}/tags`, `The tags of ${owner}`, was.tags, is.tags),
    ...diffTexts(`${pointer}/examples`, `The examples of ${owner}`, was.examples, is.examples),
    ...(inputs
      ? diffModes(`${pointer}/inputModes`, `The skill ${quote(is.id)}`, 'accepts', inputs[0], inputs[1])
      : []),
    ...(outputs
      ? diffModes(`${pointer}/outputModes`, `The skill ${quote(is.id)}`, 'produces', outputs[0], outputs[1])
      : []),
    ...(security
      ? diffRequirements(pointer, `The skill ${quote(is.id)}`, security[0], security[1], names)
      : []),
    ...diffSkillRemainder(written(before, was), written(after, is), pointer, owner),
  ];
}

function diffTexts(pointer: string, what: string, before: string[], after: string[]): CardChange[] {
  if (before.length === after.length && before.every((text, index) => text === after[index])) return [];
  const parts = [
    ...missingFrom(after, before).map((text) => `gained ${quote(text)}`),
    ...missingFrom(before, after).map((text) => `lost ${quote(text)}`),
  ];
  const more = parts.length > 5 ? `, and ${parts.length - 5} more changed` : '';
  return parts.length > 0
    ? [change('cosmetic', pointer, `${what} ${parts.slice(0, 5).join(', ')}${more}.`)]
    : [];
}

export function diffModes(
  pointer: string,
  who: string,
  verb: string,
  before: string[],
  after: string[],
): CardChange[] {
  const [older, newer] = [new Set(before.map(mediaType)), new Set(after.map(mediaType))];
  return [
    ...missingFrom(older, newer).map((mode) =>
      newer.has('*/*') || newer.has(mode.replace(/\/.*/, '/*'))
        ? change('compatible', pointer, `${who} now covers ${mode} with a wildcard.`)
        : change('breaking', pointer, `${who} no longer ${verb} ${mode}.`),
    ),
    ...missingFrom(newer, older).map((mode) => change('compatible', pointer, `${who} now ${verb} ${mode}.`)),
  ];
}

function mediaType(mode: string): string {
  const lower = mode.trim().toLowerCase();
  return lower === 'text' ? 'text/plain' : lower;
}
