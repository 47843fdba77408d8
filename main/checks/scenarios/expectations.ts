import { isDeepStrictEqual } from 'node:util';
import type { Part } from '#shared/a2a/model';
import { answerOf, answerText, type Reply } from '#shared/a2a/reply';
import type { Expectation } from '#shared/api/scenarios';
import { fromPointer, valueAt } from '#shared/card/pointer';
import type { Finding } from '#shared/finding';
import { excerpt, formatDuration } from '#shared/format';
import { type Matcher, matchLimitMs } from './matcher';

export interface Answer {
  reply: Reply;
  /** With the waivers applied. */
  findings: Finding[];
  ms: number;
}

type Of<Kind> = Extract<Expectation, { kind: Kind }>;

const impliedTypes = { text: 'text/plain', data: 'application/json', file: 'application/octet-stream' };

const essenceOf = (mediaType: string) => mediaType.replace(/;.*/s, '').trim().toLowerCase();

export function artifactTypes({ outputs }: Reply): string[] {
  const typeOf = ({ mediaType, kind }: Part) => essenceOf(mediaType ?? impliedTypes[kind]);
  const artifacts = outputs.filter(({ source }) => source === 'artifact');
  return [...new Set(artifacts.flatMap(({ parts }) => parts.map(typeOf)))];
}

function textFault(text: string): string {
  return text === '' ? 'The answer has no text.' : `The text is "${excerpt(text, 200)}".`;
}

async function patternFault({ pattern, ignoreCase }: Of<'matches'>, text: string, matcher: Matcher) {
  const matches = await matcher.test(new RegExp(pattern, ignoreCase ? 'i' : ''), text);
  if (matches !== undefined) return matches ? undefined : textFault(text);
  return `The pattern did not finish within ${formatDuration(matchLimitMs)}. Avoid nested repeats, such as (a+)+.`;
}

function dataFault({ pointer, equals }: Of<'data'>, reply: Reply): string | undefined {
  const path = fromPointer(pointer);
  const parts = answerOf(reply).flatMap((output) => output.parts.filter((part) => part.kind === 'data'));
  if (parts.length === 0) return 'The answer has no data part.';
  const values = parts.map(({ data }) => valueAt(data, path)).filter((value) => value !== undefined);
  if (values.length === 0) return `No data part has ${pointer}.`;
  if (values.some((value) => isDeepStrictEqual(value, equals))) return undefined;
  return `It is ${excerpt(values.map((value) => JSON.stringify(value)).join(', '), 200)}.`;
}

function artifactFault({ mediaType }: Of<'artifact'>, reply: Reply): string | undefined {
  const wanted = essenceOf(mediaType);
  const types = artifactTypes(reply);
  const fits = (type: string) =>
    wanted.endsWith('/*') ? type.startsWith(wanted.slice(0, -1)) : type === wanted;
  if (types.some(fits)) return undefined;
  return types.length === 0
    ? 'The answer has no artifact.'
    : `The types are ${excerpt(types.join(', '), 200)}.`;
}

/** Why the answer does not meet the expectation, if it does not. */
export async function faultOf(
  expectation: Expectation,
  { reply, findings, ms }: Answer,
  matcher: Matcher,
): Promise<string | undefined> {
  switch (expectation.kind) {
    case 'state':
      return reply.state === expectation.state ? undefined : `It ended as ${reply.state ?? 'unknown'}.`;
    case 'contains':
      return answerText(reply).includes(expectation.text) ? undefined : textFault(answerText(reply));
    case 'matches':
      return patternFault(expectation, answerText(reply), matcher);
    case 'data':
      return dataFault(expectation, reply);
    case 'artifact':
      return artifactFault(expectation, reply);
    case 'time':
      return ms <= expectation.seconds * 1000 ? undefined : `It took ${formatDuration(ms)}.`;
    case 'no-errors': {
      const error = findings.find(({ level, waived }) => level === 'error' && !waived);
      return error && `${error.rule}: ${error.message}`;
    }
  }
}
