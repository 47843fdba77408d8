import { setTimeout as sleep } from 'node:timers/promises';
import type { NacosClient } from '#main/discovery/nacos/client';
import { Connections } from '#main/discovery/nacos/connections';
import { defaultGroup, everyGroup, splitGrouped } from '#main/discovery/nacos/settings';
import type { Services } from '#main/services';
import type { MockNacos } from '#shared/api/mocks';
import { fail, type Problem, toProblem } from '#shared/problem';
import { bareHost } from '#shared/url';
import type { MockCard } from '../card';
import { readScript, type Script } from '../definition';
import type { RunningAgent } from '../server';
import { hasLapsed, type Lease } from './lease';
import { agentRegistration, serviceRegistration } from './registration';

/** Nacos counts an instance as unhealthy after 15 s of silence. */
const beatMs = 5000;

interface Member {
  agent: RunningAgent;
  follow(script: Script): void;
  tell(news: string): void;
}

/** Keeps a mock registered in Nacos, and in step with its config. */
export class NacosPresence {
  registeredAs: string | undefined;
  /** Why the last round failed. The next one tries again. */
  problem: Problem | undefined;
  readonly #connections: Connections;
  readonly #leaving = new AbortController();
  #client: NacosClient | undefined;
  #configText: string | undefined;
  #registered: { lease: Lease; outline: string; isHeld: boolean } | undefined;
  #rounds: Promise<void> | undefined;
  /** Rounds are not recorded as traffic, except the one after a change for better or worse. */
  #isRecorded = true;

  constructor(
    services: Services,
    private readonly settings: MockNacos,
    private readonly member: Member,
  ) {
    this.#connections = services.use(Connections);
  }

  async join(): Promise<void> {
    await this.#readConfig();
    await this.#register();
    this.#rounds = this.#keepUp();
  }

  /** A round that is under way ends first, or it could register again after we have left. */
  async leave(): Promise<void> {
    this.#leaving.abort();
    await this.#rounds;
    this.#isRecorded = true;
    await this.#registered?.lease.release(await this.#open());
  }

  async #keepUp(): Promise<void> {
    const { signal } = this.#leaving;
    this.#isRecorded = false;
    while (await sleep(beatMs, true, { signal }).catch(() => false)) {
      // A broken config must not stop the heartbeat.
      const problems = [
        await this.#attempt(() => this.#readConfig()),
        await this.#attempt(() => this.#register()),
      ];
      const problem = problems.findLast(Boolean);
      const isNews = problem?.message !== this.problem?.message;
      this.problem = problem;
      this.#isRecorded = isNews;
      if (isNews) this.member.tell(problem?.message ?? 'All is well with Nacos again.');
    }
  }

  async #attempt(work: () => Promise<void>): Promise<Problem | undefined> {
    try {
      await work();
      return undefined;
    } catch (error) {
      // A client remembers a failed login, and the connection may have been edited.
      this.#client = undefined;
      return toProblem(error);
    }
  }

  async #open(): Promise<NacosClient> {
    this.#client ??= await this.#connections.open(
      this.settings.registryId,
      this.settings.namespace?.trim() || undefined,
    );
    this.#client.link.isRecorded = this.#isRecorded;
    return this.#client;
  }

  #named(text: string, { link }: NacosClient) {
    const group = this.settings.group?.trim() || link.settings.group;
    return splitGrouped(text, group === everyGroup ? defaultGroup : group);
  }

  /** Nacos has no HTTP call to wait for a change, from 3.0 on. */
  async #readConfig(): Promise<void> {
    const config = this.settings.config?.trim();
    if (!config) return;
    const client = await this.#open();
    const { group, name } = this.#named(config, client);
    const text =
      (await client.config(group, name)) ??
      fail(
        'not-found',
        `Nacos has no config ${name} in ${client.namespace} / ${group}.`,
        'Publish it, or check its group and namespace.',
      );
    if (text === this.#configText) return;
    this.member.follow(readScript(text, `The config ${name}`));
    if (this.#configText !== undefined) this.member.tell(`Reloaded the config ${name}.`);
    this.#configText = text;
  }

  async #register(): Promise<void> {
    if (!this.settings.register) return;
    const client = await this.#open();
    const { card, host } = this.member.agent.stage;
    const outline = JSON.stringify(card.at(host));
    if (this.#registered?.outline !== outline) {
      await this.#registered?.lease.release(client);
      this.#registered = { lease: this.#leaseFor(card, client), outline, isHeld: false };
    }
    const registered = this.#registered;
    if (registered.isHeld) {
      await registered.lease.renew(client).catch((error) => {
        if (!hasLapsed(error)) throw error;
        registered.isHeld = false;
      });
    }
    if (!registered.isHeld) await registered.lease.take(client);
    registered.isHeld = true;
  }

  #leaseFor(card: MockCard, client: NacosClient): Lease {
    const { hostname, port } = new URL(this.member.agent.url);
    const ip = bareHost(this.settings.ip?.trim() || hostname);
    const address = { ip, port: Number(port) };
    if (this.settings.register === 'a2a') {
      this.registeredAs = `${card.model.name} in the A2A registry of ${client.namespace}`;
      return agentRegistration(address, card);
    }
    // Nacos takes no spaces in the name of a service.
    const usualName =
      card.model.name
        .toLowerCase()
        .replace(/[^\w.-]+/g, '-')
        .replace(/^-|-$/g, '') || 'mock';
    const service = this.#named(this.settings.service?.trim() || usualName, client);
    this.registeredAs = `${service.name} in ${client.namespace} / ${service.group}`;
    return serviceRegistration(service, address, card);
  }
}
