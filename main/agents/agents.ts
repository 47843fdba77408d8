import { slots } from '#main/auth/agent-secrets';
import type { Context } from '#main/context';
import { type CardDocument, toDocument } from '#main/discovery/card-fetch';
import { type AgentRecord, type CardFetch, toSummary } from '#main/workspace/agent-store';
import { chooseEndpoint } from '#shared/a2a/choose-endpoint';
import { bindingsOf, type Endpoint, protocolLabel } from '#shared/a2a/protocol';
import type { Agent, AgentSettings, AgentSummary } from '#shared/api/agents';
import type { Page } from '#shared/api/contract';
import type { Card } from '#shared/card/model';
import { readCard } from '#shared/card/read';
import { validateParsed } from '#shared/card/validate';
import type { Finding } from '#shared/finding';
import { checkHeaders } from '#shared/headers';
import { fail, isUnreachable, type Problem } from '#shared/problem';
import { parseAddress } from '#shared/url';

/** An agent with its current card. An endpoint with no card has an empty one. */
export interface LoadedAgent {
  record: AgentRecord;
  card: Card;
  document?: CardDocument;
  fetch?: CardFetch;
}

export function cardOf(document: CardDocument | undefined): Card {
  return readCard(document?.parsed.ok ? document.parsed.json : {});
}

export function findingsOf(document: CardDocument | undefined, fetch: CardFetch | undefined): Finding[] {
  if (!document) return [];
  return [
    ...validateParsed(document.parsed, document.text, { sourceUrl: fetch?.url }),
    ...(fetch?.findings ?? []),
  ];
}

/** An endpoint that a user typed, tidied and checked. */
export function checkEndpoint(endpoint: Endpoint): Endpoint {
  const url = parseAddress(endpoint.url);
  if (!url) fail('invalid-input', 'The endpoint is not a web address.', 'Type a URL, or a host and port.');
  if (url.username || url.password) {
    fail(
      'invalid-input',
      'An endpoint cannot hold a user name or a password.',
      'They would be saved in the workspace.',
    );
  }
  if (!bindingsOf(endpoint.version).includes(endpoint.binding)) {
    fail(
      'invalid-input',
      `There is no ${protocolLabel(endpoint)}.`,
      `Version ${endpoint.version} has JSON-RPC only.`,
    );
  }
  return { ...endpoint, url: endpoint.url.trim(), tenant: endpoint.tenant?.trim() || undefined };
}

/** The saved agents. */
export class Agents {
  constructor(private readonly context: Context) {}

  private get store() {
    return this.context.workspace.agents;
  }

  list(query: string, offset: number, limit: number): Page<AgentSummary> {
    const { items, total } = this.store.list(query, offset, limit);
    return { items: items.map(toSummary), total };
  }

  record(agentId: string): AgentRecord {
    return this.store.get(agentId);
  }

  load(agentId: string): LoadedAgent {
    const record = this.store.get(agentId);
    const stored = record.cardId === undefined ? undefined : this.store.card(record.cardId);
    const document = stored && toDocument(stored.bytes);
    return { record, card: cardOf(document), document, fetch: stored?.fetch };
  }

  get(agentId: string): Agent {
    const { record, card, document, fetch } = this.load(agentId);
    return {
      ...toSummary(record),
      card,
      cardText: document?.text,
      cardExchangeId: fetch?.exchangeId,
      findings: findingsOf(document, fetch),
      settings: record.settings,
      cardHeaderNames: record.secretSlots.find(({ slot }) => slot === slots.cardHeaders)?.names ?? [],
      refreshProblem: record.refreshProblem,
      ...chooseEndpoint(card, record.settings.choice, fetch?.url),
    };
  }

  rename(agentId: string, name: string): void {
    this.store.rename(agentId, name.trim() || undefined);
    this.context.changed('agents');
  }

  configure(agentId: string, settings: AgentSettings): void {
    const { source, settings: before } = this.store.get(agentId);
    // With no card, the endpoint is all that there is to the agent.
    const choice = settings.choice ?? (source.kind === 'endpoint' ? before.choice : undefined);
    this.store.setSettings(agentId, {
      ...settings,
      choice: choice && { ...choice, endpoint: checkEndpoint(choice.endpoint) },
    });
    this.context.changed('agents');
  }

  async setCardHeaders(agentId: string, headers: Record<string, string> | undefined): Promise<void> {
    const { source } = this.store.get(agentId);
    if (!headers) return;
    if (source.kind !== 'url')
      fail('invalid-input', "This agent's card is not fetched from a URL, so it takes no headers.");
    const { origin } = new URL(source.url);
    await this.context.secrets.put(agentId, {
      slot: slots.cardHeaders,
      origin,
      values: checkHeaders(headers),
    });
    this.context.changed('agents');
  }

  /** Notes how the latest contact went. A failure on our side says nothing of the agent. */
  noteContact(agentId: string, problem: Problem | undefined): void {
    if (problem && ['cancelled', 'interrupted', 'invalid-input', 'workspace'].includes(problem.code)) return;
    const failure =
      problem && isUnreachable(problem) && problem.code !== 'needs-credentials' ? 'unreachable' : 'failing';
    if (this.store.setReachability(agentId, problem ? failure : 'reachable')) this.context.changed('agents');
  }

  /** The secrets go first: if the keychain refuses, the agent is still there to try again with. */
  async remove(agentId: string): Promise<void> {
    await this.context.secrets.remove(this.store.get(agentId));
    this.store.remove(agentId);
    this.context.changed('agents', 'conversations', 'traffic', 'app');
  }
}
