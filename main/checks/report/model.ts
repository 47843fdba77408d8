import type { CardChange } from '#shared/card/diff/change';
import type { Verification } from '#shared/card/signature';
import type { Finding } from '#shared/finding';
import { plural } from '#shared/format';
import type { Problem } from '#shared/problem';
import { countOpen } from '#shared/review';

/** What a command found. Every format is made from this, and leaves out the parts that are absent. */
export interface Report {
  title: string;
  /** In milliseconds since the epoch. */
  createdAt: number;
  failOn: 'error' | 'warning';
  /** What each rule asks for. A rule that is not listed is known by its findings alone. */
  rules: readonly { id: string; summary: string }[];
  results: Result[];
}

/** One card or agent. */
export interface Result {
  /** As the user gave it, with any secret masked. */
  target: string;
  name?: string;
  /** The file or the address that held the card. */
  source?: string;
  protocolVersion?: string;
  /** Of the card's exact bytes, in hex. */
  sha256?: string;
  findings: Finding[];
  /** Why it could not be judged. */
  error?: Problem;
  signature?: Verification;
  checks?: Check[];
  /** From the approved card. It is shown, and fails nothing. */
  drift?: CardChange[];
  /** From the card that it was compared with. A breaking or security change fails. */
  changes?: CardChange[];
}

/** One live probe, or one expectation of a scenario. */
export interface Check {
  rule: string;
  outcome: 'pass' | 'fail' | 'skipped';
  /** What it ran on, such as an interface. */
  subject?: string;
  reason?: string;
  /** What proves the outcome, such as a request and its reply. */
  evidence?: { title: string; text: string }[];
}

export function fails({ level, waived }: Finding, failOn: Report['failOn']): boolean {
  return !waived && (level === 'error' || level === failOn);
}

export function isGrave({ impact }: CardChange): boolean {
  return impact === 'breaking' || impact === 'security';
}

/** A failed check with findings under its rule leaves the verdict to them, since they have levels and waivers. */
export function checkFails({ rule, outcome }: Check, { findings }: Result): boolean {
  return outcome === 'fail' && !findings.some((finding) => finding.rule === rule);
}

export function passes(result: Result, failOn: Report['failOn']): boolean {
  return (
    !result.error &&
    !result.findings.some((finding) => fails(finding, failOn)) &&
    !result.checks?.some((check) => checkFails(check, result)) &&
    !result.changes?.some(isGrave)
  );
}

export type Summary = ReturnType<typeof summarise>;

export function summarise({ results, failOn }: Pick<Report, 'results' | 'failOn'>) {
  const total = (count: (result: Result) => number | undefined) =>
    results.reduce((sum, result) => sum + (count(result) ?? 0), 0);
  const changes = (impact: string) =>
    total((result) => result.changes?.filter((change) => change.impact === impact).length);
  return {
    total: results.length,
    failed: total((result) => Number(!passes(result, failOn))),
    unread: total(({ error }) => Number(error !== undefined)),
    errors: total(({ findings }) => countOpen(findings, 'error')),
    warnings: total(({ findings }) => countOpen(findings, 'warning')),
    waived: total(({ findings }) => findings.filter(({ waived }) => waived).length),
    failedChecks: total(({ checks }) => checks?.filter(({ outcome }) => outcome === 'fail').length),
    drifted: total(({ drift }) => Math.sign(drift?.length ?? 0)),
    breaking: changes('breaking'),
    security: changes('security'),
  };
}

/** The counts behind a verdict, in words. */
export function reasonsOf(summary: Summary): string[] {
  const reasons: [count: number, one: string, many?: string][] = [
    [summary.unread, 'card not read', 'cards not read'],
    [summary.errors, 'error'],
    [summary.failedChecks, 'failed check'],
    [summary.breaking, 'breaking change'],
    [summary.security, 'security change'],
    [summary.warnings, 'warning'],
    [summary.waived, 'waived finding'],
    [summary.drifted, 'drifted card'],
  ];
  return reasons.filter(([count]) => count > 0).map((reason) => plural(...reason));
}

export function verdictOf({ total, failed }: Summary): string {
  if (total === 1) return failed ? 'Failed' : 'Passed';
  const all = total.toLocaleString('en');
  return failed ? `${failed.toLocaleString('en')} of ${all} failed` : `All ${all} passed`;
}
