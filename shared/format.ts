/** Wording that the window, the CLI and messages share. */

export function formatBytes(bytes: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB'];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${Number((ms / 1000).toFixed(1))} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** With commas. `toLocaleString` would load locale data, which a short command can feel. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** The start of a text on one line, for a title or a message. */
export function excerpt(text: string, length = 120): string {
  const line = text
    .trimStart()
    .slice(0, length * 4)
    .replace(/\s+/g, ' ')
    .trimEnd();
  return line.length > length ? `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

/** Finds the text as typed, in any letter case. */
export function literalPattern(query: string): RegExp {
  return new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i');
}

/** The first match of a search, with some text on either side. */
export function snippetOf(text: string, query: string): string {
  const start = Math.max(text.search(literalPattern(query)) - 40, 0);
  return (start > 0 ? '…' : '') + excerpt(text.slice(start));
}
