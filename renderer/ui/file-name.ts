/** A name from an agent never chooses a path, hides itself or disguises its extension. */
export function safeFileName(name = ''): string {
  const base = name.split(/[\\/]/).pop() ?? '';
  const clean = base
    .slice(-120)
    .replace(/[\p{Cc}\p{Cf}<>:"|?*]/gu, '_')
    .replace(/^[.\s]+|[.\s]+$/g, '');
  return clean || 'file';
}
