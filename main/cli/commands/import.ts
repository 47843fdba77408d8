import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { importFile } from '#main/portable/import';
import { isExportFile } from '#main/workspace/file';
import { fail } from '#shared/problem';
import { describeAdded } from '#shared/scenario';
import { print, printJson, tell } from '../output';
import { withServices } from '../services';

interface Options {
  workspace: string;
  dryRun?: boolean;
  json?: boolean;
}

async function importFrom(path: string, options: Options): Promise<void> {
  const { workspace, dryRun, json } = options;
  if (isExportFile(workspace))
    fail(
      'invalid-input',
      `${workspace} is an export, which is never written to.`,
      'Import into a .loupe file.',
    );
  // Neither a file that is refused nor a dry run should leave a new, empty workspace behind.
  const rehearsal = existsSync(workspace)
    ? undefined
    : await withServices({}, (services) => importFile(services, path, { dryRun: true }));
  const summary =
    (dryRun && rehearsal) ||
    (await withServices(options, (services) => importFile(services, path, { dryRun })));
  if (json) return printJson(summary);
  print(`${dryRun ? 'Would add' : 'Added'} ${describeAdded(summary)}.\n`);
  for (const what of summary.replaced) print(`${dryRun ? 'Would replace' : 'Replaced'}: ${what}\n`);
  for (const note of summary.notes) tell(`warning: ${note}`);
}

export const command = new Command('import')
  .description('Merge an export into a workspace.')
  .argument('<file>', 'the export')
  .requiredOption('--workspace <file>', 'the workspace to import into; it is created if it does not exist')
  .option('--dry-run', 'tell what would change, and change nothing')
  .option('--json', 'print the result as JSON')
  .action(importFrom);
