import type { CardDocument } from '#main/discovery/card-document';
import { diffCards } from '#shared/card/diff';
import type { JsonObject } from '#shared/json';
import { fail } from '#shared/problem';
import type { Report } from './report/model';
import { cardResult } from './results';

export interface NamedCard {
  label: string;
  document: CardDocument;
}

function jsonOf({ label, document: { parsed } }: NamedCard): JsonObject {
  return parsed.ok
    ? parsed.json
    : fail('card-unreadable', `${label} cannot be read as a card. ${parsed.message}`);
}

export function comparisonReport(before: NamedCard, after: NamedCard, createdAt: number): Report {
  const changes = diffCards(jsonOf(before), jsonOf(after));
  const target = `${before.label} → ${after.label}`;
  const result = { ...cardResult(target, after.label, after.document, []), name: undefined, changes };
  return { title: 'Agent Card changes', createdAt, failOn: 'error', rules: [], results: [result] };
}
