import { slots } from '#main/auth/agent-secrets';
import type { Context } from '#main/context';
import { type CardDocument, toDocument } from '#main/discovery/card-document';
import { type AgentRecord, type CardFetch, toSummary } from '#main/workspace/agent-store';
import { ReviewStore } from '#main/workspace/review-store';
import { chooseEndpoint } from '#shared/a2a/choose-endpoint';
import { bindingsOf, type Endpoint, protocolLabel } from '#shared/a2a/protocol';
import type { Agent, AgentSettings, AgentSummary } from '#shared/api/agents';
import type { Page } from '#shared/api/contract';
import type { CardChange } from '#shared/card/diff/change';
import type { Card } from '#shared/card/model';
import { readCard } from '#shared/card/read';
import { validateParsed } from '#shared/card/validate';
import type { Finding } from '#shared/finding';
import { checkHeaders } from '#shared/headers';
import type { JsonObject } from '#shared/json';
import { fail, isUnreachable, type Problem } from '#shared/problem';
import { applyWaivers, countOpen } from '#shared/review';
import { parseAddress } from '#shared/url';

/** An agent with its current card. An endpoint with no card has an empty one. */
export interface LoadedAgent {
  record: AgentRecord;
  card: Card;
  document?: CardDocument;
  fetch?: CardFetch;
}

const notYetVerified: Finding = {
  rule: 'signature-valid',
  level: 'error',
  message: 'This version of the card has not been checked against the trusted key.',
  pointer: '/signatures',
  fix: 'Verify its signature.',
};

export function jsonOf(document: CardDocument | undefined): JsonObject {
  return document?.parsed.ok ? document.parsed.json : {};
}

export function cardOf(document: CardDocument | undefined): Card {
  return readCard(jsonOf(document));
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
  readonly reviews: ReviewStore;

  constructor(private readonly context: Context) {
    this.reviews = new ReviewStore(context.workspace.db);
  }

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
    const loaded = this.load(agentId);
    const { record, card, document, fetch } = loaded;
    const choice = chooseEndpoint(card, record.settings.choice, fetch?.url);
    const unread = document ? undefined : record.refreshProblem;
    return {
      ...toSummary(record),
      card,
      cardText: document?.text,
      cardUrl: fetch?.url,
      cardExchangeId: fetch?.exchangeId,
      cardId: record.cardId,
      approvedCardId: record.approvedCardId,
      findings: this.findings(loaded),
      waivers: this.reviews.waivers(agentId),
      signature: this.reviews.verification(record.cardId),
      trustedKey: this.reviews.trustedKey(agentId),
      settings: record.settings,
      cardHeaderNames: record.secretSlots.find(({ slot }) => slot === slots.cardHeaders)?.names ?? [],
      refreshProblem: record.refreshProblem,
      ...choice,
      // An agent whose card was never read lacks an endpoint for that reason, and no other.
      endpointProblem: choice.endpointProblem && (unread ?? choice.endpointProblem),
    };
  }

  /** All that is known against the current card, with its waivers applied. */
  findings({ record, document, fetch }: LoadedAgent): Finding[] {
    const verification = this.reviews.verification(record.cardId);
    // However a new version came in, it does not pass for signed until it has been checked.
    const signature = verification?.findings ?? (this.reviews.trustedKey(record.id) ? [notYetVerified] : []);
    return applyWaivers([...signature, ...findingsOf(document, fetch)], this.reviews.waivers(record.id));
  }

  /** What has changed since the approved version, gravest first. Nothing when none is approved. */
  async drift({
    record: { cardId, approvedCardId },
    document,
  }: LoadedAgent): Promise<CardChange[] | undefined> {
    if (approvedCardId === undefined) return undefined;
    if (approvedCardId === cardId) return [];
    const approved = toDocument(this.store.card(approvedCardId).bytes);
    const { diffCards } = await import('#shared/card/diff');
    return diffCards(jsonOf(approved), jsonOf(document));
  }

  /** Counts the findings and the drift anew, after anything that bears on them. */
  async assess(agentId: string): Promise<void> {
    const loaded = this.load(agentId);
    const findings = this.findings(loaded);
    this.reviews.setStanding(agentId, {
      protocol: loaded.document && loaded.card.protocolVersion,
      errors: countOpen(findings, 'error'),
      warnings: countOpen(findings, 'warning'),
      drift: (await this.drift(loaded))?.[0]?.impact,
    });
    this.context.changed('agents');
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
