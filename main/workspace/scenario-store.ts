import type { SavedScenario, Scenario, VariableSets } from '#shared/api/scenarios';
import { fail } from '#shared/problem';
import type { ScenarioRun } from '#shared/scenario';
import type { Variables } from '#shared/variables';
import { called, keptIn, naming } from './damage';
import { type Database, toJson } from './database';
import { findingsShape, readStored } from './stored-json';

export interface StoredScenario extends SavedScenario {
  revision: number;
}

interface ScenarioRow {
  id: number;
  agent_id: string;
  name: string;
  revision: number;
  definition: string;
}

type VariablesRow = { name: string; variables: string };

const toScenario = naming(
  ({ name }: ScenarioRow) => called('scenario', name),
  ({ id, agent_id, revision, definition }): StoredScenario => ({
    id,
    agentId: agent_id,
    revision,
    scenario: readStored(definition, { name: '', turns: [{ expect: [{}] }] }),
  }),
  keptIn('scenarios', 'id'),
);

const toRun = naming(
  ({ name }: { id: number; name: string; result: string }) => `the latest run of ${called('scenario', name)}`,
  ({ result }) =>
    readStored<ScenarioRun>(result, { interfaces: [{ expectations: [{}] }], findings: findingsShape }),
  keptIn('scenario_runs', 'id'),
);

const toVariableSet = naming(
  ({ name }: VariablesRow) => called('variable set', name),
  ({ name, variables }) => [name, readStored<Variables>(variables, {})] as const,
  keptIn('variable_sets', 'name'),
);

/** Scenarios, their runs, and the variable sets. */
export class ScenarioStore {
  constructor(private readonly db: Database) {}

  get(id: number): StoredScenario {
    return toScenario(
      this.rows('id = ?', id)[0] ?? fail('not-found', 'That scenario is no longer in this workspace.'),
    );
  }

  named(name: string): StoredScenario | undefined {
    return this.rows('name = ?', name.trim()).map(toScenario)[0];
  }

  /** Of one agent, or of all. */
  list(agentId?: string): StoredScenario[] {
    return this.db.damage.sound(this.rowsOf(agentId), toScenario);
  }

  /** The same for a verdict, which must not pass over a damaged one. */
  listAll(agentId?: string): StoredScenario[] {
    return this.rowsOf(agentId).map(toScenario);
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

  latestRun({ id, revision, scenario }: StoredScenario): ScenarioRun | undefined {
    const sql =
      'SELECT id, result FROM scenario_runs WHERE scenario_id = ? AND revision = ? ORDER BY id DESC LIMIT 1';
    const row = this.db.get<{ id: number; result: string }>(sql, id, revision);
    return row && toRun({ ...row, name: scenario.name });
  }

  variableSets(): VariableSets {
    const rows = this.db.all<VariablesRow>('SELECT * FROM variable_sets ORDER BY name');
    return Object.fromEntries(this.db.damage.sound(rows, toVariableSet));
  }

  variableSet(name: string): Variables | undefined {
    const row = this.db.get<VariablesRow>('SELECT * FROM variable_sets WHERE name = ?', name);
    return row && toVariableSet(row)[1];
  }

  /** In order of their names, so that an export does not depend on the order of typing. */
  saveVariableSet(name: string, variables: Variables): void {
    const sorted = Object.entries(variables).sort(([a], [b]) => (a < b ? -1 : 1));
    this.db.run('REPLACE INTO variable_sets VALUES (?, ?)', name, toJson(Object.fromEntries(sorted)));
  }

  removeVariableSet(name: string): void {
    this.db.run('DELETE FROM variable_sets WHERE name = ?', name);
  }

  private rowsOf(agentId: string | undefined): ScenarioRow[] {
    return agentId ? this.rows('agent_id = ?', agentId) : this.rows('true');
  }

  private rows(where: string, ...values: (string | number)[]): ScenarioRow[] {
    return this.db.all(`SELECT * FROM scenarios WHERE ${where} ORDER BY name`, ...values);
  }
}
