import { isDeepStrictEqual } from 'node:util';
import { keyToKeep, Reviews } from '#main/checks/reviews';
import { checkScenario } from '#main/checks/scenarios/scenarios';
import { refuseLogin } from '#main/checks/scenarios/secret-free';
import { readFileWithin } from '#main/files';
import type { Services } from '#main/services';
import { ScenarioStore } from '#main/workspace/scenario-store';
import type { ImportSummary } from '#shared/api/scenarios';
import { limits } from '#shared/limits';
import { toProblem } from '#shared/problem';
import { isWebUrl } from '#shared/url';
import { ExportFile } from './format';
import { AgentImport } from './import-agent';

/** Thrown to roll a dry run back. */
const rehearsed = new Error('A dry run.');

function mergeVariables(store: ScenarioStore, file: ExportFile, summary: ImportSummary): void {
  for (const [setName, variables] of Object.entries(file.content.variables ?? {})) {
    for (const [name, value] of Object.entries(variables))
      file.at(['variables', setName, name], () => refuseLogin(name, value));
    const own = store.variableSet(setName);
    const merged = { ...own, ...variables };
    if (isDeepStrictEqual(own, merged)) continue;
    store.saveVariableSet(setName, merged);
    if (own) summary.replaced.push(`Variables in the set "${setName}"`);
    else summary.added.variableSets++;
  }
}

function mergeScenarios(
  store: ScenarioStore,
  file: ExportFile,
  agentIds: string[],
  summary: ImportSummary,
): void {
  const merged = new Set<number>();
  for (const [index, agentId] of agentIds.entries()) {
    for (const [at, given] of (file.content.agents[index]?.scenarios ?? []).entries()) {
      const path = ['agents', index, 'scenarios', at];
      const scenario = checkScenario(given);
      file.at([...path, 'address'], () => refuseLogin('The address', scenario.address ?? ''));
      const own = store.named(scenario.name);
      if (own && merged.has(own.id))
        file.refuse([...path, 'name'], `Two scenarios are named "${scenario.name}"`);
      const id = store.save(agentId, scenario, own?.id);
      merged.add(id);
      if (!own) summary.added.scenarios++;
      else if (store.get(id).revision !== own.revision)
        summary.replaced.push(`The scenario "${scenario.name}"`);
    }
  }
}

/** The public part of each agent's trusted key. */
function trustedKeys(file: ExportFile): Promise<(string | undefined)[]> {
  return Promise.all(
    file.content.agents.map(({ trustedKey = '' }, index) =>
      keyToKeep(trustedKey.trim()).catch((error) =>
        file.refuse(['agents', index, 'trustedKey'], toProblem(error).message),
      ),
    ),
  );
}

/** Adds what the file has, and removes nothing. It is all or nothing, and makes no request. */
export async function importWorkspace(
  services: Services,
  fileName: string,
  bytes: Buffer,
  { dryRun }: { dryRun?: boolean } = {},
): Promise<ImportSummary> {
  const { context, agents } = services;
  const file = new ExportFile(fileName, bytes);
  const keys = await trustedKeys(file);
  const added = { agents: 0, approvals: 0, waivers: 0, scenarios: 0, variableSets: 0 };
  const summary: ImportSummary = { added, replaced: [], notes: [] };
  const agentImport = new AgentImport(services, summary);
  const store = new ScenarioStore(context.workspace.db);
  const agentIds = new Set<string>();

  const mergeAll = () => {
    for (const [index, agent] of file.content.agents.entries()) {
      const agentId = file.at(['agents', index], () => agentImport.merge(agent));
      if (agentIds.has(agentId))
        file.refuse(['agents', index, 'source'], 'An earlier agent has the same source');
      agentIds.add(agentId);
      const [key, own] = [keys[index], agents.reviews.trustedKey(agentId)];
      if (key && !own) agents.reviews.setTrustedKey(agentId, key);
      else if (key && key !== own)
        summary.notes.push(
          `${agents.record(agentId).name} keeps its trusted key, which differs from the file's.`,
        );
    }
    mergeScenarios(store, file, [...agentIds], summary);
    mergeVariables(store, file, summary);
    if (dryRun) throw rehearsed;
  };
  try {
    context.workspace.db.transaction(mergeAll);
  } catch (error) {
    if (error === rehearsed) return summary;
    throw error;
  }

  for (const agentId of agentIds) {
    // No file is believed about a signature. A key that needs no request is tried here and now.
    const key = agents.reviews.trustedKey(agentId);
    if (key && !isWebUrl(key) && agents.record(agentId).cardId) await services.use(Reviews).verify(agentId);
    await agents.assess(agentId);
  }
  context.changed('scenarios', 'registries', 'app');
  return summary;
}

export function importFile(
  services: Services,
  path: string,
  options?: { dryRun?: boolean },
): Promise<ImportSummary> {
  return importWorkspace(services, path, readFileWithin(path, limits.exportBytes), options);
}
