import { bareFailures, type Result } from '#main/checks/report/model';
import type { Finding } from '#shared/finding';
import { plural } from '#shared/format';
import { groupBy } from '#shared/group';

/** A conformance run has hundreds of checks. A terminal gets what needs reading, and a count of the rest. */

/** One fault on several interfaces is one finding, which names them. */
export function foldFindings(findings: Finding[]): Finding[] {
  const alike = groupBy(findings, (finding) =>
    finding.subject ? `${finding.rule} ${finding.message}` : finding,
  );
  return [...alike.values()].flatMap((group) => {
    const subjects = [...new Set(group.map(({ subject }) => subject))].join(', ');
    return group
      .slice(0, 1)
      .map((first) => (subjects ? { ...first, rule: `${first.rule} on ${subjects}` } : first));
  });
}

export function checkLines(result: Result): string[] {
  const { checks = [] } = result;
  if (checks.length === 0) return [];
  const byOutcome = groupBy(checks, ({ outcome }) => outcome);
  const count = (outcome: (typeof checks)[number]['outcome']) => byOutcome.get(outcome)?.length ?? 0;
  const tried = new Set(checks.filter(({ outcome }) => outcome !== 'skipped').map(({ rule }) => rule));
  const untried = checks.filter(
    ({ rule, reason = '' }) => !tried.has(rule) && !reason.startsWith('Not a rule'),
  );
  const byReason = groupBy(untried, ({ reason = '' }) =>
    reason.startsWith('Judged only') ? 'No reply gave them anything to judge.' : reason,
  );
  const partial = checks.filter(({ outcome, reason }) => outcome === 'pass' && reason);
  return [
    ...bareFailures(result).map(({ rule, subject, reason }) => `fail ${rule} on ${subject}: ${reason}`),
    ...new Set(partial.map(({ rule, reason }) => `passed in part: ${rule}. ${reason}`)),
    ...[...byReason].map(
      ([reason, group]) => `skipped: ${reason}\n  ${[...new Set(group.map(({ rule }) => rule))].join(', ')}`,
    ),
    `${plural(checks.length, 'check')}: ${count('pass')} passed, ${count('fail')} failed, ${count('skipped')} skipped`,
  ];
}
