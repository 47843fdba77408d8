import type { conformanceCalls } from '#shared/api/conformance';
import type { Handlers } from './handlers';

export const conformanceHandlers: Handlers<typeof conformanceCalls> = {};
