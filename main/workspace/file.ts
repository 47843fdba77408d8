import {
  closeSync,
  existsSync,
  fstatSync,
  linkSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { withFile } from '#main/files';
import { Failure, fail } from '#shared/problem';
import { Database } from './database';
import { currentFormat, migrations } from './migrations';
import { isReadOnly, workingCopyOf } from './read-only';
import { checkSchema } from './schema';

/** "A2AL", in the header field where SQLite lets a program mark its files. */
const applicationId = 0x4132414c;
const sqliteMagic = 'SQLite format 3\0';

function refuseNewer(path: string, format: number): void {
  if (format <= currentFormat) return;
  fail(
    'workspace',
    `${path} was saved by a newer A2A Loupe (format ${format}; this one reads up to ${currentFormat}).`,
    'Update A2A Loupe to open it. The file has not been changed.',
  );
}

function readHeader(path: string): { header: Buffer; size: number } {
  const header = Buffer.alloc(100);
  const size = withFile('open', path, () => {
    const file = openSync(path, 'r');
    try {
      readSync(file, header);
      return fstatSync(file).size;
    } finally {
      closeSync(file);
    }
  });
  return { header, size };
}

/** Whether this is meant as a JSON export, be it missing or misspelt, and not as a database. */
export function isExportFile(path: string): boolean {
  if (/\.loupe$/i.test(path)) return false;
  const start = existsSync(path) ? readHeader(path).header.toString() : '';
  return !start.startsWith(sqliteMagic) && (/\.json$/i.test(path) || /^\s*\{/.test(start));
}

/** Judges a file by its header, so that SQLite never touches one that is not ours. */
function checkHeader(path: string): void {
  const { header, size } = readHeader(path);
  const hint = 'The file has not been changed.';
  if (header.toString('latin1', 0, 16) !== sqliteMagic) {
    const next = isExportFile(path) ? `If it is an export, import it. ${hint}` : hint;
    fail('workspace', `${path} is ${size === 0 ? 'empty' : 'not an A2A Loupe workspace'}.`, next);
  }
  if (header.readUInt32BE(68) !== applicationId)
    fail('workspace', `${path} is another program's database.`, hint);
  refuseNewer(path, header.readUInt32BE(60));
  // During a checkpoint the file is short for a moment, and the log holds the rest.
  if (!existsSync(`${path}-wal`) && statSync(path).size < header.readUInt16BE(16) * header.readUInt32BE(28)) {
    fail('workspace', `${path} is damaged: its end is missing.`, `Copy it again, or open a backup. ${hint}`);
  }
}

function migrate(database: Database): void {
  const format = () => database.number('PRAGMA user_version');
  refuseNewer(database.path, format());
  if (format() === currentFormat) return;
  database.transaction(() => {
    for (const sql of migrations.slice(format())) database.exec(sql);
    database.exec(`PRAGMA application_id = ${applicationId}; PRAGMA user_version = ${currentFormat}`);
  });
}

/** Gives the draft its name, unless that is taken. */
function publish(draft: string, path: string): void {
  try {
    linkSync(draft, path);
  } catch {
    // Some file systems have no links. There the name is claimed first, which fails too if it is taken.
    writeFileSync(path, '', { flag: 'wx' });
    renameSync(draft, path);
  }
}

/** Never overwrites. The file is private to its owner, and appears whole or not at all. */
function createFile(path: string, fill: (draft: string) => void): void {
  const draft = `${path}-draft-${process.pid}`;
  withFile('create', path, () => {
    writeFileSync(draft, '', { mode: 0o600 });
    try {
      fill(draft);
      publish(draft, path);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      // SQLite's failure names the draft, or the workspace that is being copied.
      const { message, hint } = error.problem;
      fail(
        'workspace',
        `Cannot create ${path}. ${message.replace(/^The workspace .* (?=could not be written)/, 'It ')}`,
        hint,
      );
    } finally {
      rmSync(draft, { force: true });
    }
  });
}

export function createWorkspaceFile(path: string): void {
  createFile(path, (draft) => {
    const database = new Database(draft);
    try {
      // Each small write of a scan logs whole pages, so they stay small. Freed ones go back on pruning.
      database.exec('PRAGMA page_size = 4096; PRAGMA auto_vacuum = INCREMENTAL');
      migrate(database);
      // Now, since two processes that both made this change on opening would lock each other out.
      database.exec('PRAGMA journal_mode = WAL');
    } finally {
      database.close();
    }
  });
}

/** Another process may be doing the same, and then its file serves both. */
export function ensureWorkspaceFile(path: string): void {
  try {
    if (!existsSync(path)) createWorkspaceFile(path);
  } catch (error) {
    if (!existsSync(path)) throw error;
  }
}

export function copyWorkspaceFile(database: Database, path: string): void {
  createFile(path, (draft) => database.derive(() => database.run('VACUUM INTO ?', draft)));
}

export function openWorkspaceFile(path: string): Database {
  checkHeader(path);
  const database = new Database(path, isReadOnly(path) ? workingCopyOf(path) : undefined);
  const model = openScratchDatabase();
  try {
    // A workspace is a stranger's input too: its triggers and views get no powers of their own.
    database.exec('PRAGMA trusted_schema = OFF');
    migrate(database);
    checkSchema(database, model);
    // With a write-ahead log, a killed process loses nothing that it wrote, and two can share the file.
    database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    if (database.isReadOnly) database.exec('PRAGMA query_only = ON');
    return database;
  } catch (error) {
    database.close();
    throw error;
  } finally {
    model.close();
  }
}

export function openScratchDatabase(): Database {
  const database = new Database(':memory:');
  migrate(database);
  return database;
}
