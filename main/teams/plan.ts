import type { Part } from '#shared/a2a/model';
import { type Hop, hopAt, isAnswered, isPassedOn, nameOf, type Place, type RunRecord } from '#shared/team';
import { asParts, joinParts } from './hops';
import { messageOfCall } from './lead/tools';

/** What a run has to work with. All that it does next follows from this, so it can be taken up at any point. */
export interface Material {
  run: RunRecord;
  request: Part[];
  output(hop: Hop): Part[];
}

type Outputs = Omit<Material, 'request'>;

type Move = { send: Place[] } | 'ask the lead' | 'finish';

const placesOf = ({ team }: RunRecord): Place[] => team.members.map((_, member) => ({ member }));

/** Each stage needs all of the one before it. */
function stagesOf(run: RunRecord): Place[][] {
  const places = placesOf(run);
  if (run.team.mode === 'chain') return places.map((place) => [place]);
  if (run.team.mode === 'star') return run.team.merges ? [places.slice(0, -1), places.slice(-1)] : [places];
  return run.steps.map(({ calls }, step) =>
    calls.flatMap(({ member }, call) => (member === undefined ? [] : [{ member, step, call }])),
  );
}

/** It never sends to a place twice: only the user does that. */
export function nextMove(run: RunRecord): Move {
  for (const stage of stagesOf(run)) {
    const hops = stage.map((place) => hopAt(run, place));
    if (!hops.every((hop) => hop && isPassedOn(hop)))
      return { send: stage.filter((_, index) => !hops[index]) };
  }
  if (run.team.mode !== 'lead') return 'finish';
  return run.steps.findLast(isAnswered)?.calls.length === 0 ? 'finish' : 'ask the lead';
}

function outputAt({ run, output }: Outputs, place: Place): Part[] {
  const hop = hopAt(run, place);
  return hop ? output(hop) : [];
}

/** The outputs in the members' order, each under its member's name. */
function gather(material: Outputs, places: Place[]): Part[] {
  const headed = (place: Place) => [asParts(`## ${nameOf(material.run, place)}`), outputAt(material, place)];
  return joinParts(...places.flatMap(headed));
}

export function messageFor(material: Material, place: Place): Part[] {
  const { run, request } = material;
  const { mode, members, merges } = run.team;
  if (mode === 'lead') return messageOfCall(material, place);
  const { member } = place;
  const instruction = asParts(members[member]?.instruction ?? '');
  if (mode === 'chain' && member > 0)
    return joinParts(instruction, outputAt(material, { member: member - 1 }));
  if (merges && member === members.length - 1)
    return joinParts(instruction, request, gather(material, placesOf(run).slice(0, -1)));
  return joinParts(instruction, request);
}

/** Of a run that has completed. */
export function resultOf(material: Outputs): Part[] {
  const { team, steps } = material.run;
  if (team.mode === 'lead') return asParts(steps.at(-1)?.text ?? '');
  if (team.mode === 'star' && !team.merges) return gather(material, placesOf(material.run));
  return outputAt(material, { member: team.members.length - 1 });
}
