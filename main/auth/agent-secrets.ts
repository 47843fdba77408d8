import type { AgentRecord, AgentStore } from '#main/workspace/agent-store';
import { type Secret, sensitiveValues, type Vault } from './vault';

export const slots = {
  cardHeaders: 'card-headers',
  /** Keys that were part of the card's address. */
  urlKeys: 'url-keys',
} as const;

/** An agent's secrets. The workspace lists their names, so an agent with none never wakes the keychain. */
export class AgentSecrets {
  constructor(
    private readonly vault: Vault,
    private readonly agents: AgentStore,
  ) {}

  async of(agent: AgentRecord): Promise<Secret[]> {
    return agent.secretSlots.length > 0 ? this.vault.all(agent.id) : [];
  }

  async put(agentId: string, secret: Secret): Promise<void> {
    const { slot, origin } = secret;
    const names = Object.keys(secret.values);
    const listed = () => this.agents.get(agentId).secretSlots;
    if (names.length === 0 && !listed().some((each) => each.slot === slot)) return;
    await this.vault.put(agentId, secret);
    const others = listed().filter((each) => each.slot !== slot);
    this.agents.setSecretSlots(agentId, names.length > 0 ? [...others, { slot, origin, names }] : others);
  }

  async remove(agent: AgentRecord): Promise<void> {
    if (agent.secretSlots.length > 0) await this.vault.remove(agent.id);
  }
}

export function valuesFor(
  secrets: Secret[],
  slot: string,
  origin: string,
): Record<string, string> | undefined {
  return secrets.find((secret) => secret.slot === slot && secret.origin === origin)?.values;
}

/** The values to mask. With `origin`, only those that may be sent there. */
export function secretValues(secrets: Secret[], origin?: string): string[] {
  return secrets
    .filter((secret) => origin === undefined || secret.origin === origin)
    .flatMap((secret) => sensitiveValues(secret.values));
}
