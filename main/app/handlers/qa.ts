import { Fleet, type Progress } from '#main/checks/fleet';
import { handoverReport } from '#main/checks/handover';
import type { Report } from '#main/checks/report/model';
import { renderReport } from '#main/checks/report/render';
import { Reviews } from '#main/checks/reviews';
import { toDocument } from '#main/discovery/card-fetch';
import type { Batch, qaCalls } from '#shared/api/qa';
import type { ReportFormat } from '#shared/review';
import type { Session } from '../session';
import type { Handlers } from './handlers';

export async function reportText(report: Report, format: ReportFormat): Promise<string> {
  const rendered = await renderReport(report, format);
  return typeof rendered === 'string' ? rendered : `${JSON.stringify(rendered, null, 2)}\n`;
}

function fleetJob(
  { jobs, services }: Session,
  jobId: string | undefined,
  work: (fleet: Fleet, progress: Progress) => Promise<Batch>,
): Promise<Batch> {
  const onProgress = (done: number, total: number) =>
    jobId && services.context.emit({ type: 'job', jobId, done, total });
  return jobs.run(jobId, (signal) => work(services.use(Fleet), { signal, onProgress }));
}

export const qaHandlers: Handlers<typeof qaCalls> = {
  'qa.versions': ({ agentId, offset, limit }, { agents }) => agents.reviews.versions(agentId, offset, limit),
  'qa.card': ({ cardId }, { agents, context }) => ({
    cardId,
    number: agents.reviews.versionNumber(cardId),
    base64: context.workspace.agents.card(cardId).bytes.toString('base64'),
  }),
  'qa.approve': ({ agentId, cardId }, { use }) => use(Reviews).approve(agentId, cardId),
  'qa.waive': ({ agentId, rule, finding, reason }, { use }) =>
    use(Reviews).waive(agentId, { rule, ...finding, reason }),
  'qa.unwaive': ({ agentId, waiverId }, { use }) => use(Reviews).unwaive(agentId, waiverId),
  'qa.verify': ({ agentId, key, jobId }, { use }, { jobs }) =>
    jobs.run(jobId, (signal) => use(Reviews).trust(agentId, key, signal)),
  'qa.report': async ({ agentId, format }, services) =>
    reportText(await handoverReport(services, agentId ? [agentId] : undefined), format),
  'qa.diffReport': async ({ before, after, format }, { context }) => {
    const { comparisonReport } = await import('#main/checks/comparison');
    const named = ({ label, text }: typeof before) => ({ label, document: toDocument(Buffer.from(text)) });
    return reportText(comparisonReport(named(before), named(after), context.now()), format);
  },

  'fleet.list': (query, { use }) => use(Fleet).list(query),
  'fleet.importList': ({ text, jobId }, _services, session) =>
    fleetJob(session, jobId, (fleet, progress) => fleet.importList(text, progress)),
  'fleet.importCards': ({ files }, _services, session) =>
    fleetJob(session, undefined, (fleet) =>
      fleet.importCards(files.map(({ name, base64 }) => ({ name, bytes: Buffer.from(base64, 'base64') }))),
    ),
  'fleet.refresh': ({ jobId }, _services, session) =>
    fleetJob(session, jobId, (fleet, progress) => fleet.refresh(progress)),
  'fleet.validate': ({ jobId }, _services, session) =>
    fleetJob(session, jobId, (fleet, progress) => fleet.validate(progress)),
};
