import type { calls } from '#shared/api/index';
import { agentHandlers } from './agents';
import { appHandlers } from './app';
import { chatHandlers } from './chat';
import type { Handlers } from './handlers';
import { trafficHandlers } from './traffic';

export const handlers: Handlers<typeof calls> = {
  ...appHandlers,
  ...agentHandlers,
  ...chatHandlers,
  ...trafficHandlers,
};
