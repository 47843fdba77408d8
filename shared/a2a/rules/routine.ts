import type { JsonObject } from '../../json';

/**
 * Whether `json` is `model` again but for its text and its metadata, in which case the rules would say of
 * it what they said of the model. It runs for every chunk of a stream, so it allocates nothing.
 */
export function differsOnlyInText(json: unknown, model: unknown): boolean {
  if (typeof json !== 'object' || typeof model !== 'object' || !json || !model) return json === model;
  if (Array.isArray(json)) {
    if (!Array.isArray(model) || json.length !== model.length) return false;
    for (let at = 0; at < json.length; at++) if (!differsOnlyInText(json[at], model[at])) return false;
    return true;
  }
  let keys = 0;
  for (const key in json) {
    keys++;
    const value = (json as JsonObject)[key];
    const expected = (model as JsonObject)[key];
    if (value === expected) continue;
    const isFree = key === 'text' || key === 'metadata';
    if (isFree ? typeof value !== typeof expected || value === null : !differsOnlyInText(value, expected))
      return false;
  }
  for (const _key in model) keys--;
  return keys === 0;
}
