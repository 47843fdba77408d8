import type { AgentRuns } from '#shared/api/conformance';
import type { Page } from '#shared/api/contract';
import { type Cell, type ConformanceRun, cellKey, type Outcome, type RunSummary } from '#shared/conformance';
import { keptIn, naming } from './damage';
import type { Database } from './database';
import { findingsShape, readStored } from './stored-json';

export type RunPlan = Pick<ConformanceRun, 'allowTasks' | 'prompts' | 'rerunOf' | 'cardId' | 'columns'>;

interface Row {
  id: number;
  agent_id: string;
  started_at: number;
  ended_at: number | null;
  stopped: number;
  plan: string;
}

const cellShape = { rule: '', column: '', outcome: '', findings: findingsShape, exchangeIds: [0] };

const nameOf = ({ id }: { id: number }) => `conformance run ${id}`;
const placeOf = keptIn('conformance_runs', 'id');
const toPlan = naming(nameOf, (row: Row) => readStored<RunPlan>(row.plan, { columns: [{}] }), placeOf);
const toCell = naming(
  nameOf,
  (row: { id: number; cell: string }) => readStored<Cell>(row.cell, cellShape),
  placeOf,
);

/** Conformance runs. Each cell is saved as it is decided. */
export class ConformanceStore {
  private readonly running = new Set<number>();

  constructor(private readonly db: Database) {}

  begin(agentId: string, plan: RunPlan, at: number): number {
    const sql = 'INSERT INTO conformance_runs (agent_id, started_at, plan) VALUES (?, ?, ?)';
    const { id } = this.db.run(sql, agentId, at, JSON.stringify(plan));
    this.running.add(id);
    return id;
  }

  save(runId: number, cells: Cell[]): void {
    const sql = 'INSERT OR REPLACE INTO conformance_cells VALUES (?, ?, ?, ?)';
    this.db.transaction(() => {
      for (const cell of cells) this.db.run(sql, runId, cellKey(cell), cell.outcome, JSON.stringify(cell));
    });
  }

  end(runId: number, stopped: boolean, at: number): void {
    this.running.delete(runId);
    this.db.run(
      'UPDATE conformance_runs SET ended_at = ?, stopped = ? WHERE id = ?',
      at,
      Number(stopped),
      runId,
    );
  }

  remove(runId: number): void {
    this.db.run('DELETE FROM conformance_runs WHERE id = ?', runId);
  }

  /** Latest first. */
  list(agentId: string, limit: number): RunSummary[] {
    const sql = 'SELECT * FROM conformance_runs WHERE agent_id = ? ORDER BY id DESC LIMIT ?';
    return this.db.damage.sound(this.db.all<Row>(sql, agentId, limit), (row) => this.summary(row));
  }

  /** Every agent that has a card, by name, each with its latest run. */
  overview(offset: number, limit: number): Page<AgentRuns> {
    const agents = 'FROM agents WHERE card_id NOTNULL';
    const sql = `SELECT id AS agentId, name ${agents} ORDER BY sort_name, key LIMIT ? OFFSET ?`;
    const rows = this.db.all<AgentRuns>(sql, limit, offset);
    return {
      items: rows.map((row) => ({ ...row, latest: this.list(row.agentId, 1)[0] })),
      total: this.db.number(`SELECT count(*) ${agents}`),
    };
  }

  latestFinishedId(agentId: string): number | undefined {
    const sql =
      'SELECT max(id) FROM conformance_runs WHERE agent_id = ? AND ended_at NOTNULL AND NOT stopped';
    return this.db.number(sql, agentId) || undefined;
  }

  get(runId: number): ConformanceRun | undefined {
    const row = this.db.get<Row>('SELECT * FROM conformance_runs WHERE id = ?', runId);
    if (!row) return undefined;
    const cells = this.db.all<{ cell: string }>('SELECT cell FROM conformance_cells WHERE run_id = ?', runId);
    return { ...this.summary(row), cells: cells.map(({ cell }) => toCell({ id: runId, cell })) };
  }

  private summary(row: Row): RunSummary & RunPlan {
    const sql = 'SELECT outcome, count(*) AS count FROM conformance_cells WHERE run_id = ? GROUP BY outcome';
    const counts = { pass: 0, fail: 0, skipped: 0 };
    for (const { outcome, count } of this.db.all<{ outcome: Outcome; count: number }>(sql, row.id))
      counts[outcome] = count;
    const ending = row.ended_at === null || row.stopped ? 'stopped' : 'done';
    return {
      ...toPlan(row),
      id: row.id,
      agentId: row.agent_id,
      startedAt: row.started_at,
      endedAt: row.ended_at ?? undefined,
      state: this.running.has(row.id) ? 'running' : ending,
      counts,
    };
  }
}
