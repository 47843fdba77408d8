/** ProtoJSON allows the URL-safe alphabet too, and JWS uses it. */
export function standardBase64(base64: string): string {
  return base64.replaceAll('-', '+').replaceAll('_', '/');
}

/** Takes either alphabet, and gives nothing for a text in neither. */
export function decodeBase64(base64: string): Uint8Array<ArrayBuffer> | undefined {
  try {
    const binary = atob(standardBase64(base64));
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
    return bytes;
  } catch {
    return undefined;
  }
}
