import type { qaCalls } from '#shared/api/qa';
import type { Handlers } from './handlers';

export const qaHandlers: Handlers<typeof qaCalls> = {};
