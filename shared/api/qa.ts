export const qaCalls = {};
