import type { authCalls } from '#shared/api/auth';
import type { Handlers } from './handlers';

export const authHandlers: Handlers<typeof authCalls> = {};
