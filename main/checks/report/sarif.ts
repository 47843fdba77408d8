import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { CardChange } from '#shared/card/diff/change';
import type { Finding } from '#shared/finding';
import { isWebUrl } from '#shared/url';
import { version } from '../../../package.json';
import { bareFailures, isGrave, proofOf, type Report, type Result, scenarioChecks } from './model';

type Found = Result['findings'][number];

const levels = { error: 'error', warning: 'warning', info: 'note' };

/** `URL` leaves characters such as `[`, `|` and a lone `%` as they are, where RFC 3986 and SARIF allow none. */
function strictUri({ protocol, host, pathname, search }: URL): string {
  return `${protocol}//${host}${(pathname + search).replace(/[[\]{}|^`\\]|%(?![\da-f]{2})/gi, encodeURIComponent)}`;
}

/** Viewers read square brackets as a link and braces as a placeholder (§3.11.5), and a card's words are neither. */
function plainText(text: string): string {
  return text.replace(/[[\]]/g, '\\$&').replace(/[{}]/g, '$&$&');
}

/** A relative path stays relative, so that a code host can match it to a file of the repository. */
function uriOf(source: string): string {
  if (isWebUrl(source)) return strictUri(new URL(source));
  if (isAbsolute(source)) return strictUri(pathToFileURL(source));
  const segments = Buffer.from(source).toString().split(/[/\\]/);
  return segments.map(encodeURIComponent).join('/').replace(/^\.\//, '');
}

function changeFinding(change: CardChange, kind: 'change' | 'drift'): Finding {
  const grave = kind === 'change' ? 'error' : 'warning';
  const { impact, message, pointer } = change;
  return { rule: `${kind}-${impact}`, level: isGrave(change) ? grave : 'info', message, pointer };
}

/** SARIF has one kind of result, so everything that is wrong becomes a finding. */
function findingsOf(result: Result): Found[] {
  const { error, findings, scenarios = [], changes = [], drift = [] } = result;
  const unread: Finding[] = error
    ? [{ rule: 'card-not-read', level: 'error', message: error.message, fix: error.hint }]
    : [];
  const failed = bareFailures(result).map(
    ({ rule, subject, reason = 'The check failed.', evidence }): Found => ({
      rule,
      level: 'error',
      subject,
      message: reason,
      evidence,
    }),
  );
  const unmet = scenarios
    .flatMap(scenarioChecks)
    .filter(({ outcome }) => outcome === 'fail')
    .map(
      ({ rule, subject, reason, evidence }): Found => ({
        rule: 'scenario-failed',
        level: 'error',
        subject,
        message: `${rule}. ${reason}`,
        evidence,
      }),
    );
  return [
    ...unread,
    ...findings.map((finding) => ({ ...finding, evidence: proofOf(finding, result) })),
    ...failed,
    ...unmet,
    ...changes.map((change) => changeFinding(change, 'change')),
    ...drift.map((change) => changeFinding(change, 'drift')),
  ];
}

function sarifResult(
  { rule, level, message, fix, pointer, line, column, spec, subject, waived, evidence = [] }: Found,
  uri: string,
) {
  const proof = evidence.length > 0 ? evidence.map(({ title, text }) => ({ title, text })) : undefined;
  return {
    ruleId: rule,
    level: levels[level],
    message: { text: plainText([subject && `${subject}:`, message, fix].filter(Boolean).join(' ')) },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri },
          region: line === undefined ? undefined : { startLine: line, startColumn: column },
        },
        logicalLocations: pointer ? [{ fullyQualifiedName: pointer }] : undefined,
      },
    ],
    suppressions: waived ? [{ kind: 'external', status: 'accepted', justification: waived }] : undefined,
    properties: spec || proof ? { spec, evidence: proof } : undefined,
  };
}

/** SARIF 2.1.0. */
export function toSarif(report: Report): object {
  const results = report.results.flatMap((result) => {
    const uri = uriOf(result.source ?? result.target);
    return findingsOf(result).map((finding) => sarifResult(finding, uri));
  });
  const summaries = new Map(report.rules.map(({ id, summary }) => [id, summary]));
  const rules = [...new Set([...summaries.keys(), ...results.map(({ ruleId }) => ruleId)])].map((id) => ({
    id,
    shortDescription: { text: summaries.get(id) ?? id },
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      { tool: { driver: { name: 'A2A Loupe', version, rules } }, columnKind: 'utf16CodeUnits', results },
    ],
  };
}
