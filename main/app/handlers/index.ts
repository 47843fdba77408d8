import type { calls } from '#shared/api/index';
import { agentHandlers } from './agents';
import { appHandlers } from './app';
import { authHandlers } from './auth';
import { chatHandlers } from './chat';
import { conformanceHandlers } from './conformance';
import { doctorHandlers } from './doctor';
import type { Handlers } from './handlers';
import { mockHandlers } from './mocks';
import { qaHandlers } from './qa';
import { registryHandlers } from './registries';
import { scenarioHandlers } from './scenarios';
import { taskHandlers } from './tasks';
import { teamHandlers } from './teams';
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
  ...mockHandlers,
  ...teamHandlers,
  ...conformanceHandlers,
  ...scenarioHandlers,
  ...trafficHandlers,
};
