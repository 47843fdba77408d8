import { DatabaseSync } from '@photostructure/sqlite';

/** A workspace as another program would open it. */
export function withSqlite(path, work) {
  const database = new DatabaseSync(path, { enableForeignKeyConstraints: false });
  try {
    return work(database);
  } finally {
    database.close();
  }
}

/** Without those that SQLite keeps for itself. */
export function tablesOf(database): string[] {
  const sql = `SELECT name FROM pragma_table_list WHERE type IN ('table', 'virtual') AND name NOT GLOB 'sqlite_*'`;
  return database
    .prepare(sql)
    .all()
    .map(({ name }) => name);
}

export function emptyTablesOf(database): string[] {
  return tablesOf(database).filter((table) => !database.prepare(`SELECT 1 FROM ${table}`).get());
}
