import { excerpt, formatCount } from '#shared/format';
import { Failure } from '#shared/problem';

const namesShown = 5;

/** A record that is not as we would have written it. */
export class Damage extends Failure {
  constructor(readonly record = 'one of its records') {
    super({
      code: 'workspace',
      message: `The workspace is damaged: ${record} is not as A2A Loupe wrote it.`,
      hint: 'Open a backup or another copy of it.',
    });
  }
}

/** A record by its kind and the name that the user gave it. */
export function called(kind: string, name: string): string {
  return `the ${kind} "${excerpt(name, 60)}"`;
}

/** Makes a reader of rows say which one is damaged. */
export function naming<Row, Item>(nameOf: (row: Row) => string, read: (row: Row) => Item) {
  return (row: Row): Item => {
    try {
      return read(row);
    } catch (error) {
      throw error instanceof Damage ? new Damage(nameOf(row)) : error;
    }
  };
}

/** The damaged records that lists have left out since the workspace was opened. None is changed or removed. */
export class DamageLog {
  onFound = () => {};
  private readonly records = new Set<string>();

  /** What can be read of these rows. */
  sound<Row, Item>(rows: Row[], read: (row: Row) => Item): Item[] {
    const items: Item[] = [];
    for (const row of rows) {
      try {
        items.push(read(row));
      } catch (error) {
        if (!(error instanceof Damage)) throw error;
        if (this.records.has(error.record)) continue;
        this.records.add(error.record);
        this.onFound();
      }
    }
    return items;
  }

  get notice(): string | undefined {
    const { size } = this.records;
    if (size === 0) return undefined;
    const more = size > namesShown ? [`${formatCount(size - namesShown)} more`] : [];
    const names = [...[...this.records].slice(0, namesShown), ...more].join(', ');
    return `Left out as damaged: ${names}. Nothing was deleted, and the rest of the workspace is usable.`;
  }
}
