import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

// Other people's cards: they are read where they lie, and no address in them is ever contacted.
const folder = process.env.A2A_LOUPE_CARDS ?? join(import.meta.dirname, '../../../shared/cards');

export const hasPublishedCards = existsSync(join(folder, 'SOURCES.tsv'));

/** Each card with its label: `valid`, `invalid` or `-`. Empty where the folder is absent. */
export function publishedCards() {
  if (!hasPublishedCards) return [];
  const rows = readFileSync(join(folder, 'SOURCES.tsv'), 'utf8').trim().split(/\r?\n/).slice(1);
  return rows.map((row) => {
    const [file, shape, label] = row.split('\t');
    const path = join(folder, file);
    return { file, path, shape, label, bytes: readFileSync(path) };
  });
}
