import { secretValues } from '#main/auth/agent-secrets';
import type { Context } from '#main/context';
import { Redactor } from '#main/net/redactor';
import { AuthStore } from '#main/workspace/auth-store';
import { fail } from '#shared/problem';
import { hasScheme, parseAddress } from '#shared/url';
import { hasVariables } from '#shared/variables';
import { shownAddress } from '../shown-address';

const hint = "Scenarios and variables are exported. Keep credentials in the agent's Auth tab.";

/** Masks the secrets of every saved agent. */
export async function workspaceRedactor({ workspace, secrets }: Context): Promise<Redactor> {
  const owners = new AuthStore(workspace.db).agentsWithSecrets();
  const records = workspace.db.damage.sound(owners, (agentId) => workspace.agents.get(agentId));
  const stored = await Promise.all(records.map((record) => secrets.of(record)));
  return new Redactor(secretValues(stored.flat()));
}

export async function refuseSecrets(context: Context, what: string, value: unknown): Promise<void> {
  const text = JSON.stringify(value);
  if ((await workspaceRedactor(context)).text(text) !== text)
    fail('invalid-input', `${what} holds a saved credential.`, hint);
}

export function refuseLogin(what: string, text: string): void {
  const isAddress =
    (hasScheme(text) || /^[^\s/@]+:[^\s/@]+@/.test(text)) && parseAddress(text) && !hasVariables(text);
  if (isAddress && shownAddress(text) !== text)
    fail('invalid-input', `${what} is a URL with a password or a key in it.`, hint);
}
