/**
 * A result as tests read it, without the advice that a stream came in one burst. That rule goes by the clock,
 * so a one-second stall of the machine would add it to any answer. Its own test sets the times.
 */
export function parseResult(text: string) {
  const rule = 'stream-buffered';
  if (!text.includes(`"${rule}"`)) return JSON.parse(text);
  const isAdvice = (item) => item?.rule === rule && item.level === 'info';
  return JSON.parse(text, (_key, value) =>
    Array.isArray(value) ? value.filter((item) => !isAdvice(item)) : value,
  );
}
