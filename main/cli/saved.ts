import { existsSync } from 'node:fs';
import { fail } from '#shared/problem';
import { parseAddress } from '#shared/url';
import type { CallOptions } from './call-options';
import { isBareWord, isFile, type TargetOptions } from './target';

/** For what works on saved things alone. A new, empty file would look like a workspace that has lost them. */
export function refuseMissingWorkspace({ workspace }: Pick<TargetOptions, 'workspace'>): void {
  if (workspace && !existsSync(workspace))
    fail('invalid-input', `There is no workspace at ${workspace}.`, 'Check the path. Nothing was created.');
}

function isName(target: string): boolean {
  if (target === '-' || isFile(target)) return false;
  return isBareWord(target) || (!target.includes('://') && !parseAddress(target));
}

/** Whether a target can only be a saved agent's name. Having none means every saved agent. */
export function needsSavedAgents(targets: string[], options: Partial<CallOptions>): boolean {
  // With no card to find, a bare word is a host.
  if (options.card === false || options.protocol === 'gateway') return false;
  return targets.length === 0 || targets.some(isName);
}
