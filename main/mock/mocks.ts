import { Connections } from '#main/discovery/nacos/connections';
import type { Services } from '#main/services';
import { MockStore } from '#main/workspace/mock-store';
import type { Page } from '#shared/api/contract';
import type { CallInput } from '#shared/api/index';
import type { Mock, MockRequest, MockSettings, MockStatus, MockSummary } from '#shared/api/mocks';
import { readCard } from '#shared/card/read';
import type { JsonObject } from '#shared/json';
import { hasFaults } from '#shared/mock';
import { Failure, toProblem } from '#shared/problem';
import { gatewayCard, paths, plainCard } from './card';
import { checkSettings, type MockDefinition, readObject } from './definition';
import { readRecording } from './replies/recording';
import type { RunningMock } from './running-mock';
import { cardOfAgent } from './source';

/** Only a name is needed. `plainCard` makes a card with skills of your own. */
export type NewMock = Pick<MockSettings, 'name'> &
  Partial<MockSettings> &
  Partial<Pick<MockDefinition, 'card' | 'recording'>>;

const placeOf = ({ port, host, nacos }: MockSettings) => JSON.stringify([port, host, nacos]);

/** The saved mocks of a workspace. None runs until it is started. */
export class Mocks {
  readonly #services: Services;
  readonly #store: MockStore;
  readonly #running = new Map<string, RunningMock>();
  /** The latest start or stop of each mock. The next one waits for it. */
  readonly #queues = new Map<string, Promise<unknown>>();

  constructor(services: Services) {
    this.#services = services;
    this.#store = new MockStore(services.context.workspace.db);
    // Features close latest first, and a mock needs its connection to leave Nacos.
    services.use(Connections);
  }

  list(): MockSummary[] {
    return this.#store.list().map(({ id, settings }) => ({
      id,
      name: settings.name,
      url: this.#running.get(id)?.url,
      hasFaults: hasFaults(settings.faults),
    }));
  }

  get(id: string): Mock {
    const { lastPort: _lastPort, ...mock } = this.#store.get(id);
    return { ...mock, status: this.#running.get(id)?.status };
  }

  definition(id: string): MockDefinition {
    const { settings, card } = this.#store.get(id);
    // A workspace file is a stranger's input too.
    return { settings: checkSettings(settings), card, recording: this.#store.recording(id) };
  }

  create({ card, recording = [], ...fields }: NewMock): Mock {
    const settings = checkSettings(fields);
    const id = this.#store.add(settings, card ?? plainCard(settings.name), recording);
    this.#changed();
    return this.get(id);
  }

  async createFrom(input: CallInput<'mocks.create'>): Promise<Mock> {
    const { name, agentId, conversationId, cardText, gateway } = input;
    if (gateway) {
      const ownName = name?.trim() || 'Mock gateway';
      return this.create({ name: ownName, card: gatewayCard(ownName) });
    }
    const { agents, context } = this.#services;
    const recording = conversationId ? await readRecording(context.workspace, conversationId) : undefined;
    const pasted = cardText?.trim() ? readObject(cardText, 'The card') : undefined;
    const card = agentId ? cardOfAgent(this.#services, agentId) : pasted;
    const original = agentId ? agents.get(agentId).name : card && readCard(card).name;
    const usualName = original ? `${original} (${recording ? 'replay' : 'mock'})` : 'Mock agent';
    return this.create({ name: name?.trim() || usualName, card, recording });
  }

  /** A change of address that fails leaves the mock stopped, with the change saved. */
  configure(id: string, changes: Partial<MockSettings> | JsonObject): Promise<void> {
    return this.#inTurn(id, async () => {
      const before = this.#store.get(id).settings;
      // JSON has no undefined, so null is what clears a setting.
      const given = Object.entries({ ...before, ...changes }).filter(([, value]) => value !== null);
      const settings = checkSettings(Object.fromEntries(given));
      this.#store.update(id, { settings });
      if (this.#running.has(id) && placeOf(settings) !== placeOf(before)) {
        await this.#stop(id);
        await this.#start(id);
      }
      this.#running.get(id)?.change({ settings });
    });
  }

  setCard(id: string, cardText: string): Promise<void> {
    return this.#inTurn(id, async () => {
      const card = readObject(cardText, 'The card');
      this.#store.update(id, { card });
      const running = this.#running.get(id);
      running?.change({ card });
      if (running && this.#store.get(id).agentId) await this.#saveAgent(id, running);
    });
  }

  /** Does nothing to one that runs already. */
  start(id: string): Promise<MockStatus> {
    return this.#inTurn(id, async () => (await this.#start(id)).status);
  }

  stop(id: string): Promise<void> {
    return this.#inTurn(id, () => this.#stop(id));
  }

  remove(id: string): Promise<void> {
    return this.#inTurn(id, async () => {
      await this.#stop(id);
      this.#store.remove(id);
    });
  }

  /** Starts it, and returns the id of the saved agent that stands for it. That agent follows it to a new port. */
  addAgent(id: string): Promise<string> {
    return this.#inTurn(id, async () => {
      const running = await this.#start(id);
      return this.#store.get(id).agentId ?? this.#saveAgent(id, running);
    });
  }

  requests(id: string, offset: number, limit: number): Page<MockRequest> {
    return this.#running.get(id)?.log.page(offset, limit) ?? { items: [], total: 0 };
  }

  clearRequests(id: string): void {
    this.#running.get(id)?.log.clear();
    this.#changed();
  }

  /** Nacos drops a mock that could not say goodbye once its heartbeats stop. */
  async close(): Promise<void> {
    await Promise.allSettled([...this.#queues.keys()].map((id) => this.stop(id)));
  }

  #inTurn<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    const result = (this.#queues.get(id) ?? Promise.resolve()).then(work).finally(() => this.#changed());
    this.#queues.set(
      id,
      result.catch(() => {}),
    );
    return result;
  }

  async #start(id: string): Promise<RunningMock> {
    const already = this.#running.get(id);
    if (already) return already;
    const { RunningMock } = await import('./running-mock');
    const definition = this.definition(id);
    const { settings } = definition;
    const { lastPort, agentId } = this.#store.get(id);
    const changed = () => this.#changed();
    const startOn = (port?: number) =>
      RunningMock.start(
        this.#services,
        { ...definition, settings: { ...settings, port } },
        { onRequest: changed, onNacos: changed },
      );
    // Clients that know its last address still reach it, unless something else has taken that port.
    const running = await startOn(settings.port || lastPort).catch((error) => {
      if (settings.port || !lastPort || toProblem(error).code !== 'invalid-input') throw error;
      return startOn();
    });
    this.#running.set(id, running);
    this.#store.update(id, { lastPort: running.port });
    if (agentId) await this.#saveAgent(id, running);
    return running;
  }

  async #stop(id: string): Promise<void> {
    const running = this.#running.get(id);
    this.#running.delete(id);
    await running?.close();
  }

  async #saveAgent(id: string, running: RunningMock): Promise<string> {
    const { intake, agents } = this.#services;
    const { agentId: knownId, settings, card } = this.#store.get(id);
    const gateway = running.status.endpoints.find(({ version }) => version === 'gateway');
    const { arrival, problem } = gateway
      ? { arrival: intake.endpointArrival(gateway), problem: undefined }
      : await intake.fromUrl(running.url + paths.card);
    if (!arrival) throw new Failure(problem ?? toProblem('The mock has no card.'));
    const isNew = !knownId && !intake.offer(arrival)?.updates;
    const { agentId } = await intake.save(arrival, knownId);
    // Its card has the name of the agent that it stands in for, and a gateway has none.
    if (isNew && (gateway || settings.name !== card.name)) agents.rename(agentId, settings.name);
    this.#store.update(id, { agentId });
    return agentId;
  }

  #changed(): void {
    this.#services.context.changed('mocks');
  }
}
