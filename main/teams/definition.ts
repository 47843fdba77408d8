import type { Lead, TeamDefinition } from '#shared/api/teams';
import { fail } from '#shared/problem';
import { teamLimits } from '#shared/team';
import { parseAddress } from '#shared/url';

export function isSameName(a: string, b: string): boolean {
  return a.trim().toLowerCase() === b.trim().toLowerCase();
}

/** Tidied. A workspace file may hold anything, so a run checks it again. */
export function checkLead(lead: Lead | undefined): Lead {
  const url = parseAddress(lead?.url ?? '');
  if (!lead || !url)
    fail(
      'invalid-input',
      "The model's endpoint is not a web address.",
      'Give one such as localhost:11434/v1.',
    );
  const hasKeyInQuery = [...url.searchParams.keys()].some((name) => /key|token|secret/i.test(name));
  if (url.username || url.password || hasKeyInQuery) {
    fail(
      'invalid-input',
      "The model's endpoint holds a credential, which would be saved in the workspace.",
      'Give it as the API key, which goes to the keychain.',
    );
  }
  if (!lead.model.trim())
    fail('invalid-input', 'The lead has no model.', 'Give the name that the endpoint knows it by.');
  if (!Number.isInteger(lead.maxSteps) || lead.maxSteps < 2 || lead.maxSteps > teamLimits.steps) {
    fail(
      'invalid-input',
      `The step limit must be a whole number from 2 to ${teamLimits.steps}.`,
      'Calling members takes one step, and writing the answer another.',
    );
  }
  return { ...lead, url: url.href, model: lead.model.trim() };
}

/** Tidied, and without the settings that its mode has no use for. */
export function checkTeam({ name, mode, members, merges, lead, request }: TeamDefinition): TeamDefinition {
  if (!name.trim()) fail('invalid-input', 'The team has no name.', 'Give it one.');
  if (members.length === 0) fail('invalid-input', 'The team has no members.', 'Add a saved agent to it.');
  if (members.length > teamLimits.members)
    fail('limit', `A team has at most ${teamLimits.members} members.`, 'Remove some.');
  if (mode === 'star' && merges && members.length < 2)
    fail('invalid-input', 'The only member has nothing to merge.', 'Add a member before it.');
  return {
    name: name.trim(),
    mode,
    members,
    merges: mode === 'star' ? merges : undefined,
    lead: mode === 'lead' ? checkLead(lead) : undefined,
    request,
  };
}
