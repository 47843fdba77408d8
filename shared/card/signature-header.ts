import { asObject, type JsonObject } from '../json';

/** The protected header of a signature, or nothing if it is not base64url of a JSON object. */
export function decodeProtectedHeader(encoded: unknown): JsonObject | undefined {
  if (typeof encoded !== 'string' || !/^[\w-]+$/.test(encoded)) return undefined;
  try {
    const binary = atob(encoded.replaceAll('-', '+').replaceAll('_', '/'));
    return asObject(
      JSON.parse(new TextDecoder().decode(Uint8Array.from(binary, (byte) => byte.charCodeAt(0)))),
    );
  } catch {
    return undefined;
  }
}
