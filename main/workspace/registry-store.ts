import type { Endpoint } from '#shared/a2a/protocol';
import type { Page } from '#shared/api/contract';
import type { Connection, ConnectionSettings, Entry, EntryFilter } from '#shared/api/registries';
import { fail, type Problem } from '#shared/problem';
import type { CardFetch } from './agent-store';
import { keptIn, naming } from './damage';
import { type Database, fromJson, toBuffer, toJson } from './database';
import { sortName } from './sort-name';
import { endpointShape, findingsShape, problemShape, readStored } from './stored-json';

/** An entry, with what it takes to add it as an agent. */
export interface Scanned {
  entry: Entry;
  card?: Buffer;
  /** Only of a live card. */
  fetch?: CardFetch;
  /** A digest of the card that Nacos keeps. */
  registered?: string;
}

export interface StoredEntry extends Scanned {
  pinned?: string;
  givenUrl?: string;
}

interface ConnectionRow {
  rowid: number;
  id: string;
  settings: string;
  enabled: number;
  last_scan_at: number | null;
  scan_problems: string;
}

interface EntryRow {
  key: string;
  entry: string;
  agent_id: string | null;
}

const entryColumns = 'key, entry, (SELECT id FROM agents WHERE location = registry_entries.key) AS agent_id';

const toConnection = naming(
  ({ rowid }: ConnectionRow) => `Nacos connection ${rowid}`,
  (row): Connection => ({
    ...readStored<ConnectionSettings>(row.settings, { name: '' }),
    id: row.id,
    enabled: row.enabled === 1,
    lastScanAt: row.last_scan_at ?? undefined,
    scanProblems: readStored(row.scan_problems, [problemShape]),
  }),
  keptIn('registries', 'id'),
);

const toEntry = naming(
  (row: EntryRow) => `the scan result ${row.key}`,
  (row): Entry => ({
    ...readStored<Entry>(row.entry, { key: '', name: '', findings: findingsShape }),
    agentId: row.agent_id ?? undefined,
  }),
  keptIn('registry_entries', 'key'),
);

function conditionOf(filter: EntryFilter): { where: string; values: string[] } {
  const wordsOf = (text = '') => text.toLowerCase().split(/\s+/).filter(Boolean).slice(0, 10);
  const conditions: [string, string | undefined][] = [
    ['registry_id = ?', filter.registryId],
    ['namespace = ?', filter.namespace],
    ['version = ?', filter.version],
    ['health = ?', filter.health],
    ...wordsOf(filter.query).map((word): [string, string] => ['instr(keywords, ?)', word]),
    ...wordsOf(filter.tag).map((word): [string, string] => ['instr(tags, ?)', word]),
  ];
  const given = conditions.filter((condition): condition is [string, string] => Boolean(condition[1]));
  return {
    where: given.map(([sql]) => sql).join(' AND ') || 'false',
    values: given.map(([, value]) => value),
  };
}

/** Nacos connections, and what was last read through each. */
export class RegistryStore {
  constructor(private readonly db: Database) {}

  connections(): Connection[] {
    const rows = this.db.all<ConnectionRow>('SELECT rowid, * FROM registries ORDER BY rowid');
    return this.db.damage.sound(rows, toConnection);
  }

  connection(id: string): Connection {
    return toConnection(
      this.db.get<ConnectionRow>('SELECT rowid, * FROM registries WHERE id = ?', id) ??
        fail(
          'not-found',
          'That Nacos connection has been removed.',
          'Connect again, scan, and add the agent anew.',
        ),
    );
  }

  saveConnection(id: string, settings: ConnectionSettings): void {
    const sql =
      'INSERT INTO registries (id, settings) VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET settings = ?2';
    this.db.run(sql, id, toJson(settings));
  }

  setEnabled(id: string, enabled: boolean): void {
    this.db.run('UPDATE registries SET enabled = ? WHERE id = ?', Number(enabled), id);
  }

  noteScan(id: string, at: number, problems: Problem[]): void {
    const sql = 'UPDATE registries SET last_scan_at = ?, scan_problems = ? WHERE id = ?';
    this.db.run(sql, at, toJson(problems), id);
  }

  noteScope(id: string, namespace: string, group: string): void {
    this.db.run('INSERT OR REPLACE INTO registry_scopes VALUES (?, ?, ?)', id, namespace, group);
  }

  /** By namespace, the group that its last scan of everything covered. */
  scopes(id: string): Map<string, string> {
    const sql = 'SELECT namespace, group_name FROM registry_scopes WHERE registry_id = ?';
    const rows = this.db.all<{ namespace: string; group_name: string }>(sql, id);
    return new Map(rows.map((row) => [row.namespace, row.group_name]));
  }

  removeConnection(id: string): void {
    this.db.run('DELETE FROM registries WHERE id = ?', id);
  }

  /** A limit of -1 is none. */
  entries(filter: EntryFilter, offset = 0, limit = -1): Page<Entry> {
    const { where, values } = conditionOf(filter);
    const from = `FROM registry_entries WHERE ${where}`;
    const sql = `SELECT ${entryColumns} ${from} ORDER BY sort_name, key LIMIT ? OFFSET ?`;
    return {
      items: this.db.damage.sound(this.db.all<EntryRow>(sql, ...values, limit, offset), toEntry),
      total: this.db.number(`SELECT count(*) ${from}`, ...values),
    };
  }

  find(key: string): StoredEntry | undefined {
    type Row = EntryRow &
      Record<'pinned' | 'given_url' | 'registered' | 'fetch', string | null> & { card: Uint8Array | null };
    const columns = `${entryColumns}, pinned, given_url, registered, fetch, card`;
    const row = this.db.get<Row>(`SELECT ${columns} FROM registry_entries WHERE key = ?`, key);
    if (!row) return undefined;
    return {
      entry: toEntry(row),
      card: row.card ? toBuffer(row.card) : undefined,
      fetch: fromJson(row.fetch),
      registered: row.registered ?? undefined,
      pinned: row.pinned ?? undefined,
      givenUrl: row.given_url ?? undefined,
    };
  }

  get(key: string): StoredEntry {
    return (
      this.find(key) ?? fail('not-found', 'That agent is no longer among the scan results.', 'Scan again.')
    );
  }

  save({ entry, card, fetch, registered }: Scanned): void {
    const { key, source, name, description, tags, endpoint, health } = entry;
    this.db.run(
      `INSERT INTO registry_entries (key, registry_id, namespace, sort_name, keywords, tags, version, health, entry, registered, fetch, card)
       VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)
       ON CONFLICT (key) DO UPDATE SET sort_name = ?4, keywords = ?5, tags = ?6, version = ?7, health = ?8, entry = ?9,
         registered = ?10, fetch = ?11, card = ?12`,
      key,
      source.registryId,
      source.namespace,
      sortName(name),
      `${name} ${source.name} ${description}`.toLowerCase(),
      tags.join(' ').toLowerCase(),
      endpoint?.version,
      health,
      toJson({ ...entry, agentId: undefined }),
      registered,
      toJson(fetch),
      card,
    );
  }

  remove(key: string): void {
    this.db.run('DELETE FROM registry_entries WHERE key = ?', key);
  }

  pin(key: string, instanceId: string | undefined): void {
    this.db.run('UPDATE registry_entries SET pinned = ? WHERE key = ?', instanceId, key);
  }

  setGivenUrl(key: string, url: string | undefined): void {
    this.db.run('UPDATE registry_entries SET given_url = ? WHERE key = ?', url, key);
  }

  /** Where this agent's unfinished messages went. */
  activeEndpoints(agentId: string): Endpoint[] {
    return this.turnEndpoints(agentId, 'owner IS NOT NULL');
  }

  /** Where the latest message with this task or context went. */
  endpointWith(agentId: string, column: 'task_id' | 'context_id', id: string): Endpoint | undefined {
    return this.turnEndpoints(agentId, `${column} = ? ORDER BY turns.id DESC LIMIT 1`, id)[0];
  }

  private turnEndpoints(agentId: string, condition: string, ...values: string[]): Endpoint[] {
    const sql = `SELECT endpoint FROM turns JOIN conversations ON conversations.id = conversation_id
      WHERE agent_id = ? AND ${condition}`;
    return this.db
      .all<{ endpoint: string }>(sql, agentId, ...values)
      .map((row) => readStored(row.endpoint, endpointShape));
  }
}
