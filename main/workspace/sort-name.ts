/** Enough to tell names apart, and short enough to index. */
const sortedLength = 200;

/** Text that sorts as people sort names: in any case, with accents aside, and "Agent 2" before "Agent 10". */
export function sortName(name: string): string {
  return name
    .slice(0, sortedLength)
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase()
    .replace(/0*(\d+)/g, (_, digits: string) => String(digits.length).padStart(3, '0') + digits);
}

/** The order that the database gives agents, for a list that is sorted outside it. */
export function sortedByName<Item extends { name: string }>(items: Item[]): Item[] {
  // SQLite compares text by its UTF-8 bytes.
  const keyed = items.map((item) => ({ item, key: Buffer.from(sortName(item.name)) }));
  return keyed.sort((a, b) => a.key.compare(b.key)).map(({ item }) => item);
}
