import type { Overrides } from '#main/agents/targets';
import type { Services } from '#main/services';
import type { ExtendedCard } from '#shared/api/auth';
import { diffCards } from '#shared/card/diff';
import { asObject } from '#shared/json';
import { Failure, fail } from '#shared/problem';

/** The card that an agent shows to those it knows, and how it differs from the public one. */
export async function fetchExtendedCard(
  { agents, targets, client }: Services,
  agentId: string,
  { overrides, signal }: { overrides?: Overrides; signal?: AbortSignal },
): Promise<ExtendedCard> {
  const target = await targets.of(agentId, overrides);
  const { reader, problem } = await client.call(target, { name: 'extendedCard' }, { signal });
  if (problem) throw new Failure(problem);
  const extended = asObject(reader.result) ?? fail('bad-reply', 'The agent answered, but not with a card.');
  const parsed = agents.load(agentId).document?.parsed;
  return {
    text: JSON.stringify(extended, null, 2),
    changes: parsed?.ok ? diffCards(parsed.json, extended) : [],
  };
}
