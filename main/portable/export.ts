import { workspaceRedactor } from '#main/checks/scenarios/secret-free';
import { shownAddress } from '#main/checks/shown-address';
import type { Redactor } from '#main/net/redactor';
import type { Services } from '#main/services';
import type { AgentRecord } from '#main/workspace/agent-store';
import { RegistryStore } from '#main/workspace/registry-store';
import { ScenarioStore } from '#main/workspace/scenario-store';
import type { AgentSettings, AgentSource } from '#shared/api/agents';
import type { Waiver } from '#shared/review';
import { toPortableCard } from './card-text';
import { exportFormat, type Portable, type PortableAgent } from './format';

/** By code unit, which unlike a locale's order is the same on every machine. */
function sorted<Item>(items: Item[]): Item[] {
  const keyed = items.map((item) => ({ item, key: JSON.stringify(item) }));
  return keyed.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key)).map(({ item }) => item);
}

function unlessEmpty<Value extends object>(value: Value): Value | undefined {
  return Object.values(value).some((item) => item !== undefined) ? value : undefined;
}

function portableSource(source: AgentSource, { context }: Services): PortableAgent['source'] {
  if ('url' in source) return { kind: source.kind, url: shownAddress(source.url) };
  if (source.kind !== 'nacos') return source;
  const { registryId, namespace, listing, group, name } = source;
  const saved = new RegistryStore(context.workspace.db).connections().find(({ id }) => id === registryId);
  const connection = saved && {
    name: saved.name,
    addresses: saved.addresses,
    contextPath: saved.contextPath || '/',
    namespace: saved.namespace,
    group: saved.group,
    consoleAddress: saved.consoleAddress,
    username: saved.username,
  };
  return { kind: 'nacos', connection, namespace, listing, group, name };
}

export function portableSettings(settings: AgentSettings): AgentSettings {
  const { choice, cardTimeoutSeconds, silenceTimeoutSeconds, skipTlsVerification } = settings;
  const endpoint = choice && {
    url: shownAddress(choice.endpoint.url),
    binding: choice.endpoint.binding,
    version: choice.endpoint.version,
    tenant: choice.endpoint.tenant,
  };
  return {
    choice: endpoint && { endpoint, manual: choice.manual },
    cardTimeoutSeconds,
    silenceTimeoutSeconds,
    skipTlsVerification: skipTlsVerification || undefined,
  };
}

/** Of two for the same findings, the first is the one in force. */
function portableWaivers(waivers: Waiver[]): PortableAgent['waivers'] {
  const inForce = new Map<string, Omit<Waiver, 'id'>>();
  for (const { rule, pointer, message, reason } of waivers.toReversed())
    inForce.set(JSON.stringify([rule, pointer, message]), { rule, pointer, message, reason });
  return unlessEmpty(sorted([...inForce.values()]));
}

function portableAgent(record: AgentRecord, services: Services, redactor: Redactor): PortableAgent {
  const { agents, db } = services.context.workspace;
  const { reviews } = services.agents;
  const [current, approved] = [record.cardId, record.approvedCardId].map((id) =>
    id ? agents.card(id) : undefined,
  );
  const source = portableSource(record.source, services);
  const cardUrl = current?.fetch && shownAddress(current.fetch.url);
  const isCurrent = approved && current?.bytes.equals(approved.bytes);
  return {
    ...redactor.json({
      name: record.name,
      source,
      settings: unlessEmpty(portableSettings(record.settings)),
      trustedKey: reviews.trustedKey(record.id),
      waivers: portableWaivers(reviews.waivers(record.id)),
      scenarios: unlessEmpty(new ScenarioStore(db).list(record.id).map(({ scenario }) => scenario)),
      cardUrl: source.kind === 'url' && source.url === cardUrl ? undefined : cardUrl,
    }),
    card: current && toPortableCard(redactor.bytes(current.bytes)),
    baseline: isCurrent ? 'current' : approved && toPortableCard(redactor.bytes(approved.bytes)),
  };
}

/** What people have decided, with no id, time or result in it: the same workspace gives the same bytes. */
export async function exportWorkspace(services: Services): Promise<string> {
  const { workspace } = services.context;
  const redactor = await workspaceRedactor(services.context);
  const records = workspace.agents.list('', 0, -1).items;
  const file: Portable = {
    format: exportFormat,
    variables: unlessEmpty(redactor.json(new ScenarioStore(workspace.db).variableSets())),
    agents: sorted(workspace.db.damage.sound(records, (record) => portableAgent(record, services, redactor))),
  };
  return `${JSON.stringify(file, null, 2)}\n`;
}
