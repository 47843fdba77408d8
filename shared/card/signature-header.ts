import { decodeBase64 } from '../base64';
import { asObject, type JsonObject, parseJson } from '../json';

/** The protected header of a signature, or nothing if it is not base64url of a JSON object. */
export function decodeProtectedHeader(encoded: unknown): JsonObject | undefined {
  if (typeof encoded !== 'string' || !/^[\w-]+$/.test(encoded)) return undefined;
  return asObject(parseJson(new TextDecoder().decode(decodeBase64(encoded))));
}
