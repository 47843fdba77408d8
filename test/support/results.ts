const rule = 'stream-buffered';

/**
 * The advice that a stream came in one burst. That rule goes by the clock, so a one-second stall of the machine
 * would add it to any answer. Its own test sets the times.
 */
export const isBurstAdvice = (item) => item?.rule === rule && item.level === 'info';

/** A result as tests read it, without that advice. */
export function parseResult(text: string) {
  if (!text.includes(`"${rule}"`)) return JSON.parse(text);
  return JSON.parse(text, (_key, value) =>
    Array.isArray(value) ? value.filter((item) => !isBurstAdvice(item)) : value,
  );
}
