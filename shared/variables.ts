import { isObject } from './json';
import { fail } from './problem';

export type Variables = Record<string, string>;

export const variableName = /^[A-Za-z][\w.-]*$/;

const reference = /(\\?)\{\{ *([A-Za-z][\w.-]*) *\}\}/g;

/** The value with each of its strings changed. Keys stay as they are. */
function mapStrings<Value>(value: Value, change: (text: string) => string): Value {
  const visit = (item: unknown): unknown => {
    if (typeof item === 'string') return change(item);
    if (Array.isArray(item)) return item.map(visit);
    if (!isObject(item)) return item;
    return Object.fromEntries(Object.entries(item).map(([key, child]) => [key, visit(child)]));
  };
  return visit(value) as Value;
}

/** Puts each variable in place of its `{{name}}`, once: a value is never read for further names. */
export function substitute<Value>(value: Value, variables: Variables): Value {
  const unknown = new Set<string>();
  const filled = mapStrings(value, (text) =>
    text.replace(reference, (whole, backslash, name) => {
      if (backslash) return whole.slice(1);
      if (!Object.hasOwn(variables, name)) unknown.add(whole);
      return variables[name] ?? whole;
    }),
  );
  if (unknown.size === 0) return filled;
  const known = Object.keys(variables).join(', ');
  fail(
    'invalid-input',
    `There is no value for ${[...unknown].join(', ')}.`,
    known ? `The variables are ${known}.` : 'Choose a variable set that has one.',
  );
}

/** So that `substitute` gives the value back as it is. */
export function escapeVariables<Value>(value: Value): Value {
  return mapStrings(value, (text) =>
    text.replace(reference, (whole, backslash) => `${backslash}\\${whole.slice(backslash.length)}`),
  );
}

export function hasVariables(text: string): boolean {
  return text.search(reference) >= 0;
}

/** Reads `name=value`, as in an option or a line of a .env file. */
export function readAssignments(lines: string[]): Variables {
  const entries = lines
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'))
    .map((line) => {
      const at = line.indexOf('=');
      const name = line.slice(0, Math.max(at, 0)).trim();
      if (!variableName.test(name)) {
        fail(
          'invalid-input',
          `"${line.split(/[=:\s]/)[0]}" does not start a variable.`,
          'Write name=value. A name starts with a letter, and has no spaces.',
        );
      }
      return [name, line.slice(at + 1).trim()];
    });
  return Object.fromEntries(entries);
}
