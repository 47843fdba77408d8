import type { LookupOptions } from '#main/agents/intake';
import { arrivalOf } from '#main/agents/lookup';
import type { Overrides } from '#main/agents/targets';
import type { Progress } from '#main/progress';
import type { Services } from '#main/services';
import { offeredEndpoints } from '#shared/a2a/choose-endpoint';
import { type Endpoint, protocolLabel } from '#shared/a2a/protocol';
import type { Scenario } from '#shared/api/scenarios';
import { fail } from '#shared/problem';
import type { ScenarioRun } from '#shared/scenario';
import { substitute, type Variables } from '#shared/variables';
import { shownAddress } from '../shown-address';
import { Player } from './player';
import { checkScenario, Scenarios } from './scenarios';
import { workspaceRedactor } from './secret-free';

export interface RunOptions extends Progress {
  variableSet?: string;
  /** These win over the set's. */
  variables?: Variables;
  everyInterface?: boolean;
  repeats?: number;
  /** Keeps the findings of every turn, and not only of those that expect no errors. */
  judgeEveryTurn?: boolean;
  /** For the card at a scenario's address. */
  lookup?: LookupOptions;
  /** Which agent is called is known only once the address has been looked up. */
  overridesFor?(agentId: string): Promise<Overrides>;
}

export class ScenarioRunner {
  private readonly scenarios: Scenarios;

  constructor(private readonly services: Services) {
    this.scenarios = services.use(Scenarios);
  }

  /** The scenario with its variables in place. It throws before anything is sent if one is unknown. */
  fill(scenario: Scenario, { variableSet, variables }: RunOptions): Scenario {
    const values = { ...(variableSet && this.scenarios.variableSet(variableSet)), ...variables };
    const { name, ...body } = scenario;
    const filled = checkScenario({ name, ...substitute(body, values) });
    // An address that turns out empty must not fall back to the saved agent, which may be production.
    if (scenario.address && !filled.address)
      fail('invalid-input', `The address ${scenario.address} is empty.`);
    return filled;
  }

  /** One message at a time, so that no timing includes a wait for another. */
  async run(scenarioId: number, options: RunOptions = {}): Promise<ScenarioRun> {
    const { context } = this.services;
    const { store } = this.scenarios;
    const { repeats = 1, signal, onProgress } = options;
    const saved = store.get(scenarioId);
    const scenario = this.fill(saved.scenario, options);
    const agentId = scenario.address ? await this.agentAt(scenario.address, options) : saved.agentId;
    await this.services.intake.ensureCard(agentId, signal);
    const overrides = (await options.overridesFor?.(agentId)) ?? {};
    const endpoints = await this.endpointsOf(agentId, overrides, options);
    const redactor = await workspaceRedactor(context);

    const waivers = [saved.agentId, agentId].flatMap((id) => this.services.agents.reviews.waivers(id));
    const player = new Player(this.services, { ...options, scenario, agentId, overrides, waivers });
    const lanes = endpoints.map(({ name, endpoint }) => player.lane(name, endpoint));
    const startedAt = context.now();
    const snapshot = (complete: boolean): ScenarioRun =>
      redactor.json({
        name: scenario.name,
        agentId,
        address: scenario.address && shownAddress(scenario.address),
        variableSet: options.variableSet,
        startedAt,
        complete,
        unreached: player.unreached,
        interfaces: lanes.map(({ result }) => result),
        findings: player.findings,
      });

    const runId = store.addRun(saved, snapshot(false));
    const queue = lanes.flatMap((lane) => Array.from({ length: repeats }, () => lane));
    try {
      for (const [done, lane] of queue.entries()) {
        if (signal?.aborted) break;
        store.updateRun(runId, snapshot(false));
        context.changed('scenarios');
        onProgress?.(done, queue.length);
        await player.play(lane);
      }
    } finally {
      await player.close();
    }
    const run = snapshot(!signal?.aborted);
    store.updateRun(runId, run);
    context.changed('scenarios');
    return run;
  }

  /**
   * Another address is another agent, with its own credentials or none. Calling it as the scenario's own
   * agent would offer it that one's secrets.
   */
  private async agentAt(address: string, { lookup, signal }: RunOptions): Promise<string> {
    const { intake } = this.services;
    const arrival = arrivalOf(await intake.fromUrl(address, { ...lookup, signal }));
    return (await intake.save({ ...arrival, settings: undefined })).agentId;
  }

  private async endpointsOf(
    agentId: string,
    overrides: Overrides,
    { everyInterface }: RunOptions,
  ): Promise<{ name: string; endpoint?: Endpoint }[]> {
    const { demo, agents, targets } = this.services;
    await demo.ensureRunning(agentId);
    const { card, fetch } = agents.load(agentId);
    const offered = everyInterface ? offeredEndpoints(card, fetch?.url) : [];
    if (offered.length > 0) {
      const isAlone = (endpoint: Endpoint) =>
        offered.filter((each) => protocolLabel(each) === protocolLabel(endpoint)).length === 1;
      return offered.map((endpoint) => ({
        name: protocolLabel(endpoint) + (isAlone(endpoint) ? '' : ` at ${shownAddress(endpoint.url)}`),
        endpoint,
      }));
    }
    // A missing endpoint or credential stops the run here, and is not counted against the agent.
    const { shownEndpoint } = await targets.of(agentId, overrides);
    return [{ name: protocolLabel(shownEndpoint), endpoint: overrides.endpoint }];
  }
}
