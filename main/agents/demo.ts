import { standardCardPath } from '#main/discovery/locations';
import { offeredEndpoints, switchEndpoint } from '#shared/a2a/choose-endpoint';
import type { Agents } from './agents';
import type { Intake } from './intake';
import { arrivalOf } from './lookup';

interface Running {
  url: string;
  close(): Promise<void>;
}

/** The demo agent inside this process. It starts when it is first needed, on new ports each time. */
export class Demo {
  private running: Promise<Running> | undefined;
  private added: Promise<string> | undefined;

  constructor(
    private readonly agents: Agents,
    private readonly intake: Intake,
  ) {}

  /** Adds it, or brings the saved one up to date, and returns its id. */
  add(): Promise<string> {
    this.added = this.startAndSave();
    this.added.catch(() => {
      this.added = undefined;
    });
    return this.added;
  }

  /** Does nothing for any other agent. */
  async ensureRunning(agentId: string): Promise<void> {
    if (this.agents.record(agentId).source.kind === 'demo') await (this.added ?? this.add());
  }

  async close(): Promise<void> {
    await (await this.running)?.close();
  }

  private async startAndSave(): Promise<string> {
    this.running ??= import('#main/mock/demo').then(({ startDemoAgent }) => startDemoAgent());
    const arrival = arrivalOf(await this.intake.fromUrl((await this.running).url + standardCardPath));
    const { agentId } = await this.intake.save({ ...arrival, source: { kind: 'demo' } });

    const { record, card } = this.agents.load(agentId);
    const offered = offeredEndpoints(card);
    const { choice } = record.settings;
    if (choice && !choice.manual && offered[0]) {
      const endpoint = switchEndpoint(offered, offered[0], choice.endpoint);
      this.agents.configure(agentId, { ...record.settings, choice: { endpoint, manual: false } });
    }
    return agentId;
  }
}
