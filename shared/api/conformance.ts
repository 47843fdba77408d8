export const conformanceCalls = {};
