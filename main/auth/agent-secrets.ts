import type { AgentRecord, AgentStore } from '#main/workspace/agent-store';
import { isCardSlot, slotLabel, slots } from '#shared/credentials';
import { Failure } from '#shared/problem';
import { type Secret, sensitiveValues, type Vault } from './vault';

export { slots };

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
    // What is typed while the agent visibly skips verification is given for that.
    await this.vault.put(agentId, {
      ...secret,
      unverified: this.agents.get(agentId).settings.skipTlsVerification,
    });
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

/**
 * The values to mask; a private key never leaves, so nothing can echo it. With `origin`, only those that came
 * with the card's address there, which an address in the card may need back.
 */
export function secretValues(secrets: Secret[], origin?: string): string[] {
  return secrets
    .filter(({ slot }) => slot !== slots.certificate)
    .filter((secret) => origin === undefined || (secret.origin === origin && isCardSlot(secret.slot)))
    .flatMap((secret) => sensitiveValues(secret.values));
}

export function withhold(message: string, hint: string, cliHint: string): never {
  throw new Failure({ code: 'missing-credentials', message, hint, cliHint });
}

export function mayGoTo(secret: Secret, origin: string): boolean {
  return secret.origin === origin || (secret.alsoAt ?? []).includes(origin);
}

/** Skipping verification lets anyone pose as the origin, so a workspace file cannot decide that alone. */
export function requireVerified(secrets: Secret[], origin: string): void {
  const refused = secrets.find((secret) => mayGoTo(secret, origin) && !secret.unverified);
  if (!refused || !origin.startsWith('https:')) return;
  withhold(
    `Nothing was sent: TLS verification is off for this agent, and "${slotLabel(refused.slot)}" was given while it was on.`,
    'Turn it on again in Settings, or allow this in the Auth tab.',
    'Add --insecure to allow this.',
  );
}
