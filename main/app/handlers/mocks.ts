import { Mocks } from '#main/mock/mocks';
import type { mockCalls } from '#shared/api/mocks';
import type { Handlers } from './handlers';

export const mockHandlers: Handlers<typeof mockCalls> = {
  'mocks.list': (_input, services) => services.use(Mocks).list(),
  'mocks.get': ({ mockId }, services) => services.use(Mocks).get(mockId),
  'mocks.create': (source, services) => services.use(Mocks).createFrom(source),
  'mocks.configure': ({ mockId, changes }, services) => services.use(Mocks).configure(mockId, changes),
  'mocks.setCard': ({ mockId, cardText }, services) => services.use(Mocks).setCard(mockId, cardText),
  'mocks.start': ({ mockId }, services) => services.use(Mocks).start(mockId),
  'mocks.stop': ({ mockId }, services) => services.use(Mocks).stop(mockId),
  'mocks.remove': ({ mockId }, services) => services.use(Mocks).remove(mockId),
  'mocks.addAgent': async ({ mockId }, services) => ({ agentId: await services.use(Mocks).addAgent(mockId) }),
  'mocks.requests': ({ mockId, offset, limit }, services) =>
    services.use(Mocks).requests(mockId, offset, limit),
  'mocks.clearRequests': ({ mockId }, services) => services.use(Mocks).clearRequests(mockId),
};
