import { printParseErrorCode, visit } from 'jsonc-parser';
import { excerpt } from '../format';
import { isObject, type JsonObject, nestsDeeperThan } from '../json';
import { limits } from '../limits';
import { positionAt } from './locate';

export type ParsedCard =
  { ok: true; json: JsonObject } | { ok: false; message: string; line: number; column: number };

interface Fault {
  cause: string;
  offset: number;
}

const utf8 = new TextDecoder();

export function decodeCard(bytes: Uint8Array): string {
  return utf8.decode(bytes);
}

export function withoutBom(text: string): string {
  return text.startsWith('\uFEFF') ? text.slice(1) : text;
}

export function parseCard(text: string): ParsedCard {
  const body = withoutBom(text);
  let value: unknown;
  try {
    value = JSON.parse(body);
  } catch {
    return refuse(body, wrongFormat(body) ?? firstFault(body));
  }
  if (!isObject(value)) {
    return refuse(body, {
      cause: `The card must be a JSON object, not ${kindOf(value)}`,
      offset: body.search(/\S/),
    });
  }
  if (opensMoreThan(body, limits.jsonDepth) && nestsDeeperThan(value, limits.jsonDepth))
    return refuse(body, firstFault(body));
  return { ok: true, json: value };
}

/** Most cards have too few brackets to nest that deep, and counting them is far cheaper than a walk. */
function opensMoreThan(text: string, limit: number): boolean {
  let count = 0;
  for (const bracket of ['{', '[']) {
    for (let at = text.indexOf(bracket); at >= 0 && count <= limit; at = text.indexOf(bracket, at + 1))
      count++;
  }
  return count > limit;
}

/** The type of a JSON value, as a message names it. */
export function kindOf(value: unknown): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'a list';
  return typeof value === 'object' ? 'an object' : `a ${typeof value}`;
}

function refuse(text: string, { cause, offset }: Fault): ParsedCard {
  const { line, column } = positionAt(text, offset);
  return { ok: false, message: `${cause} (line ${line}, column ${column}).`, line, column };
}

function wrongFormat(text: string): Fault | undefined {
  const offset = text.search(/\S/);
  if (offset < 0) return { cause: 'The card is empty', offset: 0 };
  // Read as UTF-8, UTF-16 has a NUL beside each ASCII character.
  if (/^(\uFFFD{2})?(\0[^\0]\0|[^\0]\0)/.test(text)) {
    return { cause: 'The card was saved as UTF-16: save it as UTF-8', offset: 0 };
  }
  if (text[offset] === '<') return { cause: 'This is an HTML page or XML, not a JSON card', offset };
  if (text.startsWith('{\\rtf'))
    return { cause: 'The card was saved as rich text: save it as plain text', offset };
  if (text.startsWith('```', offset))
    return { cause: 'The card is inside a Markdown fence: remove the ``` lines', offset };
  return undefined;
}

function firstFault(text: string): Fault {
  let fault: Fault = { cause: 'The card is not valid JSON', offset: 0 };
  // The visitor recurses and has no way to stop, so the first fault is thrown out of it.
  const stop = (found: Fault) => {
    fault = found;
    throw found;
  };
  let depth = 0;
  const enter = (offset: number) => {
    depth += 1;
    if (depth > limits.jsonDepth)
      stop({ cause: `The card nests deeper than ${limits.jsonDepth} levels`, offset });
  };
  const leave = () => {
    depth -= 1;
  };
  try {
    visit(
      text,
      {
        onObjectBegin: enter,
        onArrayBegin: enter,
        onObjectEnd: leave,
        onArrayEnd: leave,
        onError: (code, offset, length) => stop(explain(printParseErrorCode(code), text, offset, length)),
      },
      { disallowComments: true },
    );
  } catch (thrown) {
    if (thrown !== fault) throw thrown;
  }
  return fault;
}

const causes: Record<string, string> = {
  CommaExpected: 'A comma is missing',
  ColonExpected: 'A colon is missing after a name',
  PropertyNameExpected: 'A name in double quotes is missing',
  ValueExpected: 'A value is missing',
  EndOfFileExpected: 'More text follows the end of the card',
  UnexpectedEndOfString: 'A string has no closing quote on its line',
  InvalidEscapeCharacter: 'A string has a stray backslash: write it as \\\\',
  InvalidUnicode: 'A string has a \\u without four hex digits',
  InvalidCharacter: 'A string holds a raw tab or control character: escape it',
  InvalidNumberFormat: 'A number is malformed',
  UnexpectedEndOfNumber: 'A number is malformed',
};

function explain(code: string, text: string, offset: number, length: number): Fault {
  const token = text.slice(offset, offset + length);
  const before = text.slice(0, offset).trimEnd();
  if (/^[}\]]$/.test(token) && before.endsWith(',')) {
    return { cause: 'JSON allows no trailing comma: remove it', offset: before.length - 1 };
  }
  return { cause: tokenCause(token) ?? causes[code] ?? strayCause(token), offset };
}

function tokenCause(token: string): string | undefined {
  if (token === '') return 'The card ends too early: it is cut off, or a closing bracket is missing';
  if (/^(\/[/*]|#)/.test(token)) return 'JSON allows no comments: remove this one';
  if (/^[“”„‘’]/.test(token)) return 'JSON needs straight double quotes, not smart quotes';
  if (token.startsWith("'")) return 'JSON needs double quotes, not single quotes';
  if (/^(True|False|None)$/.test(token)) return `${token} is Python: JSON has true, false and null`;
  if (/^[\s\u200B]/.test(token))
    return 'There is a no-break space or an invisible character: use a plain space';
  return undefined;
}

function strayCause(token: string): string {
  return `This is not JSON: unexpected ${JSON.stringify(excerpt(token, 30))}`;
}
