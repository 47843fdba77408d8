import { networkOptionsOf } from '#main/agents/card-access';
import type { LookupOptions } from '#main/agents/intake';
import type { Overrides } from '#main/agents/targets';
import { secretValues } from '#main/auth/agent-secrets';
import { locationOf } from '#main/discovery/locations';
import { Redactor } from '#main/net/redactor';
import type { Services } from '#main/services';
import type { AgentSettings } from '#shared/api/agents';
import type { Diagnosis, Step } from '#shared/diagnosis';
import { Failure, fail, type ProblemCode } from '#shared/problem';
import { parseAddress } from '#shared/url';
import { CardCheck, type CardSearch } from './card-check';
import { EndpointCheck } from './endpoint-check';
import { type Patient, strangerOf, toPatient } from './patient';
import { Prober } from './prober';
import { failed, hasFailed, passed, skipped, toDiagnosis } from './steps';

interface AgentOptions extends Pick<LookupOptions, 'signal' | 'cardHeaders'> {
  overrides?: Overrides;
  /** A search that has just found its card, and need not be repeated. */
  search?: CardSearch;
  /** A call failed, so a card that cannot be fetched just now is not the cause. */
  afterCall?: boolean;
}

const addressCodes: ProblemCode[] = ['no-endpoint', 'unsupported'];

/** Finds why an agent cannot be reached or called. It only reads, and changes nothing about the agent. */
export class Doctor {
  constructor(private readonly services: Services) {}

  async ofAddress(text: string, options: LookupOptions): Promise<Diagnosis> {
    const { arrival, ...search } = await this.services.intake.fromUrl(text, options);
    if (search.problem || !arrival) return this.ofSearch(search, options);
    const { settings = {}, signal } = options;
    const steps = [
      ...(await this.checkCard(search, settings, signal)),
      ...(await this.checkEndpoint(async () => strangerOf(arrival), signal, false)),
    ];
    const guarded = skipped('auth', 'It asks for credentials. Add the agent, then fill its Auth tab.');
    return toDiagnosis(steps.map((step) => (step.code === 'unauthorized' ? guarded : step)));
  }

  /** For a search that gave no agent to call. */
  async ofSearch(search: CardSearch, { settings = {}, signal }: LookupOptions): Promise<Diagnosis> {
    return toDiagnosis(await this.checkCard(search, settings, signal));
  }

  async ofAgent(agentId: string, options: AgentOptions = {}): Promise<Diagnosis> {
    const { overrides, signal, afterCall } = options;
    await this.services.demo.ensureRunning(agentId);
    const { record, document } = this.services.agents.load(agentId);
    const settings = { ...record.settings, ...overrides?.settings };
    const search = options.search ?? (await this.searchAgain(agentId, { ...options, settings }));
    const { targets, context } = this.services;
    const patient = async () => toPatient(context, await targets.of(agentId, overrides));

    if (search && !(afterCall && search.problem)) {
      const steps = await this.checkCard(search, settings, signal);
      if (hasFailed(steps)) return toDiagnosis(steps);
      return toDiagnosis([...steps, ...(await this.checkEndpoint(patient, signal, false))]);
    }
    let card = document
      ? passed('card', 'The saved card can be read.')
      : skipped('card', 'It is called with no card.');
    if (search?.problem) card = skipped('card', `Calls use the saved card. ${search.problem.message}`);
    return toDiagnosis([card, ...(await this.checkEndpoint(patient, signal, true))]);
  }

  private checkCard(search: CardSearch, settings: AgentSettings, signal?: AbortSignal): Promise<Step[]> {
    return new CardCheck(this.services, networkOptionsOf(settings), signal).run(search);
  }

  /** Unlike a refresh, it saves nothing, and looks further up for a card that has moved. */
  private async searchAgain(agentId: string, options: LookupOptions): Promise<CardSearch | undefined> {
    const { agents, intake, context } = this.services;
    const record = agents.record(agentId);
    if (record.source.kind !== 'url') return undefined;
    const saved = new URL(record.source.url);
    const keys = secretValues(await context.secrets.of(record), saved.origin);
    const search = await intake.fromUrl(new Redactor(keys).reveal(record.source.url), options);
    const found = search.problem ? undefined : search.attempts.at(-1)?.url;
    if (!found || locationOf(new URL(found)) === locationOf(saved)) return search;
    const message = `The card has left ${saved.href}. There is one at ${found}.`;
    return { attempts: search.attempts, problem: { code: 'other-agent', message } };
  }

  private async checkEndpoint(
    patient: () => Promise<Patient>,
    signal: AbortSignal | undefined,
    alone: boolean,
  ): Promise<Step[]> {
    const { client } = this.services;
    try {
      const target = await patient();
      const { url } = target.shownEndpoint;
      const address = parseAddress(url) ?? fail('no-endpoint', `"${url}" is not an address to call.`);
      return await new EndpointCheck(new Prober(client, target, signal), target, address).run(alone);
    } catch (error) {
      if (!(error instanceof Failure) || ['cancelled', 'invalid-input'].includes(error.problem.code))
        throw error;
      // No call could be made: for want of an endpoint, or else of its credentials.
      return [failed(addressCodes.includes(error.problem.code) ? 'address' : 'auth', error.problem)];
    }
  }
}
