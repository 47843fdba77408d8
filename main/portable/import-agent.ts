import { isDeepStrictEqual } from 'node:util';
import { cardOf, checkEndpoint } from '#main/agents/agents';
import { factsOf, findSaved } from '#main/agents/identity';
import { refuseLogin } from '#main/checks/scenarios/secret-free';
import { toDocument } from '#main/discovery/card-document';
import { readSettings } from '#main/discovery/nacos/settings';
import { checkSize } from '#main/files';
import type { Services } from '#main/services';
import type { AgentRecord } from '#main/workspace/agent-store';
import { RegistryStore } from '#main/workspace/registry-store';
import type { AgentSettings, AgentSource } from '#shared/api/agents';
import type { ImportSummary } from '#shared/api/scenarios';
import { groupBy } from '#shared/group';
import { limits } from '#shared/limits';
import { fail } from '#shared/problem';
import { isRefreshable } from '#shared/review';
import { cardBytes, type PortableCard } from './card-text';
import { portableSettings } from './export';
import type { PortableAgent } from './format';

const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

function bytesOf(card: PortableCard): Buffer {
  const bytes = cardBytes(card);
  checkSize('The card', bytes.length, limits.cardBytes);
  return bytes;
}

/** Merges the agents of a file into the workspace. It makes no request, and never touches the keychain. */
export class AgentImport {
  constructor(
    private readonly services: Services,
    private readonly summary: ImportSummary,
  ) {}

  private get store() {
    return this.services.context.workspace.agents;
  }

  /** Returns the agent's id here. */
  merge(agent: PortableAgent): string {
    const source = this.sourceOf(agent.source);
    const document = agent.card && toDocument(bytesOf(agent.card));
    if (!document && !agent.settings?.choice && !isRefreshable(source))
      fail('invalid-input', 'This agent has neither a card nor an endpoint in its settings.');
    const facts = factsOf(source, cardOf(document), document?.bytes);
    const saved = findSaved(this.store, facts);

    // What the agent itself served, or what its secrets were given for, outranks a file's word.
    const keepsCard = saved?.cardId && (isRefreshable(saved.source) || saved.secretSlots.length > 0);
    const url = agent.cardUrl ?? (source.kind === 'url' ? source.url : undefined);
    const fetch = url ? { url, findings: [] } : undefined;
    const arrival = { source, document, fetch, reachability: 'unknown' } as const;
    // An older baseline goes in first, so that the versions are in their order.
    const older =
      typeof agent.baseline === 'object' && !saved && document ? bytesOf(agent.baseline) : undefined;
    const now = this.services.context.now();
    const agentId = saved?.id ?? this.store.save({ ...facts, reachability: 'unknown' }, now);
    if (older) this.store.keepVersion(agentId, older, now);
    const changed = document && !keepsCard && this.services.intake.write(arrival, agentId).changed;
    if (agent.name?.trim() && agent.name !== facts.name) this.store.rename(agentId, agent.name.trim());

    const record = this.store.get(agentId);
    if (!saved) this.summary.added.agents++;
    else if (changed) this.summary.replaced.push(`The card of ${record.name}`);
    else if (document && !this.store.card(saved.cardId ?? 0).bytes.equals(document.bytes))
      this.summary.notes.push(
        `${record.name} keeps the card that it has here, which differs from the file's.`,
      );
    this.mergeSettings(record, agent.settings ?? {}, saved !== undefined);
    this.mergeBaseline(record, agent.baseline === 'current' ? agent.card : agent.baseline);
    this.mergeWaivers(record, agent.waivers ?? []);
    return agentId;
  }

  private sourceOf(source: PortableAgent['source']): AgentSource {
    if ('url' in source) refuseLogin('The source', source.url);
    if (source.kind !== 'nacos') return source;
    const { connection, ...place } = source;
    const registries = new RegistryStore(this.services.context.workspace.db);
    if (!connection) {
      // Its connection was removed before the export, so it is known by its place alone.
      const isIt = ({ source: saved }: AgentRecord) =>
        saved.kind === 'nacos' &&
        isDeepStrictEqual({ ...saved, registryId: '' }, { ...place, registryId: '' });
      return this.store.list('', 0, -1).items.find(isIt)?.source ?? { ...place, registryId: '' };
    }
    const settings = readSettings({ ...connection, addresses: connection.addresses.join(' ') });
    const sameServer = registries
      .connections()
      .filter(({ addresses, contextPath }) =>
        isSame([addresses, contextPath], [settings.addresses, settings.contextPath]),
      );
    const known = sameServer.find(({ name }) => name === settings.name) ?? sameServer[0];
    const registryId = known?.id ?? crypto.randomUUID();
    if (!known) registries.saveConnection(registryId, settings);
    if (!known && settings.username)
      this.summary.notes.push(
        `The Nacos connection ${settings.name} has no password yet, so its agents cannot be refreshed.`,
      );
    return { ...place, registryId };
  }

  private mergeSettings(
    { id, name, settings: own, secretSlots }: AgentRecord,
    wanted: AgentSettings,
    wasSaved: boolean,
  ) {
    const { skipTlsVerification, choice, ...timeouts } = wanted;
    if (skipTlsVerification && !own.skipTlsVerification)
      this.summary.notes.push(`The file asks to skip TLS verification for ${name}. It stays on.`);
    const moves = choice && !isSame(portableSettings({ choice }).choice, portableSettings(own).choice);
    const isPinned = secretSlots.length > 0;
    if (moves && isPinned)
      this.summary.notes.push(
        `${name} has credentials here, so it keeps its endpoint and does not take the file's.`,
      );
    const settings = { ...own, ...timeouts };
    if (moves && !isPinned) settings.choice = { ...choice, endpoint: checkEndpoint(choice.endpoint) };
    if (wasSaved && !isSame(portableSettings(settings), portableSettings(own)))
      this.summary.replaced.push(`The settings of ${name}`);
    this.store.setSettings(id, settings);
  }

  private mergeBaseline({ id, name, approvedCardId }: AgentRecord, baseline: PortableCard | undefined) {
    if (!baseline) return;
    const bytes = bytesOf(baseline);
    if (approvedCardId && this.store.card(approvedCardId).bytes.equals(bytes)) return;
    this.services.agents.reviews.approve(id, this.store.keepVersion(id, bytes, this.services.context.now()));
    if (approvedCardId) this.summary.replaced.push(`The approved card of ${name}`);
    else this.summary.added.approvals++;
  }

  private mergeWaivers({ id, name }: AgentRecord, waivers: NonNullable<PortableAgent['waivers']>) {
    const { reviews } = this.services.agents;
    const keyOf = ({ rule, pointer, message }: (typeof waivers)[number]) =>
      JSON.stringify([rule, pointer, message]);
    const own = groupBy(reviews.waivers(id), keyOf);
    for (const [key, waiver] of new Map(waivers.map((each) => [keyOf(each), each]))) {
      const [same] = own.get(key) ?? [];
      if (same?.reason === waiver.reason) continue;
      for (const old of own.get(key) ?? []) reviews.removeWaiver(id, old.id);
      reviews.addWaiver(id, waiver, this.services.context.now());
      if (same) this.summary.replaced.push(`The reason for waiving ${waiver.rule} on ${name}`);
      else this.summary.added.waivers++;
    }
  }
}
