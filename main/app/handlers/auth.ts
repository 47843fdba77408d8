import type { authCalls } from '#shared/api/auth';
import type { Handlers } from './handlers';
import { networkHandlers } from './network';

export const authHandlers: Handlers<typeof authCalls> = { ...networkHandlers };
