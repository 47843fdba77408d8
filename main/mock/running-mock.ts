import type { Services } from '#main/services';
import type { MockRequest, MockStatus } from '#shared/api/mocks';
import { hasFaults } from '#shared/mock';
import { needsCredential } from './auth';
import type { MockDefinition, Script } from './definition';
import { echo } from './echo';
import { NacosPresence } from './nacos/presence';
import { findReply, giveReply } from './replies/fixed';
import { Replay } from './replies/replay';
import { RequestLog } from './requests/log';
import { type RunningAgent, serveAgent } from './server';
import type { Behaviour } from './stage';
import type { Turn } from './turn';

export interface Watchers {
  /** Called when a request arrives, and again when it has its `status`. */
  onRequest?(request: MockRequest): void;
  /** Called when the config was reloaded, and when trouble with Nacos begins or ends. */
  onNacos?(news: string): void;
}

const exposure = 'It listens beyond this machine. Anyone who reaches it can make it post to a webhook.';

/** One mock, from its start to its stop. It saves nothing. */
export class RunningMock {
  readonly log: RequestLog;
  #definition: MockDefinition;
  /** From the Nacos config. It goes before the definition. */
  #script: Script = {};
  readonly #replay: Replay | undefined;
  #agent!: RunningAgent;
  #nacos: NacosPresence | undefined;

  private constructor(definition: MockDefinition, { onRequest = () => {} }: Watchers) {
    this.#definition = definition;
    this.#replay = definition.recording?.length ? new Replay(definition.recording) : undefined;
    this.log = new RequestLog(onRequest);
  }

  /** If any step fails, nothing is left listening or registered. */
  static async start(
    services: Services,
    definition: MockDefinition,
    watchers: Watchers = {},
  ): Promise<RunningMock> {
    const mock = new RunningMock(definition, watchers);
    const { port, host, nacos } = definition.settings;
    mock.#agent = await serveAgent(mock.#behaviour(), { port, host, log: mock.log });
    if (!nacos) return mock;
    mock.#nacos = new NacosPresence(services, nacos, {
      agent: mock.#agent,
      follow(script) {
        mock.#script = script;
        mock.#agent.behave(mock.#behaviour());
      },
      tell: (news) => watchers.onNacos?.(news),
    });
    try {
      await mock.#nacos.join();
    } catch (error) {
      await mock.close().catch(() => {});
      throw error;
    }
    return mock;
  }

  get url(): string {
    return this.#agent.url;
  }

  get port(): number {
    return Number(new URL(this.url).port);
  }

  get status(): MockStatus {
    const { stage, url, isExposed } = this.#agent;
    const endpoints = stage.card.served.map(({ path, ...protocol }) => ({ ...protocol, url: url + path }));
    return {
      url,
      endpoints: [...new Map(endpoints.map((each) => [JSON.stringify(each), each])).values()],
      needsCredential: needsCredential(stage),
      notices: isExposed ? [...stage.card.notices, exposure] : stage.card.notices,
      registeredAs: this.#nacos?.registeredAs,
      nacosProblem: this.#nacos?.problem,
    };
  }

  /** The card, the replies and the faults hold from the next request on. The address and Nacos stay. */
  change(changes: Partial<Pick<MockDefinition, 'settings' | 'card'>>): void {
    this.#definition = { ...this.#definition, ...changes };
    this.#agent.behave(this.#behaviour());
  }

  /** It leaves Nacos first, so that no call is sent to a closed port. */
  async close(): Promise<void> {
    try {
      await this.#nacos?.leave();
    } finally {
      await this.#agent.close();
    }
  }

  #behaviour(): Behaviour {
    const { settings, card } = this.#definition;
    return {
      card: this.#script.card ?? card,
      respond: (turn) => this.#respond(turn),
      faults: hasFaults(settings.faults) ? settings.faults : this.#script.faults,
      anyCredential: settings.anyCredential,
    };
  }

  #respond(turn: Turn): Promise<void> | void {
    const { settings, respond = echo } = this.#definition;
    const reply = findReply(this.#script.replies ?? settings.replies, turn);
    if (reply) return giveReply(reply, turn, this.port);
    return this.#replay ? this.#replay.answer(turn, settings.atOnce) : respond(turn);
  }
}
