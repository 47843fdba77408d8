import { decodeCard, type ParsedCard, parseCard } from '#shared/card/parse';

/** A card's exact bytes, decoded and parsed once. */
export interface CardDocument {
  bytes: Buffer;
  text: string;
  parsed: ParsedCard;
}

export function toDocument(bytes: Buffer): CardDocument {
  const text = decodeCard(bytes);
  return { bytes, text, parsed: parseCard(text) };
}
