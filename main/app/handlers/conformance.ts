import { Conformance, conformanceReport } from '#main/checks/conformance';
import { ConformanceRuns } from '#main/checks/conformance-runs';
import { Fleet } from '#main/checks/fleet';
import { allRules } from '#main/checks/probes/catalogue';
import { reportText } from '#main/checks/report/render';

import type { conformanceCalls } from '#shared/api/conformance';
import type { Handlers } from './handlers';

const runsListed = 100;

export const conformanceHandlers: Handlers<typeof conformanceCalls> = {
  'conformance.rules': () => allRules,
  'conformance.check': ({ agentId, jobId, otherIdentity: auth, ...options }, { use }, { jobs }) =>
    jobs.run(jobId, (signal) =>
      use(Conformance).check(agentId, { ...options, otherIdentity: auth && { auth }, signal }),
    ),
  'conformance.checkAll': ({ agentIds, jobId, ...options }, { use }, { jobs }) =>
    jobs.track(jobId, (progress) =>
      use(Conformance).checkAll(agentIds ?? use(Fleet).agentIds(), options, progress),
    ),
  'conformance.runs': ({ agentId }, { use }) => use(ConformanceRuns).store.list(agentId, runsListed),
  'conformance.run': ({ runId }, { use }) => use(ConformanceRuns).get(runId),
  'conformance.remove': ({ runId }, { use, context }) => {
    use(ConformanceRuns).store.remove(runId);
    context.changed('checks');
  },
  'conformance.overview': ({ offset, limit }, { use }) => use(ConformanceRuns).store.overview(offset, limit),
  'conformance.report': async ({ runId, format }, { use }) => {
    const run = use(ConformanceRuns).get(runId);
    const report = conformanceReport([await use(Conformance).result(run)], 'error', run.startedAt);
    return reportText(report, format);
  },
};
