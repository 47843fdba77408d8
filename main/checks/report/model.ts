import type { CardChange } from '#shared/card/diff/change';
import type { Verification } from '#shared/card/signature';
import type { Finding } from '#shared/finding';
import { formatCount, plural } from '#shared/format';
import type { Problem } from '#shared/problem';
import { countOpen } from '#shared/review';
import { type InterfaceResult, outcomeOfTally, type ScenarioRun, type Tally } from '#shared/scenario';
import type { Evidence } from '../evidence';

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
  findings: (Finding & Proven)[];
  /** Why it could not be judged. */
  error?: Problem;
  signature?: Verification;
  checks?: Check[];
  /** When the checks were made, if not for this report. Null when they never were. */
  checkedAt?: number | null;
  /** The checks were made on another version of the card than this one. */
  cardChanged?: true;
  scenarios?: ScenarioResult[];
  /** Of a team's run, whose hops are also among the checks. */
  team?: TeamResult;
  /** From the approved card. It is shown, and fails nothing. */
  drift?: CardChange[];
  /** From the card that it was compared with. A breaking or security change fails. */
  changes?: CardChange[];
}

interface Proven {
  evidence?: Evidence[];
}

/** One that has not run has only its name, and is `skipped`. */
export interface ScenarioResult extends Partial<Pick<ScenarioRun, 'address' | 'variableSet' | 'startedAt'>> {
  name: string;
  outcome: Check['outcome'];
  interfaces: (Omit<InterfaceResult, 'expectations'> & { expectations: (Tally & Proven)[] })[];
}

export interface TeamResult {
  traceId?: string;
  hops: (Check & { url?: string; ms?: number; text: string })[];
  text: string;
}

/** One live probe on one interface. */
export interface Check extends Proven {
  rule: string;
  outcome: 'pass' | 'fail' | 'skipped';
  /** What it ran on, such as an interface. */
  subject?: string;
  reason?: string;
}

/** Each expectation on each interface, for the formats that know only checks. */
export function scenarioChecks({ name, interfaces }: ScenarioResult): Check[] {
  if (interfaces.length === 0) return [{ rule: name, outcome: 'skipped', reason: 'It has not been run.' }];
  return interfaces.flatMap(({ name: subject, runs, expectations }) =>
    expectations.map((tally) => ({
      rule: `${name}, turn ${tally.turn}: ${tally.expectation}`,
      subject,
      outcome: outcomeOfTally(tally),
      reason:
        tally.failed > 0 && runs > 1 ? `Failed ${tally.failed} of ${runs}. ${tally.reason}` : tally.reason,
      evidence: tally.evidence,
    })),
  );
}

/** `run` gives a result for each scenario, where other commands give one for each agent. */
export function isOfScenario({ target, name, scenarios }: Result): boolean {
  return target !== name && scenarios?.[0]?.name === target;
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

/** The failed checks that have no finding to speak for them. */
export function bareFailures(result: Result): Check[] {
  return result.checks?.filter((check) => checkFails(check, result)) ?? [];
}

/** A probe's finding has its exchange among the evidence of the checks. */
export function proofOf(
  { evidence, exchangeId }: Result['findings'][number],
  { checks = [] }: Result,
): Evidence[] {
  if (evidence || !exchangeId) return evidence ?? [];
  const proof = checks
    .flatMap((check) => check.evidence ?? [])
    .find((each) => each.exchangeId === exchangeId);
  return proof ? [proof] : [];
}

/** It failed, and all that it found has been accepted. */
export function isWaived({ rule, outcome }: Check, { findings }: Result): boolean {
  const found = outcome === 'fail' ? findings.filter((finding) => finding.rule === rule) : [];
  return found.length > 0 && found.every(({ waived }) => waived);
}

export function passes(result: Result, failOn: Report['failOn']): boolean {
  return (
    !result.error &&
    !result.findings.some((finding) => fails(finding, failOn)) &&
    bareFailures(result).length === 0 &&
    !result.scenarios?.some(({ outcome }) => outcome === 'fail') &&
    !result.changes?.some(isGrave)
  );
}

export type Summary = ReturnType<typeof summarise>;

export function summarise({ results, failOn }: Pick<Report, 'results' | 'failOn'>) {
  const total = (count: (result: Result) => number | undefined) =>
    results.reduce((sum, result) => sum + (count(result) ?? 0), 0);
  const changes = (impact: string) =>
    total((result) => result.changes?.filter((change) => change.impact === impact).length);
  const scenarios = (outcome: string) =>
    total((result) => result.scenarios?.filter((scenario) => scenario.outcome === outcome).length);
  return {
    total: results.length,
    failed: total((result) => Number(!passes(result, failOn))),
    unread: total((result) => Number(result.error !== undefined && !isOfScenario(result))),
    errors: total(({ findings }) => countOpen(findings, 'error')),
    warnings: total(({ findings }) => countOpen(findings, 'warning')),
    waived: total(({ findings }) => findings.filter(({ waived }) => waived).length),
    failedChecks: total(
      (result) =>
        result.checks?.filter((check) => check.outcome === 'fail' && !isWaived(check, result)).length,
    ),
    failedScenarios: scenarios('fail'),
    unfinishedScenarios: scenarios('skipped'),
    drifted: total(({ drift }) => Math.sign(drift?.length ?? 0)),
    breaking: changes('breaking'),
    security: changes('security'),
  };
}

/** The counts behind a verdict, in words. A check that failed with findings is counted by them, and not twice. */
export function reasonsOf(summary: Summary, results: Result[]): string[] {
  const reasons: [count: number, one: string, many?: string][] = [
    [summary.unread, 'card not read', 'cards not read'],
    [summary.errors, 'error'],
    [results.flatMap(bareFailures).length, 'failed check'],
    [summary.failedScenarios, 'failed scenario'],
    [summary.breaking, 'breaking change'],
    [summary.security, 'security change'],
    [summary.warnings, 'warning'],
    [summary.waived, 'waived finding'],
    [summary.drifted, 'drifted card'],
    [summary.unfinishedScenarios, 'scenario not run to its end', 'scenarios not run to their end'],
  ];
  return reasons.filter(([count]) => count > 0).map((reason) => plural(...reason));
}

export function verdictOf({ total, failed }: Summary): string {
  if (total === 1) return failed ? 'Failed' : 'Passed';
  const all = formatCount(total);
  return failed ? `${formatCount(failed)} of ${all} failed` : `All ${all} passed`;
}
