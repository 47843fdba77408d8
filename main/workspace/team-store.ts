import type { Part } from '#shared/a2a/model';
import type { Page } from '#shared/api/contract';
import type { Team } from '#shared/api/teams';
import { fail } from '#shared/problem';
import type { RunRecord } from '#shared/team';
import { keptIn, naming } from './damage';
import type { Database } from './database';
import { hasGone, thisProcess } from './owner';
import { sortedByName } from './sort-name';
import { readStored } from './stored-json';

export interface StoredRun {
  id: number;
  teamId: string;
  record: RunRecord;
  /** `gone` is a process that was killed while it drove the run. */
  driver: 'none' | 'alive' | 'gone';
}

type TeamRow = { rowid: number; id: string; definition: string };
type RunRow = { id: number; team_id: string; owner: string | null; record: string };

const lostRun = () => fail('not-found', 'That run is no longer in this workspace.');

const teamShape = { name: '', mode: '', members: [{ agentId: '' }] };

const toTeam = naming(
  ({ rowid }: TeamRow) => `team ${rowid}`,
  ({ id, definition }): Team => ({ ...readStored<Team>(definition, teamShape), id }),
  keptIn('teams', 'id'),
);

const toRunRecord = naming(
  ({ id }: RunRow) => `team run ${id}`,
  ({ record }) => readStored<RunRecord>(record, { team: teamShape, hops: [{}], steps: [{}] }),
  keptIn('team_runs', 'id'),
);

/** Teams and their runs. */
export class TeamStore {
  constructor(private readonly db: Database) {}

  list(): Team[] {
    return sortedByName(this.db.damage.sound(this.db.all<TeamRow>('SELECT rowid, * FROM teams'), toTeam));
  }

  get(teamId: string): Team {
    const row = this.db.get<TeamRow>('SELECT rowid, * FROM teams WHERE id = ?', teamId);
    return toTeam(row ?? fail('not-found', 'That team is no longer in this workspace.'));
  }

  save({ id, ...definition }: Team): void {
    const sql = 'INSERT INTO teams VALUES (?, ?) ON CONFLICT DO UPDATE SET definition = excluded.definition';
    this.db.run(sql, id, JSON.stringify(definition));
  }

  remove(teamId: string): void {
    this.db.run('DELETE FROM teams WHERE id = ?', teamId);
  }

  addRun(teamId: string, record: RunRecord, request: Part[]): number {
    return this.db.transaction(() => {
      const sql = 'INSERT INTO team_runs (team_id, record) VALUES (?, ?)';
      const { id } = this.db.run(sql, teamId, JSON.stringify(record));
      this.db.run('INSERT INTO team_requests VALUES (?, ?)', id, JSON.stringify(request));
      return id;
    });
  }

  /** Makes this process the run's driver. */
  claim(runId: number): void {
    this.db.transaction(() => {
      if (this.run(runId).driver === 'alive')
        fail('invalid-input', 'Another process is running this team.', 'Stop it there, or wait for it.');
      this.db.run('UPDATE team_runs SET owner = ? WHERE id = ?', thisProcess, runId);
    });
  }

  saveRun(runId: number, record: RunRecord, isDriven: boolean): void {
    const sql = 'UPDATE team_runs SET owner = ?, record = ? WHERE id = ?';
    this.db.run(sql, isDriven ? thisProcess : null, JSON.stringify(record), runId);
  }

  run(runId: number): StoredRun {
    const row = this.db.get<RunRow>('SELECT * FROM team_runs WHERE id = ?', runId) ?? lostRun();
    const run = { id: runId, teamId: row.team_id, record: toRunRecord(row) };
    if (row.owner === null) return { ...run, driver: 'none' };
    return { ...run, driver: hasGone(row.owner) ? 'gone' : 'alive' };
  }

  request(runId: number): Part[] {
    const row = this.db.get<{ parts: string }>('SELECT parts FROM team_requests WHERE run_id = ?', runId);
    return readStored((row ?? lostRun()).parts, [{ kind: '' }]);
  }

  /** Latest first. */
  runIds(teamId: string, offset: number, limit: number): Page<number> {
    const sql = 'SELECT id FROM team_runs WHERE team_id = ? ORDER BY id DESC LIMIT ? OFFSET ?';
    return {
      items: this.db.all<{ id: number }>(sql, teamId, limit, offset).map(({ id }) => id),
      total: this.db.number('SELECT count(*) FROM team_runs WHERE team_id = ?', teamId),
    };
  }

  removeRun(runId: number): void {
    this.db.run('DELETE FROM team_runs WHERE id = ?', runId);
  }
}
