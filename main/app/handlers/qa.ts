import { Fleet } from '#main/checks/fleet';
import { handoverReport } from '#main/checks/handover';
import { reportText } from '#main/checks/report/render';
import { Reviews } from '#main/checks/reviews';
import { toDocument } from '#main/discovery/card-document';
import type { qaCalls } from '#shared/api/qa';
import type { Handlers } from './handlers';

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
  'fleet.importList': ({ text, jobId }, { use }, { jobs }) =>
    jobs.track(jobId, (progress) => use(Fleet).importList(text, progress)),
  'fleet.importCards': ({ files }, { use }, { jobs }) =>
    jobs.run(undefined, () =>
      use(Fleet).importCards(
        files.map(({ name, base64 }) => ({ name, bytes: Buffer.from(base64, 'base64') })),
      ),
    ),
  'fleet.refresh': ({ jobId }, { use }, { jobs }) =>
    jobs.track(jobId, (progress) => use(Fleet).refresh(progress)),
  'fleet.validate': ({ jobId }, { use }, { jobs }) =>
    jobs.track(jobId, (progress) => use(Fleet).validate(progress)),
};
