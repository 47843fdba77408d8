import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { parseCard } from '#shared/card/parse';
import { isObject, type JsonObject, nestsDeeperThan } from '#shared/json';

/** A card's exact bytes, so that its hash survives, in the most readable form that gives them back. */
export const portableCard = z
  .strictObject({
    indent: z.int().min(1).max(8).optional(),
    finalNewline: z.boolean().optional(),
    json: z.custom<JsonObject>(isObject, 'A card is an object').optional(),
    /** Pieces to join. */
    text: z.array(z.string()).optional(),
    base64: z.base64().optional(),
  })
  .refine(
    ({ json, text, base64 }) => [json, text, base64].filter(Boolean).length === 1,
    'A card has one of "json", "text" and "base64"',
  );
export type PortableCard = z.infer<typeof portableCard>;

/** Leaves room for the levels of the file around it. */
const deepestJson = 100;

export function cardBytes({ json, indent, finalNewline, text, base64 = '' }: PortableCard): Buffer {
  if (json) return Buffer.from(JSON.stringify(json, null, indent) + (finalNewline ? '\n' : ''));
  return text ? Buffer.from(text.join('')) : Buffer.from(base64, 'base64');
}

export function toPortableCard(bytes: Buffer): PortableCard {
  if (!isUtf8(bytes)) return { base64: bytes.toString('base64') };
  const text = bytes.toString();
  const parsed = parseCard(text);
  if (parsed.ok && !nestsDeeperThan(parsed.json, deepestJson)) {
    const indent = /^\{\n( {1,8})"/.exec(text)?.[1]?.length;
    const card = { indent, finalNewline: text.endsWith('\n') || undefined, json: parsed.json };
    if (cardBytes(card).equals(bytes)) return card;
  }
  // A piece for each line or member keeps a change to one line of the diff.
  return { text: text.split(/(?<=\n)|(?<=,)(?= ?["{])/) };
}
