import { Command } from 'commander';
import { comparisonReport, type NamedCard } from '#main/checks/comparison';
import { toDocument } from '#main/discovery/card-document';
import type { Services } from '#main/services';
import { plural } from '#shared/format';
import { Failure, fail } from '#shared/problem';
import { printReport, type ReportOptions, withFormatOption } from '../report';
import { refuseMissingWorkspace } from '../saved';
import { withServices } from '../services';
import { lookUp, savedAgent, type TargetOptions, targetHelp, withTargetOptions } from '../target';
import { isLocal, readLocal } from '../target-set';

/** The card that `NAME`, `NAME@approved`, `NAME@previous` or `NAME@3` means, if that agent is saved. */
function savedCardId(services: Services, target: string): number | undefined {
  const [, name = target, which] = /^(.*)@(approved|previous|\d+)$/is.exec(target) ?? [];
  const agentId = savedAgent(services, name);
  if (!agentId) return undefined;
  const { agents } = services;
  if (which?.toLowerCase() === 'approved') {
    const hint = 'Approve one on its Versions tab.';
    return (
      agents.record(agentId).approvedCardId ?? fail('no-card', `"${name}" has no approved version.`, hint)
    );
  }
  const { items, total } = agents.reviews.versions(agentId, 0, Number.MAX_SAFE_INTEGER);
  const number = which?.toLowerCase() === 'previous' ? total - 1 : Number(which ?? total);
  const version = items.find((each) => each.number === number);
  return (
    version?.cardId ??
    fail('no-card', `There is no ${target}: "${name}" has ${plural(total, 'version')} of its card.`)
  );
}

async function readFile(target: string): Promise<NamedCard> {
  return { label: target, document: toDocument(await readLocal(target)) };
}

async function find(services: Services, target: string, options: TargetOptions): Promise<NamedCard> {
  const cardId = savedCardId(services, target);
  if (cardId)
    return { label: target, document: toDocument(services.context.workspace.agents.card(cardId).bytes) };
  if (isLocal(target)) return readFile(target);
  const { arrival, problem } = await lookUp(services, target, options);
  if (problem) throw new Failure(problem);
  const { shownAddress } = await import('#main/checks/shown-address');
  return {
    label: shownAddress(target),
    document: arrival?.document ?? fail('no-card', 'No card was found.'),
  };
}

async function diff(older: string, newer: string, options: TargetOptions & ReportOptions): Promise<void> {
  if (older === '-' && newer === '-') fail('invalid-input', 'Standard input can be read only once.');
  refuseMissingWorkspace(options);
  const readBoth = async (read: (target: string) => Promise<NamedCard>) =>
    comparisonReport(await read(older), await read(newer), Date.now());
  const report =
    !options.workspace && isLocal(older) && isLocal(newer)
      ? await readBoth(readFile)
      : await withServices(options, (services) => readBoth((target) => find(services, target, options)));
  await printReport(report, options);
}

export const command = withFormatOption(withTargetOptions(new Command('diff')))
  .description('Say what changed between two cards, and whether it breaks clients.')
  .argument('<before>', `${targetHelp}, which may end in @approved, @previous or @3`)
  .argument('<after>', 'the same')
  .action(diff);
