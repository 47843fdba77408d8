import { randomUUID } from 'node:crypto';
import type { AgentSettings, AgentSource, AgentSummary, Reachability } from '#shared/api/agents';
import type { Page } from '#shared/api/contract';
import type { Impact } from '#shared/card/diff/change';
import type { Finding } from '#shared/finding';
import { fail, type Problem } from '#shared/problem';
import { called, keptIn, naming } from './damage';
import { type Database, fromJson, toBuffer, toJson } from './database';
import { sortName } from './sort-name';
import { endpointShape, findingsShape, problemShape, readStored } from './stored-json';

/** Says that the keychain should hold values of these names, for use with this origin. */
export interface SecretSlot {
  slot: string;
  origin: string;
  names: string[];
}

export interface AgentRecord extends AgentSummary {
  location: string;
  declaredId?: string;
  cardId?: number;
  approvedCardId?: number;
  settings: AgentSettings;
  secretSlots: SecretSlot[];
  refreshProblem?: Problem;
}

/** What is known of an agent from its card, and is written anew whenever the card is read. */
export interface AgentFacts {
  location: string;
  declaredId?: string;
  source: AgentSource;
  name: string;
  version?: string;
  keywords: string;
  reachability: Reachability;
}

export interface CardFetch {
  /** Where the card came from, after any redirects. */
  url: string;
  etag?: string;
  exchangeId?: number;
  findings: Finding[];
}

export interface StoredCard {
  id: number;
  bytes: Buffer;
  firstSeenAt: number;
  fetch?: CardFetch;
}

export interface AgentRow {
  id: string;
  location: string;
  declared_id: string | null;
  source: string;
  name: string;
  version: string | null;
  card_id: number | null;
  approved_card_id: number | null;
  drift: Impact | null;
  settings: string;
  secret_slots: string;
  reachability: Reachability;
  contacted_at: number;
  refreshed_at: number;
  refresh_problem: string | null;
}

export const toRecord = naming(
  (row: AgentRow) => called('agent', row.name),
  (row): AgentRecord => ({
    id: row.id,
    name: row.name,
    source: readStored(row.source, { kind: '', 'url?': '', 'name?': '' }),
    version: row.version ?? undefined,
    reachability: row.reachability,
    contactedAt: row.contacted_at,
    refreshedAt: row.refreshed_at,
    location: row.location,
    declaredId: row.declared_id ?? undefined,
    cardId: row.card_id ?? undefined,
    approvedCardId: row.approved_card_id ?? undefined,
    drift: row.drift ?? undefined,
    settings: readStored(row.settings, { 'choice?': { endpoint: endpointShape } }),
    secretSlots: readStored(row.secret_slots, [{ slot: '', origin: '', names: [''] }]),
    refreshProblem: fromJson(row.refresh_problem, problemShape),
  }),
  keptIn('agents', 'id'),
);

const toFetch = naming(
  ({ id }: { id: number; fetch: string | null }) => `the note of how card ${id} was fetched`,
  (row) => fromJson<CardFetch>(row.fetch, { url: '', findings: findingsShape }),
  ({ id }) => ({ table: 'cards', column: 'id', key: id, part: 'fetch' }),
);

export function toSummary({
  id,
  name,
  source,
  version,
  reachability,
  contactedAt,
  refreshedAt,
  drift,
}: AgentRecord): AgentSummary {
  return { id, name, source, version, reachability, contactedAt, refreshedAt, drift };
}

/** The condition for a filter that someone typed, with the values that it binds. */
export function matchingWords(query: string): { where: string; words: string[] } {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean).slice(0, 10);
  return {
    where: words.map(() => "instr(keywords || ' ' || lower(name), ?)").join(' AND ') || 'true',
    words,
  };
}

export class AgentStore {
  constructor(private readonly db: Database) {}

  get(id: string): AgentRecord {
    const row = this.db.get<AgentRow>('SELECT * FROM agents WHERE id = ?', id);
    return toRecord(row ?? fail('not-found', 'That agent is no longer in this workspace.'));
  }

  /** Latest first. */
  at(location: string): AgentRecord[] {
    return this.select('location = ? ORDER BY refreshed_at DESC', location);
  }

  named(name: string): AgentRecord[] {
    return this.select('name = ?', name);
  }

  list(query: string, offset: number, limit: number): Page<AgentRecord> {
    const { where, words } = matchingWords(query);
    // Whoever types a name wants that agent before those whose address or skills have the same words.
    const phrase = words.length > 0 ? [words.join(' ')] : [];
    const order = [...phrase.map(() => 'instr(lower(name), ?) = 0'), 'sort_name, key'].join(', ');
    return {
      items: this.select(`${where} ORDER BY ${order} LIMIT ? OFFSET ?`, ...words, ...phrase, limit, offset),
      total: this.db.number(`SELECT count(*) FROM agents WHERE ${where}`, ...words),
    };
  }

  /** Where the agent stands in the whole list, from 0. */
  position(id: string): number {
    const sql =
      'SELECT count(*) FROM agents WHERE (sort_name, key) < (SELECT sort_name, key FROM agents WHERE id = ?)';
    return this.db.number(sql, id);
  }

  /** Adds an agent, or with `id` updates what its card says of it. */
  save(facts: AgentFacts, at: number, id: string = randomUUID()): string {
    this.db.run(
      `INSERT INTO agents (id, location, declared_id, source, card_name, version, keywords, reachability,
         contacted_at, refreshed_at, sort_name)
       VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?9, ?10)
       ON CONFLICT (id) DO UPDATE SET location = ?2, declared_id = coalesce(?3, declared_id), source = ?4,
         card_name = ?5, version = ?6, keywords = ?7, reachability = ?8, contacted_at = ?9, refreshed_at = ?9,
         refresh_problem = NULL, sort_name = iif(custom_name IS NULL, ?10, sort_name)`,
      id,
      facts.location,
      facts.declaredId,
      toJson(facts.source),
      facts.name,
      facts.version,
      facts.keywords.toLowerCase(),
      facts.reachability,
      at,
      sortName(facts.name),
    );
    return id;
  }

  /** Keeps the bytes as a new version if they differ from the current one, and says whether they did. */
  saveCard(agentId: string, bytes: Buffer, fetch: CardFetch | undefined, at: number): boolean {
    const { cardId } = this.get(agentId);
    const kept = this.db.run(
      'UPDATE cards SET fetch = ? WHERE id = ? AND bytes = ?',
      toJson(fetch),
      cardId,
      bytes,
    );
    if (kept.changes > 0) return false;
    const { id } = this.db.run(
      'INSERT INTO cards (agent_id, first_seen_at, fetch, bytes) VALUES (?, ?, ?, ?)',
      agentId,
      at,
      toJson(fetch),
      bytes,
    );
    this.db.run('UPDATE agents SET card_id = ? WHERE id = ?', id, agentId);
    return true;
  }

  /** The id of the version with these bytes. One that is new does not become the current one. */
  keepVersion(agentId: string, bytes: Buffer, at: number): number {
    const latest = 'SELECT max(id) FROM cards WHERE agent_id = ? AND bytes = ?';
    const insert = 'INSERT INTO cards (agent_id, first_seen_at, bytes) VALUES (?, ?, ?)';
    return this.db.number(latest, agentId, bytes) || this.db.run(insert, agentId, at, bytes).id;
  }

  card(id: number): StoredCard {
    const row = this.db.get<{ bytes: Uint8Array; first_seen_at: number; fetch: string | null }>(
      'SELECT bytes, first_seen_at, fetch FROM cards WHERE id = ?',
      id,
    );
    if (!row) fail('not-found', 'That version of the card is no longer in this workspace.');
    return {
      id,
      bytes: toBuffer(row.bytes),
      firstSeenAt: row.first_seen_at,
      fetch: toFetch({ id, ...row }),
    };
  }

  rename(id: string, name: string | undefined): void {
    const card = this.db.get<{ name: string }>('SELECT card_name AS name FROM agents WHERE id = ?', id);
    const sql = 'UPDATE agents SET custom_name = ?, sort_name = ? WHERE id = ?';
    this.db.run(sql, name, sortName(name ?? card?.name ?? ''), id);
  }

  setSettings(id: string, settings: AgentSettings): void {
    this.db.run('UPDATE agents SET settings = ? WHERE id = ?', toJson(settings), id);
  }

  setSecretSlots(id: string, slots: SecretSlot[]): void {
    this.db.run('UPDATE agents SET secret_slots = ? WHERE id = ?', toJson(slots), id);
  }

  /** Says whether that is a change. The same outcome again is one only after a minute, so that calls need not write. */
  setReachability(id: string, reachability: Reachability, at = Date.now()): boolean {
    const sql = `UPDATE agents SET reachability = ?1, contacted_at = ?3
      WHERE id = ?2 AND (reachability != ?1 OR contacted_at < ?3 - 60000)`;
    return this.db.run(sql, reachability, id, at).changes > 0;
  }

  setRefreshProblem(id: string, problem: Problem): void {
    this.db.run('UPDATE agents SET refresh_problem = ? WHERE id = ?', toJson(problem), id);
  }

  remove(id: string): void {
    this.db.run('DELETE FROM agents WHERE id = ?', id);
  }

  private select(where: string, ...values: (string | number)[]): AgentRecord[] {
    const rows = this.db.all<AgentRow>(`SELECT * FROM agents WHERE ${where}`, ...values);
    return this.db.damage.sound(rows, toRecord);
  }
}
