import type { SavedScenario, Scenario, VariableSets } from '#shared/api/scenarios';
import { fail } from '#shared/problem';
import type { ScenarioRun } from '#shared/scenario';
import type { Variables } from '#shared/variables';
import { type Database, fromJson, toJson } from './database';
import { findingsShape, readStored } from './stored-json';

export interface StoredScenario extends SavedScenario {
  revision: number;
}

interface ScenarioRow {
  id: number;
  agent_id: string;
  revision: number;
  definition: string;
}

/** Scenarios, their runs, and the variable sets. */
export class ScenarioStore {
  constructor(private readonly db: Database) {}

  get(id: number): StoredScenario {
    return this.select('id = ?', id)[0] ?? fail('not-found', 'That scenario is no longer in this workspace.');
  }

  named(name: string): StoredScenario | undefined {
    return this.select('name = ?', name.trim())[0];
  }

  /** Of one agent, or of all. */
  list(agentId?: string): StoredScenario[] {
    return agentId ? this.select('agent_id = ?', agentId) : this.select('true');
  }

  save(agentId: string, scenario: Scenario, id?: number): number {
    const values = [agentId, scenario.name, toJson(scenario)];
    if (id === undefined)
      return this.db.run('INSERT INTO scenarios (agent_id, name, definition) VALUES (?, ?, ?)', ...values).id;
    const sql = `UPDATE scenarios SET agent_id = ?1, name = ?2, definition = ?3, revision = revision + 1
      WHERE id = ?4 AND (definition != ?3 OR agent_id != ?1)`;
    this.db.run(sql, ...values, id);
    return id;
  }

  remove(id: number): void {
    this.db.run('DELETE FROM scenarios WHERE id = ?', id);
  }

  addRun({ id, revision }: StoredScenario, run: ScenarioRun): number {
    const sql = 'INSERT INTO scenario_runs (scenario_id, revision, result) VALUES (?, ?, ?)';
    return this.db.run(sql, id, revision, toJson(run)).id;
  }

  updateRun(runId: number, run: ScenarioRun): void {
    this.db.run('UPDATE scenario_runs SET result = ? WHERE id = ?', toJson(run), runId);
  }

  latestRun({ id, revision }: StoredScenario): ScenarioRun | undefined {
    const sql =
      'SELECT result FROM scenario_runs WHERE scenario_id = ? AND revision = ? ORDER BY id DESC LIMIT 1';
    return fromJson(this.db.get<{ result: string }>(sql, id, revision)?.result ?? null, {
      interfaces: [{ expectations: [{}] }],
      findings: findingsShape,
    });
  }

  variableSets(): VariableSets {
    const rows = this.db.all<{ name: string; variables: string }>(
      'SELECT * FROM variable_sets ORDER BY name',
    );
    return Object.fromEntries(
      rows.map(({ name, variables }) => [name, readStored<Variables>(variables, {})]),
    );
  }

  variableSet(name: string): Variables | undefined {
    const row = this.db.get<{ variables: string }>(
      'SELECT variables FROM variable_sets WHERE name = ?',
      name,
    );
    return fromJson(row?.variables ?? null);
  }

  /** In order of their names, so that an export does not depend on the order of typing. */
  saveVariableSet(name: string, variables: Variables): void {
    const sorted = Object.entries(variables).sort(([a], [b]) => (a < b ? -1 : 1));
    this.db.run('REPLACE INTO variable_sets VALUES (?, ?)', name, toJson(Object.fromEntries(sorted)));
  }

  removeVariableSet(name: string): void {
    this.db.run('DELETE FROM variable_sets WHERE name = ?', name);
  }

  private select(where: string, ...values: (string | number)[]): StoredScenario[] {
    const rows = this.db.all<ScenarioRow>(`SELECT * FROM scenarios WHERE ${where} ORDER BY name`, ...values);
    return rows.map(({ id, agent_id, revision, definition }) => ({
      id,
      agentId: agent_id,
      revision,
      scenario: readStored(definition, { name: '', turns: [{ expect: [{}] }] }),
    }));
  }
}
