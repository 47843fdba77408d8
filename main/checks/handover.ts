import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Services } from '#main/services';
import { Damage } from '#main/workspace/damage';
import { FleetStore } from '#main/workspace/fleet-store';
import { ScenarioStore } from '#main/workspace/scenario-store';
import { ConformanceRuns } from './conformance-runs';
import type { Report, Result } from './report/model';
import { Reviews } from './reviews';
import { notRun, withRun } from './scenarios/results';

async function resultOf(services: Services, agentId: string): Promise<Result> {
  const { name, cardId } = services.agents.record(agentId);
  let result: Result = cardId
    ? await services.use(Reviews).result(agentId)
    : { target: name, name, findings: [] };
  const conformance = services.use(ConformanceRuns);
  const checked = conformance.latest(agentId);
  if (checked) result = { ...(await conformance.addTo(result, checked)), checkedAt: checked.startedAt };
  else result.checkedAt = null;

  const store = new ScenarioStore(services.context.workspace.db);
  for (const saved of store.listAll(agentId)) {
    const run = store.latestRun(saved);
    result = run
      ? await withRun(services, result, run, agentId)
      : { ...result, scenarios: [...(result.scenarios ?? []), notRun(saved.scenario.name)] };
  }
  // With no card and no run there is nothing to pass on.
  return cardId || checked || result.scenarios?.some(({ outcome }) => outcome !== 'skipped')
    ? result
    : services.use(Reviews).result(agentId);
}

/** All that the workspace knows of these agents, or of every one that can be judged. It makes no request. */
export async function handoverReport(
  services: Services,
  agentIds: string[] | undefined,
  failOn: Report['failOn'] = 'error',
): Promise<Report> {
  const { workspace, now } = services.context;
  const { agents, db } = workspace;
  const chosen = agentIds?.map((id) => agents.get(id)) ?? new FleetStore(db).reportable();
  const results: Result[] = [];
  for (const { id, name } of chosen) {
    // A report that left it out could say that all had passed.
    const damaged = (error: unknown): Result => {
      if (!(error instanceof Damage)) throw error;
      return { target: name, name, findings: [], error: error.problem };
    };
    results.push(await resultOf(services, id).catch(damaged));
    await nextTurn();
  }
  const { allRules } = await import('./probes/catalogue');
  const title = agentIds?.length === 1 ? 'Agent report' : 'Fleet report';
  return { title, createdAt: now(), failOn, rules: allRules, results };
}
