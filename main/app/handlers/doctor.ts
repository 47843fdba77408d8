import type { doctorCalls } from '#shared/api/doctor';
import type { Handlers } from './handlers';

export const doctorHandlers: Handlers<typeof doctorCalls> = {};
