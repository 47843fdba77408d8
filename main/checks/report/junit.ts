import type { CardChange } from '#shared/card/diff/change';
import type { Finding } from '#shared/finding';
import type { Evidence } from '../evidence';
import { type Markup, markup } from './markup';
import {
  type Check,
  checkFails,
  fails,
  isGrave,
  proofOf,
  type Report,
  type Result,
  scenarioChecks,
} from './model';

interface TestCase {
  name: string;
  /** The element that marks it. One that passes has none. */
  mark?: 'failure' | 'error' | 'skipped';
  message?: string;
  detail?: (string | undefined)[];
}

const transcripts = (evidence: Evidence[] = []) => evidence.map(({ title, text }) => `${title}\n${text}`);

function findingCase(finding: Finding, result: Result, { failOn }: Report): TestCase {
  const { rule, level, pointer, line, column, message, fix, spec, subject, waived } = finding;
  const name = [rule, pointer, subject && `on ${subject}`].filter(Boolean).join(' ');
  if (waived) return { name, mark: 'skipped', message: `Waived: ${waived}`, detail: [message] };
  const place = line === undefined ? undefined : `Line ${line}, column ${column}`;
  const mark = fails(finding, failOn) ? 'failure' : undefined;
  const proof = transcripts(proofOf(finding, result));
  return { name, mark, message, detail: [`${level}: ${message}`, fix, place, spec, ...proof] };
}

function checkCase({ rule, subject, outcome, reason, evidence }: Check): TestCase {
  const failure = outcome === 'fail' ? 'failure' : undefined;
  return {
    name: subject ? `${rule} on ${subject}` : rule,
    mark: outcome === 'skipped' ? 'skipped' : failure,
    message: reason,
    detail: [reason, ...transcripts(evidence)],
  };
}

function changeCase(change: CardChange, kind: 'change' | 'drift'): TestCase {
  const { impact, pointer, message } = change;
  const mark = kind === 'change' && isGrave(change) ? 'failure' : undefined;
  return { name: `${impact} ${kind} ${pointer}`.trim(), mark, message, detail: [message] };
}

function casesOf(result: Result, report: Report): TestCase[] {
  const { error, findings, checks = [], scenarios = [], changes = [], drift = [] } = result;
  const cases: TestCase[] = [
    ...findings.map((finding) => findingCase(finding, result, report)),
    // A failed check whose findings speak for it would otherwise be a passing case of the same name.
    ...checks.filter((check) => check.outcome !== 'fail' || checkFails(check, result)).map(checkCase),
    ...scenarios.flatMap(scenarioChecks).map(checkCase),
    ...changes.map((change) => changeCase(change, 'change')),
    ...drift.map((change) => changeCase(change, 'drift')),
  ];
  if (error) cases.unshift({ name: error.code, mark: 'error', message: error.message, detail: [error.hint] });
  return cases.length > 0 ? cases : [{ name: report.title }];
}

function counts(cases: TestCase[]): Markup {
  const count = (mark: TestCase['mark']) => cases.filter((each) => each.mark === mark).length;
  return markup`tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}" skipped="${count('skipped')}"`;
}

function caseXml({ name, mark, message, detail = [] }: TestCase, target: string): Markup {
  const text = detail.filter(Boolean).join('\n');
  const content = mark
    ? markup`<${mark} message="${message}">${text}</${mark}>`
    : text && markup`<system-out>${text}</system-out>`;
  return markup`    <testcase classname="${target}" name="${name}">${content}</testcase>\n`;
}

/** A suite for each target, with a case for each finding, check and change. */
export function toJunit(report: Report): string {
  const suites = report.results.map((result) => ({ target: result.target, cases: casesOf(result, report) }));
  const body = suites.map(
    ({ target, cases }) =>
      markup`  <testsuite name="${target}" ${counts(cases)}>\n${cases.map((each) => caseXml(each, target))}  </testsuite>\n`,
  );
  return markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="${report.title}" ${counts(suites.flatMap(({ cases }) => cases))}>
${body}</testsuites>
`.text;
}
