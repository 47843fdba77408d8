import type { taskCalls } from '#shared/api/tasks';
import type { Handlers } from './handlers';

export const taskHandlers: Handlers<typeof taskCalls> = {};
