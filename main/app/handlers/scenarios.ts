import { ScenarioRunner } from '#main/checks/scenarios/runner';
import { Scenarios } from '#main/checks/scenarios/scenarios';
import { exportWorkspace } from '#main/portable/export';
import { importWorkspace } from '#main/portable/import';
import type { scenarioCalls } from '#shared/api/scenarios';
import type { Handlers } from './handlers';

export const scenarioHandlers: Handlers<typeof scenarioCalls> = {
  'scenarios.list': ({ agentId }, { use }) => use(Scenarios).list(agentId),
  'scenarios.get': ({ scenarioId }, { use }) => use(Scenarios).store.get(scenarioId),
  'scenarios.save': ({ agentId, scenario, scenarioId }, { use }) =>
    use(Scenarios).save(agentId, scenario, scenarioId),
  'scenarios.fromConversation': ({ conversationId, name }, { use }) =>
    use(Scenarios).fromConversation(conversationId, name),
  'scenarios.remove': ({ scenarioId }, { use }) => use(Scenarios).remove(scenarioId),
  'scenarios.run': async ({ scenarioId, jobId, ...options }, { use }, { jobs }) => {
    await jobs.track(jobId, (progress) => use(ScenarioRunner).run(scenarioId, { ...options, ...progress }));
  },
  'scenarios.latestRun': ({ scenarioId }, { use }) => {
    const { store } = use(Scenarios);
    return store.latestRun(store.get(scenarioId)) ?? null;
  },

  'variables.list': (_input, { use }) => use(Scenarios).store.variableSets(),
  'variables.save': ({ name, values }, { use }) => use(Scenarios).saveVariableSet(name, values),

  'portable.export': (_input, services) => exportWorkspace(services),
  'portable.import': ({ fileName, base64, dryRun }, services) =>
    importWorkspace(services, fileName, Buffer.from(base64, 'base64'), { dryRun }),
};
