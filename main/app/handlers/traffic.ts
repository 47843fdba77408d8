import { Frames } from '#main/traffic/frames';
import type { trafficCalls } from '#shared/api/traffic';
import type { Handlers } from './handlers';

export const trafficHandlers: Handlers<typeof trafficCalls> = {
  'traffic.list': ({ offset, limit, ...filter }, { context }) =>
    context.workspace.traffic.list(filter, offset, limit),
  'traffic.get': ({ exchangeId }, { context }) => context.workspace.traffic.get(exchangeId),
  'traffic.requestBody': ({ exchangeId, whole }, { use }) => use(Frames).requestBody(exchangeId, whole),
  'traffic.frames': ({ exchangeId, offset, limit }, { use }) => use(Frames).page(exchangeId, offset, limit),
  'traffic.frame': ({ exchangeId, index, whole }, { use }) => use(Frames).frame(exchangeId, index, whole),
};
