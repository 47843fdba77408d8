export const registryCalls = {};
