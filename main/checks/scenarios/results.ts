import type { Services } from '#main/services';
import { applyWaivers } from '#shared/review';
import { outcomeOfRun, type ScenarioRun } from '#shared/scenario';
import { evidenceOf } from '../evidence';
import type { Result, ScenarioResult } from '../report/model';

export function notRun(name: string): ScenarioResult {
  return { name, outcome: 'skipped', interfaces: [] };
}

/** Adds a run to what a report says of an agent, with the exchange behind each failure. */
export async function withRun(
  { context, agents }: Services,
  result: Result,
  run: ScenarioRun,
  ownerId: string,
): Promise<Result> {
  const { name, address, variableSet, startedAt, findings, interfaces } = run;
  const proof = (exchangeId?: number | false) =>
    evidenceOf(context.workspace.traffic, exchangeId ? [exchangeId] : []);
  const scenario: ScenarioResult = {
    name,
    address,
    variableSet,
    startedAt,
    outcome: outcomeOfRun(run),
    interfaces: [],
  };
  for (const each of interfaces) {
    const expectations = [];
    for (const { exchangeId, ...tally } of each.expectations)
      expectations.push({ ...tally, evidence: tally.failed > 0 ? await proof(exchangeId) : undefined });
    scenario.interfaces.push({ ...each, expectations });
  }

  const found = [];
  for (const finding of applyWaivers(findings, agents.reviews.waivers(ownerId))) {
    const needsProof = finding.level !== 'info' && !finding.waived;
    found.push({ ...finding, evidence: needsProof ? await proof(finding.exchangeId) : undefined });
  }
  const keyOf = ({ rule, subject, pointer, message }: Result['findings'][number]) =>
    JSON.stringify([rule, subject, pointer, message]);
  const known = new Set(result.findings.map(keyOf));
  return {
    ...result,
    findings: [...result.findings, ...found.filter((finding) => !known.has(keyOf(finding)))],
    scenarios: [...(result.scenarios ?? []), scenario],
  };
}
