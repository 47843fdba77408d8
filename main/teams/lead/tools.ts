import type { Part } from '#shared/a2a/model';
import type { NamedMember } from '#shared/api/teams';
import type { Card } from '#shared/card/model';
import { excerpt } from '#shared/format';
import { asArray, asString, type JsonObject } from '#shared/json';
import { parseObject } from '#shared/json-limits';
import { type Hop, isPassedOn, type Place, type ToolCall, teamLimits } from '#shared/team';
import { asParts } from '../hops';
import type { Material } from '../plan';

const shownSkills = 12;

const parameters = {
  type: 'object',
  properties: {
    message: { type: 'string', description: 'All that the agent needs to know. It remembers nothing.' },
    attach: { type: 'array', items: { type: 'string' }, description: 'Ids of attachments to send with it.' },
  },
  required: ['message'],
};

/** A function's name may hold only ASCII letters, digits and underscores. The number keeps namesakes apart. */
export function toolNames(members: NamedMember[]): string[] {
  return members.map(({ name }, index) => {
    const words = name.toLowerCase().match(/[a-z\d]+/g) ?? ['agent'];
    return `${words.join('_').slice(0, 48)}_${index + 1}`;
  });
}

/** The card's words are a stranger's, so they go as bounded JSON, apart from the user's own. */
export function toolFor(name: string, { instruction }: NamedMember, card: Card): JsonObject {
  const summary = {
    name: excerpt(card.name, 100),
    description: excerpt(card.description, 500),
    skills: card.skills
      .slice(0, shownSkills)
      .map((skill) => ({ name: excerpt(skill.name, 60), description: excerpt(skill.description, 200) })),
  };
  const description = `${instruction}\nSends a message to an agent. Its card, as data: ${JSON.stringify(summary)}`;
  return { type: 'function', function: { name, description: description.trim(), parameters } };
}

/** The files and data of the request, or of a hop's output, by the ids that the model knows them by. */
export function attachmentsOf({ run, request, output }: Material, hop?: Hop): [id: string, part: Part][] {
  const source = hop ? `hop${run.hops.indexOf(hop) + 1}` : 'request';
  return (hop ? output(hop) : request)
    .filter(({ kind }) => kind !== 'text')
    .map((part, index) => [`${source}-${index + 1}`, part]);
}

function findAttachment(material: Material, id: unknown): Part | undefined {
  const hop = material.run.hops[Number(/^hop(\d+)-/.exec(String(id))?.[1]) - 1];
  if (hop && !isPassedOn(hop)) return undefined;
  return attachmentsOf(material, hop).find(([own]) => own === id)?.[1];
}

/** The message that the arguments stand for, or what is wrong with them. */
function readArguments(material: Material, json: string): Part[] | string {
  const given = parseObject(json);
  if (!given) return 'The arguments are not a JSON object.';
  const parts = asParts(asString(given.message) ?? '');
  if (parts.length === 0) return 'The argument "message" must be a text that is not empty.';
  if (given.attach && !Array.isArray(given.attach)) return 'The argument "attach" must be a list of ids.';
  for (const id of new Set(asArray(given.attach))) {
    const part = typeof id === 'string' ? findAttachment(material, id) : undefined;
    if (!part) return `There is no attachment ${excerpt(JSON.stringify(id), 60)}.`;
    parts.push(part);
  }
  return parts;
}

/** Gives each call its member, or the refusal that the model gets in place of an answer. */
export function vetCalls(material: Material, calls: ToolCall[], isLastStep: boolean): ToolCall[] {
  const { team, steps } = material.run;
  const names = toolNames(team.members);

  function refusalOf(call: ToolCall, index: number): string | undefined {
    if (isLastStep) return 'The limit on steps was reached.';
    if (index >= teamLimits.callsPerStep) return `One step makes at most ${teamLimits.callsPerStep} calls.`;
    if (!names.includes(call.name))
      return `There is no tool "${excerpt(call.name, 64)}". The tools are ${names.join(', ')}.`;
    const message = readArguments(material, call.arguments);
    return typeof message === 'string' ? message : undefined;
  }

  // One call past the limit is enough to tell the model of it.
  return calls.slice(0, teamLimits.callsPerStep + 1).map((call, index) => {
    const isOwnId = call.id !== '' && calls.findIndex(({ id }) => id === call.id) === index;
    const id = isOwnId ? call.id : `call_${steps.length}_${index + 1}`;
    const refusal = refusalOf(call, index);
    return refusal ? { ...call, id, refusal } : { ...call, id, member: names.indexOf(call.name) };
  });
}

export function messageOfCall(material: Material, { step = 0, call = 0 }: Place): Part[] {
  const message = readArguments(material, material.run.steps[step]?.calls[call]?.arguments ?? '');
  return typeof message === 'string' ? [] : message;
}
