export const authCalls = {};
