import type { Mock, MockSettings } from '#shared/api/mocks';
import { excerpt } from '#shared/format';
import type { JsonObject } from '#shared/json';
import type { RecordedTurn } from '#shared/mock';
import { fail } from '#shared/problem';
import { keptIn, naming } from './damage';
import { type Database, toJson } from './database';
import { readStored } from './stored-json';

export type SavedMock = Omit<Mock, 'status'> & { lastPort?: number };

interface Row {
  settings: string;
  card: string;
  recorded: string;
  agent_id: string | null;
  last_port: number | null;
}

type ListedRow = { rowid: number; id: string; settings: string };

const settingsShape = { name: '', replies: [{}], faults: {} };

const toListed = naming(
  ({ rowid }: ListedRow) => `mock ${rowid}`,
  ({ id, settings }) => ({ id, settings: readStored<MockSettings>(settings, settingsShape) }),
  keptIn('mocks', 'id'),
);

export class MockStore {
  constructor(private readonly db: Database) {}

  add(settings: MockSettings, card: JsonObject, recording: RecordedTurn[]): string {
    const id = crypto.randomUUID();
    this.db.run(
      'INSERT INTO mocks (id, settings, card, recorded, recording) VALUES (?, ?, ?, ?, ?)',
      id,
      toJson(settings),
      toJson(card),
      toJson(recording.map(({ input }) => excerpt(input))),
      toJson(recording),
    );
    return id;
  }

  /** Oldest first. */
  list(): Pick<Mock, 'id' | 'settings'>[] {
    return this.db.damage.sound(
      this.db.all<ListedRow>('SELECT rowid, id, settings FROM mocks ORDER BY rowid'),
      toListed,
    );
  }

  get(id: string): SavedMock {
    const row =
      this.db.get<Row>('SELECT settings, card, recorded, agent_id, last_port FROM mocks WHERE id = ?', id) ??
      fail('not-found', 'That mock is no longer in this workspace.');
    return {
      id,
      settings: readStored(row.settings, settingsShape),
      card: readStored(row.card, {}),
      recorded: readStored(row.recorded, []),
      agentId: row.agent_id ?? undefined,
      lastPort: row.last_port ?? undefined,
    };
  }

  recording(id: string): RecordedTurn[] {
    return readStored(
      this.db.get<{ recording: string }>('SELECT recording FROM mocks WHERE id = ?', id)?.recording ?? '[]',
      [{ input: '', steps: [{}] }],
    );
  }

  update(id: string, changes: Partial<Pick<SavedMock, 'settings' | 'card' | 'agentId' | 'lastPort'>>): void {
    this.db.run(
      `UPDATE mocks SET settings = coalesce(?, settings), card = coalesce(?, card),
         agent_id = coalesce(?, agent_id), last_port = coalesce(?, last_port) WHERE id = ?`,
      toJson(changes.settings),
      toJson(changes.card),
      changes.agentId,
      changes.lastPort,
      id,
    );
  }

  remove(id: string): void {
    this.db.run('DELETE FROM mocks WHERE id = ?', id);
  }
}
