import { fail } from '#shared/problem';
import type { Database } from './database';

/** The statement behind each table, index and trigger, less comments and what SQLite keeps for itself. */
export function schemaOf(database: Database): Map<string, string> {
  const rows = database.all<{ name: string; sql: string }>(
    `SELECT type || ' ' || name AS name, sql FROM sqlite_schema
     WHERE type = 'trigger' OR (sql IS NOT NULL AND name NOT GLOB 'sqlite_*' AND sql NOT GLOB 'CREATE TABLE ''*')`,
  );
  return new Map(rows.map(({ name, sql }) => [name, sql.replace(/(\s|--.*)+/g, ' ')]));
}

/** A stranger's trigger, or a view in place of a table, would run inside our statements, and might never end. */
export function checkSchema(database: Database, model: Database): void {
  const found = schemaOf(database);
  const expected = schemaOf(model);
  const triggers = [...found.keys()].filter((name) => name.startsWith('trigger '));
  const odd = [...expected.keys(), ...triggers].find((name) => found.get(name) !== expected.get(name));
  if (odd === undefined) return;
  fail(
    'workspace',
    `The workspace ${database.path} is damaged: the ${odd} is ${found.has(odd) ? 'not as A2A Loupe made it' : 'missing'}.`,
    'Open a backup or another copy of it.',
  );
}
