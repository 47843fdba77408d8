import { isObject, type JsonObject, parseJson } from '#shared/json';
import { fail, messageOf } from '#shared/problem';

const token = /"[^"\\]*(?:\\.[^"\\]*)*"|[{[]\s*[}\]]|[{}[\],:]|\s+/g;
const deepestIndent = 40;

/** Indents JSON and changes nothing else: big numbers, escapes and repeated keys stay as written. */
export function prettyJson(text: string): string | undefined {
  if (parseJson(text) === undefined) return undefined;
  let depth = 0;
  const newLine = (level: number) => `\n${'  '.repeat(Math.min(level, deepestIndent))}`;
  return text.replace(token, (found) => {
    if (found === '{' || found === '[') return found + newLine(++depth);
    if (found === '}' || found === ']') return newLine(--depth) + found;
    if (found === ',') return found + newLine(depth);
    if (found === ':') return ': ';
    return found.startsWith('"') ? found : found.replace(/\s/g, '');
  });
}

/** `what` names the field in the failure: "The data part". */
export function readJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    return fail('invalid-input', `${what} is not valid JSON.`, messageOf(error));
  }
}

/** Blank text is no object. */
export function readJsonObject(text: string, what: string): JsonObject | undefined {
  if (text.trim() === '') return undefined;
  const value = readJson(text, what);
  return isObject(value)
    ? value
    : fail('invalid-input', `${what} must be a JSON object.`, 'Write it as {"name": "value"}.');
}
