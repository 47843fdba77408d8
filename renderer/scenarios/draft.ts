/** A scenario as the editor holds it: every field is the text that was typed, valid or not. */

import { taskStates } from '#shared/a2a/model';
import type { Expectation, Scenario, ScenarioTurn } from '#shared/api/scenarios';
import { isObject, parseJson } from '#shared/json';
import { fail } from '#shared/problem';

export interface ExpectationDraft {
  kind: Expectation['kind'];
  value: string;
  /** Where in a data part. */
  pointer?: string;
  ignoreCase?: boolean;
}

export interface TurnDraft {
  text: string;
  /** The turn's other fields, as JSON. */
  more: string;
  expect: ExpectationDraft[];
}

export interface Draft {
  name: string;
  address: string;
  turns: TurnDraft[];
}

export function blankExpectation(kind: Expectation['kind']): ExpectationDraft {
  return { kind, value: kind === 'state' ? 'completed' : '' };
}

export const blankTurn: TurnDraft = {
  text: '',
  more: '',
  expect: [blankExpectation('state'), blankExpectation('no-errors')],
};

/** What is not JSON is meant as a string, so that a word needs no quotes. */
function readValue(text: string): unknown {
  const json = parseJson(text);
  return json === undefined ? text : json;
}

function expectationDraft(expectation: Expectation): ExpectationDraft {
  const { kind } = expectation;
  switch (kind) {
    case 'state':
      return { kind, value: expectation.state };
    case 'contains':
      return { kind, value: expectation.text };
    case 'matches':
      return { kind, value: expectation.pattern, ignoreCase: expectation.ignoreCase };
    case 'data':
      return { kind, value: JSON.stringify(expectation.equals), pointer: expectation.pointer };
    case 'artifact':
      return { kind, value: expectation.mediaType };
    case 'time':
      return { kind, value: String(expectation.seconds) };
    case 'no-errors':
      return { kind, value: '' };
  }
}

function toExpectation({ kind, value, pointer = '', ignoreCase }: ExpectationDraft): Expectation {
  switch (kind) {
    case 'state':
      return { kind, state: taskStates.find((state) => state === value) ?? 'unknown' };
    case 'contains':
      return { kind, text: value };
    case 'matches':
      return { kind, pattern: value, ignoreCase: ignoreCase || undefined };
    case 'data':
      return { kind, pointer, equals: readValue(value) };
    case 'artifact':
      return { kind, mediaType: value };
    case 'time':
      return { kind, seconds: Number(value) };
    case 'no-errors':
      return { kind };
  }
}

export function toDraft({ name, address = '', turns }: Scenario): Draft {
  const turnDraft = ({ text = '', expect, ...more }: ScenarioTurn): TurnDraft => ({
    text,
    more: Object.keys(more).length > 0 ? JSON.stringify(more, null, 2) : '',
    expect: expect.map(expectationDraft),
  });
  return { name, address, turns: turns.map(turnDraft) };
}

export function toScenario({ name, address, turns }: Draft): Scenario {
  const toTurn = ({ text, more, expect }: TurnDraft, index: number): ScenarioTurn => {
    const fields = readValue(more.trim() || '{}');
    if (!isObject(fields))
      fail('invalid-input', `Turn ${index + 1}: its other fields are not a JSON object.`);
    return { ...fields, text: text || undefined, expect: expect.map(toExpectation) };
  };
  return { name, address, turns: turns.map(toTurn) };
}
