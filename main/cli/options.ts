import { InvalidArgumentError } from 'commander';
import { isObject, type JsonObject } from '#shared/json';
import { checkDepth } from '#shared/json-limits';
import { messageOf } from '#shared/problem';

/** Parsers for the values of options. */

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const number = /^\s*\d+\s*$/.test(text) ? Number(text) : Number.NaN;
    if (number >= least && number <= most) return number;
    const range = most === Number.MAX_SAFE_INTEGER ? `${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`It must be a whole number, ${range}.`);
  };
}

export const port = wholeNumber(0, 65_535);

export function seconds(text: string): number {
  const number = Number(text);
  if (number > 0 && number <= 86_400) return number;
  throw new InvalidArgumentError('It must be a number of seconds, at most 86400.');
}

/** One of these, in any letter case. `aliases` are other names that people use. */
export function oneOf<Choice extends string>(
  choices: readonly Choice[],
  aliases: Record<string, Choice> = {},
): (text: string) => Choice {
  return (text) => {
    const name = text.trim().toLowerCase();
    const choice = choices.find((each) => each === name || each === aliases[name]);
    if (choice) return choice;
    throw new InvalidArgumentError(`It must be one of ${choices.join(', ')}.`);
  };
}

export function json(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InvalidArgumentError(`It is not JSON: ${messageOf(error)}.`);
  }
  checkDepth('An option holds', value);
  return value;
}

export function jsonObject(text: string): JsonObject {
  const value = json(text);
  if (isObject(value)) return value;
  throw new InvalidArgumentError('It must be a JSON object.');
}
