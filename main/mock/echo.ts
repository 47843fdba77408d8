import { type Turn, textPart } from './turn';

/** Enough to show streaming. A long text goes out as a few words and then the rest. */
const maxChunks = 24;

/** Each word with the space after it, so the pieces join into the text again. */
export function splitWords(text: string, limit?: number): string[] {
  const words = text.split(/(?<=\s)(?=\S)/, limit);
  const rest = text.slice(words.join('').length);
  return rest ? [...words, rest] : words;
}

export function echo(turn: Turn): Promise<void> {
  const chunks = splitWords(`You said: ${turn.text}`, maxChunks - 1).map((word) => [textPart(word)]);
  if (turn.attachments.length > 0) chunks.push(turn.attachments);
  turn.working();
  return turn.answer('Echo', chunks);
}
