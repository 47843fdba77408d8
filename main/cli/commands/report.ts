import { Command } from 'commander';
import { handoverReport } from '#main/checks/handover';
import { fail } from '#shared/problem';
import { printReport, type ReportOptions, withReportOptions } from '../report';
import { withWorkspace } from '../services';
import { savedAgent, type TargetOptions } from '../target';

function report(names: string[], options: TargetOptions & ReportOptions): Promise<void> {
  return withWorkspace(options, async (services) => {
    const agentIds = names.map(
      (name) =>
        savedAgent(services, name) ??
        fail('invalid-input', `No agent in ${options.workspace} is named "${name}".`),
    );
    const found = await handoverReport(services, names.length > 0 ? agentIds : undefined, options.failOn);
    if (found.results.length === 0) fail('no-card', `${options.workspace} holds no agent with a card.`);
    await printReport(found, options);
  });
}

export const command = withReportOptions(new Command('report'))
  .description(
    'Report all that a workspace knows: cards, drift, waivers, and the latest checks and scenario runs.',
  )
  .argument('[agents...]', 'names of saved agents; with none, the whole fleet')
  .option('--workspace <file>', 'the workspace to report on')
  .option('--json', 'print the result as JSON')
  .action(report);
