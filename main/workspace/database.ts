import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from '@photostructure/sqlite';
import { Failure } from '#shared/problem';
import { DamageLog } from './damage';
import type { WorkingCopy } from './read-only';
import { readStored, type Shape } from './stored-json';

type Value = string | number | Uint8Array | null | undefined;

const causes: [RegExp, cause: string, hint: string][] = [
  [
    /disk is full|disk I\/O/,
    'could not be written: the disk is full or failing',
    'Free some space, then try again.',
  ],
  [/readonly/, 'is read-only', 'Save a copy of it, and work in that.'],
  [
    /malformed|not a database|corrupt|unsupported file format|invalid fts5|vtable constructor|too large to be represented/,
    'is damaged',
    'Open a backup or another copy of it.',
  ],
  [/locked|busy/, 'is locked by another program', 'Close that program, then try again.'],
  [/unable to open/, 'cannot be opened', 'Check that you may read and write the file and its folder.'],
  [/FOREIGN KEY/, 'no longer holds what this belongs to', 'It was removed in the meantime.'],
];

/** The addon cuts a bound string at its first NUL. JSON text never has one, but names and titles can. */
function bindable(value: Value): Exclude<Value, undefined> {
  return typeof value === 'string' ? value.replaceAll('\0', '\uFFFD') : (value ?? null);
}

/** SQLite with cached statements, and with failures that name their cause. */
export class Database {
  readonly damage: DamageLog = new DamageLog(this);
  private readonly connection: DatabaseSyncInstance;
  private readonly statements = new Map<string, StatementSyncInstance>();

  /** With a `copy`, that is what is opened, and the file at `path` is never touched. */
  constructor(
    readonly path: string,
    private readonly copy?: WorkingCopy,
  ) {
    this.connection = this.explained(() => new DatabaseSync(copy?.path ?? path, { timeout: 5000 }));
  }

  get isReadOnly(): boolean {
    return this.copy !== undefined;
  }

  /** Writes what can be worked out again, such as an index. A read-only workspace takes nothing else. */
  derive<Result>(work: () => Result): Result {
    if (!this.isReadOnly) return work();
    this.exec('PRAGMA query_only = OFF');
    try {
      return work();
    } finally {
      this.exec('PRAGMA query_only = ON');
    }
  }

  exec(sql: string): void {
    this.explained(() => this.connection.exec(sql));
  }

  run(sql: string, ...values: Value[]): { id: number; changes: number } {
    const result = this.explained(() => this.prepare(sql).run(...values.map(bindable)));
    return { id: Number(result.lastInsertRowid), changes: Number(result.changes) };
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.explained(() => this.prepare(sql).all(...values.map(bindable)) as Row[]);
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  /** For a query that selects one number. */
  number(sql: string, ...values: Value[]): number {
    return Number(Object.values(this.get<object>(sql, ...values) ?? {})[0] ?? 0);
  }

  transaction<Result>(work: () => Result): Result {
    if (this.connection.isTransaction) return work();
    this.run('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.run('COMMIT');
      return result;
    } finally {
      if (this.connection.isTransaction) this.exec('ROLLBACK');
    }
  }

  close(): void {
    this.connection.close();
    this.copy?.discard();
  }

  private prepare(sql: string): StatementSyncInstance {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private explained<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      const [, cause, hint] = causes.find(([pattern]) => pattern.test(String(error))) ?? [];
      throw cause
        ? new Failure({ code: 'workspace', message: `The workspace ${this.path} ${cause}.`, hint })
        : error;
    }
  }
}

/** SQL for a member of a JSON column. One damaged row would otherwise fail the whole query. */
export function member(column: string, path: string): string {
  return `iif(json_valid(${column}), ${column} ->> '$.${path}', NULL)`;
}

export function toJson(value: unknown): string | undefined {
  return value === undefined ? undefined : JSON.stringify(value);
}

export function fromJson<Value>(text: string | null, shape?: Shape): Value | undefined {
  return text === null ? undefined : readStored(text, shape);
}

export function toBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}
