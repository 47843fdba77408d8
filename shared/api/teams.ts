export const teamCalls = {};
