export const mockCalls = {};
