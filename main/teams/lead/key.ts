import type { Vault } from '#main/auth/vault';
import type { Lead, Team } from '#shared/api/teams';
import { checkHeaders } from '#shared/headers';
import { Failure } from '#shared/problem';

/** The prefix keeps a team in a stranger's workspace from naming an agent's entry. */
const ownerOf = (teamId: string) => `team ${teamId}`;

/** As it is pasted: with spaces around it, or as the whole header value. */
export function readKey(typed: string): string {
  return checkHeaders({ 'API-key': typed.trim().replace(/^Bearer\s+/i, '') })['API-key'] ?? '';
}

/** Returns the one origin that the key will go to. */
export async function saveKey(vault: Vault, teamId: string, { url }: Lead, typed: string): Promise<string> {
  const { origin } = new URL(url);
  await vault.put(ownerOf(teamId), { slot: 'model', origin, values: { key: readKey(typed) } });
  return origin;
}

export async function removeKey(vault: Vault, { id, keyOrigin }: Team): Promise<void> {
  if (keyOrigin) await vault.remove(ownerOf(id));
}

/** Nothing for a model that was given no key. */
export async function keyFor(
  vault: Vault,
  { id, keyOrigin }: Team,
  { url }: Lead,
): Promise<string | undefined> {
  if (!keyOrigin) return undefined;
  const [secret] = await vault.all(ownerOf(id));
  const { origin } = new URL(url);
  if (secret?.origin === origin) return secret.values.key;
  throw new Failure({
    code: 'missing-credentials',
    message: secret
      ? `The model's key was given for ${secret.origin}, and does not go to ${origin}.`
      : "The model's key is not in this machine's keychain.",
    hint: 'Edit the team, and enter the key again or remove it.',
    cliHint: 'Give it with --model-key env:VARIABLE.',
  });
}
