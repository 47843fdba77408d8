import type { Services } from '#main/services';
import { ScenarioStore } from '#main/workspace/scenario-store';
import { type Scenario, type ScenarioSummary, scenarioSchema } from '#shared/api/scenarios';
import { fail } from '#shared/problem';
import { outcomeOfRun } from '#shared/scenario';
import { type Variables, variableName } from '#shared/variables';
import { toScenarioTurn } from './from-conversation';
import { refuseLogin, refuseSecrets } from './secret-free';

/** The scenario in its one stored form, or a failure that names the turn at fault. */
export function checkScenario(given: unknown): Scenario {
  const { data, error } = scenarioSchema.safeParse(given);
  if (data) return { ...data, ...(data.address === '' && { address: undefined }) };
  const { path = [], message = '' } = error?.issues[0] ?? {};
  const [, turn, , expectation] = path;
  const place = [
    typeof turn === 'number' && `Turn ${turn + 1}`,
    typeof expectation === 'number' && path[2] === 'expect' && `expectation ${expectation + 1}`,
  ].filter(Boolean);
  fail('invalid-input', `${place.length > 0 ? `${place.join(', ')}: ` : ''}${message}.`);
}

/** The saved scenarios and variable sets. */
export class Scenarios {
  readonly store: ScenarioStore;

  constructor(private readonly services: Services) {
    this.store = new ScenarioStore(services.context.workspace.db);
  }

  list(agentId: string): ScenarioSummary[] {
    const { damage } = this.services.context.workspace.db;
    return this.store.list(agentId).map((saved) => {
      const [run] = damage.sound([saved], (each) => this.store.latestRun(each));
      return { id: saved.id, name: saved.scenario.name, outcome: run && outcomeOfRun(run) };
    });
  }

  async save(agentId: string, given: Scenario, scenarioId?: number): Promise<number> {
    const { context, agents } = this.services;
    const scenario = checkScenario(given);
    refuseLogin('The address', scenario.address ?? '');
    await refuseSecrets(context, 'The scenario', scenario);
    const namesake = this.store.named(scenario.name);
    if (namesake && namesake.id !== scenarioId) {
      const owner = agents.record(namesake.agentId).name;
      fail(
        'invalid-input',
        `${owner} has a scenario named "${scenario.name}" already.`,
        'Choose another name.',
      );
    }
    const id = this.store.save(agentId, scenario, scenarioId && this.store.get(scenarioId).id);
    context.changed('scenarios');
    return id;
  }

  async fromConversation(conversationId: number, name: string): Promise<number> {
    const { chat, agents } = this.services;
    // A task that was begun elsewhere has no message to send again.
    const turns = chat
      .turns(conversationId, undefined, -1)
      .turns.filter(({ message }) => message.parts.length > 0);
    const agentId =
      turns[0]?.agentId ?? fail('invalid-input', 'This conversation has no message to send again.');
    const { streaming } = agents.load(agentId).card.capabilities;
    return this.save(agentId, { name, turns: turns.map((turn) => toScenarioTurn(turn, streaming)) });
  }

  remove(scenarioId: number): void {
    this.store.remove(scenarioId);
    this.services.context.changed('scenarios');
  }

  variableSet(name: string): Variables {
    const found = this.store.variableSet(name.trim());
    if (found) return found;
    const names = Object.keys(this.store.variableSets()).join(', ');
    fail(
      'invalid-input',
      `There is no variable set named "${name}".`,
      names ? `There are: ${names}.` : undefined,
    );
  }

  /** With no `variables` the set is removed. */
  async saveVariableSet(typedName: string, variables: Variables | undefined): Promise<void> {
    const { context } = this.services;
    const setName =
      typedName.trim() || fail('invalid-input', 'A variable set needs a name, such as staging.');
    for (const [name, value] of Object.entries(variables ?? {})) {
      if (!variableName.test(name)) fail('invalid-input', `"${name}" is not a variable's name.`);
      refuseLogin(name, value);
    }
    if (variables) {
      await refuseSecrets(context, 'A variable', variables);
      this.store.saveVariableSet(setName, variables);
    } else this.store.removeVariableSet(setName);
    context.changed('scenarios');
  }
}
