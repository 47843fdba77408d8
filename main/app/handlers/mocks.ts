import type { mockCalls } from '#shared/api/mocks';
import type { Handlers } from './handlers';

export const mockHandlers: Handlers<typeof mockCalls> = {};
