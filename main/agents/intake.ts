import { secretValues } from '#main/auth/agent-secrets';
import type { Context } from '#main/context';
import { type CardDocument, toDocument } from '#main/discovery/card-document';
import { discover } from '#main/discovery/discover';
import { locationOf } from '#main/discovery/locations';
import { checkSize } from '#main/files';
import { Redactor } from '#main/net/redactor';
import { toSummary } from '#main/workspace/agent-store';
import type { Endpoint } from '#shared/a2a/protocol';
import type { AgentSettings, AgentSource, Attempt, Candidate } from '#shared/api/agents';
import { limits } from '#shared/limits';
import { Failure, fail, type Problem, toProblem } from '#shared/problem';
import { type Agents, cardOf, checkEndpoint, findingsOf, jsonOf } from './agents';
import { cardAccess, readAddress, typedSecrets } from './card-access';
import { factsOf, findSaved, findUnread } from './identity';
import type { Arrival, Lookup } from './lookup';

export interface LookupOptions {
  cardHeaders?: Record<string, string>;
  settings?: AgentSettings;
  signal?: AbortSignal;
  onAttempt?(attempt: Attempt): void;
}

const keptPreviews = 20;

/** A card's words without its JSON punctuation, for the search. */
function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** Brings agents into the workspace, and their cards up to date. */
export class Intake {
  private readonly previews = new Map<string, Arrival>();

  constructor(
    private readonly context: Context,
    private readonly agents: Agents,
  ) {}

  async fromUrl(
    text: string,
    { cardHeaders, settings, signal, onAttempt }: LookupOptions = {},
  ): Promise<Lookup> {
    const { net, workspace } = this.context;
    const address = readAddress(text, cardHeaders);
    const { attempts, found, problem } = await discover(net, address.url, {
      otherScheme: address.otherScheme,
      onAttempt,
      fetchOptions: async (url) => {
        const typed = typedSecrets(address, url.origin);
        const masked = new Redactor(secretValues(typed)).text(url.href);
        const [saved] = workspace.agents.at(locationOf(new URL(masked)));
        const agent = saved && this.agents.load(saved.id);
        return { ...(await cardAccess(this.context, url.origin, agent, { typed, own: settings })), signal };
      },
    });
    const arrival = found && {
      ...found,
      source: { kind: 'url', url: found.url } as const,
      settings,
      secrets: typedSecrets(address, new URL(found.url).origin),
      attempts,
    };
    return { attempts, arrival, problem };
  }

  fromBytes(source: Extract<AgentSource, { kind: 'file' | 'pasted' }>, bytes: Buffer): Lookup {
    const name = source.kind === 'file' ? source.name : 'The text';
    checkSize(name, bytes.length, limits.cardBytes);
    const document = toDocument(bytes);
    const { parsed } = document;
    const problem: Problem | undefined = parsed.ok
      ? undefined
      : { code: 'card-unreadable', message: `${name} cannot be read as a card. ${parsed.message}` };
    return { attempts: [], arrival: { source, document }, problem };
  }

  endpointArrival(typed: Endpoint): Arrival {
    const endpoint = checkEndpoint(typed);
    const settings = { choice: { endpoint, manual: true } };
    return { source: { kind: 'endpoint', url: endpoint.url }, settings };
  }

  /** Holds an arrival until the user adds it, so that its secrets need not go back to the window. */
  offer(arrival: Arrival): Candidate | undefined {
    const { source, document, fetch } = arrival;
    if (document && !document.parsed.ok) return undefined;
    const token = crypto.randomUUID();
    this.previews.set(token, arrival);
    for (const old of [...this.previews.keys()].slice(0, -keptPreviews)) this.previews.delete(old);

    const card = cardOf(document);
    const saved = findSaved(this.context.workspace.agents, factsOf(source, card, document?.bytes));
    const findings = findingsOf(document, fetch);
    return { token, source, card, cardText: document?.text, findings, updates: saved && toSummary(saved) };
  }

  async addOffered(token: string, name?: string): Promise<string> {
    const arrival =
      this.previews.get(token) ?? fail('not-found', 'That preview has expired.', 'Discover the agent again.');
    const { agentId } = await this.save(arrival);
    // Leaving the card's own name in the field is no rename, and lets the name follow the card.
    const cardName = factsOf(arrival.source, cardOf(arrival.document), undefined).name;
    if (name !== undefined) this.agents.rename(agentId, name.trim() === cardName ? '' : name);
    return agentId;
  }

  /** Adds the agent, or updates it when it is saved already. `changed` says whether its card is new. */
  async save(arrival: Arrival, knownId?: string): Promise<{ agentId: string; changed: boolean }> {
    const result = this.write(arrival, knownId);
    try {
      for (const secret of arrival.secrets ?? []) await this.context.secrets.put(result.agentId, secret);
    } finally {
      await this.agents.assess(result.agentId);
    }
    return result;
  }

  /** The part of saving that can be inside a larger transaction. The agent is still to be assessed. */
  write(arrival: Arrival, knownId?: string): { agentId: string; changed: boolean } {
    const { workspace, now } = this.context;
    const { source, document, fetch, settings, attempts = [] } = arrival;
    const facts = factsOf(source, cardOf(document), document?.bytes);
    if (arrival.reachability) facts.reachability = arrival.reachability;
    return workspace.db.transaction(() => {
      const store = workspace.agents;
      const saved = knownId
        ? store.get(knownId)
        : (findSaved(store, facts) ?? findUnread(store, attempts[0]?.url));
      const agentId = store.save(facts, now(), saved?.id);
      if (settings) store.setSettings(agentId, { ...saved?.settings, ...settings });
      const changed = document !== undefined && store.saveCard(agentId, document.bytes, fetch, now());
      if (changed) workspace.index.indexCard(agentId, textsIn(jsonOf(document)).join(' · '));
      workspace.traffic.assign(
        attempts.flatMap(({ exchangeId }) => exchangeId ?? []),
        agentId,
      );
      return { agentId, changed };
    });
  }

  /** Keeps an address that gave no card as an agent without one, so that it can be seen and tried again. */
  async saveUnread(text: string, attempts: Attempt[], problem: Problem): Promise<void> {
    const url = attempts[0]?.url;
    if (!url || problem.code === 'cancelled') return;
    const [saved] = this.context.workspace.agents.at(locationOf(new URL(url)));
    const secrets = typedSecrets(readAddress(text), new URL(url).origin);
    const agentId =
      saved?.id ?? (await this.save({ source: { kind: 'url', url }, secrets, attempts })).agentId;
    this.noteFailure(agentId, problem);
  }

  /** Reads the card again from where it came. A failure leaves all as it was, and is noted on the agent. */
  async refresh(agentId: string, signal?: AbortSignal): Promise<{ changed: boolean }> {
    const record = this.agents.record(agentId);
    const { source } = record;
    if (source.kind !== 'url' && source.kind !== 'nacos') {
      fail(
        'unsupported',
        'This agent did not come from a URL, so there is no card to fetch.',
        'Add it again to update it.',
      );
    }
    try {
      const arrival =
        source.kind === 'nacos'
          ? await (await this.context.nacos()).readAgain(agentId, signal)
          : await this.fetchAgain(agentId, source.url, signal);
      return await this.save(arrival, agentId);
    } catch (error) {
      this.noteFailure(agentId, toProblem(error));
      throw error;
    }
  }

  /** An export that was written by hand may give only the address of a card. */
  async ensureCard(agentId: string, signal?: AbortSignal): Promise<void> {
    const { source, cardId } = this.agents.record(agentId);
    if (source.kind === 'url' && cardId === undefined) await this.refresh(agentId, signal);
  }

  private noteFailure(agentId: string, problem: Problem): void {
    if (problem.code !== 'cancelled') this.context.workspace.agents.setRefreshProblem(agentId, problem);
    this.agents.noteContact(agentId, problem);
    this.context.changed('agents');
  }

  private async fetchAgain(agentId: string, address: string, signal?: AbortSignal): Promise<Arrival> {
    const agent = this.agents.load(agentId);
    const { record, document, fetch } = agent;
    const secrets = await this.context.secrets.of(record);
    const { origin } = new URL(address);
    const url = new URL(new Redactor(secretValues(secrets, origin)).reveal(address));
    const options = { ...(await cardAccess(this.context, origin, agent)), agentId, signal };
    const cached = document && { bytes: document.bytes, fetch };

    const { found, problem } = await discover(this.context.net, url, {
      only: (place) => !document || locationOf(place.url) === locationOf(url),
      fetchOptions: (place) => (place.href === url.href ? { ...options, cached } : options),
    });
    if (problem?.code === 'needs-credentials' && record.secretSlots.length > secrets.length) {
      throw new Failure({
        ...problem,
        hint: "Its card headers are not in this machine's keychain. Enter them again.",
      });
    }
    if (problem || !found)
      throw new Failure(problem ?? toProblem('Discovery gave neither a card nor a cause.'));

    const { declaredId } = cardOf(found.document);
    if (declaredId && record.declaredId && declaredId !== record.declaredId) {
      fail(
        'other-agent',
        `The card there now has the id ${declaredId}, and this agent's is ${record.declaredId}.`,
        'Discover that address to add the other agent.',
      );
    }
    const source = { kind: 'url', url: found.url } as const;
    if (!document) this.refuseTwin(agentId, source, found.document);
    return { ...found, source };
  }

  /** A first card may turn up at another address than the typed one, and be saved from there already. */
  private refuseTwin(agentId: string, source: AgentSource, document: CardDocument): void {
    const saved = findSaved(this.context.workspace.agents, factsOf(source, cardOf(document), document.bytes));
    if (saved && saved.id !== agentId)
      fail(
        'other-agent',
        `This address leads to "${saved.name}", which is here already.`,
        'Remove this entry.',
      );
  }
}
