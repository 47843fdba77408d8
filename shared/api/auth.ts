import { networkCalls } from './network';

export const authCalls = { ...networkCalls };
