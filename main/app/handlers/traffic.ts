import type { trafficCalls } from '#shared/api/traffic';
import type { Handlers } from './handlers';

export const trafficHandlers: Handlers<typeof trafficCalls> = {
  'traffic.list': ({ offset, limit, ...filter }, { context }) =>
    context.workspace.traffic.list(filter, offset, limit),
  'traffic.get': ({ exchangeId }, { context }) => context.workspace.traffic.get(exchangeId),
  'traffic.requestBody': ({ exchangeId, whole }, { frames }) => frames.requestBody(exchangeId, whole),
  'traffic.frames': ({ exchangeId, offset, limit }, { frames }) => frames.page(exchangeId, offset, limit),
  'traffic.frame': ({ exchangeId, index, whole }, { frames }) => frames.frame(exchangeId, index, whole),
};
