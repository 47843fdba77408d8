import type { scenarioCalls } from '#shared/api/scenarios';
import type { Handlers } from './handlers';

export const scenarioHandlers: Handlers<typeof scenarioCalls> = {};
