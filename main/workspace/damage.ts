import { excerpt, formatCount } from '#shared/format';
import { Failure } from '#shared/problem';
import type { Database } from './database';

const namesShown = 5;

/** Where a record is kept. The table and the column are our own words, never the file's. */
interface Place {
  table: string;
  column: string;
  key: string | number;
  /** The record is only this column of the row, which can do without it. */
  part?: string;
}

/** A record that is not as we would have written it. */
export class Damage extends Failure {
  constructor(
    readonly record = 'one of its records',
    readonly place?: Place,
  ) {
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

/** For `naming`: the row is found in this table by this column of its own. */
export function keptIn<Column extends string>(table: string, column: Column) {
  return (row: Record<Column, string | number>): Place => ({ table, column, key: row[column] });
}

/** Makes a reader of rows say which one is damaged, and where it is kept. */
export function naming<Row, Item>(
  nameOf: (row: Row) => string,
  read: (row: Row) => Item,
  placeOf: (row: NoInfer<Row>) => Place,
) {
  return (row: Row): Item => {
    try {
      return read(row);
    } catch (error) {
      throw error instanceof Damage ? new Damage(nameOf(row), placeOf(row)) : error;
    }
  };
}

/** The damaged records that have been met since the workspace was opened. */
export class DamageLog {
  onFound = () => {};
  /** Each with what its row held when it was found. */
  private readonly records = new Map<string, { damage: Damage; held?: string }>();

  constructor(private readonly db: Database) {}

  /** What can be read of these rows. */
  sound<Row, Item>(rows: Row[], read: (row: Row) => Item): Item[] {
    const items: Item[] = [];
    for (const row of rows) {
      try {
        items.push(read(row));
      } catch (error) {
        if (!(error instanceof Damage)) throw error;
        this.note(error);
      }
    }
    return items;
  }

  note(damage: Damage): void {
    const { record, place } = damage;
    const key = JSON.stringify(place ?? record);
    if (this.records.has(key)) return;
    this.records.set(key, { damage, held: place && this.heldAt(place) });
    this.onFound();
  }

  get notice(): string | undefined {
    const { size } = this.records;
    if (size === 0) return undefined;
    const more = size > namesShown ? [`${formatCount(size - namesShown)} more`] : [];
    const shown = [...this.records.values()].slice(0, namesShown).map(({ damage }) => damage.record);
    const names = [...shown, ...more].join(', ');
    return `Left out as damaged: ${names}. Nothing was deleted, and the rest of the workspace is usable.`;
  }

  get isRemovable(): boolean {
    return !this.db.isReadOnly && [...this.records.values()].some(({ damage }) => damage.place);
  }

  /** Deletes the records with all that belongs to them, and says how many. What is left is found anew. */
  remove(): number {
    const count = this.db.transaction(() => {
      // A row that has been written since, as by another scan, may be sound now.
      const places = [...this.records.values()].flatMap(({ damage: { place }, held }) =>
        place && this.heldAt(place) === held ? [place] : [],
      );
      for (const { table, column, key, part } of places) {
        const removal = part ? `UPDATE ${table} SET ${part} = NULL` : `DELETE FROM ${table}`;
        this.db.run(`${removal} WHERE ${column} = ?`, key);
      }
      return places.length;
    });
    this.records.clear();
    return count;
  }

  private heldAt({ table, column, key, part = '*' }: Place): string {
    return JSON.stringify(this.db.all(`SELECT ${part} FROM ${table} WHERE ${column} = ?`, key));
  }
}
