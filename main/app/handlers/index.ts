import type { calls } from '#shared/api/index';
import { agentHandlers } from './agents';
import { appHandlers } from './app';
import { authHandlers } from './auth';
import { chatHandlers } from './chat';
import { doctorHandlers } from './doctor';
import type { Handlers } from './handlers';
import { qaHandlers } from './qa';
import { registryHandlers } from './registries';
import { taskHandlers } from './tasks';
import { trafficHandlers } from './traffic';

export const handlers: Handlers<typeof calls> = {
  ...appHandlers,
  ...agentHandlers,
  ...chatHandlers,
  ...qaHandlers,
  ...authHandlers,
  ...registryHandlers,
  ...taskHandlers,
  ...doctorHandlers,
  ...trafficHandlers,
};
