import type { Services } from '#main/services';
import { toCommand } from '#main/traffic/command';
import { toDraft } from '#main/traffic/draft';
import { Frames } from '#main/traffic/frames';
import { toHar } from '#main/traffic/har';
import { repeatable } from '#main/traffic/request';
import { resend } from '#main/traffic/resend';
import { Review } from '#main/traffic/review';
import { searchTraffic } from '#main/traffic/search';
import { toTranscript } from '#main/traffic/transcript';
import type { trafficCalls } from '#shared/api/traffic';
import type { Handlers } from './handlers';

const shownBursts = 40;

const storeOf = ({ context }: Services) => context.workspace.traffic;
const requestOf = (services: Services, id: number) =>
  repeatable(storeOf(services), storeOf(services).get(id));

/** The record, once the rules have had a moment to catch up with it. */
async function reviewed(services: Services) {
  await services.use(Review).catchUp();
  return storeOf(services);
}

export const trafficHandlers: Handlers<typeof trafficCalls> = {
  'traffic.list': async ({ offset, limit, ...filter }, services) =>
    (await reviewed(services)).list(filter, offset, limit),
  'traffic.search': async ({ query, next, ...filter }, services) =>
    searchTraffic(await reviewed(services), query, next, filter),
  'traffic.methods': ({ agentId }, services) => storeOf(services).methods(agentId),
  'traffic.get': async ({ exchangeId }, services) => (await reviewed(services)).get(exchangeId),
  'traffic.requestBody': ({ exchangeId, whole }, { use }) => use(Frames).requestBody(exchangeId, whole),
  'traffic.frames': ({ exchangeId, offset, limit }, { use }) => use(Frames).page(exchangeId, offset, limit),
  'traffic.frame': ({ exchangeId, index, whole }, { use }) => use(Frames).frame(exchangeId, index, whole),
  'traffic.bursts': ({ exchangeId }, services) => storeOf(services).bursts(exchangeId, shownBursts),
  'traffic.draft': async ({ exchangeId }, services) => toDraft(await requestOf(services, exchangeId)),
  'traffic.command': async ({ exchangeId }, services) => toCommand(await requestOf(services, exchangeId)),
  'traffic.transcript': ({ exchangeId }, services) =>
    toTranscript(storeOf(services), storeOf(services).get(exchangeId)),
  'traffic.resend': ({ exchangeId, draft, jobId }, services, { jobs }) =>
    new Promise((resolve, reject) => {
      const original = storeOf(services).get(exchangeId);
      const onExchange = (id: number) => resolve({ exchangeId: id });
      jobs.run(jobId, (signal) => resend(services, original, draft, { signal, onExchange })).catch(reject);
    }),
  async 'traffic.har'({ exchangeId, ...filter }, services) {
    const store = await reviewed(services);
    return toHar(store, exchangeId ? [store.get(exchangeId)] : store.list(filter, 0, -1).items);
  },
};
