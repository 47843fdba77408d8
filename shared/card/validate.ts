import { type Finding, gravestFirst, type Level } from '../finding';
import type { JsonObject } from '../json';
import { locate } from './locate';
import { type ParsedCard, parseCard, withoutBom } from './parse';
import { toPointer } from './pointer';
import { staticRules } from './rules/catalogue';
import type { Fault } from './rules/rule';
import { cardJson } from './rules/structure';
import { toSubject } from './rules/subject';

export interface CardContext {
  /** Where the card was fetched from. A file has none. */
  sourceUrl?: string;
}

/** Every static rule on a card's text, gravest finding first. Signatures are verified by signature.ts. */
export function validateCard(text: string, context: CardContext = {}): Finding[] {
  return validateParsed(parseCard(text), text, context);
}

/** The same, for a caller that has the result of `parseCard(text)` already. */
export function validateParsed(parsed: ParsedCard, text: string, context: CardContext = {}): Finding[] {
  if (!parsed.ok) {
    const { message, line, column } = parsed;
    const fix = 'Make the card one JSON object, saved as UTF-8.';
    return [
      {
        rule: cardJson.id,
        level: cardJson.level,
        message,
        pointer: '',
        line,
        column,
        spec: cardJson.spec,
        fix,
      },
    ];
  }
  const found = findFaults(parsed.json, text, context);
  if (found.length === 0) return [];
  const positions = locate(
    withoutBom(text),
    found.map(({ fault }) => fault.path),
  );
  return found
    .map(({ rule, level, spec, fault }, index) => ({
      rule,
      level,
      message: fault.message,
      pointer: toPointer(fault.path),
      line: positions[index]?.line ?? 1,
      column: positions[index]?.column ?? 1,
      spec,
      fix: fault.fix,
    }))
    .sort((a, b) => gravestFirst(a, b) || a.line - b.line || a.column - b.column);
}

export function findFaults(
  json: JsonObject,
  text: string,
  context: CardContext = {},
): { rule: string; level: Level; spec: string; fault: Fault }[] {
  const subject = toSubject(json, text, context.sourceUrl);
  const found = [];
  for (const rule of staticRules) {
    if (!rule.versions.includes(subject.version)) continue;
    const spec = subject.version === '1.0' ? rule.spec : (rule.olderSpec ?? rule.spec);
    for (const fault of rule.check(subject))
      found.push({ rule: rule.id, level: fault.level ?? rule.level, spec, fault });
  }
  return found;
}
