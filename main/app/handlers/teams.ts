import type { teamCalls } from '#shared/api/teams';
import type { Handlers } from './handlers';

export const teamHandlers: Handlers<typeof teamCalls> = {};
