import { decodeBase64 } from '#shared/base64';
import { decodeCard } from '#shared/card/parse';
import { limits } from '#shared/limits';
import { readBase64 } from '../ui/files';

export function textOf(base64: string): string {
  return decodeCard(decodeBase64(base64) ?? new Uint8Array());
}

/** A card or a list, decoded as the CLI decodes it. */
export async function readTextFile(file: File): Promise<string> {
  return textOf(await readBase64(file, limits.cardBytes));
}
