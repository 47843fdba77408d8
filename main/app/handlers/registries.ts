import type { registryCalls } from '#shared/api/registries';
import type { Handlers } from './handlers';

export const registryHandlers: Handlers<typeof registryCalls> = {};
