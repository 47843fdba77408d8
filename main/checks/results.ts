import { createHash } from 'node:crypto';
import type { CardDocument } from '#main/discovery/card-document';
import { readVersion } from '#shared/card/read-version';
import { cardRules } from '#shared/card/rules/catalogue';
import type { Finding } from '#shared/finding';
import { excerpt } from '#shared/format';
import { asString } from '#shared/json';
import type { Report, Result } from './report/model';

/** What a report says of any card that was read. */
export function cardResult(
  target: string,
  source: string | undefined,
  { bytes, parsed }: CardDocument,
  findings: Finding[],
): Result {
  const name = parsed.ok ? asString(parsed.json.name) : undefined;
  return {
    target,
    name: name && excerpt(name, 200),
    source,
    protocolVersion: parsed.ok ? readVersion(parsed.json) : undefined,
    sha256: createHash('sha256').update(bytes).digest('hex'),
    findings,
  };
}

export function validationReport(results: Result[], failOn: Report['failOn'], createdAt: number): Report {
  return { title: 'Agent Card validation', createdAt, failOn, rules: cardRules, results };
}
