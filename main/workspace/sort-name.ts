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
