import type { Finding } from '../finding';
import { type ParsedCard, parseCard } from './parse';

export interface CardContext {
  /** Where the card was fetched from. A file has none. */
  sourceUrl?: string;
}

/** Every static rule on a card's text. */
export function validateCard(text: string, context: CardContext = {}): Finding[] {
  return validateParsed(parseCard(text), text, context);
}

/** The same, for a caller that has the result of `parseCard(text)` already. */
export function validateParsed(parsed: ParsedCard, _text: string, _context: CardContext = {}): Finding[] {
  if (parsed.ok) return [];
  const { message, line, column } = parsed;
  return [{ rule: 'card-json', level: 'error', message, pointer: '', line, column, spec: '§14.3' }];
}
